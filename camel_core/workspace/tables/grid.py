"""A table from the rows of a file. Whatever is guessed or left out is noted."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from camel_core.errors import InputError
from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Column, Table
from camel_core.workspace.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_limit
from camel_core.workspace.tables.cells import HEAD_ROWS, RULE, cell_text
from camel_core.workspace.tables.layout import footnotes, header_of, is_data, is_second_header, joined, totals
from camel_core.workspace.tables.names import sql_name, unique
from camel_core.workspace.tables.numbers import MAX_DIGITS, Number
from camel_core.workspace.tables.values import ColumnReader, Raw, from_day_numbers

_LARGEST = 10**MAX_DIGITS
_DATE_HEADING = re.compile(r"(?!\w*to_date)(\w+_)?(date|datum|fecha)|date_of_\w+")


def table_of(
    given: Iterable[Sequence[Any]],
    file: str,
    notes: list[str],
    where: str = "",
    separator: str = "",
    keyed: bool = False,
) -> Table | None:
    """Not yet named; None if the rows are empty. With `keyed` the first is the header, as JSON's keys are."""
    numbers, rows = _shown(given, file)
    if not rows:
        return None
    header, start = (rows[0], 1) if keyed else _header(rows, numbers, notes)
    length = max(len(rows[start - 1]), len(header)) if header else max(map(len, rows))
    kept = [at for at in range(start, len(rows)) if keyed or length == 1 or rows[at] != header]
    if repeats := len(rows) - start - len(kept):
        notes.append(f"The header is repeated in {plural(repeats, 'row')}, left out.")
    numbers, rows = [numbers[at] for at in kept], [rows[at] for at in kept]
    if not keyed and (remarks := footnotes(rows, numbers, length)):
        notes.append(f"What stands from row {numbers[-remarks]} on is not data: {_quoted(rows[-remarks])}.")
        del rows[-remarks:]
    width = max(map(len, [header, *rows]))
    check_limit(file, width * len(rows), MAX_CELLS, "cells")
    for number, row in zip(numbers, rows, strict=False):
        if separator and any(cell != "" for cell in row[length:]):
            raise InputError(
                f"In {file}, row {number} has more cells than the header: {_quoted(row)}. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        row += [""] * (width - len(row))
    if sums := totals(rows):
        more = f", nor are {plural(len(sums) - 1, 'more such row')}" * (len(sums) > 1)
        notes.append(f"Row {numbers[sums[-1]]} is a total and not data{more}: {_quoted(rows[sums[-1]])}.")
        left_out = set(sums)
        rows = [row for at, row in enumerate(rows) if at not in left_out]
    headings = [" ".join(str(cell).split()) for cell in header]
    columns, cells = _columns(headings + [""] * (width - len(headings)), rows, separator, notes)
    return Table("", file, where, columns, list(zip(*cells, strict=True)))


def _header(rows: list[list[Raw]], numbers: list[int], notes: list[str]) -> tuple[list[Raw], int]:
    """The headings, if there are any, and the place of the first row of data."""
    top = header_of(rows[:HEAD_ROWS])[0]
    header, below, start = rows[top], rows[top + 1 : top + 6], top + 1
    named = [cell for cell in header if cell != ""]
    if below and is_data(header, below[0]):
        notes.append(f"Row {numbers[top]} holds figures, not headings, so the columns are numbered.")
        header, start = [], top
    elif top and len(set(named)) < len(named) and len(set(rows[top - 1]) - {""}) > 1:
        header, top = joined(rows[top - 1], header), top - 1
    elif below and is_second_header(below[0], below[1:]):
        header, start = joined(header, below[0]), start + 1
    if start - top > 1:
        notes.append(f"Rows {numbers[top]} and {numbers[top + 1]} are read as one header.")
    if top:
        notes.append(f"What stands above row {numbers[top]} is not data: {_quoted(rows[0])}.")
    return header, start


def _shown(given: Iterable[Sequence[Any]], file: str) -> tuple[list[int], list[list[Raw]]]:
    """The rows that have something in them, and their numbers in the file."""
    numbers, rows, cells = [], [], 0
    for number, cells_given in enumerate(given, 1):
        row = [
            (int(cell) if cell % 1 == 0 else cell)
            if type(cell) in (int, float) and abs(cell) < _LARGEST
            else cell_text(cell).replace("\xa0", " ")
            for cell in cells_given
        ]
        first = next((cell for cell in row if cell != ""), None)
        if first is None or (RULE.fullmatch(str(first)) and RULE.fullmatch("".join(map(str, row)))):
            continue
        while len(row) > MAX_COLUMNS and row[-1] == "":
            row.pop()
        numbers.append(number)
        rows.append(row)
        check_limit(file, len(row), MAX_COLUMNS, "columns")
        check_limit(file, len(rows) - 1, MAX_ROWS, "rows")
        check_limit(file, cells := cells + len(row), MAX_CELLS + MAX_COLUMNS, "cells")
    return numbers, rows


def _columns(
    headings: list[str], rows: list[list[Raw]], separator: str, notes: list[str]
) -> tuple[list[Column], list[list[Cell]]]:
    given = zip(headings, zip(*rows, strict=True) if rows else [()] * len(headings), strict=True)
    used = [(heading, ColumnReader(cells)) for heading, cells in given if heading or set(cells) - {""}]
    habits: dict[type | None, set[int]] = {}
    for _, reader in used:
        habits.setdefault(reader.kind, set()).update(reader.needs)
    found = []
    for number, (heading, reader) in enumerate(used, 1):
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        values = reader.read(habits[reader.kind], likely=int(separator == ";" and reader.kind is Number))
        name = sql_name(heading, "column") or f"column_{number}"
        if values.kind == "number" and _DATE_HEADING.fullmatch(name):
            values = from_day_numbers(values)
        label = f"Column “{shorten(heading or name, 40)}”"
        notes += [f"{label} {note}" for note in values.notes]
        found.append((heading or name, name, values.kind, values.unit, values.cells))
        if words := [cell for cell in values.strays if cell]:
            notes.append(
                f"{label} has words in {plural(len(words), 'row')}, such as {_quoted(words[:1])}. "
                "They are kept in a column of their own."
            )
            found.append((f"{heading} (note)", f"{name.rstrip('_')}_note", "text", "", values.strays))
    names = unique(name for _, name, *_ in found)
    columns = [Column(one[0], name, one[2], one[3]) for one, name in zip(found, names, strict=True)]
    return columns, [one[4] for one in found]


def _quoted(row: Sequence[object]) -> str:
    return f"“{shorten(', '.join(str(cell) for cell in row if cell != ''), 50)}”"
