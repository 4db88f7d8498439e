"""A file's records, whichever program saved it. What the cells mean is for `sheet` to say."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from camel_core.batches.sheets.grid import Record, from_grid
from camel_core.batches.sheets.json_tables import from_json
from camel_core.batches.sheets.text_tables import rows_of
from camel_core.batches.sheets.workbooks import from_workbook
from camel_core.errors import InputError
from camel_core.text import decode, encoding_note, unfenced


def read_records(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    """Whatever is guessed or passed over is added to `notes`."""
    if data.startswith(b"PK\x03\x04"):
        return from_workbook(data, name, notes)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file. Save it as plain XLSX or CSV.")
    text, suffix = unfenced(decode(data, name)), PurePath(name).suffix.lower()
    if not text.strip():
        raise InputError(f"{name} is empty. Give it the columns assistant, user and task, and a row.")
    if note := encoding_note(data, name):
        notes.append(note)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return from_json(text, name, notes)
    return from_grid(rows_of(text, name, notes), name, notes)
