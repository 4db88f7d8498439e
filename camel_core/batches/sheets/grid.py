"""Rows of cells become records, by the header among them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from camel_core.batches.sheets.columns import REQUIRED, column_named
from camel_core.batches.sheets.customers import customer_column
from camel_core.errors import InputError
from camel_core.text import shorten
from camel_core.workspace.tables.cells import HEAD_ROWS, RULE, cell_text

# Where a row is, as "row 7", and its cells with their headings.
Record = tuple[str, Sequence[tuple[str, Any]]]


def from_grid(rows: Iterable[Sequence[Any]], name: str, notes: list[str]) -> Iterator[Record]:
    """Yields a record for each row below the header. What is passed over is added to `notes`."""
    rest = iter(rows)
    head = list(islice(rest, HEAD_ROWS))
    header = _header_index(head, name)
    if any(cell_text(cell) for row in head[:header] for cell in row):
        notes.append(f"What stands above the header in row {header + 1} is not used.")
    headings = _texts_of(head[header])
    for number, row in enumerate(chain(head[header + 1 :], rest), header + 2):
        texts = _texts_of(row)
        if not texts or RULE.fullmatch("".join(texts)):
            continue
        if len(texts) > len(headings):
            raise InputError(
                f"In {name}, row {number} has {shorten(texts[-1], 40)!r} in a column without a heading. "
                "Name that column, or put quotes around text that holds the separator."
            )
        if len(texts) == len(headings) > 1 and all(map(_is_same_heading, texts, headings)):
            notes.append(f"Row {number} repeats the header and is not used.")
        else:
            yield f"row {number}", list(zip_longest(headings, row[: len(headings)]))


def _header_index(rows: Sequence[Sequence[Any]], name: str) -> int:
    """Returns the index of the header among a table's first rows, or raises InputError if there is none."""
    index, (essential_columns, _) = header_of(rows)
    if not essential_columns:
        first = next((row for row in rows if any(map(cell_text, row))), [])
        raise InputError(
            f"{name} has no header: it begins with {shorten(', '.join(map(cell_text, first)), 60)!r}. "
            "Put a row on top that names the columns: assistant, user and task, or for a bot, background."
        )
    return index


def _is_same_heading(text: str, heading: str) -> bool:
    """Whether a cell repeats its column's heading, perhaps by another of that column's names."""
    column = column_named(heading)
    return text == heading or (column is not None and len(text) < 40 and column_named(text) == column)


def _texts_of(row: Sequence[Any]) -> list[str]:
    """Returns a row's cells as text, without the empty ones at its end."""
    texts = [cell_text(cell) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def header_of(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """Finds the row that is most like a header, and returns its index and its score."""
    scores = [_header_score(row) for row in rows] or [(0, 0)]
    best = max(scores)
    return scores.index(best), best


def _header_score(row: Sequence[Any]) -> tuple[int, int]:
    """Scores a row as a header: (required and customer columns that it names, all settings that it names)."""
    headings = [cell_text(cell)[:100] for cell in row]
    settings = set(map(column_named, headings)) - {None}
    customer_columns = set(map(customer_column, headings)) - {None}
    return len(settings.intersection(REQUIRED) | customer_columns), len(settings)
