"""Entries as the bytes of a file, in which text stays text for a spreadsheet and for a terminal."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from camel_core.text import escaped, printable

Entry = dict[str, Any]


def write_json(entries: Iterable[Entry], file: IO[bytes], as_list: bool) -> None:
    file.write(b"[" * as_list)
    for index, entry in enumerate(entries):
        line = escaped(json.dumps(entry, ensure_ascii=False))
        file.write((f"{',' if index else ''}\n{line}" if as_list else f"{line}\n").encode())
    file.write(b"\n]\n" * as_list)


def write_zip(entries: Iterable[Entry], file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            # An import goes by the names, and must meet first the record that holds the attachments.
            name = f"{entry['row']:06}-{entry['id']}" if "row" in entry else entry["id"]
            archive.writestr(f"{name}.json", json.dumps(entry, ensure_ascii=False, indent=2))


def write_csv(rows: Iterable[Entry], columns: Sequence[str], file: IO[bytes], printed: bool = False) -> None:
    """Writes a table. If it may be `printed`, it loses its control characters, which CSV cannot escape."""
    # Excel needs the mark to know UTF-8. Every cell is quoted, for those whose Excel splits at semicolons.
    file.write("\ufeff".encode())
    for cells in _with_header(rows, columns):
        if printed:
            cells = [printable(cell) if isinstance(cell, str) else cell for cell in cells]
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(map(_inert, cells))
        file.write(line.getvalue().encode())


def _with_header(rows: Iterable[Entry], columns: Sequence[str]) -> Iterator[Sequence[Any]]:
    yield columns
    yield from ([row.get(column) for column in columns] for row in rows)


def _inert(value: Any) -> Any:
    """A spreadsheet would run a cell that begins like a formula."""
    is_risky = isinstance(value, str) and re.match(r"[\t\r\n]|[\s\x00]*[=+@＝＋－＠-]", value)
    return f"'{value}" if is_risky else value
