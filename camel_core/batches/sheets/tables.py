"""A file's rows of cells, whichever program saved it. What the cells mean is for `sheets` to say."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import Any

from camel_core.batches.sheets.columns import REQUIRED, cell_text, column_named
from camel_core.errors import InputError
from camel_core.text import decode, shorten

MAX_UNPACKED_BYTES = 300_000_000
# How far down a header is looked for.
HEAD_ROWS = 50
_DELIMITERS = ",;\t|"
_SPACE = re.compile(r"\s*")

# Where a row is, as "row 7", and its cells with their headings.
Record = tuple[str, Sequence[tuple[str, Any]]]


def read_records(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    """Whatever is passed over is added to `notes`."""
    if data.startswith(b"PK\x03\x04"):
        return _from_workbook(data, name, notes)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file. Save it as plain XLSX or CSV.")
    if not data.strip():
        raise InputError(f"{name} is empty. Give it the columns assistant, user and task, and a row.")
    text, suffix = decode(data, name), PurePath(name).suffix.lower()
    if fenced := re.fullmatch(r"\s*```\w*(\n.*\n)```\s*", text, re.S):  # as copied from a chat
        text = fenced[1]
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _from_json(text, name, notes)
    return from_grid(_split(text, name), name, notes)


def from_grid(rows: Iterable[Sequence[Any]], name: str, notes: list[str]) -> Iterator[Record]:
    numbered = enumerate(rows, 1)
    head = list(islice(numbered, HEAD_ROWS))
    at, (found, _) = _header([row for _, row in head])
    if not found:
        first = next((row for _, row in head if any(map(cell_text, row))), [])
        raise InputError(
            f"{name} has no header: it begins with {shorten(', '.join(map(cell_text, first)), 60)!r}. "
            "Put a row on top that names the columns assistant, user and task."
        )
    if any(cell_text(cell) for _, row in head[:at] for cell in row):
        notes.append(f"What stands above the header in row {at + 1} is not used.")
    headings = _trimmed([cell_text(cell) for cell in head[at][1]])
    meanings = [column_named(heading) for heading in headings]
    for part in (head[at + 1 :], numbered):
        for number, row in part:
            texts = _trimmed([cell_text(cell) for cell in row])
            if len(texts) > len(headings):
                raise InputError(
                    f"In {name}, row {number} has {shorten(texts[-1], 40)!r} in a column without a heading. "
                    "Name that column, or put quotes around text that holds the separator."
                )
            if len(texts) == len(headings) > 1 and all(
                text == heading or (meaning and len(text) < 40 and column_named(text) == meaning)
                for text, heading, meaning in zip(texts, headings, meanings, strict=True)
            ):
                notes.append(f"Row {number} repeats the header and is not used.")
            elif texts:
                yield f"row {number}", list(zip(headings, [*row, *[None] * len(headings)], strict=False))


def _trimmed(texts: list[str]) -> list[str]:
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _header(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """The first row that names the most columns, with how many required ones and how many in all."""

    def score(row: Sequence[Any]) -> tuple[int, int]:
        named = {column_named(cell_text(cell)[:100]) for cell in row} - {None}
        return len(named.intersection(REQUIRED)), len(named)

    return max(enumerate(map(score, rows)), key=lambda scored: scored[1], default=(0, (0, 0)))


def _split(text: str, name: str) -> Iterator[list[str]]:
    def reader(delimiter: str, text: str, strict: bool) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)

    def fitness(delimiter: str) -> tuple[tuple[int, int], int]:
        rows = list(islice(reader(delimiter, text[:100_000], strict=False), HEAD_ROWS))
        at, score = _header(rows)
        return score, -sum(len(row) > len(rows[at]) for row in rows[at:])

    if declared := re.match(r'"?sep=([^\n" ])"?[^\w\n]*\n', text, re.I):
        text = text[declared.end() :]
    number = 0
    try:
        for row in reader(declared[1] if declared else max(_DELIMITERS, key=fitness), text, strict=True):
            number += 1
            yield row
    except csv.Error:
        raise InputError(
            f"In {name}, row {number + 1} has a quotation mark out of place, or a cell that is too long. "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def _from_workbook(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
        found = [_header(list(islice(sheet.values, HEAD_ROWS)))[1][0] for sheet in sheets]
        chosen = sheets[found.index(max(found))]
        if len(book.sheetnames) > 1:
            notes.append(f"Of the {len(book.sheetnames)} worksheets, only {chosen.title!r} is used.")
        yield from from_grid(chosen.values, name, notes)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, the XML or openpyxl
        raise InputError(
            f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."
        ) from error


def _from_json(text: str, name: str, notes: list[str]) -> Iterator[Record]:
    values = _json_values(text, name)
    first = list(islice(values, 2))
    if len(first) == 1:
        entries = _entries(first[0][1], notes)
        if entries and all(isinstance(entry, list) for entry in entries):
            yield from from_grid(entries, name, notes)
            return
        first = [(f"entry {number}", entry) for number, entry in enumerate(entries, 1)]
    for part in (first, values):
        for place, entry in part:
            if not isinstance(entry, tuple):
                raise InputError(f"In {name}, {place} is not an object. Give it assistant, user and task.")
            if any(cell_text(cell) for _, cell in entry):
                yield place, entry


def _entries(whole: Any, notes: list[str]) -> list[Any]:
    """A file's one value is a list of rows, a list under a name, a list for each column, or one row."""
    if not isinstance(whole, tuple):
        return whole if isinstance(whole, list) else [whole]
    lists = {key: value for key, value in whole if isinstance(value, list)}
    tables = [key for key, value in lists.items() if value and isinstance(value[0], tuple)]
    if len(tables) == 1 and not any(column_named(key) in REQUIRED for key, _ in whole if key != tables[0]):
        if len(whole) > 1:
            notes.append(f"Only the list {shorten(tables[0], 40)!r} is used.")
        return lists[tables[0]]
    if len(lists) == len(whole) > 1 and len(set(map(len, lists.values()))) == 1:
        return [tuple(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    return [whole]


def _json_values(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """One value, or one after another. An object is a tuple of pairs, so that a doubled key is seen."""
    decoder, at, line = json.JSONDecoder(object_pairs_hook=tuple), 0, 1
    while (start := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name} is not valid JSON at line {getattr(error, 'lineno', line)}. "
                "Check the commas, quotes and brackets there."
            ) from None
        yield f"line {line}", value
        line += text.count("\n", start, at)
