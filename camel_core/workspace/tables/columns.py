"""Names and types a table's columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Column
from camel_core.workspace.tables.names import sql_name, unique
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.sheet import Row
from camel_core.workspace.tables.values import ColumnReader, Values, from_clock_times, from_day_numbers

_DATE_HEADING = re.compile(r"(?!\w*to_date)(\w+_)?(date|datum|fecha)|date_of_\w+")


def typed_columns(
    headings: list[str], rows: Sequence[Row], separator: str, notes: list[str], data_rows: int | None = None
) -> tuple[list[Column], list[tuple[Cell, ...]]]:
    """Gives the columns that have a heading or a value, and the rows of their values.

    The rows after the first `data_rows` are totals, whose labels say nothing about a column's kind.
    """
    given = zip(headings, zip(*rows, strict=True) if rows else [()] * len(headings), strict=True)
    count = len(rows) if data_rows is None else data_rows
    readers = {
        position: ColumnReader(cells[:count], cells[count:])
        for position, (heading, cells) in enumerate(given)
        if heading or cells[:count].count("") < count
    }
    habits: dict[type | None, set[int]] = {}
    for reader in readers.values():
        habits.setdefault(reader.kind, set()).update(reader.needs)
    found: list[tuple[Column, list[Cell]]] = []
    for number, (position, reader) in enumerate(readers.items(), 1):
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        values = reader.read(habits[reader.kind], likely=int(separator == ";" and reader.kind is Number))
        name = sql_name(headings[position], "column") or f"column_{number}"
        if values.kind == "number" and _DATE_HEADING.fullmatch(name):
            values = from_day_numbers(values)
        column = Column(headings[position] or name, name, values.kind, values.unit, position)
        notes += [f"{_label(column)} {note}" for note in values.notes]
        found += [(column, values.cells), *_companions(column, values, notes)]
    names = unique(column.name for column, _ in found)
    columns = [replace(column, name=name) for (column, _), name in zip(found, names, strict=True)]
    return columns, list(zip(*(cells for _, cells in found), strict=True))


def _companions(column: Column, values: Values, notes: list[str]) -> Iterator[tuple[Column, list[Cell]]]:
    """Gives the columns that hold what a column's own kind cannot."""
    stem = column.name.rstrip("_")
    if words := [str(cell) for cell in values.strays if cell]:
        notes.append(
            f"{_label(column)} has words or marks in {plural(len(words), 'row')}, "
            f"such as “{shorten(words[0], 50)}”. They are kept in a column of their own."
        )
        yield Column(f"{column.heading} (note)", f"{stem}_note", "text"), values.strays
    if decimal := from_clock_times(values):
        notes.append(f"{_label(column)} holds times. A column beside it has them as numbers: 1:30 is 1.5.")
        yield Column(f"{column.heading} (decimal)", f"{stem}_decimal", "number"), decimal.cells


def _label(column: Column) -> str:
    return f"Column “{shorten(column.heading, 40)}”"
