"""Two agents work through a task: as a conversation, or as a queue of subtasks."""

from functools import partial

import streamlit as st

from camel_core.log.attachments import Attachment
from camel_core.log.specs import SPECS, PairSpec, RolePlaySpec, Spec
from pages.forms.brief_fields import brief_fields, drop_unusable_brief
from pages.forms.role_play_fields import PATTERNS, method_fields
from pages.forms.samples import task_presets, without_samples
from pages.forms.scenarios import form_values, load_preset, manage_scenarios, saved_scenarios
from pages.forms.tool_fields import tool_fields
from pages.modes import jobs
from pages.run.opening import open_run, show_run
from pages.shell import session
from pages.shell.form import Form, defaults_of, fold
from pages.shell.labels import SPEAKERS, prompt_folders
from pages.shell.notices import plain_errors
from pages.shell.presets import fill_undoably, preset_field
from pages.shell.sidebar import Sidebar

FIRST_PRESET = "Tax return"
CLIENT = "Client"
PROGRAMMER, ANALYST, RESEARCHER = "Programmer", "Data Analyst", "Researcher"


def _expert_for(files: list[Attachment]) -> str:
    """Returns the assistant's role that fits the kind of these files."""
    from camel_core.workspace.excerpts import is_source
    from camel_core.workspace.reading import read

    if any(map(is_source, files)):
        return PROGRAMMER
    return RESEARCHER if any(read(file).sections for file in files) else ANALYST


def _fit_the_roles(form: Form) -> None:
    """Sets roles that fit the person's files, unless the person has written roles of their own."""
    stock_pairs = [(preset["assistant"], preset["user"]) for preset in task_presets().values()]
    stock_pairs += [("", ""), (PROGRAMMER, CLIENT), (ANALYST, CLIENT), (RESEARCHER, CLIENT)]
    files = without_samples(form.get("files"))
    if files and (form.get("assistant"), form.get("user")) in stock_pairs:
        form.fill({"assistant": _expert_for(files), "user": CLIENT})


def _suggest_roles(sidebar: Sidebar) -> None:
    """Has a model suggest two roles for the task, and reruns the page to fill them in."""
    from camel_core.cast.prompts import prompts_for
    from camel_core.engine.engine import run_unstored
    from camel_core.patterns.suggestions import roles_for

    spec = sidebar.spec(RolePlaySpec, assistant="?", user="?")
    session.check_start(spec)
    with st.spinner("Thinking of roles"):
        steps, watcher = roles_for(spec.task, prompts_for(spec)), session.watcher(stored=False)
        st.session_state["suggested"] = run_unstored(spec, session.connections(), steps, watcher)
    st.rerun()


def _main_fields(form: Form) -> None:
    """Draws the roles, the task, the limits and the files."""
    roles = st.container()
    form.text("task", "Task", height=80)
    words, turns = st.columns(2)
    with words:
        hint = "The longest that the specified task may be, in the classic and talk styles."
        form.number("word_limit", "Word limit", step=10, help=hint)
    with turns:
        form.number("turns", "Turn limit", step=1, help="A turn is one instruction and its solution.")
    files_before = form.get("files")
    brief_fields(form)
    # The roles are drawn after an upload has been taken, since that may change them.
    if form.get("files") != files_before:
        _fit_the_roles(form)
    with roles:
        form.text("assistant", "Assistant role", help="Does the work.")
        form.text("user", "User role", help="Directs the work, one instruction at a time.")


def show() -> None:
    """Draws the page for a task: its sidebar, and its run or the examples."""
    blank = defaults_of(RolePlaySpec, summarize=True, files=[], requirement_lines="")
    form = Form("role_play", blank | task_presets()[FIRST_PRESET], persistent=True)
    presets: dict[str, Spec | dict[str, object]] = {**task_presets(), **saved_scenarios(PairSpec)}

    def make_spec() -> Spec:
        return sidebar.spec(SPECS[pattern])

    transcript = open_run(form, form_values)
    if suggested := st.session_state.pop("suggested", None):
        fill_undoably(form, form.to_state(suggested))
    with st.sidebar:
        preset_field(form, presets, partial(load_preset, form))
        _main_fields(form)
        sidebar = Sidebar(form)
        with fold("How they work"):
            suggest = st.button("Suggest roles for this task", width="stretch")
            pattern = form.radio("pattern", "Method", PATTERNS)
            method_fields(form)
            if pattern == "role_play":
                tool_fields(form, "The assistant's tools")
        with sidebar.alerts:
            drop_unusable_brief(form)
        sidebar.finish(SPEAKERS[pattern], prompt_folders(pattern))
        with fold("Scenarios") as is_open:
            if is_open:
                manage_scenarios(form, make_spec, presets, PairSpec)
        if suggest:
            with sidebar.alerts, plain_errors():
                _suggest_roles(sidebar)
    sidebar.start_if_pressed(make_spec)

    show_run(transcript, sidebar, back_button=partial(jobs.back_button, form.name))
    if not transcript:
        st.title("🐫 CAMEL Studio", anchor=False)
        sidebar.show_invitation(
            "AI agents play roles to work through a task, and you can step in at any message. "
            "Set the roles and the task in the sidebar, and press **Start**."
        )
        jobs.show_jobs(sidebar)
