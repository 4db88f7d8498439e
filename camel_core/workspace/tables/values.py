"""A column's cells as numbers, dates or text. What one cell leaves open, the others may settle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, Literal

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell
from camel_core.workspace.tables.cells import NO_RESULT, NO_VALUE, SPREADSHEET_ERROR
from camel_core.workspace.tables.dates import Date, date_in
from camel_core.workspace.tables.numbers import Number, hours_in, number_in
from camel_core.workspace.tables.sheet import Raw

# In a column of text, "NA" may be a region and "None" an answer.
_NO_TEXT = frozenset({"", "n/a", "#n/a", "null", "nan", "-", "−", "–", "—", "\\n", NO_RESULT.lower()})
_NO_FIGURE = _NO_TEXT | NO_VALUE | {"n.a.", "--", ".", "..", "?"}
# The share of a column's cells that may be words, such as "pending", among its numbers or dates.
MAX_STRAYS = 0.25


def value_in(cell: Raw) -> Number | Date | None:
    return (number_in(cell) or date_in(cell)) if isinstance(cell, str) else Number(cell, cell)


def is_blank(cell: Raw) -> bool:
    return isinstance(cell, str) and (cell.lower() in _NO_FIGURE or bool(SPREADSHEET_ERROR.fullmatch(cell)))


def is_year(cell: Raw) -> bool:
    return len(text := str(cell)) == 4 and text.isdecimal() and 1900 <= int(text) <= 2100


def figure_columns(rows: Sequence[Sequence[Raw]]) -> set[int]:
    """Finds the columns in which most of what is filled in are numbers or dates."""
    lead: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row):
            if not is_blank(cell):
                lead[column] += 1 if value_in(cell) else -1
    return {column for column, count in lead.items() if count > 0}


@dataclass
class Values:
    kind: Literal["number", "date", "text"]
    cells: list[Cell]
    unit: str = ""
    # The words that stood among numbers or dates, by row.
    strays: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class ColumnReader:
    def __init__(self, cells: Sequence[Raw], totals: Sequence[Raw] = ()) -> None:
        """The totals are read as the cells are, and have no say in how."""
        self._cells = _as_lengths_of_time([*cells, *totals])
        cells, self._totals = self._cells[: len(cells)], self._cells[len(cells) :]
        self._counts = Counter(cells)
        self._found: dict[Raw, Any] = {}
        self._others: list[Raw] = []
        misses = 0
        for cell, count in self._counts.items():
            if value := value_in(cell):
                self._found[cell] = value
            elif not is_blank(cell):
                self._others.append(cell)
                if (misses := misses + count) > MAX_STRAYS * len(cells):
                    break
        if misses > MAX_STRAYS * (misses + sum(self._counts[cell] for cell in self._found)):
            self._found = {}
        kinds = Counter(map(type, self._found.values()))
        self.kind = kinds.most_common(1)[0][0] if kinds else None
        self._others += [cell for cell, value in self._found.items() if type(value) is not self.kind]
        self._found = {cell: value for cell, value in self._found.items() if type(value) is self.kind}
        # Which of its two readings a cell is seen to need: 0, 1 or both.
        values = [
            *self._found.values(),
            *(total for total in map(value_in, totals) if type(total) is self.kind),
        ]
        self.needs = {int(value[0] is None) for value in values if value and None in value[:2]}

    def read(self, habit: set[int], likely: int = 0) -> Values:
        """`habit` is what the table's other columns of this kind need. `likely` is a number's last resort."""
        if not self.kind:
            return self._as_text()
        noun = "number" if self.kind is Number else "date"
        odd = [str(cell) for cell in self._others if any(map(str.isdigit, str(cell)))]
        if odd and not self._holds_amounts:
            is_code = self.kind is Number and odd[0].lstrip("'").isdigit()
            return self._as_text("" if is_code else f"is kept as text, since {_shown(odd[0])} is no {noun}.")
        units = sorted({value.unit for value in self._found.values()} - {""}) if self.kind is Number else []
        if len(units) > 1:
            return self._as_text(f"is kept as text, since it mixes {units[0]} and {units[1]}.")
        settled, notes = self.needs or habit, []
        way = next(iter(settled)) if len(settled) == 1 else likely
        open_ = (
            cell for cell, value in self._found.items() if None not in value[:2] and value[0] != value[1]
        )
        if len(settled) != 1 and (unsure := next(open_, None)):
            if self.kind is Date:
                return self._as_text(
                    f"is kept as text, since {_shown(unsure)} may have the day or the month first. "
                    "Write its dates like 2025-12-31."
                )
            notes.append(
                f"has {_shown(unsure)}, which is read as {self._found[unsure][way]}. "
                "If that is wrong, save it without thousands marks and with other than three decimals."
            )
        values = {cell: one[1 - way] if one[way] is None else one[way] for cell, one in self._found.items()}
        if self.kind is Date and any(one.time for one in self._found.values()):
            values = {cell: day + (self._found[cell].time or " 00:00:00") for cell, day in values.items()}
        for cell in self._totals:
            if cell not in values and isinstance(total := value_in(cell), Number) and self.kind is Number:
                values[cell] = total.read(1 - way) if total.read(way) is None else total.read(way)
        strays: dict[Raw, Cell] = {cell: cell for cell in self._others}
        if self.kind is Number:
            strays |= {cell: number.mark for cell, number in self._found.items() if number.mark}
        return Values(
            "number" if self.kind is Number else "date",
            list(map(values.get, self._cells)),
            "".join(units),
            list(map(strays.get, self._cells)) if strays else [],
            notes + self._failures(),
        )

    @property
    def _holds_amounts(self) -> bool:
        """Whether its numbers have units or decimals. Plain whole ones may be codes or years, as 14A is."""
        numbers = (value for value in self._found.values() if isinstance(value, Number))
        return self.kind is Number and any(number.unit or number.size % 1 for number in numbers)

    def _as_text(self, note: str = "") -> Values:
        texts = {
            cell: None if str(cell).lower() in _NO_TEXT else str(cell)
            for cell in [*self._counts, *self._totals]
        }
        notes = [note] * bool(note) + self._failures(errors=False)
        return Values("text", list(map(texts.get, self._cells)), notes=notes)

    def _failures(self, errors: bool = True) -> list[str]:
        notes = []
        if count := self._counts[NO_RESULT]:
            notes.append(
                f"has {plural(count, 'formula')} with no result, read as empty. "
                "Open the file in a spreadsheet and save it."
            )
        failed = [cell for cell in self._counts if errors and SPREADSHEET_ERROR.fullmatch(str(cell))]
        if count := sum(self._counts[cell] for cell in failed):
            notes.append(f"has {plural(count, 'error')} such as {failed[0]}, read as empty.")
        return notes


def _as_lengths_of_time(cells: Sequence[Raw]) -> Sequence[Raw]:
    """Marks a whole column as hours if one of its cells, such as 26:30:00, can be no time of day."""
    first = next((str(cell) for cell in cells if not is_blank(cell)), "")
    if hours_in(first) is None:
        return cells
    hours = {cell: length for cell in set(cells) if (length := hours_in(str(cell))) is not None}
    if not any(
        str(cell).count(":") == 2 and (not 0 <= length <= 24 or "h" in str(cell))
        for cell, length in hours.items()
    ):
        return cells
    return [f"{str(cell).removesuffix(' h')} h" if cell in hours else cell for cell in cells]


def from_clock_times(values: Values) -> Values | None:
    """Gives a column of times such as 1:30 as numbers, since they may be lengths that are to be summed."""
    texts = set(values.cells) - {None} if values.kind == "text" else set()
    if not texts or any(hours_in(str(text)) is None for text in texts):
        return None
    return Values("number", [None if cell is None else hours_in(str(cell)) for cell in values.cells])


def from_day_numbers(values: Values) -> Values:
    """A spreadsheet's dates are counts of days, which show when their format is lost."""
    days = {cell for cell in values.cells if isinstance(cell, int | float)}
    if values.unit or not 20_000 < min(days) <= max(days) < 60_000:
        return values
    dates: dict[Cell, Cell] = {day: str(date(1899, 12, 30) + timedelta(int(day))) for day in days}
    note = f"holds a spreadsheet's day numbers: {min(days)} is read as {dates[min(days)]}."
    return replace(values, kind="date", cells=list(map(dates.get, values.cells)), notes=[*values.notes, note])


def _shown(cell: Raw) -> str:
    return f"“{shorten(str(cell), 30)}”"
