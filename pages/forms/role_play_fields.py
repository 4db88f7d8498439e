"""The options of a role-play beyond its roles and task."""

import streamlit as st

from pages.shell.form import Form, is_visible, visible_if

PATTERNS = {"role_play": "Conversation", "queue": "Task queue"}
_STYLES = {
    "auto": "Automatic",
    "classic": "Classic: the agents find their own way",
    "guided": "Guided: a checklist, with each answer checked",
    "talk": "Talk: free dialogue",
}
_SEATS = {"assistant": "Assistant", "user": "User", "both": "Both"}
_TASK_TYPES = {"ai_society": "General", "code": "Code"}


def method_fields(form: Form, interactive: bool = True) -> None:
    """Draws the options of a conversation or a queue. A batch is not `interactive`: it has nobody to ask."""
    if form.values["pattern"] == "queue":
        st.caption(
            "One agent creates subtasks, one ranks them, and the assistant solves the first. "
            "Each subtask is a turn."
        )
        return
    form.select(
        "style", "Style", _STYLES, help="Automatic is guided with files, requirements or a small model."
    )
    unguided_hint = "For the classic and talk styles. A guided run has its checklist."
    form.toggle("specify", "Make the task specific first", help=unguided_hint)
    form.toggle("plan", "Give both agents a plan", help=unguided_hint)
    if interactive:
        form.toggle("review", "Let me review the task, plan or checklist")
    form.toggle("summarize", "Write up one final answer", help=unguided_hint)
    if form.number("drafts", "Drafts for a critic to choose from", 1, 8) > 1:
        form.radio("critic_for", "Of whose messages", _SEATS)
        person_is_critic = interactive and _critic_toggle(form)
        with visible_if(not person_is_critic):
            form.text("critic_role", "Critic role")
            form.text("critic_criteria", "Critic's criteria", placeholder="Correct and concrete")
    if form.radio("task_type", "Kind of task", _TASK_TYPES) == "code":
        form.text("programming_language", "Programming language")
        form.text("domain", "Domain", placeholder="Biology")
        form.toggle(
            "run_code", "Run each solution in the sandbox", help="The AI user then sees what happened."
        )
    form.text("assistant_background", "What only the assistant knows", height=68)
    form.text("user_background", "What only the AI user knows", height=68)


def _critic_toggle(form: Form) -> bool:
    """Draws "Let me be the critic", which sets the critic's role to "human". Tells whether it is on."""
    key, role = form.key("I choose"), form.get("critic_role")
    earlier_role_key = f"{key} for"
    is_on: bool = role.strip().lower() == "human"

    def switch() -> None:
        """Makes the person the critic or, if they are already, restores the earlier role."""
        earlier_role = st.session_state.get(earlier_role_key, form.defaults["critic_role"])
        form.fill({"critic_role": earlier_role if is_on else "human"})

    if is_visible():
        st.session_state[key] = is_on
        if not is_on:
            st.session_state[earlier_role_key] = role
        st.toggle("Let me be the critic", key=key, on_change=switch)
    return is_on
