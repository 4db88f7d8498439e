"""The records of a table in JSON or JSON Lines, in any of the usual shapes."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from camel_core.batches.sheets.columns import REQUIRED, column_named
from camel_core.batches.sheets.grid import Record, from_grid
from camel_core.errors import InputError
from camel_core.text import shorten
from camel_core.workspace.json_values import json_values
from camel_core.workspace.tables.cells import cell_text


def from_json(text: str, name: str, notes: list[str]) -> Iterator[Record]:
    # An object is a tuple of pairs, so that a doubled key is seen.
    values = ((f"line {line}", value) for line, value in json_values(text, name, tuple))
    first = list(islice(values, 2))
    if len(first) == 1:
        entries = _entries(first[0][1], notes)
        if entries and all(isinstance(entry, list) for entry in entries):
            yield from from_grid(entries, name, notes)
            return
        first = [(f"entry {number}", entry) for number, entry in enumerate(entries, 1)]
    for place, entry in chain(first, values):
        if isinstance(entry, InputError):
            raise entry
        if not isinstance(entry, tuple):
            raise InputError(f"In {name}, {place} is not an object. Give it assistant, user and task.")
        if any(cell_text(cell) for _, cell in entry):
            yield place, entry


def _entries(whole: Any, notes: list[str]) -> list[Any]:
    """The rows in a file's one value, which may also hold them by name or by column, or be one row."""
    if not isinstance(whole, tuple):
        return whole if isinstance(whole, list) else [whole]
    lists = {key: value for key, value in whole if isinstance(value, list)}
    if lists.keys() >= {"columns", "data"} and all(isinstance(row, list) for row in lists["data"]):
        return [lists["columns"], *lists["data"]]
    required = {key for key, _ in whole if column_named(key) in REQUIRED}
    tables = [key for key, value in lists.items() if value and isinstance(value[0], tuple)]
    if len(tables) == 1 and required <= {tables[0]}:
        if len(whole) > 1:
            notes.append(f"Only the list {shorten(tables[0], 40)!r} is used.")
        return lists[tables[0]]
    if len(lists) == len(whole) and len(set(map(len, lists.values()))) == 1:
        return [tuple(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    if not all(isinstance(value, tuple) for _, value in whole):
        return [whole]
    if not required:
        return [row for _, row in whole]
    rows: dict[str, list[tuple[str, Any]]] = {}
    for heading, column in whole:
        for label, cell in column:
            rows.setdefault(label, []).append((heading, cell))
    return [tuple(row) for row in rows.values()]
