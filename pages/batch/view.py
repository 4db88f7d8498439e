"""One batch: how far it is, pausing and resuming it, and then its conversations."""

from collections.abc import Callable

import streamlit as st

from camel_core.batches import runner
from camel_core.log.events import StopReason
from camel_core.store.batches import Batch
from camel_core.store.selection import Selection
from camel_core.text import plural
from pages.batch.explorer import PAGE_SIZE, explore
from pages.batch.listing import close_batch, facts
from pages.batch.report import Judge
from pages.shell.importer import show_import_problems
from pages.shell.keys import ask_for_keys
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar

TICK_SECONDS = 1


def show_batch(
    batch: Batch,
    sidebar: Sidebar,
    corrected: Callable[[Batch], Batch],
    resume: Callable[[Batch], None],
    judge: Judge,
) -> None:
    """`corrected` gives the batch as it would go on. A raised budget may give it more to do."""
    # No callback, since the sidebar may bring a correction with the same click.
    if st.button("All batches", icon=":material/arrow_back:", type="tertiary"):
        close_batch()
        st.rerun()
    st.header(literal(batch.name), anchor=False)
    st.caption(literal(facts(batch)))
    show_import_problems(batch)
    with st.container(), plain_errors():
        if batch.is_running():
            _follow(batch, _first_page(batch))
        else:
            _at_rest(batch, sidebar, corrected(batch) if sidebar.opened else batch, resume)
    explore(batch, judge)


def _first_page(batch: Batch) -> list[StopReason | None]:
    return [run.stop_reason for run in Selection(batch).summaries(PAGE_SIZE)]


@st.fragment(run_every=TICK_SECONDS)
def _follow(batch: Batch, shown: list[StopReason | None]) -> None:
    """The explorer keeps up with the first rows. After that it holds still, so that it can be read."""
    if not batch.is_running() or _first_page(batch) != shown:
        st.rerun()
    latest = runner.runners.get(batch.id)
    ours = latest if latest and not latest.ended.is_set() else None
    if ours:
        done, words = batch.size - ours.left, ours.progress()
    else:
        figures = Selection(batch).figures()
        done = figures.count - figures.stop_reasons[None]
        words = f"{done:,} of {batch.size:,} · running in another process"
    st.progress(done / batch.size, literal(words))
    with st.container(horizontal=True):
        if ours:
            st.button(
                "Pause", icon=":material/pause:", on_click=ours.pace.stop, disabled=bool(ours.pace.stop_cause)
            )
        if st.button("Show the latest", icon=":material/refresh:"):
            st.rerun()


def _at_rest(batch: Batch, sidebar: Sidebar, corrected: Batch, resume: Callable[[Batch], None]) -> None:
    if not (left := corrected.jobs_left()):
        if (latest := runner.runners.get(batch.id)) and (trouble := latest.judge_error or latest.error):
            st.error(literal(f"The judge failed. {trouble}"))
            ask_for_keys([batch.rubric.models.default] if batch.rubric else [], str(trouble))
        if latest and latest.unfit:
            st.warning(literal(latest.unfit))
        if not batch.imported:
            st.progress(1.0, "Every row has been run.")
        if spent := Selection(batch, stop_reasons=["budget"]).figures().count:
            st.info(f"{plural(spent, 'row')} ended on the budget. Raise it under Models and limits to go on.")
        return
    failed = Selection(batch, stop_reasons=["failed"])
    failures = failed.figures().count
    st.progress(1 - left / batch.size, f"{batch.size - left:,} of {batch.size:,}")
    if (latest := runner.runners.get(batch.id)) and latest.pace.stop_cause:
        (st.error if latest.error else st.info)(literal(latest.pace.stop_cause))
    why = str(latest.error) if latest and latest.error else ""
    for first in failed.summaries(1):
        why = batch.store.why_it_ended(first.id)
        st.warning(literal(f"{plural(failures, 'row')} failed. Row {first.batch_row}: {why}"))
    sidebar.ask_for_keys(why)
    if corrected.spec != batch.spec:
        st.caption("If you go on, it is with the model and budgets that the sidebar now has.")
    label = "Retry the failed rows" if left == failures else "Resume"
    if st.button(label, icon=":material/play_arrow:", type="primary"):
        resume(batch)
