"""Stores what a file brings whole or not at all, and only once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from camel_core.errors import DamagedRecord, StoreError
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import RolePlaySpec, blank_row
from camel_core.log.transcript import Transcript
from camel_core.store.batch_locks import claimed, remove_if_partial, remove_partial_batches
from camel_core.store.batches import OWN_COLUMNS, Batch, load_batch, stored_batches
from camel_core.store.new_batches import insert_batch, new_batch_id
from camel_core.store.runs import Store
from camel_core.store.summaries import PARTIAL


def _earlier_id(store: Store, fingerprint: str) -> str:
    """Returns the id under which this content was imported before, or "". It may have been deleted since."""
    sql = "SELECT body FROM saved WHERE owner = ? AND kind = 'import' AND name = ?"
    return store.database.value(sql, store.owner, fingerprint) or ""


def _remember_id(store: Store, fingerprint: str, stored_id: str) -> None:
    sql = "INSERT OR REPLACE INTO saved VALUES (?, 'import', ?, ?)"
    store.database.change(sql, store.owner, fingerprint, stored_id)


def keep_run(store: Store, transcript: Transcript, fingerprint: str) -> tuple[str, bool]:
    """Stores an imported run. Returns its id, and whether it was there already.

    It is there already if it was imported before, or if the file was exported from this store.
    """
    remove_partial_batches(store)  # an interrupted import may have left this very run
    with store.database.transaction():
        earlier_id = _earlier_id(store, fingerprint)
        for run_id in filter(store.find, (earlier_id, transcript.id)):
            matches = _starts_with if run_id == earlier_id else _is_the_source
            with suppress(DamagedRecord):  # a damaged run is imported anew, which gets it back
                if matches(store.read(run_id), transcript):
                    return run_id, True
        run_id = store.keep_import(transcript)
        _remember_id(store, fingerprint, run_id)
    return run_id, False


def _starts_with(stored: Transcript, imported: Transcript) -> bool:
    """Whether the stored log begins with the imported one. Notices, which may name the file, do not count."""
    stored_events = [event for event in stored.events if event.type != "notice"]
    imported_events = [event for event in imported.events if event.type != "notice"]
    return stored_events[: len(imported_events)] == imported_events


def _is_the_source(stored: Transcript, imported: Transcript) -> bool:
    """Whether the imported run is an export of the stored one, and brings no files that this lacks."""
    lacks_files = any(file.left_out for file in stored.spec.files)
    brings_all_files = not any(file.left_out for file in imported.spec.files)
    return not (lacks_files and brings_all_files) and _as_exported(stored) == _as_exported(imported)


def _as_exported(run: Transcript) -> tuple[Any, ...]:
    """Returns a run's spec, file hashes and events in a form that an export and import leave unchanged."""
    record = as_record(run)
    files = [file["sha256"] for file in record["spec"].pop("files")]
    return record["spec"], files, record["events"]


def whole_batch(store: Store, fingerprint: str) -> Batch | None:
    """Returns the batch that was imported from content with this hash, if it still has all its runs."""
    whole = "id = ? AND size = (SELECT count(*) FROM runs WHERE batch = batches.id)"
    return next(iter(stored_batches(store, whole, _earlier_id(store, fingerprint))), None)


class PartialBatch:
    """A batch that is being imported, which no list shows until `finish`.

    It is filled in short transactions, so that other writers get their turn.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._store = batch.store
        self.size = 0

    def add(self, transcript: Transcript, own_columns: dict[str, str]) -> None:
        """Stores a run as the batch's next row, with the sheet's `own_columns`, in one transaction."""
        self.size += 1
        spec = transcript.spec
        with self._store.database.transaction():
            row = spec.model_dump(include=set(spec.row_fields))
            if own_columns:
                row[OWN_COLUMNS] = own_columns
            self._batch.add_row(self.size, row)
            self._store.keep_import(transcript, batch=self._batch.id, batch_row=self.size)

    def finish(self, *fingerprints: str) -> tuple[Batch, bool]:
        """Makes the batch visible. Returns it, and whether one of these content hashes was imported before.

        In that case the earlier batch is returned instead, with any runs that were deleted from it restored.
        """
        store, new_id = self._store, self._batch.id
        with store.database.transaction() as connection:
            earlier_ids = [_earlier_id(store, fingerprint) for fingerprint in fingerprints]
            kept_id = next((key for key in earlier_ids if stored_batches(store, "id = ?", key)), new_id)
            if kept_id == new_id:
                connection.execute("UPDATE batches SET source = 'import' WHERE id = ?", (new_id,))
            else:  # the unique index on a batch's rows skips the runs that it still has
                connection.execute("UPDATE OR IGNORE runs SET batch = ? WHERE batch = ?", (kept_id, new_id))
            for fingerprint in fingerprints:
                _remember_id(store, fingerprint, kept_id)
        return load_batch(store, kept_id), kept_id != new_id


@contextmanager
def partial_batch(store: Store, name: str) -> Iterator[PartialBatch]:
    """Yields a new batch to import into, and removes it afterwards unless it was finished."""
    remove_partial_batches(store)
    spec = RolePlaySpec.model_validate(blank_row(RolePlaySpec))
    batch_id = new_batch_id()
    with claimed(store, batch_id):
        try:
            yield PartialBatch(insert_batch(store, batch_id, name, spec, PARTIAL))
        finally:
            with suppress(StoreError):  # on a full disk it stays hidden, and is removed later
                remove_if_partial(store, batch_id)
