"""Stored batches. A row becomes a run only when its turn comes, and is from then on a run like any other."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from camel_core.batches.sheets.sheet import UNCAST, Row, Sheet
from camel_core.errors import InputError
from camel_core.exchange.run_record import portable
from camel_core.log.specs import SPEC, RolePlaySpec
from camel_core.store.runs import Store
from camel_core.text import shorten, well_formed

PAGE = 500
# The stop reasons of rows that the next sitting takes up again.
UNFINISHED = ("failed", "stopped", "interrupted")
_TO_DO = f"""
    FROM batch_rows LEFT JOIN runs ON runs.batch = batch_rows.batch AND batch_row = number
    WHERE batch_rows.batch = ? AND (id IS NULL OR stop_reason IN {UNFINISHED} OR (stop_reason = 'budget'
        AND (json_extract(spec, '$.token_budget'), json_extract(spec, '$.cost_budget')) IS NOT (?, ?)))"""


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
    # Of its rows and settings. Empty for conversations that were imported, which are never run.
    fingerprint: str
    spec: RolePlaySpec

    @property
    def settings(self) -> str:
        """What tells two batches of one sheet apart, in a few words."""
        if not self.fingerprint:
            return "imported"
        names = dict.fromkeys(self.spec.models.choice(speaker).name for speaker in ("assistant", "user"))
        return f"{' and '.join(name or 'the local model' for name in names)}, {self.spec.style} style"

    def rows(self) -> list[Row]:
        sql = "SELECT fields FROM batch_rows WHERE batch = ? ORDER BY number"
        return [json.loads(row[0]) for row in self.store.database.query(sql, self.id)]

    def add_row(self, number: int, row: Row) -> None:
        values = (self.id, number, row["assistant"], row["user"], json.dumps(row, ensure_ascii=False))
        with self.store.database.transaction() as connection:
            connection.execute("INSERT INTO batch_rows VALUES (?, ?, ?, ?, ?)", values)
            connection.execute(
                "UPDATE batches SET size = ? WHERE id = ? AND size < ?", (number, self.id, number)
            )

    def jobs_left(self) -> int:
        self.store.notice_the_dead()
        found = self.store.database.query(f"SELECT count(*) {_TO_DO}", *self._to_do_values)
        return int(found[0][0]) if self.fingerprint else 0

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
    columns = "id, created, name, size, fingerprint, spec"
    sql = f"SELECT {columns} FROM batches WHERE owner = ? AND {where} ORDER BY created DESC"
    return [
        Batch(store, run_id, created, name, size, fingerprint, store.parsed(SPEC, spec))
        for run_id, created, name, size, fingerprint, spec in store.database.query(sql, store.owner, *values)
    ]


def batch_called(store: Store, batch_id: str) -> Batch:
    for batch in stored_batches(store, "id = ?", well_formed(batch_id)):
        return batch
    raise InputError(
        f"There is no batch {shorten(batch_id, 40)!r}. Datasets and camel-studio batches list them."
    )


def empty_batch(store: Store, name: str, spec: RolePlaySpec, fingerprint: str = "") -> Batch:
    batch_id = f"b{secrets.token_hex(4)}"
    values = (batch_id, store.owner, time.time(), well_formed(name), fingerprint, spec.model_dump_json())
    store.database.change("INSERT INTO batches VALUES (?, ?, ?, ?, 0, ?, ?)", *values)
    return batch_called(store, batch_id)


def batch_for(store: Store, sheet: Sheet, spec: RolePlaySpec, fresh: bool = False) -> Batch:
    """The newest batch with these rows and settings, or a new one. Its budgets may have changed."""
    spec = spec.model_copy(update=UNCAST)
    fingerprint = _fingerprint(sheet, spec)
    with store.database.transaction() as connection:
        if not fresh and (found := stored_batches(store, "fingerprint = ?", fingerprint)):
            batch = found[0]
            connection.execute("UPDATE batches SET spec = ? WHERE id = ?", (spec.model_dump_json(), batch.id))
        else:
            batch = empty_batch(store, sheet.name, spec, fingerprint)
            for number, row in enumerate(sheet.rows, 1):
                batch.add_row(number, row)
    return batch_called(store, batch.id)


def _fingerprint(sheet: Sheet, spec: RolePlaySpec) -> str:
    # Only what differs from the defaults counts, so that a setting added in a later version does not.
    plain = portable(RolePlaySpec.model_validate(UNCAST))
    settings = {
        name: value
        for name, value in portable(spec).items()
        if value != plain[name] and name not in ("token_budget", "cost_budget")
    }
    digest = hashlib.sha256()
    for part in (settings, *sheet.rows):
        digest.update(json.dumps(part, sort_keys=True).encode())
    return digest.hexdigest()
