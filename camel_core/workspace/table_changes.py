"""Lists how a cleaned table differs from the file that it came from."""

import csv
import io
import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from camel_core.text import plural, shorten
from camel_core.workspace.cleaning import heading_with_unit
from camel_core.workspace.contents import Cell, Column, Table

EXAMPLES = 3
# For each column. Any change of value may be a mistake, so they are listed and not sampled.
NEW_VALUES_LISTED = 25
# How far ahead a row that was edited is looked for.
ROWS_SEARCHED = 50
_THOUSANDS_MARK = re.compile(r",(?=\d{3}\b)")
_HIDDEN_SPACES = re.compile(r"^\s+|\s+$|\s{2,}")
_FIGURE = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")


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
    changes, new_values = [], set()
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
                if _changes_the_value(changes[-1], table.rows[at][old], column):
                    new_values.add(changes[-1])
    added = sorted(set(range(len(rows))) - set(row_pairs.values()))
    changes += [Change(None, "", "", ", ".join(rows[at])) for at in added]
    removed, row_count = len(table.rows) - len(row_pairs), plural(len(table.rows), "row")
    summary = [f"Of {row_count}, {removed:,} removed." if removed else f"All {row_count} kept."]
    if added:
        summary.append(f"{plural(len(added), 'row')} added.")
    if repeats := len(rows) - len(set(map(tuple, rows))):
        summary.append(f"It still has {plural(repeats, 'duplicate row')}.")
    summary += _describe_new_values([change for change in changes if change in new_values])
    summary += _describe_columns(table, headings, column_pairs)
    summary += _describe_new_forms([change for change in changes if change not in new_values])
    return Comparison(changes, removed, summary)


def _changes_the_value(change: Change, cell: Cell, column: Column) -> bool:
    """Whether a change goes beyond a cell's form. `cell` is the value that was read from the file.

    Capitals and spacing are form, and so is another way to write the same number or date.
    """
    before, after = ("".join(text.casefold().split()) for text in (change.before, change.after))
    if before == after:
        return False
    if cell is None or not after:
        return True
    if isinstance(cell, int | float):
        values = (cell, cell / 100) if column.unit == "%" else (cell,)
        figure = _FIGURE.fullmatch(_THOUSANDS_MARK.sub("", after).strip(f"%{column.unit.casefold()}"))
        return not (figure and any(math.isclose(value, float(figure[0]), rel_tol=1e-12) for value in values))
    if column.kind == "date":
        written, new = _whole_numbers_in(cell), _whole_numbers_in(change.after)
        is_year_first = new[:1] == written[:1]  # in any other order, a day cannot be told from a month
        return written != new if is_year_first else sorted(written) != sorted(new)
    return True


def _whole_numbers_in(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", text)]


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
    if "." in text:  # so that 1.50 matches 1.5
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


def _describe_new_values(changes: list[Change]) -> list[str]:
    """Returns a sentence on each column that lists these changes of value, the rarest first."""
    sentences = []
    for heading, edits in _edits_by_column(changes).items():
        rarest_first = sorted(edits, key=lambda edit: edits[edit])
        listed = [edit if edits[edit] == 1 else f"{edit} ({edits[edit]:,} times)" for edit in rarest_first]
        if len(listed) > NEW_VALUES_LISTED:
            listed[NEW_VALUES_LISTED:] = [f"and {len(listed) - NEW_VALUES_LISTED:,} more that are not shown"]
        sentences.append(f"{heading}: {plural(edits.total(), 'cell')} changed in value: {', '.join(listed)}.")
    return sentences


def _describe_new_forms(changes: list[Change]) -> list[str]:
    """Returns a sentence on each column with some examples of these changes of form."""
    sentences = []
    for heading, edits in _edits_by_column(changes).items():
        count, examples = plural(edits.total(), "cell"), ", ".join(list(edits)[:EXAMPLES])
        sentences.append(f"{heading}: {count} changed in form, such as {examples}.")
    return sentences


def _edits_by_column(changes: list[Change]) -> dict[str, Counter[str]]:
    """Words each change of a cell, and counts those that are alike, by their column's heading."""
    edits: dict[str, Counter[str]] = defaultdict(Counter)
    for change in changes:
        if change.column:
            edits[change.column][f"{_quoted(change.before)} to {_quoted(change.after)}"] += 1
    return edits


def _quoted(cell: str) -> str:
    """Quotes a cell in one line. Spaces at its ends or in a row are shown as ␣, which a page cannot drop."""
    visible = _HIDDEN_SPACES.sub(lambda spaces: "␣" * len(spaces[0]), cell)
    return f"“{shorten(visible, 40)}”" if cell else "an empty cell"
