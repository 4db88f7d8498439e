"""Reads the tables of an SQLite file, from a copy in memory."""

import sqlite3
from contextlib import closing
from dataclasses import replace

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_TABLES, check_limit
from camel_core.workspace.tables.grid import keyed_table
from camel_core.workspace.tables.sheet import Sheet, shown_rows

_LISTING = (
    "SELECT name, rootpage FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)


def read_database(data: bytes, draft: Draft) -> None:
    damaged = f"{draft.name} is a damaged SQLite file. Copy it again while no program has it open."
    with if_damaged(damaged), closing(sqlite3.connect(":memory:")) as connection:
        if data[18] == 2:
            draft.notes.append(
                "If a program had it open, its newest changes may be in its -wal file, and not here."
            )
        # A copy in memory cannot have a write-ahead log, which these two bytes would ask for.
        connection.deserialize(data[:18] + b"\1\1" + data[20:])
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_FILE_BYTES)
        listed, cells = connection.execute(_LISTING).fetchall(), 0
        check_limit(draft.name, len(listed), MAX_TABLES, "tables")
        for name, is_stored in listed:
            if not is_stored:  # reading it would run the file's own SQL
                draft.notes.append(f"“{name}” is a view or a virtual table, and is not read.")
                continue
            cursor = connection.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
            rows = (
                [f"[{len(cell)} bytes]" if isinstance(cell, bytes) else cell for cell in row]
                for row in cursor
            )
            sheet = Sheet(name, [[column[0] for column in cursor.description], *shown_rows(rows, draft.name)])
            notes: list[str] = []
            table = replace(keyed_table(sheet, draft.name, notes), name=name)
            check_limit(draft.name, cells := cells + len(table.rows) * len(table.columns), MAX_CELLS, "cells")
            draft.tables.append(table)
            draft.notes += [f"In “{name}”: {note}" for note in notes]
