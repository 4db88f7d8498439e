"""Stored batches. A row becomes a run only when its turn comes, and is from then on a run like any other."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from camel_core.errors import DamagedRecord, InputError
from camel_core.log.criteria import Rubric
from camel_core.log.experiments import Experiment, Place
from camel_core.log.fields import changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import SPEC, Spec
from camel_core.store.batch_locks import claimed, remove_partial_batches
from camel_core.store.erasing import clear_from_sidebars, erase_deleted, texts_of
from camel_core.store.runs import Store, parsed
from camel_core.store.summaries import PARTIAL, json_field
from camel_core.text import shorten, well_formed

# The fields of its spec that a row sets and, under OWN_COLUMNS, the sheet's other cells.
Row = dict[str, Any]
OWN_COLUMNS = "columns"
# The settings of a row that also say what it is about.
DESCRIPTIVE = "domain", "language", "programming_language", "background", "aim", "script"
ROW: TypeAdapter[Row] = TypeAdapter(Row)
PAGE = 500
# The stop reasons of rows that are taken up again when the batch is resumed.
UNFINISHED = ("failed", "stopped", "interrupted")
BUDGETS = ("token_budget", "cost_budget")
_ROWS = """FROM batch_rows LEFT JOIN runs ON runs.batch = batch_rows.batch AND batch_row = number
    WHERE batch_rows.batch = ?"""
_BUDGET_IS_RAISED = " OR ".join(f"{json_field('spec', name)} < ?" for name in BUDGETS)
# The rows that were never started, are unfinished, or ended on a budget that has since been raised.
_TO_DO = f"""{_ROWS}
    AND (id IS NULL OR stop_reason IN {UNFINISHED} OR (stop_reason = 'budget' AND ({_BUDGET_IS_RAISED})))"""
_OWNERS_BATCHES = f"FROM batches WHERE owner = ? AND source != '{PARTIAL}'"
_FIELDS = "CAST(fields AS BLOB)"
_EXPERIMENT, _RUBRIC = TypeAdapter(Experiment), TypeAdapter(Rubric)


@dataclass(frozen=True)
class Job:
    """A row to run or, if `fields` is empty, only to judge. `run_id` is None if it was never started."""

    number: int
    fields: bytes
    run_id: str | None

    @property
    def row(self) -> Row:
        return _parsed_row(self.number, self.fields)


def _parsed_row(number: int, fields: bytes) -> Row:
    return parsed(ROW, fields, f"conversation {number} of this batch")


@dataclass(frozen=True)
class Batch:
    store: Store
    id: str
    created: float
    name: str
    size: int
    # Conversations that were imported are never run.
    imported: bool
    # Without its files' bytes, which a list of batches does not need.
    stored_spec: Spec
    experiment: Experiment = field(default_factory=Experiment)
    # Without one, nothing is judged.
    rubric: Rubric | None = None

    @cached_property
    def spec(self) -> Spec:
        return self.store.attachments.filled(self.stored_spec)

    @property
    def settings(self) -> str:
        """The arms, or the models and style, in a few words: for telling batches of one sheet apart."""
        if self.imported:
            return "imported"
        if len(self.experiment.arms) > 1:
            return shorten(" against ".join(arm.name for arm in self.experiment.arms), 120)
        spec = self.stored_spec
        names = dict.fromkeys(spec.models.choice(speaker).name for speaker in ("assistant", *spec.seats))
        method = spec.pattern.replace("_", " ")
        if spec.pattern == "role_play":
            method = "automatic style" if spec.style == "auto" else f"{spec.style} style"
        return f"{' and '.join(name or 'the local model' for name in names)}, {method}"

    def place(self, number: int) -> Place:
        return self.experiment.place(number, self.size)

    def row_title(self, number: int) -> str:
        """Names the conversation with this number by its row of the sheet, its set-up and its repeat."""
        place, experiment, details = self.place(number), self.experiment, []
        if len(experiment.arms) > 1:
            details.append(experiment.arms[place.arm].name)
        if experiment.repeats > 1:
            details.append(f"repeat {place.repeat + 1}")
        try:
            return row_title(place.row + 1, self.row(number), *details)
        except DamagedRecord:
            return row_title(place.row + 1, {}, *details)

    def models_of(self, number: int, row: Row, models: Models) -> Models:
        """Returns the batch's `models` with what this conversation's row and arm set."""
        row_settings = {name: row[name] for name in Models.model_fields if name in row}
        return self.experiment.models(models.but(**row_settings), self.place(number), self.id)

    def row(self, number: int) -> Row:
        sql = f"SELECT {_FIELDS} FROM batch_rows WHERE batch = ? AND number = ?"
        return _parsed_row(number, self.store.database.value(sql, self.id, number))

    def rows(self) -> list[Row]:
        """Returns the sheet's rows, each once, however many arms and repeats there are."""
        # Conversations are numbered by repeat, then row, then arm. This takes the first repeat's last arm.
        sql = f"""SELECT number, {_FIELDS} FROM batch_rows
            WHERE batch = ? AND number <= ? AND number % ? = 0 ORDER BY number"""
        runs_a_repeat, arms = self.size // self.experiment.repeats, len(self.experiment.arms)
        return [_parsed_row(*row) for row in self.store.database.query(sql, self.id, runs_a_repeat, arms)]

    def add_row(self, number: int, row: Row) -> None:
        """Stores or replaces the row of the conversation with this number."""
        database, fields = self.store.database, json.dumps(row, ensure_ascii=False)
        sql = "INSERT OR REPLACE INTO batch_rows VALUES (?, ?, ?, ?, ?)"
        with database.transaction():
            database.change(sql, self.id, number, row.get("assistant", ""), row.get("user", ""), fields)
            database.change("UPDATE batches SET size = max(size, ?) WHERE id = ?", number, self.id)

    def save_models(self, models: Models) -> "Batch":
        """Stores new models for the batch and its unfinished runs, and returns the changed batch."""
        return self._with_settings(models=models)

    def save_budgets(self, token_budget: int | None, cost_budget: float | None) -> "Batch":
        """Stores new budgets for each row. Rows that ended on a lower one can then be resumed."""
        return self._with_settings(token_budget=token_budget, cost_budget=cost_budget)

    def with_rubric(self, rubric: Rubric) -> "Batch":
        """Stores a new rubric, and returns the changed batch. Verdicts by the old one count as unjudged."""
        if rubric != load_batch(self.store, self.id).rubric:
            with claimed(self.store, self.id):
                replace(self, rubric=rubric).save_rubric()
        return replace(self, rubric=rubric)

    def with_pending_rubric(self, rubric: Rubric) -> "Batch":
        """Returns the batch with a new rubric, which is stored now only if the old one has no verdicts.

        Otherwise `save_rubric` stores it, once the new judge has shown that it works.
        """
        sql = "SELECT 1 FROM runs JOIN scores ON run = id WHERE batch = ? AND rubric = ? LIMIT 1"
        if self.rubric and self.store.database.query(sql, self.id, self.rubric.key):
            return replace(self, rubric=rubric)
        return self.with_rubric(rubric)

    def save_rubric(self) -> None:
        """Writes this copy's rubric to the store. The caller holds the batch's lock."""
        body = self.rubric.model_dump_json() if self.rubric else None
        sql = "UPDATE batches SET rubric = ? WHERE id = ? AND rubric IS NOT ?"
        self.store.database.change(sql, body, self.id, body)

    def forget_the_judging(self) -> None:
        """Marks every conversation as unjudged. The verdicts stay until they are made anew."""
        sql = "UPDATE scores SET rubric = NULL WHERE run IN (SELECT id FROM runs WHERE batch = ?)"
        self.store.database.change(sql, self.id)

    def count_judging(self, tokens: int, cost: float) -> None:
        """Adds a call of the judge's to what the batch has spent. No conversation's log has it."""
        sql = "UPDATE batches SET judge_tokens = judge_tokens + ?, judge_cost = judge_cost + ? WHERE id = ?"
        self.store.database.change(sql, tokens, cost, self.id)

    def spent_on_judging(self) -> tuple[int, float]:
        """Returns the tokens and the cost of the judge's calls."""
        sql = "SELECT judge_tokens, judge_cost FROM batches WHERE id = ?"
        tokens, cost = self.store.database.query(sql, self.id)[0]
        return tokens, cost

    def _with_settings(self, **changes: Any) -> "Batch":
        """Stores changed fields of the spec, for the batch and for its unfinished runs."""
        stored = load_batch(self.store, self.id)  # this copy may be older
        old, new = stored.spec, changed(stored.spec, **changes)
        if new != old:
            self.store.mark_abandoned_runs()
            sql = "UPDATE batches SET spec = ? WHERE id = ?"
            with claimed(self.store, self.id), self.store.database.transaction() as connection:
                self.store.database.change(sql, new.model_dump_json(), self.id)
                connection.executemany("UPDATE runs SET spec = ? WHERE id = ?", stored._revised_specs(new))
        revised, rubric = replace(stored, stored_spec=new), stored.rubric
        # If the judge's model was taken from the batch's models, it changes with them.
        if rubric and rubric == rubric.judged_by(old.models, old.prompts):
            return revised.with_rubric(rubric.judged_by(new.models, new.prompts))
        return revised

    def _revised_specs(self, new: Spec) -> Iterator[tuple[str, str]]:
        """Yields each unfinished run's spec with the batch's changes, as JSON, and the run's id."""
        has_new_models = new.models != self.spec.models
        reasons = (*UNFINISHED, "budget") if has_new_models else UNFINISHED
        sql = f"""SELECT number, {_FIELDS}, id, CAST(spec AS BLOB), stop_reason
            {_ROWS} AND stop_reason IN {reasons}"""
        for number, fields, run_id, body, reason in self.store.database.query(sql, self.id):
            with suppress(DamagedRecord):  # the runner reports it when it gets there
                spec, row = parsed(SPEC, body, f"run {run_id}"), _parsed_row(number, fields)
                if has_new_models:
                    spec = spec.but(models=self.models_of(number, row, new.models))
                for name in BUDGETS:
                    has_own_budget = getattr(spec, name) != getattr(self.spec, name)
                    # A spent budget stays, so that `_TO_DO` can tell that the batch's has been raised.
                    if reason != "budget" and not has_own_budget:
                        spec = spec.but(**{name: getattr(new, name)})
                yield spec.model_dump_json(), run_id

    def jobs_left(self) -> int:
        """Counts the conversations that a resume would run."""
        self.store.mark_abandoned_runs()
        count: int = self.store.database.value(f"SELECT count(*) {_TO_DO}", *self._to_do_values)
        return 0 if self.imported else count

    def unjudged(self) -> list[Job]:
        """Returns the conversations that have ended, and that the rubric has not judged."""
        if not self.rubric:
            return []
        sql = f"""SELECT number, id {_ROWS} AND stop_reason NOT IN {UNFINISHED}
            AND NOT (stop_reason = 'budget' AND coalesce({_BUDGET_IS_RAISED}, 0))
            AND NOT EXISTS (SELECT 1 FROM scores WHERE run = runs.id AND rubric = ?) ORDER BY number"""
        rows = self.store.database.query(sql, *self._to_do_values, self.rubric.key)
        return [Job(number, fields=b"", run_id=run_id) for number, run_id in rows]

    def jobs(self) -> Iterator[Job]:
        """Yields the rows that have work left. Those that failed come last, so they hold up no others."""
        database, values = self.store.database, self._to_do_values
        self.store.mark_abandoned_runs()
        select = f"SELECT number, {_FIELDS}, id {_TO_DO}"
        failed = database.column(f"SELECT number {_TO_DO} AND stop_reason = 'failed'", *values)
        next_page = f"{select} AND stop_reason IS NOT 'failed' AND number > ? ORDER BY number LIMIT {PAGE}"
        last_number = 0
        while page := database.query(next_page, *values, last_number):
            yield from (Job(*row) for row in page)
            last_number = page[-1]["number"]
        for number in failed:
            yield from (Job(*row) for row in database.query(f"{select} AND number = ?", *values, number))

    @property
    def _to_do_values(self) -> tuple[object, ...]:
        """The values for the query `_TO_DO`: the batch's id and its budgets, with infinity for none."""
        return self.id, *(getattr(self.stored_spec, name) or float("inf") for name in BUDGETS)

    def is_running(self) -> bool:
        try:
            with claimed(self.store, self.id, seconds=0.05):
                return False
        except InputError:
            return True

    def delete(self) -> None:
        delete_batch(self.store, self.id)


