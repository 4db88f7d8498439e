"""Reads a column as numbers, dates or text. An ambiguous cell is read as the other cells suggest."""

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
    """Reads a cell as a number or a date. None if it is neither."""
    return (number_in(cell) or date_in(cell)) if isinstance(cell, str) else Number(cell, cell)


def is_blank(cell: Raw) -> bool:
    """Whether a cell is empty, or stands for a missing figure as "N/A" and "#DIV/0!" do."""
    return isinstance(cell, str) and (cell.lower() in _NO_FIGURE or bool(SPREADSHEET_ERROR.fullmatch(cell)))


def is_year(cell: Raw) -> bool:
    text = str(cell)
    return len(text) == 4 and text.isdecimal() and 1900 <= int(text) <= 2100


def figure_columns(rows: Sequence[Sequence[Raw]]) -> set[int]:
    """Finds the columns in which most of what is filled in are numbers or dates."""
    majorities: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row):
            if not is_blank(cell):
                majorities[column] += 1 if value_in(cell) else -1
    return {column for column, count in majorities.items() if count > 0}


@dataclass
class Values:
    """A column's converted cells, with the notes on how they were read."""

    kind: Literal["number", "date", "text"]
    cells: list[Cell]
    unit: str = ""
    # The words that stood among numbers or dates, by row.
    strays: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class ColumnReader:
    """Works out a column's kind from its cells, and converts them.

    A `Number` or a `Date` has two readings, one for each convention: at index 0 that with a decimal point or
    the day first, and at index 1 that with a decimal comma or the month first.
    """

    def __init__(self, cells: Sequence[Raw], totals: Sequence[Raw] = ()) -> None:
        """The totals are converted as the cells are, and do not decide the column's kind."""
        self._cells = _mark_durations([*cells, *totals])
        self._totals = self._cells[len(cells) :]
        self._counts = Counter(self._cells[: len(cells)])
        parsed, words = _parse_cells(self._counts)
        kinds = Counter(map(type, parsed.values()))
        # Number, Date, or None for text.
        self.kind = kinds.most_common(1)[0][0] if kinds else None
        self._parsed: dict[Raw, Any] = {
            cell: value for cell, value in parsed.items() if type(value) is self.kind
        }
        self._strays = words + [cell for cell in parsed if cell not in self._parsed]
        # The conventions that some cell demands, as 2,5 demands a decimal comma.
        self.conventions: set[int] = set()
        values: list[Any] = [total for total in map(value_in, totals) if type(total) is self.kind]
        values += self._parsed.values()
        for value in values:
            readings = value[:2]  # by convention 0 and by convention 1; None where that cannot read it
            if None in readings:
                self.conventions.add(1 if readings[0] is None else 0)

    def read(self, table_conventions: set[int], prefers_comma: bool = False) -> Values:
        """Converts the cells by the convention that they demand, or else that the table's other columns do.

        If neither settles it, numbers go by `prefers_comma` and dates stay text.
        """
        if not self.kind:
            return self._as_text()
        # A cell such as 14A or 007 may show that the whole column is codes.
        odd = next((str(cell) for cell in self._strays if any(map(str.isdigit, str(cell)))), "")
        if odd and not self._holds_amounts():
            if self.kind is Number and odd.lstrip("'").isdigit():
                return self._as_text()
            noun = "number" if self.kind is Number else "date"
            return self._as_text(f"is kept as text, since {_quoted(odd)} is no {noun}.")
        conventions = self.conventions or table_conventions
        if len(conventions) == 1:
            convention, ambiguous = min(conventions), []
        else:
            convention, ambiguous = int(prefers_comma), self._ambiguous_cells()
        if self.kind is Number:
            return self._as_numbers(convention, ambiguous)
        return self._as_dates(convention, ambiguous)

    def _ambiguous_cells(self) -> list[Raw]:
        """Returns the cells that have two different readings, such as 1.200 or 01/02/2025."""
        return [
            cell for cell, value in self._parsed.items() if None not in value[:2] and value[0] != value[1]
        ]

    def _holds_amounts(self) -> bool:
        """Whether its numbers have units or decimals. Plain whole ones may be codes or years, as 14A is."""
        return self.kind is Number and any(number.unit or number.size % 1 for number in self._parsed.values())

    def _as_numbers(self, convention: int, ambiguous: list[Raw]) -> Values:
        """Converts the column to numbers, or to text if it mixes units. An `ambiguous` cell gets a note."""
        units = sorted({number.unit for number in self._parsed.values()} - {""})
        if len(units) > 1:
            return self._as_text(f"is kept as text, since it mixes {units[0]} and {units[1]}.")
        numbers = {cell: _reading(number, convention) for cell, number in self._parsed.items()}
        for cell in self._totals:
            if isinstance(total := value_in(cell), Number):
                numbers[cell] = _reading(total, convention)
        notes = []
        # Pounds and dollars are not written with a decimal comma, so £1,000 leaves no doubt.
        if units in (["£"], ["$"]) and convention == 0:
            ambiguous = [cell for cell in ambiguous if "," not in str(cell)]
        if ambiguous:
            taken, other = numbers[ambiguous[0]], _reading(self._parsed[ambiguous[0]], 1 - convention)
            cure = "without thousands marks" if abs(other) > abs(taken) else "with four decimals"
            notes.append(
                f"has {_quoted(ambiguous[0])}, which is read as {taken:.15g}. "
                f"If you mean {other:.15g}, save the column {cure}."
            )
        marks = {cell: number.mark for cell, number in self._parsed.items() if number.mark}
        cells = list(map(numbers.get, self._cells))
        return Values("number", cells, "".join(units), self._notes_by_row(marks), notes + self._error_notes())

    def _as_dates(self, convention: int, ambiguous: list[Raw]) -> Values:
        """Converts the column to ISO dates, or to text if the day and month of a cell are `ambiguous`."""
        if ambiguous:
            return self._as_text(
                f"is kept as text, since {_quoted(ambiguous[0])} may have the day or the month first. "
                "Write its dates like 2025-12-31."
            )
        midnight = " 00:00:00" if any(day.time for day in self._parsed.values()) else ""
        days = {}
        for cell, day in self._parsed.items():
            days[cell] = _reading(day, convention) + (day.time or midnight)
        cells = list(map(days.get, self._cells))
        return Values("date", cells, "", self._notes_by_row({}), self._error_notes())

    def _as_text(self, note: str = "") -> Values:
        distinct = [*self._counts, *self._totals]
        texts = {cell: str(cell) for cell in distinct if str(cell).lower() not in _NO_TEXT}
        notes = [note] if note else []
        return Values("text", list(map(texts.get, self._cells)), notes=notes + self._formula_notes())

    def _notes_by_row(self, footnote_marks: dict[Raw, str]) -> list[Cell]:
        """Returns the text that each row loses as a number or a date, such as "pending" or a footnote's "*".

        A row that loses nothing has None. The list is empty if no row loses anything.
        """
        lost_text = {cell: cell for cell in self._strays} | footnote_marks
        return [lost_text.get(cell) for cell in self._cells] if lost_text else []

    def _formula_notes(self) -> list[str]:
        if not self._counts[NO_RESULT]:
            return []
        formulas = plural(self._counts[NO_RESULT], "formula")
        return [f"has {formulas} with no result, read as empty. Open the file in a spreadsheet and save it."]

    def _error_notes(self) -> list[str]:
        """Returns the notes on formulas with no result, and on errors such as #DIV/0!."""
        notes = self._formula_notes()
        errors = [cell for cell in self._counts if SPREADSHEET_ERROR.fullmatch(str(cell))]
        if count := sum(self._counts[cell] for cell in errors):
            notes.append(f"has {plural(count, 'error')} such as {errors[0]}, read as empty.")
        return notes


