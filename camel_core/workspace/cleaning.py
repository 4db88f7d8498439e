"""Writes a table out clean, and lists how a cleaned table differs from the file that it came from."""

import csv
import io
import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Column, Table
from camel_core.workspace.database import Database

EXAMPLES = 3
# How far ahead a row that was edited is looked for.
ROWS_SEARCHED = 50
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
        return " OR ".join({text.casefold(): text for text in conditions if text}.values())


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


class Change(NamedTuple):
    # In the person's file. None for a row that was added.
    row: int | None
    # Empty for a whole row.
    column: str
    before: str
    after: str


class Comparison(NamedTuple):
    changes: list[Change]
    removed_rows: int
    # For a person to read.
    summary: list[str]


def compare(table: Table, text: str) -> Comparison:
    """Lists how a CSV text, with its rows in any order, differs from a table in the person's file."""
    headings, *rows = [row for row in csv.reader(io.StringIO(text)) if row] or [[]]
    rows = [row + [""] * (len(headings) - len(row)) for row in rows]
    column_pairs = _pair_columns(table, headings, rows)
    row_pairs = _pair_rows(table, rows, column_pairs)
    changes = []
    for at, (position, original) in enumerate(table.as_written):
        if at not in row_pairs:
            removed_row = ", ".join(str(cell) for cell in original if cell != "")
            changes.append(Change(position + 1, "", removed_row, ""))
            continue
        for old, new in column_pairs.items():
            column, before, after = table.columns[old], "", rows[row_pairs[at]][new]
            if column.position is not None and column.position < len(original):
                before = str(original[column.position])
            if before != after and not _is_the_same_number(before, after):
                changes.append(Change(position + 1, column.heading, before, after))
    added = sorted(set(range(len(rows))) - set(row_pairs.values()))
    changes += [Change(None, "", "", ", ".join(rows[at])) for at in added]
    removed, row_count = len(table.rows) - len(row_pairs), plural(len(table.rows), "row")
    summary = [f"Of {row_count}, {removed:,} removed." if removed else f"All {row_count} kept."]
    if added:
        summary.append(f"{plural(len(added), 'row')} added.")
    if repeats := len(rows) - len(set(map(tuple, rows))):
        summary.append(f"It still has {plural(repeats, 'duplicate row')}.")
    summary += _describe_new_values(table, rows, row_pairs, column_pairs)
    summary += _describe_columns(table, headings, column_pairs) + _describe_cells(changes)
    return Comparison(changes, removed, summary)


def _describe_new_values(
    table: Table, rows: list[list[str]], row_pairs: Mapping[int, int], column_pairs: Mapping[int, int]
) -> list[str]:
    """Returns a sentence on each column in which a figure has changed its value, and not only its form."""
    sentences = []
    for old, new in column_pairs.items():
        pairs = [(table.rows[before][old], rows[after][new]) for before, after in row_pairs.items()]
        column = table.columns[old]
        edits = [
            f"{figure:.15g} to {text}"
            for figure, text in pairs
            if _has_another_value(figure, text, column.unit)
        ]
        if edits:
            count, examples = plural(len(edits), "figure"), ", ".join(edits[:EXAMPLES])
            sentences.append(f"{column.heading}: {count} changed in value, such as {examples}.")
    return sentences


def _has_another_value(cell: Cell, text: str, unit: str) -> bool:
    """Whether a cell and a text are both numbers, and differ. 12% may also be written as 0.12."""
    if not isinstance(cell, int | float):
        return False
    values = (cell, cell / 100) if unit == "%" else (cell,)
    try:
        return not any(math.isclose(value, float(text), rel_tol=1e-12) for value in values)
    except ValueError:
        return False


