"""Entries as the bytes of a file, in which text stays text for a spreadsheet and for a terminal."""

import codecs
import csv
import json
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from camel_core.exchange.sheets import FORMULA_START
from camel_core.text import escaped, printable

Entry = dict[str, Any]


def write_json(entries: Iterable[Entry], file: IO[bytes], as_list: bool) -> None:
    """Writes an entry on each line: as JSON Lines, or within one JSON list."""
    lines = (escaped(json.dumps(entry, ensure_ascii=False)).encode() for entry in entries)
    if not as_list:
        file.writelines(line + b"\n" for line in lines)
        return
    file.write(b"[")
    for index, line in enumerate(lines):
        file.write((b",\n" if index else b"\n") + line)
    file.write(b"\n]\n")


def write_zip(entries: Iterable[Entry], file: IO[bytes]) -> None:
    """Writes a zip file with a JSON file for each entry."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            # An import reads in order of name, and only the first record with a file holds its bytes.
            name = f"{entry['row']:06}-{entry['id']}" if "row" in entry else entry["id"]
            archive.writestr(f"{name}.json", json.dumps(entry, ensure_ascii=False, indent=2))


def write_csv(rows: Iterable[Entry], columns: Sequence[str], file: IO[bytes], printed: bool = False) -> None:
    """Writes a table. If it may be `printed`, it loses its control characters, which CSV cannot escape."""
    # Excel knows UTF-8 by the byte order mark. Every cell is quoted, since some Excels split at semicolons.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    body = ([row.get(column) for column in columns] for row in rows)
    for cells in chain([columns], body):
        if printed:
            cells = [printable(cell) if isinstance(cell, str) else cell for cell in cells]
        writer.writerow(map(_inert, cells))


def _inert(value: Any) -> Any:
    """Puts an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else value
