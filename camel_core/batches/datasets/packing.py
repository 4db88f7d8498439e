"""Entries as the bytes of a file, in which text stays text for a spreadsheet and for a terminal."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from camel_core.text import escaped, printable

Entry = dict[str, Any]
# A tab or a line end, or a formula's sign after any blanks.
_FORMULA_START = re.compile(r"[\t\r\n]|[\s\x00]*[=+@＝＋－＠-]")


def write_json(entries: Iterable[Entry], file: IO[bytes], as_list: bool) -> None:
    """Writes an entry on each line: as JSON Lines, or within one JSON list."""
    lines = (escaped(json.dumps(entry, ensure_ascii=False)).encode() for entry in entries)
    if not as_list:
        for line in lines:
            file.write(line + b"\n")
        return
    file.write(b"[")
    for index, line in enumerate(lines):
        file.write((b",\n" if index else b"\n") + line)
    file.write(b"\n]\n")


def write_zip(entries: Iterable[Entry], file: IO[bytes]) -> None:
    """Writes a zip file with a JSON file for each entry."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            # An import goes by the names, and must meet first the record that holds the attachments.
            name = f"{entry['row']:06}-{entry['id']}" if "row" in entry else entry["id"]
            archive.writestr(f"{name}.json", json.dumps(entry, ensure_ascii=False, indent=2))


def write_csv(rows: Iterable[Entry], columns: Sequence[str], file: IO[bytes], printed: bool = False) -> None:
    """Writes a table. If it may be `printed`, it loses its control characters, which CSV cannot escape."""
    # Excel knows UTF-8 by the byte order mark. Every cell is quoted, since some Excels split at semicolons.
    file.write("\ufeff".encode())
    body = ([row.get(column) for column in columns] for row in rows)
    for cells in chain([columns], body):
        if printed:
            cells = [printable(cell) if isinstance(cell, str) else cell for cell in cells]
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_inert, cells))
        file.write(line.getvalue().encode())


def _inert(value: Any) -> Any:
    """Puts an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA_START.match(value) else value
