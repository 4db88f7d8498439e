"""A file's records, whichever program saved it. What the cells mean is for `sheet` to say."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from camel_core.batches.sheets.grid import Record, from_grid, header_of
from camel_core.batches.sheets.json_tables import from_json
from camel_core.errors import InputError
from camel_core.text import decode, encoding_note, unfenced
from camel_core.workspace.formats.delimited import rows_of
from camel_core.workspace.formats.office import OLD_OFFICE, ZIP
from camel_core.workspace.formats.workbooks import worksheets


def read_records(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    """Whatever is guessed or passed over is added to `notes`."""
    if data.startswith(ZIP):
        return _from_workbook(data, name, notes)
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{name} is an old or password-protected Excel file. Save it as plain XLSX or CSV.")
    text, suffix = unfenced(decode(data, name)), PurePath(name).suffix.lower()
    if not text.strip():
        raise InputError(f"{name} is empty. Give it the columns assistant, user and task, and a row.")
    if note := encoding_note(data, name):
        notes.append(note)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return from_json(text, name, notes)
    return from_grid(rows_of(text, name, notes, header_of), name, notes)


def _from_workbook(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    sheets = worksheets(data, name)
    chosen = max((one for one in sheets if not one.hidden), key=lambda one: header_of(one.head())[1])
    if len(sheets) > 1:
        notes.append(f"Of the {len(sheets)} worksheets, only {chosen.title!r} is used.")
    return from_grid(chosen.rows(header_of, notes), name, notes)
