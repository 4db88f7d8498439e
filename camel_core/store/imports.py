"""Stores what a file brings whole or not at all, and only once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from camel_core.errors import DamagedRecord, StoreError
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import RolePlaySpec, blank_row
from camel_core.log.transcript import Transcript
from camel_core.store.batch_locks import claimed, clear_away, remove
from camel_core.store.batches import (
    OWN_COLUMNS,
    Batch,
    batch_called,
    insert_batch,
    new_batch_id,
    stored_batches,
)
from camel_core.store.runs import Store
from camel_core.store.summaries import PARTIAL


def _earlier(store: Store, fingerprint: str) -> str:
    """The id of what was made of the same content. It may have been deleted since."""
    sql = "SELECT body FROM saved WHERE owner = ? AND kind = 'import' AND name = ?"
    return next((row[0] for row in store.database.query(sql, store.owner, fingerprint)), "")


def _remember(store: Store, fingerprint: str, made: str) -> None:
    sql = "INSERT OR REPLACE INTO saved VALUES (?, 'import', ?, ?)"
    store.database.change(sql, store.owner, fingerprint, made)


def keep_run(store: Store, transcript: Transcript, fingerprint: str) -> tuple[str, bool]:
    """The run's id, and whether it was there already: imported before, or the source of this export."""
    clear_away(store)
    with store.database.transaction():
        earlier = _earlier(store, fingerprint)
        for run_id in filter(store.find, (earlier, transcript.id)):
            with suppress(DamagedRecord):  # the file is then the way to get it back
                if _holds(store.read(run_id), transcript, may_have_gone_on=run_id == earlier):
                    return run_id, True
        _remember(store, fingerprint, run_id := store.keep_import(transcript))
    return run_id, False


def _holds(stored: Transcript, brought: Transcript, may_have_gone_on: bool) -> bool:
    if not may_have_gone_on:
        if any(file.left_out for file in stored.spec.files) and not any(
            file.left_out for file in brought.spec.files
        ):
            return False
        return _as_exported(stored) == _as_exported(brought)
    # A notice may quote the file's name.
    ours, theirs = ([one for one in run.events if one.type != "notice"] for run in (stored, brought))
    return ours[: len(theirs)] == theirs


def _as_exported(run: Transcript) -> tuple[Any, ...]:
    """Gives what is the same in a run and in its record, whether that has the files or not."""
    record = as_record(run)
    files = [file["sha256"] for file in record["spec"].pop("files")]
    return record["spec"], files, record["events"]


def whole_batch(store: Store, fingerprint: str) -> Batch | None:
    """The batch that was made of this content, if none of it has been deleted."""
    whole = "id = ? AND size = (SELECT count(*) FROM runs WHERE batch = batches.id)"
    return next(iter(stored_batches(store, whole, _earlier(store, fingerprint))), None)


class PartialBatch:
    """Filled in short transactions, so that other writers get their turn, and unseen until `finish`."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._store = batch.store
        self.size = 0

    def add(self, transcript: Transcript, own_columns: dict[str, str]) -> None:
        self.size += 1
        spec = transcript.spec
        with self._store.database.transaction():
            row = spec.model_dump(include=set(spec.row_fields))
            self._batch.add_row(self.size, row | {OWN_COLUMNS: own_columns} if own_columns else row)
            self._store.keep_import(transcript, batch=self._batch.id, batch_row=self.size)

    def finish(self, *fingerprints: str) -> tuple[Batch, bool]:
        """The batch, and whether it was there already. It then only gets back the rows that it has lost."""
        store, own = self._store, self._batch.id
        with store.database.transaction() as connection:
            known = [_earlier(store, fingerprint) for fingerprint in fingerprints]
            same = (one.id for key in known for one in stored_batches(store, "id = ?", key))
            if (kept := next(same, own)) == own:
                connection.execute("UPDATE batches SET source = 'import' WHERE id = ?", (own,))
            else:
                connection.execute("UPDATE OR IGNORE runs SET batch = ? WHERE batch = ?", (kept, own))
            for fingerprint in fingerprints:
                _remember(store, fingerprint, kept)
        return batch_called(store, kept), kept != own


@contextmanager
def partial_batch(store: Store, name: str) -> Iterator[PartialBatch]:
    clear_away(store)
    spec = RolePlaySpec.model_validate(blank_row(RolePlaySpec))
    with claimed(store, batch_id := new_batch_id()):
        try:
            yield PartialBatch(insert_batch(store, batch_id, name, spec, PARTIAL))
        finally:
            with suppress(StoreError):  # what a full disk keeps from being removed stays unseen
                remove(store, batch_id)
