"""Has a model write a sheet's rows in the background, so that the page can be used meanwhile."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import streamlit as st

from camel_core.batches.sheets.sheet import Layout, Sheet
from camel_core.errors import StudioError
from camel_core.log.fields import build
from camel_core.log.specs import Spec
from pages.shell import session
from pages.shell.form import Form

if TYPE_CHECKING:
    from camel_core.batches.sheets.generating import CustomersShape, SheetShape

TICK_SECONDS = 1
_JOB = "datasets:generating"


class _Job:
    """A sheet that is being written on another thread."""

    def __init__(self, shape: "SheetShape | CustomersShape", spec: Spec) -> None:
        from camel_core.batches.sheets.generating import generate

        self.rows_wanted, self.rows_written = shape.rows, 0
        self.is_stopping = False
        arguments = shape, spec, session.connections(), session.watcher(stored=False), self._count
        self.sheet = ThreadPoolExecutor(1).submit(generate, *arguments)

    def _count(self, rows_written: int) -> None:
        self.rows_written = rows_written
        if self.is_stopping and rows_written < self.rows_wanted:
            raise StudioError("You stopped it.")  # the rows so far are kept

    def stop(self) -> None:
        self.is_stopping = True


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
    if _JOB in st.session_state or not st.button("Generate rows", help=hint):
        return
    from camel_core.batches.sheets.generating import CustomersShape, SheetShape

    shape = build(CustomersShape, fields) if layout.has_customers else build(SheetShape, fields)
    spec = make_spec()
    session.check_start(spec)
    st.session_state[_JOB] = _Job(shape, spec)


def finished_sheet() -> Sheet | None:
    """Returns the generated sheet, only once, when it is ready. Raises StudioError if it failed."""
    job: _Job | None = st.session_state.get(_JOB)
    if not (job and job.sheet.done()):
        return None
    del st.session_state[_JOB]
    return job.sheet.result()


def show_progress() -> None:
    """Shows how many rows have been written, if a sheet is being generated."""
    if job := st.session_state.get(_JOB):
        _follow(job)


@st.fragment(run_every=TICK_SECONDS)
def _follow(job: _Job) -> None:
    """Draws the progress bar and its stop button, and reruns the page when the job has ended."""
    if job.sheet.done():
        st.rerun()
    st.progress(
        job.rows_written / job.rows_wanted, f"Writing rows: {job.rows_written:,} of {job.rows_wanted:,}"
    )
    label = "Stopping after the next rows…" if job.is_stopping else "Stop, and keep the rows so far"
    st.button(label, type="tertiary", disabled=job.is_stopping, on_click=job.stop)
