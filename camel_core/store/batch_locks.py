"""Which process is working on a batch, and removing the partial batches that nobody is working on."""

import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from camel_core.errors import InputError
from camel_core.store.runs import Store
from camel_core.store.summaries import PARTIAL

REMOVED_AT_ONCE = 500
# The pause between two transactions, since SQLite has no queue for the writers that wait.
GIVE_WAY_SECONDS = 0.02


def _lock(store: Store, batch_id: str) -> FileLock:
    return FileLock(store.database.file.parent / "batches" / f"{batch_id}.lock", thread_local=False)


def claimed(store: Store, batch_id: str, seconds: float = 0.5) -> AbstractContextManager[object]:
    """Takes the lock that lets one process run or change a batch. Use it in a `with`, which releases it."""
    with store.database.plain_errors():
        try:
            return _lock(store, batch_id).acquire(timeout=seconds)
        except Timeout:
            raise InputError(
                "This batch is already running, here or in another window. Wait for it, or pause it there."
            ) from None


def remove_if_partial(store: Store, batch_id: str) -> None:
    """Removes a half-imported or half-deleted batch, a few runs at a time. The caller holds its lock."""
    database = store.database
    if not database.query("SELECT 1 FROM batches WHERE id = ? AND source = ?", batch_id, PARTIAL):
        return
    some_runs = f"SELECT id FROM runs WHERE batch = ? LIMIT {REMOVED_AT_ONCE}"
    while database.change(f"DELETE FROM runs WHERE id IN ({some_runs})", batch_id) == REMOVED_AT_ONCE:
        time.sleep(GIVE_WAY_SECONDS)
    database.change("DELETE FROM batches WHERE id = ?", batch_id)
    with suppress(OSError):
        Path(_lock(store, batch_id).lock_file).unlink()


def remove_partial_batches(store: Store) -> None:
    """Removes the partial batches of imports and deletions that were cut short, whoever began them."""
    for (batch_id,) in store.database.query("SELECT id FROM batches WHERE source = ?", PARTIAL):
        with suppress(InputError), claimed(store, batch_id, seconds=0):
            remove_if_partial(store, batch_id)
