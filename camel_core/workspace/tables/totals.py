"""Finds the rows that sum up others. A label, a formula or the arithmetic itself must show it."""

import math
import re
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from camel_core.workspace.tables.cells import NO_RESULT
from camel_core.workspace.tables.dates import Date
from camel_core.workspace.tables.numbers import Number, hours_in
from camel_core.workspace.tables.sheet import Raw, Row, filled_count
from camel_core.workspace.tables.values import is_blank, value_in

_WORDS_FOR_TOTAL = (
    "(?:grand |sub-? ?|sous-)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|totale|totaal|totalt"
    "|totales|suma|summa|soma|razem|toplam|итого|всего|合計|合计|总计|小計|합계"
)
# Such as "Total due" or "North total".
_TOTAL_LABEL = re.compile(rf"(?i)\W*(?:{_WORDS_FOR_TOTAL})\b.{{0,30}}|.{{1,50}}[ (]total\)?:?")
_PLAIN_TOTAL_LABEL = re.compile(rf"(?i)\W*(?:{_WORDS_FOR_TOTAL})(?: général| general)?(?: \(.*\))?\W*")
_STATISTICS = ("average", "mean", "median", "count", "min", "minimum", "max", "maximum")
# With this many digits that agree, in two columns or more, a sum is no coincidence.
CONVINCING_DIGITS = 6
MOST_ROWS_AFTER_A_TOTAL = 6
# In a longer table, only rows with a label and those that end a group are tried.
LONGEST_SEARCHED = 300


class Totals(NamedTuple):
    """Indexes of rows."""

    sure: set[int]
    # Rows that equal the sum of the others, with nothing else to say that they are meant to.
    doubtful: list[int]


def is_a_plain_total(label: str) -> bool:
    """Whether a label is just a word for a total, as "Grand total" is and "Total Care" is not."""
    return bool(_PLAIN_TOTAL_LABEL.fullmatch(label))


def find_totals(rows: Sequence[Row], group_starts: set[int], formula_rows: set[int]) -> Totals:
    """Finds the totals among rows of one length, and the closing rows that go with them.

    `group_starts` are the rows after a gap or a heading, and `formula_rows` have a formula for a sum.
    """
    last = len(rows) - 1
    while last > 0 and _label(rows[last]).lower().removesuffix(":") in _STATISTICS:
        last -= 1
    if last < 1:
        return Totals(set(), [])
    sure = _totals_of_rows_above(rows[: last + 1], group_starts, formula_rows)
    doubtful = []
    # The last row, or the first, may also be the total of all the others.
    for at in (last, 0):
        row = rows[at]
        if at in sure or not _may_be_a_sum(row, rows[1:-1][:20]):
            continue
        others = [rows[index] for index in range(last + 1) if index not in sure and index != at]
        if sums := _column_sums(row, others):
            only_it_has_no_label = _has_labels(row, count=0) and all(other[0] != "" for other in others)
            is_labelled = at == 0 and _TOTAL_LABEL.fullmatch(_label(row))
            if (only_it_has_no_label and len(others) > 1) or is_labelled or _is_beyond_chance(row, others):
                sure.add(at)
            elif len(others) > 2 and any(_significant_digits(total) > 2 for total, _ in sums):
                doubtful.append(at)
    return Totals(sure.union(_closing_rows(rows, sure, last)), doubtful)


def _totals_of_rows_above(rows: Sequence[Row], group_starts: set[int], formula_rows: set[int]) -> set[int]:
    """Finds the rows that sum the data since the last total, since their group began, or since the top."""
    totals, data, failed_labels = set[int](), list[Row](), set[str]()
    is_short = len(rows) <= LONGEST_SEARCHED
    after_last_total = group_start = 0  # indexes into `data`
    for at, row in enumerate(rows):
        if at in group_starts:
            group_start = len(data)
        label = _label(row)
        is_labelled = bool(_TOTAL_LABEL.fullmatch(label))
        is_last, is_before_a_group = at + 1 == len(rows), at + 1 in group_starts
        is_a_total = at in formula_rows
        is_a_candidate = is_labelled or is_short or is_before_a_group
        if is_a_candidate and data and not is_a_total and label not in failed_labels:
            starts = {group_start}
            if is_labelled or is_short:
                starts.add(after_last_total)
            if is_short or at >= len(rows) - MOST_ROWS_AFTER_A_TOTAL:
                starts.add(0)
            summed = (data[start:] for start in starts if start < len(data))
            if not is_labelled:
                is_a_total = any(_is_an_unlabelled_sum(row, above) for above in summed)
            elif any(_is_a_labelled_sum(row, above, is_last or is_before_a_group) for above in summed):
                is_a_total = True
            elif is_last and _has_labels(row, count=1):  # its figure may be mistyped
                is_a_total = is_a_plain_total(label) or filled_count(row) < filled_count(rows[0]) - 1
            if is_labelled and not is_a_total:
                failed_labels.add(label)
        if is_a_total:
            totals.add(at)
            after_last_total = len(data)
        else:
            data.append(row)
    # A firm may be called Total, so each row with that label must add up.
    return {at for at in totals if at in formula_rows or _label(rows[at]) not in failed_labels}


def _is_a_labelled_sum(row: Row, above: Sequence[Row], ends_a_group: bool) -> bool:
    """Whether a row with a label such as "North total" really sums the rows above it."""
    sums = len(_column_sums(row, above, allows_rounding=True))
    numbers = sum(number.size > 0 for number in _numbers(row).values())
    # Under a single row, every column must agree, since a repeated year alone would pass for a sum.
    adds_up = sums > 0 and (len(above) > 1 or sums == numbers)
    has_a_formula_without_result = NO_RESULT in row
    # "Total Care" may be a customer. Then it has all that the other customers have.
    is_sparser = _missing_cells(row, above) > 0
    stands_apart = is_sparser or (_has_labels(row, count=1) and (ends_a_group or sums > 1))
    return (adds_up or has_a_formula_without_result) and (stands_apart or is_a_plain_total(_label(row)))


