"""Stored batches. A row becomes a run only when its turn comes, and is from then on a run like any other."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from camel_core.errors import InputError
from camel_core.exchange.run_record import portable
from camel_core.log.fields import changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import SPEC, Spec, blank_row
from camel_core.store.runs import Store, parsed
from camel_core.store.summaries import json_field
from camel_core.text import shorten, well_formed

# The fields of its spec that a row sets.
Row = dict[str, Any]
PAGE = 500
# The stop reasons of rows that are taken up again when the batch is resumed.
UNFINISHED = ("failed", "stopped", "interrupted")
_TO_DO = f"""
    FROM batch_rows LEFT JOIN runs ON runs.batch = batch_rows.batch AND batch_row = number
    WHERE batch_rows.batch = ? AND (id IS NULL OR stop_reason IN {UNFINISHED} OR (stop_reason = 'budget'
        AND ({json_field("spec", "token_budget")}, {json_field("spec", "cost_budget")}) IS NOT (?, ?)))"""


@dataclass(frozen=True)
class Job:
    """A row that has work left. `run_id` is None if it has never been started."""

    number: int
    row: Row
    run_id: str | None


@dataclass(frozen=True)
class Batch:
    store: Store
    id: str
    created: float
    name: str
    size: int
    # Conversations that were imported are never run.
    imported: bool
    spec: Spec

    @property
    def settings(self) -> str:
        """What tells two batches of one sheet apart, in a few words."""
        if self.imported:
            return "imported"
        spec = self.spec
        names = dict.fromkeys(spec.models.choice(speaker).name for speaker in ("assistant", *spec.seats))
        method = f"{spec.style} style" if spec.pattern == "role_play" else spec.pattern.replace("_", " ")
        return f"{' and '.join(name or 'the local model' for name in names)}, {method}"

    def rows(self) -> list[Row]:
        sql = "SELECT fields FROM batch_rows WHERE batch = ? ORDER BY number"
        return [json.loads(row[0]) for row in self.store.database.query(sql, self.id)]

    def add_row(self, number: int, row: Row) -> None:
        roles = row.get("assistant", ""), row.get("user", "")
        values = (self.id, number, *roles, json.dumps(row, ensure_ascii=False))
        with self.store.database.transaction() as connection:
            connection.execute("INSERT INTO batch_rows VALUES (?, ?, ?, ?, ?)", values)
            connection.execute(
                "UPDATE batches SET size = ? WHERE id = ? AND size < ?", (number, self.id, number)
            )

    def with_models(self, models: Models) -> "Batch":
        """Stores corrected models, with which every unfinished row goes on."""
        return self._with(models=models)

    def with_budgets(self, token_budget: int | None, cost_budget: float | None) -> "Batch":
        """Stores each row's budgets. Rows that ended on a lower one then have work left."""
        return self._with(token_budget=token_budget, cost_budget=cost_budget)

    def _with(self, **changes: Any) -> "Batch":
        stored = batch_called(self.store, self.id)  # this copy may be older
        if (spec := changed(stored.spec, **changes)) != stored.spec:
            with self.claimed():
                sql = "UPDATE batches SET spec = ? WHERE id = ?"
                self.store.database.change(sql, spec.model_dump_json(), self.id)
        return replace(stored, spec=spec)

    def jobs_left(self) -> int:
        self.store.notice_the_dead()
        found = self.store.database.query(f"SELECT count(*) {_TO_DO}", *self._to_do_values)
        return 0 if self.imported else int(found[0][0])

    def jobs(self) -> Iterator[Job]:
        """A page at a time. Rows that had failed come last, so that they cannot hold up the others."""
        query, values = self.store.database.query, self._to_do_values
        self.store.notice_the_dead()
        select = f"SELECT number, fields, id {_TO_DO}"
        failed = [row[0] for row in query(f"SELECT number {_TO_DO} AND stop_reason = 'failed'", *values)]
        fresh = f"{select} AND stop_reason IS NOT 'failed' AND number > ? ORDER BY number LIMIT {PAGE}"
        last = 0
        while page := query(fresh, *values, last):
            yield from (Job(number, json.loads(fields), run_id) for number, fields, run_id in page)
            last = page[-1][0]
        for number in failed:
            for _, fields, run_id in query(f"{select} AND number = ?", *values, number):
                yield Job(number, json.loads(fields), run_id)

    @property
    def _to_do_values(self) -> tuple[object, ...]:
        return self.id, self.spec.token_budget, self.spec.cost_budget

    def _lock(self) -> FileLock:
        return FileLock(self.store.database.file.parent / "batches" / f"{self.id}.lock", thread_local=False)

    def claim(self) -> FileLock:
        """For the one process that may run the batch. The system lets go of it if that process dies."""
        lock = self._lock()
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            raise InputError(
                "This batch is already running, here or in another window. Wait for it, or pause it there."
            ) from None
        return lock

    @contextmanager
    def claimed(self) -> Iterator[None]:
        lock = self.claim()
        try:
            yield
        finally:
            lock.release()

    def is_running(self) -> bool:
        try:
            with self._lock().acquire(timeout=0.05):
                return False
        except Timeout:
            return True

    def delete(self) -> None:
        """Branches of its conversations are runs of their own, and stay."""
        with self.claimed(), self.store.database.transaction() as connection:
            connection.execute("DELETE FROM runs WHERE batch = ?", (self.id,))
            connection.execute("DELETE FROM batches WHERE id = ?", (self.id,))
        Path(self._lock().lock_file).unlink(missing_ok=True)


