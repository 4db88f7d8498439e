"""A batch's report, and judging it by other criteria."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from camel_core.batches.experiments.report import report_of
from camel_core.batches.experiments.report_files import report_file
from camel_core.batches.experiments.report_html import blocks_of
from camel_core.log.specs import Spec
from camel_core.store.batches import Batch
from camel_core.text import plural
from pages.batch import starting
from pages.run.blocks import show_blocks
from pages.shell.criteria import criteria_fields
from pages.shell.notices import download, plain_errors


def show_report(batch: Batch, make_spec: Callable[[], Spec]) -> None:
    """Shows a batch's report with its downloads and, unless it is running, the fields for judging it."""
    report = report_of(batch)
    st.caption("The report is on the whole batch, whatever the filters say.")
    show_blocks(list(blocks_of(report, batch)), "report")
    with st.container(horizontal=True):
        for suffix, title, mime in ((".html", "HTML", "text/html"), (".csv", "CSV", "text/csv")):
            write, name = partial(report_file, report, batch, suffix), f"{batch.id}-report{suffix}"
            download(f"Report as {title}", write, name, mime, icon=":material/download:")
    if batch.is_running():
        return
    waiting = len(batch.unjudged())
    is_decided = any(count["met"] or count["unmet"] for arm in report.arms for count in arm.criteria.values())
    with st.expander("Judge the batch", expanded=bool(waiting) or not is_decided), plain_errors():
        if waiting:
            st.caption(f"Not judged yet: {plural(waiting, 'conversation')}.")
        rubric_for = criteria_fields(batch.id, batch.rubric.criteria if batch.rubric else [])
        st.caption("A new or changed sentence takes one call for each conversation. The others stand.")
        if st.button("Judge", type="primary", icon=":material/balance:"):
            starting.judge(batch, rubric_for(_spec_for_judge(batch, make_spec)))


def _spec_for_judge(batch: Batch, make_spec: Callable[[], Spec]) -> Spec:
    """Returns the spec whose models judge a batch: its own, or the sidebar's if it was imported."""
    spec = make_spec() if batch.imported else batch.spec
    rubric = batch.rubric
    if rubric and rubric.needs_a_model and rubric.models.default != batch.spec.models.choice("judge"):
        return spec.but(models=rubric.models)  # keeps the judge that was chosen last time
    return spec