def _is_an_unlabelled_sum(row: Row, above: Sequence[Row]) -> bool:
    """Whether the arithmetic alone shows that a row sums the rows above it."""
    if len(above) < 2 or not _has_labels(row, count=1) or not _may_be_a_sum(row, above[:20]):
        return False
    is_sparse = _missing_cells(row, above) > 1
    return _is_beyond_chance(row, above) or (is_sparse and bool(_column_sums(row, above)))


def _closing_rows(rows: Sequence[Row], totals: set[int], last: int) -> range:
    """Returns the indexes of closing rows that are no data, such as tax, the amount due or an average.

    Only rows with a label such as "Average" come after the index `last`.
    """
    data = [row for at, row in enumerate(rows[: last + 1][:50]) if at not in totals]
    usual_count = median_low(map(filled_count, data or rows))
    totals_near_the_end = [at for at in totals if at > 0 and at >= last - MOST_ROWS_AFTER_A_TOTAL]
    for first in sorted(totals_near_the_end):
        if all(at in totals or filled_count(rows[at]) < usual_count for at in range(first, last + 1)):
            return range(first, len(rows))
    if any(_is_the_mean(row, rows[: last + 1]) for row in rows[last + 1 :]):
        return range(last + 1, len(rows))
    return range(0)


def _is_the_mean(row: Row, above: Sequence[Row]) -> bool:
    """Whether one of a row's numbers is the mean of the column above it."""
    # A mean times the number of rows is their sum, so the check for sums serves.
    by_point: Row = [""] * len(row)
    by_comma: Row = [""] * len(row)
    for column, number in _numbers(row).items():  # the decimal mark is not known yet
        by_point[column] = (number.by_point or 0) * len(above)
        by_comma[column] = (number.by_comma or 0) * len(above)
    return len(above) > 1 and any(
        _column_sums(sums, above, allows_rounding=True) for sums in (by_point, by_comma)
    )


def _value(cell: Raw) -> Number | Date | None:
    """Reads a cell as `value_in` does, and a time such as 8:30 as hours, since those are summed too."""
    if value := value_in(cell):
        return value
    hours = hours_in(str(cell))
    return None if hours is None else Number(hours, hours)


def _numbers(cells: Sequence[Raw]) -> dict[int, Number]:
    """Returns the numbers among the cells, by their indexes."""
    return {index: value for index, value in enumerate(map(_value, cells)) if isinstance(value, Number)}


def _label(row: Row) -> str:
    """Returns a row's first cell of words, or "" if it has none."""
    texts = (cell for cell in row if isinstance(cell, str) and cell and not cell[0].isdigit())
    return next((text for text in texts if not _value(text)), "")


def _missing_cells(row: Row, above: Sequence[Row]) -> int:
    """Counts how many fewer cells a row fills than the fullest of the rows above it."""
    return max(map(filled_count, above[:20])) - filled_count(row)


def _has_labels(row: Row, count: int) -> bool:
    """Whether a row is numbers and exactly `count` other cells, and does not start with a number or date."""
    texts = sum(not isinstance(_value(cell), Number) and not is_blank(cell) for cell in row)
    return texts == count and not _value(row[0])


def _may_be_a_sum(row: Row, sample: Sequence[Row]) -> bool:
    """Whether one of a row's numbers is large enough to sum its column. This spares most rows the summing."""
    for column, total in _numbers(row).items():
        parts = _numbers([other[column] for other in sample]).values()
        has_both_signs = len({(part.by_point or part.by_comma or 0) < 0 for part in parts}) > 1
        if parts and (has_both_signs or total.size >= sum(part.size for part in parts) * 0.9):
            return True
    return False


def _is_beyond_chance(row: Row, above: Sequence[Row]) -> bool:
    """Whether a row sums so many columns, to so many digits, that it cannot be coincidence."""
    if len(above) < 2 or not _has_labels(row, count=1):
        return False
    sums = _column_sums(row, above)
    # Columns in proportion, such as net and gross, add up together, so they count once.
    by_shares = {tuple(round(part / total, 4) for part in parts[:20]): total for total, parts in sums}
    # A share of 1 means that the total equals a single row's number, and a mere copy is no sum.
    totals = [total for shares, total in by_shares.items() if 1 not in shares]
    return len(totals) > 1 and sum(map(_significant_digits, totals)) >= CONVINCING_DIGITS


def _significant_digits(number: float) -> int:
    return len(f"{abs(number):.12g}".replace(".", "").strip("0"))


def _column_sums(
    row: Row, above: Sequence[Row], allows_rounding: bool = False
) -> list[tuple[float, list[float]]]:
    """Returns each of a row's numbers that is the sum of its column, with the numbers that it sums."""
    sums = []
    for column, cell in _numbers(row).items():
        numbers = _numbers([other[column] for other in above]).values()
        by_point = cell.by_point, [number.by_point or 0 for number in numbers]
        by_comma = cell.by_comma, [number.by_comma or 0 for number in numbers]
        for total, parts in (by_point, by_comma):  # the decimal mark is not known yet
            if total and math.isclose(total, sum(parts), rel_tol=2e-3 if allows_rounding else 1e-9):
                sums.append((total, parts))
                break
    return sums
