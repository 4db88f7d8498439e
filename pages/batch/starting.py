"""Starting, resuming and judging batches from the page, at the pace that the sidebar sets."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from camel_core.batches.experiments.arms import check_rows, has_work, spec_for
from camel_core.batches.pace import MAX_WORKERS, Limits
from camel_core.batches.runner import USUAL_WORKERS, Runner, check
from camel_core.batches.sheets.sheet import Layout, Sheet, cells_of, sheet_of
from camel_core.engine import judging
from camel_core.engine.allowances import runs_per_person
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment
from camel_core.log.fields import build, changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import Spec
from camel_core.store.batches import Batch, stored_batches
from camel_core.store.sheet_batches import batch_for
from pages.batch.listing import open_batch
from pages.batch.sheet import form as sheet_form
from pages.shell import launching, session, sign_in
from pages.shell.form import Form
from pages.shell.presets import clear_undo

_pace = Form("datasets:pace", {"scheduler": ""}, persistent=True)


def pace_fields() -> None:
    """Draws the limits that hold for a batch as a whole."""
    most = _most_workers()
    _pace.number("workers", "Conversations at a time", 1, most, placeholder=str(min(USUAL_WORKERS, most)))
    _pace.number("rate", "Requests a minute", 1, step=10, placeholder="No limit")
    _pace.number("total_tokens", "Tokens for the whole batch", 1, step=100_000, placeholder="No limit")
    _pace.number("total_cost", "US dollars for the whole batch", 0.01, step=1.0, placeholder="No limit")
    if not sign_in.is_shared():
        _pace.text(
            "scheduler",
            "Address of a Dask cluster",
            placeholder="None: call from this machine",
            help="Such as tcp://127.0.0.1:8786. Its workers make the model calls, with their own keys.",
        )
    st.caption("These also apply when a batch is resumed. The budgets below are for each conversation.")


def _most_workers() -> int:
    return max(runs_per_person(), 1) if sign_in.is_shared() else MAX_WORKERS


def _cluster_address() -> str:
    """Returns the checked address of the Dask cluster, or "". A shared app uses none."""
    address = "" if sign_in.is_shared() else _pace.get("scheduler").strip()
    if not address:
        return ""
    from camel_core.batches.cluster import checked_address

    return checked_address(address)


def _make_starter(
    spec: Spec,
    experiment: Experiment,
    rubric: Rubric | None,
    store_batch: Callable[[], Batch],
    only_judge: bool = False,
) -> Callable[[], str]:
    """Returns a function that checks, stores and starts a batch, and returns its id.

    All that needs Streamlit is read here, so that a click cannot end that function half way.
    """
    store = session.store()
    check_start, check_spec = session.spec_check(starts_a_run=True), session.spec_check()
    connections, address = session.connections(background=True), _cluster_address()
    limits = build(Limits, {name: _pace.get(name) for name in Limits.model_fields})
    if sign_in.is_shared():
        limits = changed(limits, workers=min(limits.workers or USUAL_WORKERS, _most_workers()))

    def begin() -> str:
        if not only_judge:
            for arm in experiment.arms:
                check_start(spec_for(arm, {}, spec))
        if rubric:
            check_start(judging.spec_of_the_judge(rubric))
            judging.check(rubric, spec, on_cluster=bool(address))
        if store.owner and any(batch.is_running() for batch in stored_batches(store)):
            raise InputError("You may have one batch going at a time. Wait for it, or pause it.")
        if not only_judge:
            check(spec, bool(address), experiment)
        batch = store_batch()
        runner = Runner(
            batch, connections, limits, scheduler=address, admit=check_spec, only_judge=only_judge
        )
        return runner.start().batch.id

    return begin


def start(sheet: Sheet, spec: Spec, experiment: Experiment, rubric: Rubric | None) -> None:
    """Starts a batch on a sheet's rows, and opens it."""
    store = session.store()
    store_batch = partial(
        batch_for, store, sheet.name, sheet.rows, spec, fresh=True, experiment=experiment, rubric=rubric
    )

    def is_running(batch_id: str) -> bool:
        return any(batch.is_running() for batch in stored_batches(store, "id = ?", batch_id))

    begin = _make_starter(spec, experiment, rubric, store_batch)
    batch_id = launching.once((spec, sheet.rows, experiment, rubric), begin, is_running)
    clear_undo(sheet_form)
    open_batch(batch_id)


def run_again(batch: Batch, spec: Spec) -> None:
    """Starts a new batch with another's rows, set-ups and judge, so that the two can be compared."""
    rows = [(f"row {number}", list(cells_of(row).items())) for number, row in enumerate(batch.rows(), 1)]
    sheet = sheet_of(rows, batch.name, layout=Layout.of(spec))
    check_rows(sheet.rows, spec, batch.experiment)
    start(sheet, spec, batch.experiment, batch.rubric)


def resume(batch: Batch, models: Models | None = None) -> None:
    """Resumes a batch, with other `models` if they are given, and opens it."""
    spec = batch.spec.but(models=models or batch.spec.models)
    begin = _make_starter(spec, batch.experiment, None, lambda: batch.save_models(spec.models))
    open_batch(begin())


def judge(batch: Batch, rubric: Rubric) -> None:
    """Starts to judge a batch's conversations."""
    if not has_work(rubric, batch.rows()):
        raise InputError("There are no criteria. Write one a line.")
    begin = _make_starter(
        batch.spec, batch.experiment, rubric, lambda: batch.with_pending_rubric(rubric), only_judge=True
    )
    open_batch(begin())
