"""Two agents work through a task: as a conversation, or as a queue of subtasks."""

from typing import Any

import streamlit as st

from camel_core.log.events import Note
from camel_core.log.fields import checked_text
from camel_core.log.specs import SPECS, PairSpec, RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from pages.forms.brief_fields import brief_fields, leave_out_an_unusable_brief, with_requirement_lines
from pages.forms.role_play_fields import PATTERNS, SPEAKERS, method_fields
from pages.forms.samples import sample_presets, with_own_files
from pages.forms.scenarios import load_into, manage_scenarios, saved_scenarios
from pages.forms.tool_fields import tool_fields, with_tools
from pages.modes import jobs
from pages.run.chat_box import chat_box
from pages.run.view import open_run, show_run
from pages.shell import launching, session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.notices import plain_errors
from pages.shell.restoring import offer_presets, replace, start_from
from pages.shell.sidebar import Sidebar

PRESETS: dict[str, dict[str, object]] = {
    "Tax return": {
        "assistant": "Accountant",
        "user": "Entrepreneur",
        "task": "Preparing and filing tax returns.",
    },
    "Weekend trip": {
        "assistant": "Tour Guide",
        "user": "Student",
        "task": "Plan a weekend in Rome on 200 euros.",
    },
    "Small program": {
        "assistant": "Python Programmer",
        "user": "Teacher",
        "task": "Write a program that averages test marks from a CSV file.",
        "task_type": "code",
    },
    "Product launch": {
        "assistant": "Marketer",
        "user": "Baker",
        "task": "Launch a sourdough subscription in a small town.",
    },
}
DEFAULTS = defaults_of(RolePlaySpec, summarize=True, files=[], requirement_lines="", **PRESETS["Tax return"])


def fields_of(spec: Spec) -> dict[str, Any]:
    # One call is no method of the form's, and its task is the specified one.
    return {
        name: value
        for name, value in (with_tools(spec) | with_requirement_lines(spec)).items()
        if spec.pattern != "compare" or name not in ("pattern", "task", "turns")
    }


def show() -> None:
    form = Form("role_play", DEFAULTS, lasting=True)
    presets: dict[str, Spec | dict[str, object]] = {
        **sample_presets(),
        **PRESETS,
        **saved_scenarios(PairSpec),
    }

    def use_preset(preset: Spec | dict[str, object]) -> None:
        if isinstance(preset, dict):
            start_from(form, with_own_files(preset, form.held("files")))
        else:
            load_into(form, sidebar.picker, preset)

    def make_spec() -> Spec:
        return sidebar.spec(SPECS[form.values["pattern"]])

    def suggest_roles() -> None:
        from camel_core.cast.prompts import prompts_for
        from camel_core.engine.engine import run_unstored
        from camel_core.patterns.suggestions import roles_for

        spec = sidebar.spec(RolePlaySpec, assistant="?", user="?")
        session.permit(spec)
        with st.spinner("Thinking of roles"):
            steps, watcher = roles_for(spec.task, prompts_for(spec)), session.watcher(stored=False)
            st.session_state["suggested"] = run_unstored(spec, session.connections(), steps, watcher)
        st.rerun()

    transcript, opened = open_run(form, fields_of)
    is_chosen = jobs.take_chosen(lambda name: use_preset((sample_presets() | PRESETS)[name]))
    if suggested := st.session_state.pop("suggested", None):
        replace(form, form.keyed(suggested))
    with st.sidebar:
        offer_presets(form, presets, use_preset)
        form.text("assistant", "Assistant role", help="Does the work.")
        form.text("user", "User role", help="Directs the work, one instruction at a time.")
        form.text("task", "Task", height=80)
        words, turns = st.columns(2)
        form.field(
            words.number_input,
            "word_limit",
            "Word limit",
            step=10,
            help="The longest that the specified task may be, in the classic and talk styles.",
        )
        form.field(
            turns.number_input,
            "turns",
            "Turn limit",
            step=1,
            help="A turn is one instruction and its solution.",
        )
        brief_fields(form)
        sidebar = Sidebar(form, opened)
        with fold("How they work"):
            suggest = st.button("Suggest roles for this task", width="stretch")
            form.radio("pattern", "Method", PATTERNS)
            method_fields(form)
            if form.values["pattern"] == "role_play":
                tool_fields(form, "The assistant's tools")
        with sidebar.alerts:
            leave_out_an_unusable_brief(form)
        sidebar.finish(SPEAKERS, ("role_play", "guided", "talk", "queue"))
        with fold("Scenarios") as is_open:
            if is_open:
                manage_scenarios(form, sidebar.picker, make_spec, presets, PairSpec)
        if suggest:
            with sidebar.alerts, plain_errors():
                suggest_roles()
    sidebar.start_if_asked(make_spec)

    if transcript:
        jobs.offer_to_go_back(form.name)
    show_run(transcript, sidebar)
    if transcript and transcript.requirements and isinstance(transcript.spec, RolePlaySpec):
        _offer_a_follow_up(transcript, sidebar)
    if not transcript:
        st.title("🐫 CAMEL Studio", anchor=False)
        sidebar.invite(
            "AI agents play roles to work through a task, and you can step in at any message. "
            "Set the roles and the task in the sidebar, and press **Start**.",
            is_chosen,
        )
        jobs.show_jobs()


def _offer_a_follow_up(transcript: Transcript, sidebar: Sidebar) -> None:
    def send(text: str) -> None:
        note = Note(to=list(transcript.spec.seats), text=checked_text(text, "message"))
        if transcript.ending and not transcript.question:
            launching.resume(transcript, sidebar.going_on(), sending=note)
        session.store().post(transcript.id, note)
        st.rerun()

    chat_box(f"follow-up-{transcript.id}", "Ask a follow-up, or correct something", send)
