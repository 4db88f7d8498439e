"""The stored batch that a sheet goes on with, or a new one."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from camel_core.exchange.run_record import portable
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import Spec, blank_row
from camel_core.store.batches import BUDGETS, OWN_COLUMNS, UNFINISHED, Batch, Row, stored_batches
from camel_core.store.new_batches import insert_batch, new_batch_id
from camel_core.store.runs import Store
from camel_core.workspace.paths import last_changed


def batch_for(
    store: Store,
    name: str,
    rows: list[Row],
    spec: Spec,
    fresh: bool = False,
    experiment: Experiment | None = None,
    rubric: Rubric | None = None,
) -> Batch:
    """Returns the stored batch that these rows resume. With none, or with `fresh`, stores a new one."""
    spec, experiment = spec.but(**blank_row(type(spec))), experiment or Experiment()
    with store.database.transaction():
        existing = None if fresh else _batch_to_resume(store, rows, spec, experiment)
        batch = existing or insert_batch(store, new_batch_id(), name, spec, "sheet", experiment)
        if not existing or existing.rows() != rows:
            one_repeat = [row for row in rows for _ in experiment.arms]
            for number, row in enumerate(one_repeat * experiment.repeats, 1):
                batch.add_row(number, row)
            batch.forget_the_judging()
    batch = batch.save_models(spec.models).save_budgets(spec.token_budget, spec.cost_budget)
    # A rubric without criteria only checks the sheet's expected texts, so it never replaces a stored one.
    return batch.with_pending_rubric(rubric) if rubric and (rubric.criteria or not batch.rubric) else batch


def _batch_to_resume(store: Store, rows: list[Row], spec: Spec, experiment: Experiment) -> Batch | None:
    """Finds the newest batch with these rows and settings, or else one whose models `spec` only corrects."""
    fields = portable(spec)
    same, corrected = [], []
    for batch in stored_batches(store, "source = 'sheet' AND size = ?", len(rows) * experiment.runs_per_row):
        if batch.experiment != experiment or _may_be_stale(batch):
            continue
        stored_fields = portable(batch.stored_spec)
        differences = {name for name in fields if fields[name] != stored_fields.get(name)} - set(BUDGETS)
        if not differences:
            same.append(batch)
        elif differences == {"models"} and _corrects_models(spec, batch):
            corrected.append(batch)
    return next((batch for batch in same + corrected if all(map(_is_the_same_row, batch.rows(), rows))), None)


def _may_be_stale(batch: Batch) -> bool:
    """Whether a batch's results may be out of date, because a file or code that it uses may have changed.

    A bot or a tool can depend on anything, so a finished batch with one always counts as stale.
    """
    spec = batch.stored_spec
    if spec.calls_own_code and not batch.jobs_left():
        return True
    paths: set[Path] = set()
    for arm in batch.experiment.arms:
        paths.update(Path(path).expanduser() for path in spec.but(models=arm.models(spec.models)).paths)
        if arm.bot and arm.bot.function:
            paths.add(Path(arm.bot.function.rpartition(":")[0]))
    return any(last_changed(path) > batch.created for path in paths)


def _is_the_same_row(stored: Row, row: Row) -> bool:
    """Whether a row has the stored one's settings and all its own columns. It may have more own columns."""
    columns = row.get(OWN_COLUMNS, {})
    keeps_its_columns = stored.get(OWN_COLUMNS, {}).items() <= columns.items()
    has_same_settings = stored | {OWN_COLUMNS: None} == row | {OWN_COLUMNS: None}
    return keeps_its_columns and has_same_settings


def _corrects_models(spec: Spec, batch: Batch) -> bool:
    """Whether the spec's models correct the batch's, as opposed to being compared with them.

    They do if only the judge differs. In an unfinished batch, they also do if only the servers differ,
    or if the batch's models never worked.
    """
    models, stored_models = spec.models, batch.stored_spec.models
    if _without_the_judge(models) == _without_the_judge(stored_models):
        return True
    if not replace(batch, stored_spec=spec).jobs_left():
        return False
    sql = "SELECT DISTINCT stop_reason FROM runs WHERE batch = ?"
    endings = set(batch.store.database.column(sql, batch.id))
    never_worked = not endings or ("failed" in endings and endings <= set(UNFINISHED))
    return never_worked or are_the_same_models(models, stored_models)


def _without_the_judge(models: Models) -> Models:
    return models.but(speakers={name: value for name, value in models.speakers.items() if name != "judge"})


def are_the_same_models(first: Models, second: Models) -> bool:
    """Whether both name the same models with the same settings, wherever they are served."""
    server_fields = set(ModelChoice.model_fields) - {"name"}
    ignored: Any = {"default": server_fields, "speakers": {"__all__": {"model": server_fields}}}
    return first.model_dump(exclude=ignored) == second.model_dump(exclude=ignored)
