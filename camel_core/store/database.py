"""The SQLite file: opening it safely, migrating it, and saying plainly when it cannot be used."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from camel_core.errors import StoreError

# One script a version. A released script never changes: add another.
MIGRATIONS = (
    """
    CREATE TABLE runs (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, created REAL NOT NULL,
        pattern TEXT NOT NULL, cast_list TEXT NOT NULL, task TEXT NOT NULL,
        parent TEXT, branched_at INTEGER, batch TEXT, batch_row INTEGER,
        stop_reason TEXT, messages INTEGER NOT NULL DEFAULT 0, flags TEXT NOT NULL DEFAULT '',
        tokens INTEGER NOT NULL DEFAULT 0, cost REAL NOT NULL DEFAULT 0,
        claim TEXT, heartbeat REAL, signal TEXT, spec TEXT NOT NULL
    );
    CREATE INDEX runs_in_history ON runs (owner, created) WHERE batch IS NULL;
    CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
    CREATE INDEX runs_by_claim ON runs (claim) WHERE claim IS NOT NULL;
    CREATE UNIQUE INDEX runs_by_batch ON runs (batch, batch_row) WHERE batch IS NOT NULL;
    CREATE TABLE events (
        run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, seq INTEGER NOT NULL,
        type TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run, seq)
    );
    CREATE TABLE inbox (
        id INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, body TEXT NOT NULL
    );
    CREATE TABLE saved (
        owner TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (owner, kind, name)
    );
    CREATE TABLE batches (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, created REAL NOT NULL, name TEXT NOT NULL,
        size INTEGER NOT NULL, fingerprint TEXT NOT NULL, spec TEXT NOT NULL
    );
    CREATE TABLE batch_rows (
        batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, number INTEGER NOT NULL,
        assistant TEXT NOT NULL, user TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (batch, number)
    ) WITHOUT ROWID;
    CREATE TABLE spending (
        owner TEXT NOT NULL, day TEXT NOT NULL, tokens INTEGER NOT NULL, cost REAL NOT NULL,
        PRIMARY KEY (owner, day)
    );
    """,
)
APPLICATION_ID = 0x43414D4C  # "CAML"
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
                self._migrate(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.create_function("casefold", 1, lambda text: (text or "").casefold(), deterministic=True)
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{self.file} was written by a newer CAMEL Studio, and has been left untouched. "
                "Upgrade, or set CAMEL_HOME to another folder."
            )
        ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        if not ours and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it is another program's database")
        if version < len(MIGRATIONS):
            connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            connection.executescript(f"BEGIN IMMEDIATE; {script} {stamp} COMMIT;")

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
            raise self.damaged(str(error)) from error

    def damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"The store {self.file} is damaged ({cause}), and has been left as it is. "
            "Restore it from a backup, or set CAMEL_HOME to another folder."
        )


class _Held:
    """Closes a thread's connection when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()
