"""Names and types a table's columns."""

import re
from collections.abc import Sequence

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
    used = [(heading, cells) for heading, cells in given if heading or cells[:count].count("") < count]
    readers = [ColumnReader(cells[:count], cells[count:]) for _, cells in used]
    habits: dict[type | None, set[int]] = {}
    for reader in readers:
        habits.setdefault(reader.kind, set()).update(reader.needs)
    found: list[tuple[str, str, Values]] = []
    for number, ((heading, _), reader) in enumerate(zip(used, readers, strict=True), 1):
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        values = reader.read(habits[reader.kind], likely=int(separator == ";" and reader.kind is Number))
        name = sql_name(heading, "column") or f"column_{number}"
        if values.kind == "number" and _DATE_HEADING.fullmatch(name):
            values = from_day_numbers(values)
        label, stem = f"Column “{shorten(heading or name, 40)}”", name.rstrip("_")
        notes += [f"{label} {note}" for note in values.notes]
        found.append((heading or name, name, values))
        if words := [str(cell) for cell in values.strays if cell]:
            notes.append(
                f"{label} has words or marks in {plural(len(words), 'row')}, "
                f"such as “{shorten(words[0], 50)}”. They are kept in a column of their own."
            )
            found.append((f"{heading} (note)", f"{stem}_note", Values("text", values.strays)))
        if decimal := from_clock_times(values):
            notes.append(f"{label} holds times. A column beside it has them as numbers: 1:30 is 1.5.")
            found.append((f"{heading} (decimal)", f"{stem}_decimal", decimal))
    names = unique(name for _, name, _ in found)
    columns = [
        Column(heading, name, values.kind, values.unit)
        for (heading, _, values), name in zip(found, names, strict=True)
    ]
    return columns, list(zip(*(values.cells for _, _, values in found), strict=True))
