"""A grid of cells as a file has it, before its tables are found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

from camel_core.text import shorten
from camel_core.workspace.limits import MAX_COLUMNS, MAX_ROWS, MAX_SPAN, check_limit
from camel_core.workspace.tables.cells import HEAD_ROWS, cell_text
from camel_core.workspace.tables.numbers import MAX_DIGITS

# Text, or a number that the file itself holds as one.
Raw = str | int | float
Row = list[Raw]
_LARGEST = 10**MAX_DIGITS


class Area(NamedTuple):
    """A rectangle of cells: its first and last rows and columns, counted from 0."""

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
    # Empty unless it is a CSV file.
    separator: str = ""


class Line(NamedTuple):
    """A row that has something in it."""

    # Its position in the sheet, from 0.
    position: int
    cells: Row

    @property
    def filled(self) -> list[int]:
        return filled_columns(self.cells)

    @property
    def is_wide(self) -> bool:
        """Whether it fills more than one cell, unlike a title."""
        return filled_count(self.cells) > 1

    @property
    def is_labelled(self) -> bool:
        """Whether its first filled cell ends in a colon, as in "Author: | Al"."""
        return str(self.cells[self.filled[0]]).endswith(":")

    @property
    def text(self) -> str:
        return " | ".join(" ".join(str(cell).split()) for cell in self.cells if cell != "")

    @property
    def quoted(self) -> str:
        """Its start in quotation marks, for a note."""
        return f"“{shorten(self.text.replace(' | ', ', '), 50)}”"

    def padded(self, width: int) -> "Line":
        missing = width - len(self.cells)
        return Line(self.position, self.cells + [""] * missing) if missing else self


def filled_columns(row: Sequence[Raw]) -> list[int]:
    return [column for column, cell in enumerate(row) if cell != ""]


def filled_count(row: Sequence[Raw]) -> int:
    return len(row) - row.count("")


def wide_lines(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.is_wide]


def usual_step(lines: Sequence[Line]) -> int:
    """Returns how many rows apart the lines mostly are. Some files have an empty row after every other."""
    steps = [below.position - above.position for above, below in pairwise(lines[:HEAD_ROWS])]
    return median_low(steps or [1])


def shown_rows(raw_rows: Iterable[Sequence[Any]], file: str) -> list[Row]:
    """Converts each cell to a number or the text that it shows. Raises InputError beyond the limits."""
    rows = []
    filled_rows = cell_count = 0
    for cells in raw_rows:
        row = list(map(_shown, cells))
        while len(row) > MAX_COLUMNS and row[-1] == "":
            row.pop()
        rows.append(row)
        filled_rows += any(row)
        cell_count += len(row)
        check_limit(file, len(row), MAX_COLUMNS, "columns")
        check_limit(file, filled_rows - 1, MAX_ROWS, "rows")
        check_limit(file, cell_count, MAX_SPAN, "cells")
    return rows


def _shown(cell: Any) -> Raw:
    """Converts a value from a file's library to a plain number or to text."""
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