def stored_batches(store: Store, where: str = "1", *values: object) -> list[Batch]:
    """Newest first."""
    columns = "id, created, name, size, source, spec"
    sql = f"SELECT {columns} FROM batches WHERE owner = ? AND {where} ORDER BY created DESC"
    return [
        Batch(store, key, created, name, size, source == "import", parsed(SPEC, spec, f"batch {key}"))
        for key, created, name, size, source, spec in store.database.query(sql, store.owner, *values)
    ]


def has_batches(store: Store) -> bool:
    return bool(store.database.query("SELECT 1 FROM batches WHERE owner = ? LIMIT 1", store.owner))


def batch_called(store: Store, batch_id: str) -> Batch:
    for batch in stored_batches(store, "id = ?", well_formed(batch_id)):
        return batch
    raise InputError(
        f"There is no batch {shorten(batch_id, 40)!r}. Datasets and camel-studio batches list them."
    )


def empty_batch(store: Store, name: str, spec: Spec, source: str) -> Batch:
    batch_id = f"b{secrets.token_hex(4)}"
    values = (batch_id, store.owner, time.time(), well_formed(name), source, spec.model_dump_json())
    store.database.change("INSERT INTO batches VALUES (?, ?, ?, ?, 0, ?, ?)", *values)
    return batch_called(store, batch_id)


def batch_for(store: Store, name: str, rows: list[Row], spec: Spec, fresh: bool = False) -> Batch:
    """The newest batch with these rows and settings, or a new one. Its budgets may have changed.

    Settings are compared as specs, so that a field which a later release adds makes no difference.
    """

    def settings(of: Spec) -> dict[str, Any]:
        return portable(of) | {"token_budget": None, "cost_budget": None}

    spec = spec.but(**blank_row(type(spec)))
    with store.database.transaction() as connection:
        alike = [] if fresh else stored_batches(store, "source = 'sheet' AND size = ?", len(rows))
        same = (one for one in alike if settings(one.spec) == settings(spec) and one.rows() == rows)
        if batch := next(same, None):
            connection.execute("UPDATE batches SET spec = ? WHERE id = ?", (spec.model_dump_json(), batch.id))
        else:
            batch = empty_batch(store, name, spec, "sheet")
            for number, row in enumerate(rows, 1):
                batch.add_row(number, row)
    return batch_called(store, batch.id)
