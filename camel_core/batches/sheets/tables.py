"""A file's records, whichever program saved it. What the cells mean is for `sheet` to say."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from camel_core.batches.sheets.grid import Record, from_grid, header_of
from camel_core.batches.sheets.json_tables import from_json
from camel_core.errors import InputError
from camel_core.text import decode, encoding_note, unfenced
from camel_core.workspace.formats.delimited import rows_of
from camel_core.workspace.formats.kinds import kind_of
from camel_core.workspace.formats.workbooks import worksheets
from camel_core.workspace.tables.cells import HEAD_ROWS
from camel_core.workspace.tables.sheet import Row, Sheet

# The start of an object, perhaps in a list.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_records(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    """Reads a workbook, JSON or delimited text. Whatever is guessed or passed over is added to `notes`."""
    kind = kind_of(data, name)
    if kind == "workbook":
        return _from_workbook(data, name, notes)
    if kind != "text":
        raise InputError(f"{name} is no spreadsheet. Save its table as XLSX or CSV.")
    text, suffix = unfenced(decode(data, name)), PurePath(name).suffix.lower()
    if not text.strip():
        raise InputError(f"{name} is empty. Give it the columns assistant, user and task, and a row.")
    if note := encoding_note(data, name):
        notes.append(note)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return from_json(text, name, notes)
    return from_grid(rows_of(text, name, notes, header_of), name, notes)


def _from_workbook(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    """Reads the visible worksheet with the best header."""
    sheets = worksheets(data, name)
    shown = (sheet for sheet in sheets if not sheet.is_hidden)
    chosen = max(shown, key=lambda sheet: header_of(sheet.rows[:HEAD_ROWS])[1])
    if len(sheets) > 1:
        notes.append(f"Of the {len(sheets)} worksheets, only {chosen.title!r} is used.")
    return from_grid(_unmerged(chosen, notes), name, notes)


def _unmerged(sheet: Sheet, notes: list[str]) -> list[Row]:
    """Returns a worksheet's rows, with each merged cell below the header copied to the cells it covers."""
    rows = [list(row) for row in sheet.rows]
    header, _ = header_of(rows[:HEAD_ROWS])
    for top, left, bottom, right in sheet.merged:
        if not header < top < len(rows):
            continue
        table_columns = [column for column, cell in enumerate(rows[header]) if cell != ""]
        merged_columns = [column for column in table_columns if left <= column <= right]
        value = rows[top][left] if left < len(rows[top]) else ""
        if len(merged_columns) == len(table_columns) > 1 and value != "":
            notes.append(f"Row {top + 1} is one cell across the whole table, and is not used.")
            rows[top] = []
            continue
        for row in rows[top : bottom + 1]:
            # A row with nothing of its own is only the lower part of the one above.
            if merged_columns and any(cell != "" for cell in row):
                row += [""] * (table_columns[-1] + 1 - len(row))
                for column in merged_columns:
                    row[column] = value
    return rows
