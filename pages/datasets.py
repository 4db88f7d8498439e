"""Many runs from one sheet: run them, look through them, and export them as a dataset."""

from typing import Any

import streamlit as st

from camel_core.batches.sheets.sheet import Layout, Sheet
from camel_core.errors import InputError
from camel_core.log.specs import SPECS, RolePlaySpec, Spec, blank_row
from camel_core.log.wording import plain_name
from camel_core.store.batches import Batch
from camel_core.text import shorten
from camel_core.tools.catalog import USUAL
from pages.batch import generating, starting
from pages.batch.cast import MY_BOT, OPEN_BATCH, scene_field
from pages.batch.experiment import Plan, experiment_fields
from pages.batch.experiment import form as experiment_form
from pages.batch.listing import current_batch, show_batches
from pages.batch.sheet import GENERATE, choose_sheet, preview
from pages.batch.sheet import form as sheet_form
from pages.batch.view import show_batch
from pages.forms.role_editor import chain_field, values_with_chain
from pages.forms.role_play_fields import PATTERNS, method_fields
from pages.forms.scenarios import USE_SETTINGS, load_into
from pages.forms.tool_fields import custom_tool_fields, offered_tools
from pages.shell.background import show_background_work
from pages.shell.form import Form, defaults_of, fold
from pages.shell.labels import SPEAKERS, prompt_folders
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar, phone_start_button

METHODS = {**PATTERNS, "scene": "Scene", "tool_use": "Tool agent", "act": "Roles", "reflect": "Reflection"}
form = Form("datasets", defaults_of(RolePlaySpec, chain=["Runnable coder"], scene=""), persistent=True)


def make_spec() -> Spec:
    return sidebar.spec(SPECS[method], **blank_row(SPECS[method]))


def choose_usual_tools() -> None:
    """Resets the tools to the method's default, unless the person has changed them."""
    if form.get("tools") in ([], USUAL):
        form.fill({"tools": USUAL if form.get("pattern") == "tool_use" else []})


def set_up_a_bot_test() -> None:
    """Fills the page for comparing two versions of the person's bot on generated customers."""
    form.fill({"pattern": "scene", "scene": MY_BOT, "turns": 3})
    experiment_form.fill({"varied": ["bot"]})
    sheet_form.fill({"source": GENERATE})


def start(sheet: Sheet | None, plan: Plan, spec: Spec) -> None:
    if not sheet:
        raise InputError(
            "There are no usable rows yet. Type, upload or generate some, or repair those given."
        )
    starting.start(sheet, spec, *plan(sheet, spec))


def describe_kept_settings(batch: Batch) -> str:
    """Describes the set-ups and criteria that "Start on the same rows" keeps from a batch."""
    kept = []
    if len(batch.experiment.arms) > 1:
        kept.append(f"It compares the same set-ups: {batch.settings}.")
    if rubric := batch.rubric:
        judge = f" by {rubric.models.default.model or 'the local model'}" if rubric.needs_a_model else ""
        texts = [criterion.text for criterion in rubric.criteria]
        criteria = shorten("; ".join(texts), 200) or "the expected texts"
        kept.append(f"It is judged{judge} on the same criteria: {criteria}")
    return " ".join(kept)


def form_values(spec: Spec) -> dict[str, Any]:
    """Returns a batch's spec as the values of this page's form, without what each row sets."""
    fields = {name: value for name, value in values_with_chain(spec).items() if name not in spec.row_fields}
    return fields | {"scene": OPEN_BATCH if spec.pattern == "scene" else ""}


with st.container():
    batch = current_batch()
batch_spec = batch.spec if batch and not batch.imported else None
if st.session_state.pop(USE_SETTINGS, False) and batch_spec:
    load_into(form, batch_spec, form_values)
with st.sidebar:
    words, turns = st.columns(2)
    with words:
        form.number("word_limit", "Word limit", step=10, help="For each specified task.")
    with turns:
        form.number("turns", "Turn limit", step=1, help="For rows that give none of their own.")
    sidebar = Sidebar(form, "Start on the same rows" if batch else "Start")
    with fold("How they work"):
        method = form.select("pattern", "Method", METHODS, on_change=choose_usual_tools)
        if method in PATTERNS:
            method_fields(form, interactive=False)
        elif method == "scene":
            scene_field(form, batch_spec)
        elif method == "act":
            chain_field(form, batch_spec)
        else:
            custom_tool_fields(
                form, form.multiselect("tools", "Tools", offered_tools(), format_func=plain_name)
            )
    with fold("Pace and total budget"):
        starting.pace_fields()
    cast = form.values.get("cast", ())
    players = {member.name: member.name for member in cast if member.played_by == "model"}
    speakers = SPEAKERS[method] | players | {"planner": "Planner", "judge": "Judge"}
    sidebar.finish(speakers, (*prompt_folders(method), "datasets"))

show_background_work(batch.id if batch else None)
if batch:
    if kept := describe_kept_settings(batch):
        sidebar.alerts.caption(literal(kept))
    if sidebar.started:
        with sidebar.alerts, plain_errors():
            starting.run_again(batch, make_spec())
    show_batch(batch, sidebar, make_spec)
else:
    st.title("Datasets")
    st.write("Make a run for each row of a task sheet, learn which set-up is better, and export a dataset.")
    sidebar.show_start_notice()
    has_a_bot = any(member.played_by == "bot" for member in cast)
    if not has_a_bot:
        st.button("Compare two versions of my bot", icon=":material/smart_toy:", on_click=set_up_a_bot_test)
    layout = Layout(SPECS[method], has_customers=has_a_bot)
    sheet = choose_sheet(layout, make_spec)
    progress = st.container()
    plan = experiment_fields(layout, prompt_folders(method))
    if sidebar.started:
        with sidebar.alerts, plain_errors():
            start(sheet, plan, make_spec())
    if sheet:
        with plain_errors():
            planned = make_spec()
            preview(sheet, planned, *plan(sheet, planned))
            if phone_start_button(make_spec):
                start(sheet, plan, planned)
    show_batches()
    with progress:  # last, since it may rerun the page, and a field that is not drawn loses its text
        is_generating = sheet_form.get("source") == GENERATE
        generating.show_progress(is_generating, lambda: sheet_form.fill({"source": GENERATE}))