def row_title(number: int, row: Row, *details: str) -> str:
    """Returns a title such as Row 3 (“Plan a trip”). A spreadsheet may give the row another number."""
    words = row.get("background") or row.get("task")
    about = ", ".join([f"“{shorten(words, 40)}”", *details] if words else details)
    return f"Row {number} ({about})" if about else f"Row {number}"


def descriptive_cells(row: Row) -> dict[str, str]:
    """Returns the cells that say what a row is about: DESCRIPTIVE settings and the sheet's own columns."""
    return {name: row[name] for name in DESCRIPTIVE if name in row} | dict(row.get(OWN_COLUMNS, {}))


def delete_batch(store: Store, batch_id: str) -> None:
    """Deletes a batch and its conversations. Branches of those are runs of their own, and stay.

    It is first marked as partial, which hides all of it in one step.
    """
    if not store.database.query(f"SELECT 1 {_OWNERS_BATCHES} AND id = ?", store.owner, well_formed(batch_id)):
        raise _no_such_batch(batch_id)
    texts: set[str] = set()
    with suppress(DamagedRecord):
        batch = load_batch(store, batch_id)
        texts = texts_of(batch.stored_spec, batch.name, batch.rows())
    with claimed(store, batch_id), store.database.transaction() as connection:
        if running := store.summaries("batch = ? AND claim IS NOT NULL", batch_id, limit=1):
            run_id = running[0].id
            raise InputError(f"The run {run_id} of this batch is still going. Stop it first, then delete it.")
        connection.execute("UPDATE batches SET source = ? WHERE id = ?", (PARTIAL, batch_id))
        clear_from_sidebars(store.database, store.owner, texts)
    remove_partial_batches(store)
    erase_deleted(store.database)


