"""Names and types a table's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Column
from camel_core.workspace.tables.names import sql_name, unique
from camel_core.workspace.tables.sheet import Row, filled_count
from camel_core.workspace.tables.values import ColumnReader, Values, decimal_hours, from_day_numbers


def typed_columns(
    headings: list[str], rows: Sequence[Row], totals: Sequence[Row], separator: str, notes: list[str]
) -> tuple[list[Column], list[tuple[Cell, ...]]]:
    """Returns the columns that have a heading or a value, and the values of the rows and then the totals."""
    readers = {}
    for position, heading in enumerate(headings):
        cells = [row[position] for row in rows]
        if heading or filled_count(cells):
            readers[position] = ColumnReader(cells, [row[position] for row in totals])
    conventions: dict[type | None, set[int]] = {}
    for reader in readers.values():
        conventions.setdefault(reader.kind, set()).update(reader.conventions)
    typed: list[tuple[Column, list[Cell]]] = []
    for number, (position, reader) in enumerate(readers.items(), 1):
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        values = reader.read(conventions[reader.kind], prefers_comma=separator == ";")
        name = sql_name(headings[position], "column") or f"column_{number}"
        if values.kind == "number" and _is_headed_as_a_date(name):
            values = from_day_numbers(values)
        column = Column(headings[position] or name, name, values.kind, values.unit, position)
        notes += [f"{_label(column)} {note}" for note in values.notes]
        typed += [(column, values.cells), *_extra_columns(column, values, notes)]
    names = unique(column.name for column, _ in typed)
    columns = [replace(column, name=name) for (column, _), name in zip(typed, names, strict=True)]
    return columns, list(zip(*(cells for _, cells in typed), strict=True))


def _is_headed_as_a_date(name: str) -> bool:
    """Whether a column's SQL name is such as order_date or date_of_birth, but not sales_to_date."""
    ends_in_date = name.rpartition("_")[2] in ("date", "datum", "fecha") and "to_date" not in name
    return ends_in_date or name.startswith("date_of_")


def _extra_columns(column: Column, values: Values, notes: list[str]) -> Iterator[tuple[Column, list[Cell]]]:
    """Yields the columns that go beside one: for the words among its figures, or its times as numbers."""
    stem = column.name.rstrip("_")
    if words := [str(cell) for cell in values.strays if cell]:
        notes.append(
            f"{_label(column)} has words or marks in {plural(len(words), 'row')}, "
            f"such as “{shorten(words[0], 50)}”. They are kept in a column of their own."
        )
        yield Column(f"{column.heading} (note)", f"{stem}_note", "text"), values.strays
    if hours := decimal_hours(values):
        notes.append(f"{_label(column)} holds times. A column beside it has them as numbers: 1:30 is 1.5.")
        yield Column(f"{column.heading} (decimal)", f"{stem}_decimal", "number"), hours


def _label(column: Column) -> str:
    return f"Column “{shorten(column.heading, 40)}”"
