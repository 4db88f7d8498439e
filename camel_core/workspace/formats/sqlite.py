"""Reads the tables of an SQLite file, from a copy in memory."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.limits import MAX_FILE_BYTES, MAX_TABLES, check_limit
from camel_core.workspace.tables.grid import keyed_table
from camel_core.workspace.tables.sheet import Sheet, shown_rows

_LISTING = (
    "SELECT name, rootpage FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)


def read_database(data: bytes, draft: Draft) -> None:
    """Adds an SQLite file's stored tables to the draft. Views and virtual tables only get a note."""
    damaged = f"{draft.name} is a damaged SQLite file. Copy it again while no program has it open."
    with if_damaged(damaged), closing(sqlite3.connect(":memory:")) as connection:
        # Bytes 18 and 19 are 2 for a write-ahead log, which a copy in memory cannot have.
        if data[18] == 2:
            draft.notes.append(
                "If a program had it open, its newest changes may be in its -wal file, and not here."
            )
        connection.deserialize(data[:18] + b"\1\1" + data[20:])
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_FILE_BYTES)
        tables = connection.execute(_LISTING).fetchall()
        check_limit(draft.name, len(tables), MAX_TABLES, "tables")
        for name, is_stored in tables:
            if is_stored:
                _add_table(connection, name, draft)
            else:  # reading it would run the file's own SQL
                draft.notes.append(f"“{name}” is a view or a virtual table, and is not read.")


def _add_table(connection: sqlite3.Connection, name: str, draft: Draft) -> None:
    """Adds one table to the draft, with each blob replaced by its size."""
    escaped = name.replace('"', '""')
    cursor = connection.execute(f'SELECT * FROM "{escaped}"')
    header = [column[0] for column in cursor.description]
    rows = ([f"[{len(cell)} bytes]" if isinstance(cell, bytes) else cell for cell in row] for row in cursor)
    notes: list[str] = []
    table = keyed_table(Sheet(name, [header, *shown_rows(rows, draft.name)]), draft.name, notes)
    draft.add_table(replace(table, name=name))
    draft.notes += [f"In “{name}”: {note}" for note in notes]
