"""The SQLite file: opening it safely, and saying plainly when it cannot be used."""

import atexit
import errno
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from camel_core.errors import StoreError
from camel_core.store.files import can_write
from camel_core.store.migrations import migrate

BUSY_SECONDS = 60
_NO_SPACE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_NO_ACCESS = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)


class Database:
    """The store's file, with a connection for each thread.

    A file that cannot be written is read through a private copy, which can be migrated and tidied.
    """

    def __init__(self, file: Path) -> None:
        """Creates the file if need be, and migrates it under a lock that other processes share."""
        self.file = self._original = file
        self._local = threading.local()
        # SQLite makes a second writer sleep and poll; between our own threads a lock is much quicker.
        self._writing = threading.RLock()
        with self.plain_errors():
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            sidecars = file.with_suffix(".lock"), _sidecar(file, "wal"), _sidecar(file, "shm")
            if file.exists() and not all(map(can_write, (file.parent, file, *sidecars))):
                self.file = _private_copy(file)
            with FileLock(self.file.with_suffix(".lock")), closing(self._connect()) as connection:
                migrate(connection, self.file, self._original)

    def _connect(self) -> sqlite3.Connection:
        """Opens a new connection in autocommit mode, with the store's pragmas and its `casefold` function."""
        connection = sqlite3.connect(
            self.file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")  # or a deleted file would linger in free pages
        connection.text_factory = _as_text
        connection.create_function("casefold", 1, _casefold, deterministic=True)
        return connection

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "held"):
            self._local.held = _ThreadConnection(self._connect())
        connection: sqlite3.Connection = self._local.held.connection
        return connection

    def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self.plain_errors():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        """Returns the first column of a query's rows."""
        return [row[0] for row in self.query(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """Returns the first column of a query's first row, or None if it has no rows."""
        return next(iter(self.column(sql, *values)), None)

    @contextmanager
    def transaction(self, upkeep: bool = False) -> Iterator[sqlite3.Connection]:
        """Makes the changes of a `with` block all or nothing. One inside another joins it.

        `upkeep` marks a change that could be made again, and so may go to a read-only store's copy.
        """
        if self.file != self._original and not upkeep:
            raise StoreError(
                f"The store {self._original} is read-only, so its runs can only be listed and exported. "
                "Make it and its folder writable and start again, or set CAMEL_HOME to another folder."
            )
        with self._writing, self.plain_errors():
            connection = self._connection
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def change(self, sql: str, *values: Any) -> int:
        """Runs one statement in a transaction, and returns the number of rows that it changed."""
        with self.transaction() as connection:
            return connection.execute(sql, values).rowcount

    def insert(self, table: str, row: dict[str, Any]) -> None:
        """Adds a row, given as its values by column."""
        marks = ", ".join("?" * len(row))
        self.change(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        """Turns a fault of the disk or the file into a StoreError that says what to do."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(f"The store {self._original} {_explain(error)}") from error


def _explain(error: Exception) -> str:
    """Returns the rest of a sentence that begins "The store …", with the cure."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the primary code, without its extension
    if code in _NO_SPACE or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cure = "Check that the disk has free space, then try again; what was stored is safe."
    elif code in _NO_ACCESS or isinstance(error, OSError):
        cure = "Check that its folder can be read and written, or set CAMEL_HOME to another."
    elif code in _BUSY:
        cure = "Close the other program that is writing to it, then try again."
    else:
        return (
            f"is damaged ({error}), and has been left as it is. "
            "Restore it from a backup, or set CAMEL_HOME to another folder."
        )
    return f"could not be used: {error}. {cure}"


def _as_text(data: bytes) -> str:
    """Decodes stored text leniently: a damaged byte in one run must not fail a query about all of them."""
    return data.decode(errors="replace")


def _casefold(data: bytes | None) -> str:
    return _as_text(data or b"").casefold()


def _sidecar(file: Path, ending: str) -> Path:
    return file.with_name(f"{file.name}-{ending}")


def _private_copy(file: Path) -> Path:
    """Copies the store to a temporary folder, which is removed at exit."""
    copy = Path(tempfile.mkdtemp(prefix="camel-studio-")) / file.name
    atexit.register(shutil.rmtree, copy.parent, ignore_errors=True)
    if _sidecar(file, "shm").exists() and _sidecar(file, "wal").exists():  # its owner may be writing
        source = sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)
        with closing(source), closing(sqlite3.connect(copy)) as target:
            source.backup(target)
        return copy
    # Opening the store would create those two files, which its folder may not allow.
    for part in filter(Path.exists, (file, _sidecar(file, "wal"))):
        shutil.copyfile(part, copy.with_name(part.name))
    return copy


class _ThreadConnection:
    """Closes a thread's connection when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()
