"""A grid of cells as a file has it, before its tables are found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from camel_core.workspace.limits import MAX_COLUMNS, MAX_ROWS, MAX_SPAN, check_limit
from camel_core.workspace.tables.cells import cell_text
from camel_core.workspace.tables.numbers import MAX_DIGITS

# Text, or a number that the file itself holds as one.
Raw = str | int | float
Row = list[Raw]
_LARGEST = 10**MAX_DIGITS


class Area(NamedTuple):
    """Its first and last rows and columns, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    title: str
    # All of them, also the empty ones. The sets hold positions in this list.
    rows: list[Row]
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    # The rows with a formula that sums its own column.
    sum_rows: set[int] = field(default_factory=set)
    is_hidden: bool = False
    # That of a CSV file.
    separator: str = ""


class Line(NamedTuple):
    """A row that has something in it."""

    # Its position in the sheet, from 0.
    position: int
    cells: Row

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell != ""]

    @property
    def text(self) -> str:
        return " | ".join(" ".join(str(cell).split()) for cell in self.cells if cell != "")


def shown_rows(given: Iterable[Sequence[Any]], file: str) -> list[Row]:
    """Gives each cell as a number or as the text that it shows, and holds the rows to the limits."""
    rows, filled, span = [], 0, 0
    for cells in given:
        row = list(map(_shown, cells))
        while len(row) > MAX_COLUMNS and row[-1] == "":
            row.pop()
        rows.append(row)
        filled, span = filled + any(row), span + len(row)
        if len(row) > MAX_COLUMNS or filled > MAX_ROWS or span > MAX_SPAN:
            check_limit(file, len(row), MAX_COLUMNS, "columns")
            check_limit(file, filled - 1, MAX_ROWS, "rows")
            check_limit(file, span, MAX_SPAN, "cells")
    return rows


def _shown(cell: Any) -> Raw:
    kind = type(cell)
    if kind is str:
        return cell_text(cell).replace("\xa0", " ")
    if kind in (int, float) and abs(cell) < _LARGEST:
        return int(cell) if cell % 1 == 0 else float(cell)
    if kind is timedelta:
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02} h"
    if kind is time:
        return str(cell.replace(microsecond=0))
    if kind is datetime:
        return str(cell).removesuffix(" 00:00:00")
    return cell_text(getattr(cell, "value", cell))  # a spreadsheet's error has its text there
