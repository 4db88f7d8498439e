"""One batch: how far it is, pausing and resuming it, and then its conversations."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from camel_core.batches import runner
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.events import StopReason
from camel_core.log.fields import changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import Spec
from camel_core.store.batches import Batch
from camel_core.store.selection import Selection
from camel_core.text import plural
from pages.batch import starting
from pages.batch.explorer import PAGE_SIZE, explore
from pages.batch.listing import batch_summary, close_batch
from pages.run.controls import model_title, other_model
from pages.run.settings import model_fields, settings_tabs, use_settings_button
from pages.shell import dialogs, session
from pages.shell.form import Form
from pages.shell.importer import show_import_problems
from pages.shell.keys import ask_for_keys
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar, budget_fields

TICK_SECONDS = 1


def show_batch(batch: Batch, sidebar: Sidebar, make_spec: Callable[[], Spec]) -> None:
    """Draws a batch: its progress, its controls and its conversations. `make_spec` reads the sidebar."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("All batches", icon=":material/arrow_back:", type="tertiary", on_click=close_batch)
        if not batch.imported:
            dialogs.button("Settings", "batch", icon=":material/tune:", type="tertiary")
            use_settings_button("use-from-batch")
    st.header(literal(batch.name), anchor=False)
    st.caption(literal(batch_summary(batch)))
    show_import_problems(batch)
    with st.container(), plain_errors():
        if batch.is_running():
            _show_progress(batch, _first_page_endings(batch))
        else:
            _show_stopped(batch, sidebar)
    explore(batch, make_spec)
    open_dialog, _ = dialogs.current()
    if open_dialog == "batch":
        _show_settings(batch)


@st.dialog("This batch's settings", width="medium", on_dismiss=dialogs.close)
def _show_settings(batch: Batch) -> None:
    """Draws a batch's settings. Only its models and budgets can change, so that its rows stay alike."""
    form = Form(dialogs.form_name(), dict(batch.spec))
    with settings_tabs(batch.spec):
        models = model_fields(form.name, batch.spec, lambda: budget_fields(form))
    with st.container(), plain_errors():
        with st.container(horizontal=True):
            is_saved = st.button("Save", type="primary", disabled=batch.is_running())
            is_run_again = st.button("Run it again as a new batch")
        if is_saved or is_run_again:
            spec = changed(batch.spec, models=models(), **form.values)
            session.spec_check()(spec)
            if is_run_again:
                starting.run_again(batch, spec)
            if not replace(batch, stored_spec=spec).jobs_left():
                raise InputError(
                    "Every row has been run. To use these settings, run it again as a new batch."
                )
            if spec.models.default != batch.spec.models.default:
                st.session_state[f"model changed {batch.id}"] = True
            # Both calls write to the store.
            batch.save_models(spec.models).save_budgets(spec.token_budget, spec.cost_budget)
            dialogs.close_and_rerun()


def _first_page_endings(batch: Batch) -> list[StopReason | None]:
    """Returns how each conversation on the explorer's first page has ended so far."""
    return [run.stop_reason for run in Selection(batch).summaries(PAGE_SIZE)]


@st.fragment(run_every=TICK_SECONDS)
def _show_progress(batch: Batch, endings_shown: list[StopReason | None]) -> None:
    """Shows a running batch's progress, and reruns the page when the batch or one of its first rows ends.

    Later rows cause no rerun, so that the list can be read.
    """
    if not batch.is_running() or _first_page_endings(batch) != endings_shown:
        st.rerun()
    last_runner = runner.runners.get(batch.id)
    active = last_runner if last_runner and not last_runner.ended.is_set() else None
    if active:
        done, words = batch.size - active.left, active.progress()
    else:
        figures = Selection(batch).figures()
        not_ended = figures.stop_reasons[None]
        done = figures.count - not_ended
        words = f"{done:,} of {batch.size:,} · running in another process"
    st.progress(done / batch.size, literal(words))
    with st.container(horizontal=True):
        if active:
            st.button(
                "Pause",
                icon=":material/pause:",
                on_click=active.pace.stop,
                disabled=bool(active.pace.stop_cause),
            )
        if st.button("Show the latest", icon=":material/refresh:"):
            st.rerun()


