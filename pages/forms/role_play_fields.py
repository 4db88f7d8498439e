"""The options of a role-play beyond its roles and task."""

import streamlit as st

from pages.shell.form import Form

SPEAKERS = {
    "user": "AI user",
    "assistant": "AI assistant",
    "specifier": "Task specifier",
    "planner": "Planner",
    "ranker": "Ranker",
    "critic": "Critic",
    "summarizer": "Write-up",
    "judge": "Judge",
}
PATTERNS = {"role_play": "Conversation", "queue": "Task queue"}
_STYLES = {
    "auto": "Automatic",
    "classic": "Classic: the agents find their own way",
    "guided": "Guided: a plan, one step a turn",
    "talk": "Talk: free dialogue",
}
_TASK_TYPES = {"ai_society": "General", "code": "Code"}


def method_fields(form: Form, interactive: bool = True) -> None:
    """A batch is not `interactive`: it has nobody to ask."""
    if form.values["pattern"] == "queue":
        st.caption(
            "One agent creates subtasks, one ranks them, and the assistant solves the first. "
            "Each subtask is a turn."
        )
        return
    form.field(
        st.selectbox,
        "style",
        "Style",
        _STYLES,
        format_func=_STYLES.get,
        help="Automatic is guided for a model that takes small steps.",
    )
    form.field(st.toggle, "specify", "Make the task specific first")
    form.field(st.toggle, "plan", "Give both agents a plan")
    if interactive:
        form.field(st.toggle, "review", "Let me review the task and plan")
    form.field(st.toggle, "summarize", "Write up one final answer")
    if form.field(st.number_input, "drafts", "Drafts for a critic to choose from", 1, 8) > 1:
        form.field(
            st.radio,
            "critic_for",
            "Of whose messages",
            ["assistant", "user", "both"],
            format_func=str.title,
            horizontal=True,
        )
        form.field(st.text_input, "critic_role", "Critic role", help="Write human to choose yourself.")
        form.field(st.text_input, "critic_criteria", "Critic's criteria", placeholder="Correct and concrete")
    if (
        form.field(
            st.radio, "task_type", "Task type", _TASK_TYPES, format_func=_TASK_TYPES.get, horizontal=True
        )
        == "code"
    ):
        form.field(st.text_input, "programming_language", "Programming language")
        form.field(st.text_input, "domain", "Domain", placeholder="Biology")
        form.field(
            st.toggle,
            "run_code",
            "Run each solution in the sandbox",
            help="The AI user then sees what happened.",
        )
    form.field(st.text_area, "assistant_background", "What only the assistant knows", height=68)
    form.field(st.text_area, "user_background", "What only the AI user knows", height=68)