def stored_batches(
    store: Store, where: str = "1", *values: object, damaged: dict[str, DamagedRecord] | None = None
) -> list[Batch]:
    """Returns the owner's batches that meet an SQL condition, newest first.

    One that cannot be read is left out, and its error is put in `damaged` under its id.
    """
    sql = f"""SELECT id, created, name, size, source, CAST(spec AS BLOB), CAST(experiment AS BLOB),
        CAST(rubric AS BLOB) {_OWNERS_BATCHES} AND {where} ORDER BY created DESC"""
    rows, batches = store.database.query(sql, store.owner, *values), []
    for batch_id, created, name, size, source, spec, experiment, rubric in rows:
        try:
            spec = parsed(SPEC, spec, f"batch {batch_id}")
            experiment = parsed(_EXPERIMENT, experiment, f"batch {batch_id}")
            rubric = None if rubric is None else parsed(_RUBRIC, rubric, f"batch {batch_id}")
            imported = source == "import"
            batches.append(Batch(store, batch_id, created, name, size, imported, spec, experiment, rubric))
        except DamagedRecord as error:
            if damaged is not None:
                damaged[batch_id] = error
    return batches


def conversations_in_batches(store: Store) -> int:
    sql = f"SELECT count(*) FROM runs WHERE batch IN (SELECT id {_OWNERS_BATCHES})"
    return int(store.database.value(sql, store.owner))


def load_batch(store: Store, batch_id: str) -> Batch:
    """Returns the batch with this id, or raises InputError or DamagedRecord."""
    damaged: dict[str, DamagedRecord] = {}
    if batches := stored_batches(store, "id = ?", well_formed(batch_id), damaged=damaged):
        return batches[0]
    raise damaged.get(batch_id) or _no_such_batch(batch_id)


def _no_such_batch(batch_id: str) -> InputError:
    return InputError(
        f"There is no batch {shorten(batch_id, 40)!r}. Datasets and camel-studio batches list them."
    )