def _show_stopped(batch: Batch, sidebar: Sidebar) -> None:
    """Shows how a batch that is not running stands, and offers to resume it if rows remain."""
    remaining = batch.jobs_left()
    if not remaining:
        _show_finished(batch, sidebar)
        return
    st.progress(1 - remaining / batch.size, f"{batch.size - remaining:,} of {batch.size:,}")
    last_runner = runner.runners.get(batch.id)
    if last_runner and last_runner.pace.stop_cause:
        alert = st.error if last_runner.error else st.info
        alert(literal(last_runner.pace.stop_cause))
    failure = str(last_runner.error) if last_runner and last_runner.error else ""
    failed = Selection(batch, stop_reasons=["failed"])
    failed_count = failed.figures().count
    for first_failed in failed.summaries(limit=1):
        failure = batch.store.why_it_ended(first_failed.id)
        title = batch.row_title(first_failed.batch_row or 1)
        st.warning(literal(f"{plural(failed_count, 'conversation')} failed. {title}: {failure}"))
    ask_for_keys(batch.spec.models.choices(), failure)
    servers = [arm.bot.server for arm in batch.experiment.arms if arm.bot and arm.bot.server]
    ask_for_keys([*batch.spec.servers, *servers])
    label = "Retry the failed rows" if remaining == failed_count else "Resume"
    _resume_buttons(batch, label, _replacement_models(batch, sidebar) if failure else None)


def _replacement_models(batch: Batch, sidebar: Sidebar) -> Models | None:
    """Returns the batch's models with the sidebar's as their default, to suggest after a failure.

    Returns None if the person has changed the batch's model, or if the batch varies the model.
    """
    is_varied = any("model" in arm.settings for arm in batch.experiment.arms)
    if is_varied or f"model changed {batch.id}" in st.session_state:
        return None
    return other_model(batch.spec.models, sidebar)


def _resume_buttons(batch: Batch, label: str, replacement: Models | None) -> None:
    """Draws the button that resumes a batch. With a `replacement`, a second one keeps the batch's models."""
    if replacement:
        label += f" with {model_title(replacement)}"
    with st.container(horizontal=True):
        if st.button(literal(label), icon=":material/play_arrow:", type="primary"):
            starting.resume(batch, replacement)
        if replacement and st.button(literal(f"Keep to {model_title(batch.spec.models)}")):
            starting.resume(batch)


def _show_finished(batch: Batch, sidebar: Sidebar) -> None:
    """Says that every row has been run, and what went wrong with the judge or the budget."""
    if last_runner := runner.runners.get(batch.id):
        if failure := last_runner.judge_error or last_runner.error:
            st.error(literal(f"The judge failed. {failure}"))
            if batch.rubric:
                ask_for_keys([batch.rubric.models.default], str(failure))
                _other_judge_button(batch, batch.rubric, sidebar)
        if last_runner.unfit:
            st.warning(literal(last_runner.unfit))
    if not batch.imported:
        st.progress(1.0, "Every row has been run.")
    if over_budget := Selection(batch, stop_reasons=["budget"]).figures().count:
        st.info(f"{plural(over_budget, 'row')} ended on the budget. Raise it under Settings to go on.")


def _other_judge_button(batch: Batch, rubric: Rubric, sidebar: Sidebar) -> None:
    """Offers to judge the batch with the sidebar's model, if that is another."""
    if models := other_model(rubric.models, sidebar):
        label = literal(f"Judge with {model_title(models)}")
        if st.button(label, icon=":material/swap_horiz:", type="primary"):
            starting.judge(batch, rubric.but(models=models))
