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
    """Yields a record for each line of JSON Lines, or for each row within one JSON value."""
    # An object is a tuple of pairs, so that a doubled key is seen.
    values = ((f"line {line}", value) for line, value in json_values(text, name, objects=tuple))
    first = list(islice(values, 2))
    if len(first) == 1:
        entries = _rows_in(first[0][1], notes)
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


def _rows_in(value: Any, notes: list[str]) -> list[Any]:
    """Returns the rows in a file's one JSON value: objects, or lists under a header.

    A JSON object is a tuple of (key, value) pairs here. Each comment shows the shape that its branch reads.
    """
    if not isinstance(value, tuple):
        return value if isinstance(value, list) else [value]
    lists = {key: inner for key, inner in value if isinstance(inner, list)}
    required_keys = {key for key, _ in value if column_named(key) in REQUIRED}
    # {"columns": ["task"], "data": [["Cook"]]}
    if lists.keys() >= {"columns", "data"} and all(isinstance(row, list) for row in lists["data"]):
        return [lists["columns"], *lists["data"]]
    # {"version": 1, "tasks": [{"task": "Cook"}]}
    tables = [key for key, inner in lists.items() if inner and isinstance(inner[0], tuple)]
    if len(tables) == 1 and required_keys <= {tables[0]}:
        if len(value) > 1:
            notes.append(f"Only the list {shorten(tables[0], 40)!r} is used.")
        return lists[tables[0]]
    # {"task": ["Cook", "Serve"]}
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return [tuple(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    # {"task": "Cook"}
    if not all(isinstance(inner, tuple) for _, inner in value):
        return [value]
    # {"0": {"task": "Cook"}}
    if not required_keys:
        return [row for _, row in value]
    # {"task": {"0": "Cook"}}
    rows: dict[str, list[tuple[str, Any]]] = {}
    for heading, column in value:
        for label, cell in column:
            rows.setdefault(label, []).append((heading, cell))
    return [tuple(row) for row in rows.values()]
