"""Has a model write a sheet's rows in the background, so that the page can be used meanwhile."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import streamlit as st
from streamlit import runtime

from camel_core.batches.sheets.sheet import Layout, Sheet
from camel_core.log.fields import build
from camel_core.log.specs import Spec
from pages.shell import session, sign_in
from pages.shell.form import Form

if TYPE_CHECKING:
    from camel_core.batches.sheets.generating import CustomersShape, SheetShape

TICK_SECONDS = 1


class _Job:
    """A sheet that is being written on another thread."""

    def __init__(self, shape: "SheetShape | CustomersShape", spec: Spec) -> None:
        """Starts the writing at once. `future` gives its result."""
        from camel_core.batches.sheets.generating import generate

        self.rows_wanted, self.rows_written = shape.rows, 0
        self.is_stopping = False
        connections, watcher = session.connections(), session.watcher(stored=False)
        self.future = ThreadPoolExecutor(1).submit(
            generate, shape, spec, connections, watcher, self._set_progress, self._should_stop
        )

    def _set_progress(self, rows_written: int) -> None:
        self.rows_written = rows_written

    def _should_stop(self) -> bool:
        """Whether the person has stopped it, or the app is closing and would have to wait for it."""
        is_closing = runtime.exists() and runtime.get_instance().state is runtime.RuntimeState.STOPPED
        return self.is_stopping or is_closing

    def stop(self) -> None:
        self.is_stopping = True


# By person, and not by session, so that a job outlasts a reload.
_jobs: dict[str, _Job] = {}


def generator_fields(form: Form, layout: Layout, make_spec: Callable[[], Spec]) -> None:
    """Asks for a topic and sizes. On a click, a model starts to write the rows."""
    if layout.has_customers:
        fields = {"topic": form.text("topic", "What your bot is for", placeholder="Support for a bike shop")}
        labels = {"customers": "Customers"}
    else:
        fields = {"topic": form.text("topic", "Topic", placeholder="Running a small restaurant")}
        labels = {"assistants": "Assistant roles", "users": "User roles", "tasks": "Tasks for each pair"}
    for column, (name, label) in zip(st.columns(3), labels.items(), strict=False):
        with column:
            fields[name] = form.number(name, label, step=1)
    hint = "The sidebar's model writes them. You can change them before the start."
    if sign_in.owner() in _jobs or not st.button("Generate rows", help=hint):
        return
    from camel_core.batches.sheets.generating import CustomersShape, SheetShape

    shape = build(CustomersShape, fields) if layout.has_customers else build(SheetShape, fields)
    spec = make_spec()
    session.check_start(spec)
    _jobs[sign_in.owner()] = _Job(shape, spec)


def finished_sheet() -> Sheet | None:
    """Removes a finished job and returns its sheet, or None if there is none. Raises the job's error."""
    owner = sign_in.owner()
    job = _jobs.get(owner)
    if not (job and job.future.done()):
        return None
    _jobs.pop(owner, None)
    return job.future.result()


def show_progress(is_on_generate_tab: bool, show_rows: Callable[[], None]) -> None:
    """Shows the job's progress or, once it is done and another tab is open, a button for `show_rows`."""
    job = _jobs.get(sign_in.owner())
    if job and job.future.done() and not is_on_generate_tab:
        st.button("Show the generated rows", icon=":material/table:", on_click=show_rows)
    elif job:
        _progress_bar(job)


@st.fragment(run_every=TICK_SECONDS)
def _progress_bar(job: _Job) -> None:
    """Draws the progress bar and its stop button, and reruns the page when the job has ended."""
    if job.future.done():
        st.rerun()
    st.progress(
        job.rows_written / job.rows_wanted, f"Writing rows: {job.rows_written:,} of {job.rows_wanted:,}"
    )
    label = "Stopping after the next rows…" if job.is_stopping else "Stop, and keep the rows so far"
    st.button(label, type="tertiary", disabled=job.is_stopping, on_click=job.stop)
