"""The person's runs and batches that are running out of sight."""

import streamlit as st

from camel_core.store.batches import Batch, stored_batches
from camel_core.store.summaries import Summary
from camel_core.text import shorten
from pages.shell import session
from pages.shell.notices import literal

TICK_SECONDS = 3
MAX_SHOWN = 3
# Older batches are seldom resumed, and each costs a look at its lock.
BATCHES_WATCHED = 10


def _running_except(open_id: str | None) -> list[Summary | Batch]:
    store = session.store()
    batches = [batch for batch in stored_batches(store)[:BATCHES_WATCHED] if batch.is_running()]
    running: list[Summary | Batch] = [*store.running(), *batches]
    return [job for job in running if job.id != open_id]


def show_background_work(open_id: str | None) -> None:
    """Lists what is running, apart from the run or batch that the page shows."""
    with st.container():
        if _running_except(open_id):
            _show_jobs(open_id)


@st.fragment(run_every=TICK_SECONDS)
def _show_jobs(open_id: str | None) -> None:
    """Lists the running jobs other than `open_id`, with buttons to open them or to stop a run."""
    running = _running_except(open_id)
    for job in running[:MAX_SHOWN]:
        title = f"the batch {job.name}" if isinstance(job, Batch) else f"{job.cast_list}: {job.task}"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(f"Still going: {shorten(title, 70)}"))
            if st.button("Show it", key=f"show-{job.id}", type="tertiary"):
                if isinstance(job, Batch):
                    st.switch_page("pages/datasets.py", query_params={"batch": job.id})
                session.open_run(job.id, job.pattern)
            if isinstance(job, Summary):
                _stop_button(job.id)
    if len(running) > MAX_SHOWN:
        st.caption(f"And {len(running) - MAX_SHOWN} more, under History.")


def _stop_button(run_id: str) -> None:
    store = session.store()
    is_stopping = store.signal(run_id) == "stop"
    st.button(
        "Stopping…" if is_stopping else "End it",
        key=f"end-{run_id}",
        type="tertiary",
        help="Stops it. It can be resumed.",
        disabled=is_stopping,
        on_click=store.send_signal,
        args=(run_id, "stop"),
    )
