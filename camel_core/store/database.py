"""The SQLite file: opening it safely, and saying plainly when it cannot be used."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from camel_core.errors import StoreError
from camel_core.store.migrations import migrate

BUSY_SECONDS = 60


class Database:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._local = threading.local()
        # SQLite makes a second writer sleep and poll; between our own threads a lock is much quicker.
        self._writing = threading.RLock()
        with self._plain_errors():
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(file.with_suffix(".lock")), closing(self._connect()) as connection:
                migrate(connection, file)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.create_function("casefold", 1, lambda text: (text or "").casefold(), deterministic=True)
        return connection

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "held"):
            self._local.held = _Held(self._connect())
        held: _Held = self._local.held
        return held.connection

    def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._plain_errors():
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another joins it."""
        with self._writing, self._plain_errors():
            connection = self._connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def change(self, sql: str, *values: Any) -> int:
        with self.transaction() as connection:
            return connection.execute(sql, values).rowcount

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(
                f"The store {self.file} could not be used: {error}. Check that the disk has free space "
                "and the folder can be written to, then resume; what was stored is safe."
            ) from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"The store {self.file} is damaged ({error}), and has been left as it is. "
                "Restore it from a backup, or set CAMEL_HOME to another folder."
            ) from error


class _Held:
    """Closes a thread's connection when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()