def _describe_columns(table: Table, headings: list[str], column_pairs: Mapping[int, int]) -> list[str]:
    """Returns sentences on the columns that were removed, added or renamed."""
    unpaired = [column for at, column in enumerate(table.columns) if at not in column_pairs]
    sentences = []
    if removed := [column.heading for column in unpaired if column.position is not None]:
        sentences.append(f"Columns removed: {', '.join(removed)}.")
    if added := [heading for at, heading in enumerate(headings) if at not in column_pairs.values()]:
        sentences.append(f"Columns added: {', '.join(added)}.")
    for old, new in column_pairs.items():
        if table.columns[old].heading != headings[new]:
            sentences.append(f"The heading “{table.columns[old].heading}” is now “{headings[new]}”.")
    return sentences


def _match_key(cell: object) -> str:
    """Reduces a cell to its letters and digits, so that it is known again after it was cleaned."""
    text = "" if cell is None else str(cell)
    if "." in text:
        text = text.rstrip("0")
    return "".join(filter(str.isalnum, text.casefold()))


def _is_the_same_number(before: str, after: str) -> bool:
    """Whether two texts are one number, as 1.50 and 1.5 are. 007 and 7 are not."""
    try:
        return float(before) == float(after) and before.startswith("0") == after.startswith("0")
    except ValueError:
        return False


def _pair_columns(table: Table, headings: list[str], rows: list[list[str]]) -> dict[int, int]:
    """Maps each column's index to that of its new heading: by its name, or else by most of its values."""
    pairs: dict[int, int] = {}
    for old, column in enumerate(table.columns):
        names = {_match_key(column.heading), _match_key(column.name), _match_key(heading_with_unit(column))}
        for new, heading in enumerate(headings):
            if _match_key(heading) in names and new not in pairs.values():
                pairs[old] = new
                break
    before = {old: _key_counts(table.rows, old) for old in range(len(table.columns)) if old not in pairs}
    after = {new: _key_counts(rows, new) for new in range(len(headings)) if new not in pairs.values()}
    shared = {(old, new): (before[old] & after[new]).total() for old in before for new in after}
    for old, new in sorted(shared, key=lambda pair: (-shared[pair], abs(pair[0] - pair[1]))):
        if shared[old, new] > after[new].total() / 2 and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _key_counts(rows: Iterable[Sequence[Cell]], at: int) -> Counter[str]:
    """Counts the match keys of a column's cells that are not empty."""
    return Counter(filter(None, (_match_key(row[at]) for row in rows)))


def _pair_rows(table: Table, rows: list[list[str]], column_pairs: Mapping[int, int]) -> dict[int, int]:
    """Maps the index of each original row to that of its cleaned row. Removed rows are missing."""
    old = [tuple(_match_key(row[at]) for at in column_pairs) for row in table.rows]
    new = [tuple(_match_key(row[at]) for at in column_pairs.values()) for row in rows]
    by_key: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for at, key in enumerate(new):
        by_key[key].append(at)
    pairs = {at: by_key[key].popleft() for at, key in enumerate(old) if by_key[key]}
    # The rows that were edited are paired with the free row that has most cells in common.
    free = sorted(set(range(len(new))) - set(pairs.values()))
    unpaired = [at for at in range(len(old)) if at not in pairs]
    is_one_to_one = len(unpaired) == len(free)
    for at in unpaired:
        equal_cells = [sum(map(str.__eq__, old[at], new[other])) for other in free[:ROWS_SEARCHED]]
        if equal_cells and (is_one_to_one or max(equal_cells) >= len(column_pairs) / 2):
            pairs[at] = free.pop(equal_cells.index(max(equal_cells)))
    return pairs


def _describe_cells(changes: list[Change]) -> list[str]:
    """Returns a sentence, with examples, on each column in which cells were changed."""
    by_column: dict[str, list[str]] = defaultdict(list)
    for change in changes:
        if change.column:
            by_column[change.column].append(f"{_quoted(change.before)} to {_quoted(change.after)}")
    sentences = []
    for heading, edits in by_column.items():
        examples = list(dict.fromkeys(edits))[:EXAMPLES]
        sentences.append(f"{heading}: {plural(len(edits), 'cell')} changed, such as {', '.join(examples)}.")
    return sentences


def _quoted(cell: str) -> str:
    return f"“{shorten(cell, 40)}”" if cell else "an empty cell"