def _parse_cells(counts: Counter[Raw]) -> tuple[dict[Raw, Number | Date], list[Raw]]:
    """Returns the numbers and dates among a column's cells, and its words. Neither if it is mostly text."""
    parsed, words = {}, []
    word_count, most_words = 0, MAX_STRAYS * counts.total()
    for cell, count in counts.items():
        if value := value_in(cell):
            parsed[cell] = value
        elif not is_blank(cell):
            words.append(cell)
            word_count += count
            if word_count > most_words:
                return {}, []
    filled_count = word_count + sum(counts[cell] for cell in parsed)
    return (parsed, words) if word_count <= MAX_STRAYS * filled_count else ({}, [])


def _reading(value: Number | Date, convention: int) -> Any:
    """Returns a value as one convention reads it or, if that cannot, as the other does."""
    preferred, other = value[convention], value[1 - convention]
    return other if preferred is None else preferred


def _mark_durations(cells: list[Raw]) -> list[Raw]:
    """Adds " h" to all of a column's times if one of them, such as 26:30:00, can be no time of day."""
    first = next((str(cell) for cell in cells if not is_blank(cell)), "")
    if hours_in(first) is None:
        return cells
    times = {str(cell) for cell in cells if hours_in(str(cell)) is not None}
    with_seconds = (text for text in times if text.count(":") == 2)
    has_a_duration = any("h" in text or not 0 <= (hours_in(text) or 0) <= 24 for text in with_seconds)
    if not has_a_duration:
        return cells
    return [f"{str(cell).removesuffix(' h')} h" if cell in times else cell for cell in cells]


def decimal_hours(values: Values) -> list[Cell]:
    """Converts a column of times such as 1:30 to hours, so that they can be summed. [] for any other."""
    texts = set(values.cells) - {None}
    if values.kind != "text" or not texts or any(hours_in(str(text)) is None for text in texts):
        return []
    return [None if cell is None else hours_in(str(cell)) for cell in values.cells]


def from_day_numbers(values: Values) -> Values:
    """Converts a spreadsheet's day numbers, such as 45688, to dates. Other numbers stay as they are."""
    days = {cell for cell in values.cells if isinstance(cell, int | float)}
    if values.unit or not 20_000 < min(days) <= max(days) < 60_000:
        return values
    dates: dict[Cell, Cell] = {day: str(date(1899, 12, 30) + timedelta(int(day))) for day in days}
    note = f"holds a spreadsheet's day numbers: {min(days)} is read as {dates[min(days)]}."
    return replace(values, kind="date", cells=list(map(dates.get, values.cells)), notes=[*values.notes, note])


def _quoted(cell: Raw) -> str:
    return f"“{shorten(str(cell), 30)}”"
