"""Writes a table out clean, by the choices that a model has made for it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pydantic import BaseModel

from camel_core.workspace.contents import Cell, Column, Table
from camel_core.workspace.database import Database

# The endings that str.title wrongly capitalises, as in "John'S" and "1St".
_WORD_ENDING = re.compile(r"(?<=\w['’])(?:S|T|D|M|Ll|Re|Ve)\b|(?<=\d)(?:St|Nd|Rd|Th)\b")


class ColumnChoices(BaseModel):
    # Whether all its values are to use capital letters as most of them do.
    same_case: bool = False
    # The right spelling of each doubtful value: IKEA stays, LEEDS becomes Leeds, and Yrok becomes York.
    spellings: dict[str, str] = {}


class Choices(BaseModel):
    """What a model has decided for a table's columns of text, and for its rows."""

    columns: dict[str, ColumnChoices]
    remove_duplicates: bool = False
    # The columns in which an empty cell makes its row go.
    remove_if_empty: list[str] = []
    # An SQL condition on the table's columns.
    remove_where: str = ""

    @property
    def condition(self) -> str:
        """The SQL condition for the rows that are to go, apart from duplicates. Empty if there are none."""
        conditions = [*(f"{column} IS NULL" for column in self.remove_if_empty), self.remove_where.strip()]
        distinct = {text.casefold(): text for text in conditions if text}
        return " OR ".join(distinct.values())


def as_csv(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([headings, *rows])
    return text.getvalue()


def heading_with_unit(column: Column) -> str:
    return column.heading if column.unit in column.heading else f"{column.heading} ({column.unit})"


def cleaned(table: Table, choices: Choices) -> str:
    """Applies the choices to a table, and returns it as CSV. Reading has made its numbers and dates plain.

    Raises QueryError if the condition for removing rows cannot be run.
    """
    columns = []
    for at, column in enumerate(table.columns):
        cells = [row[at] for row in table.rows]
        if column.kind == "text":
            spellings = _spellings(cells, choices.columns.get(column.name, ColumnChoices()))
            cells = [spellings.get(cell) for cell in cells]
        else:
            cells = [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]
        columns.append(cells)
    rows = list(zip(*columns, strict=True))
    if choices.condition:
        rows = _rows_kept(replace(table, rows=rows), choices.condition)
    if choices.remove_duplicates:
        rows = list(dict.fromkeys(rows))
    return as_csv([heading_with_unit(column) for column in table.columns], rows)


def _rows_kept(table: Table, condition: str) -> list[tuple[Cell, ...]]:
    """Returns the rows for which an SQL condition does not hold."""
    query = f"SELECT _rowid_ FROM {table.name} WHERE {condition}"
    removed = {row[0] for row in Database([table]).query(query, most_rows=len(table.rows)).rows}
    return [row for number, row in enumerate(table.rows, 1) if number not in removed]


def _spellings(cells: list[Cell], choices: ColumnChoices) -> dict[Cell, Cell]:
    """Maps each text in a column to its clean form: spacing tidied, spelling corrected and case unified."""
    tidy = {
        cell: "\n".join(" ".join(line.split()) for line in str(cell).splitlines())
        for cell in cells
        if cell is not None
    }
    counts = Counter(tidy[cell] for cell in cells if cell is not None)
    # Of texts that differ only in case, the last wins: the commonest, and then that in mixed case.
    by_preference = sorted(counts, key=lambda text: (counts[text], not (text.islower() or text.isupper())))
    preferred = {text.casefold(): text for text in by_preference}
    corrections = {wrong.casefold(): right for wrong, right in choices.spellings.items() if wrong != right}
    case = _usual_case(counts) if choices.same_case else ""
    spellings: dict[Cell, Cell] = {}
    for cell, text in tidy.items():
        text = corrections.get(text.casefold(), text)
        text = preferred.get(text.casefold(), text)
        stays_in_capitals = choices.spellings.get(text) == text.upper()
        spellings[cell] = text if stays_in_capitals else _in_case(text, case)
    return spellings


def _usual_case(counts: Counter[str]) -> str:
    """Returns "title", "lower" or "upper", whichever most texts are in, or "" if under a third are."""
    tests = {"title": str.istitle, "lower": str.islower, "upper": str.isupper}
    in_case = {case: sum(map(test, counts.elements())) for case, test in tests.items()}
    usual = max(in_case, key=lambda case: in_case[case])
    return usual if in_case[usual] >= counts.total() / 3 else ""


def _in_case(text: str, case: str) -> str:
    """Puts a text into "lower", "upper" or "title" case. Any other `case` leaves it as it is."""
    if case == "lower":
        return text.lower()
    if case == "upper":
        return text.upper()
    is_in_one_case = text.islower() or (text.isupper() and len(text) > 3)  # McKay and UK are right
    if case == "title" and is_in_one_case:
        return _WORD_ENDING.sub(lambda ending: ending[0].lower(), text.title())
    return text
