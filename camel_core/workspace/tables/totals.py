"""Finds the rows that sum up others. A label, a formula or the arithmetic itself must show it."""

import math
import re
from collections.abc import Collection, Sequence
from statistics import median_low
from typing import NamedTuple

from camel_core.workspace.tables.cells import NO_RESULT
from camel_core.workspace.tables.dates import Date
from camel_core.workspace.tables.numbers import Number, hours_in
from camel_core.workspace.tables.sheet import Raw, Row
from camel_core.workspace.tables.values import is_blank, value_in

_TOTALS = (
    "(?:grand |sub-? ?|sous-)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|totale|totaal|totalt"
    "|totales|suma|summa|soma|razem|toplam|итого|всего|合計|合计|总计|小計|합계"
)
_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTALS})\b.{{0,30}}|.{{1,50}}[ (]total\)?:?")
_ONLY_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTALS})(?: général| general)?(?: \(.*\))?\W*")
_SUMMARY = re.compile(r"(?i)(?:average|mean|median|count|min|max)(?:imum)?:?")
# With this many digits that agree, in two columns or more, a sum is no coincidence.
TELLING_DIGITS = 6
MOST_ROWS_AFTER_A_TOTAL = 6
# In a longer table, only rows with a label and those that end a group are tried.
LONGEST_SEARCHED = 300


class Totals(NamedTuple):
    sure: list[int]
    # Rows that equal the sum of the others, with nothing else to say that they are meant to.
    doubtful: list[int]


def is_a_plain_total(label: str) -> bool:
    return bool(_ONLY_TOTAL.fullmatch(label))


def find_totals(rows: Sequence[Row], group_starts: Collection[int], summing: Collection[int]) -> Totals:
    """`summing` are the rows with a formula for a sum. A group starts after a gap or a heading."""
    last = len(rows) - 1
    while last > 0 and _SUMMARY.fullmatch(_label(rows[last])):
        last -= 1
    if last < 1:
        return Totals([], [])
    sure = _totals_of_rows_above(rows[: last + 1], set(group_starts), summing)
    doubtful = []
    for at in (last, 0):
        if at in sure or not _is_large_somewhere(rows[at], rows[1:-1][:20]):
            continue
        others = [
            row for position, row in enumerate(rows[: last + 1]) if position not in sure and position != at
        ]
        if matches := _columns_that_add_up(rows[at], others):
            has_no_name = _is_bare(rows[at], 0) and all(row[0] != "" for row in others) and len(others) > 1
            is_labelled = at == 0 and _TOTAL.fullmatch(_label(rows[at]))
            if has_no_name or is_labelled or _is_telling(rows[at], others):
                sure.add(at)
            elif len(others) > 2 and any(_digits(total) > 2 for total, _ in matches):
                doubtful.append(at)
    return Totals(sorted({*sure, *_closing_rows(rows, sure, last)}), doubtful)


def _totals_of_rows_above(rows: Sequence[Row], starts: set[int], summing: Collection[int]) -> set[int]:
    """A total sums the data since the last total, since its group began, or since the top."""
    found, data, failed = set[int](), list[Row](), set[str]()
    since_a_total = since_the_group = 0
    for at, row in enumerate(rows):
        since_the_group = len(data) if at in starts else since_the_group
        label, is_short = _label(row), len(rows) <= LONGEST_SEARCHED
        is_labelled, ends_a_group = bool(_TOTAL.fullmatch(label)), at + 1 in starts or at + 1 == len(rows)
        is_a_total = at in summing
        if data and not is_a_total and label not in failed and (is_labelled or is_short or at + 1 in starts):
            firsts = {since_a_total, since_the_group} if is_labelled or is_short else {since_the_group}
            firsts |= {0} if is_short or at >= len(rows) - MOST_ROWS_AFTER_A_TOTAL else set()
            stretches = (data[first:] for first in firsts if first < len(data))
            is_a_total = any(_sums_up(row, above, is_labelled, ends_a_group) for above in stretches)
            if (
                is_labelled and at + 1 == len(rows) and _is_bare(row, 1)
            ):  # its figure may have been typed wrongly
                is_a_total = is_a_total or is_a_plain_total(label) or _fill(row) < _fill(rows[0]) - 1
            if is_labelled and not is_a_total:
                failed.add(label)
        if is_a_total:
            found.add(at)
            since_a_total = len(data)
        else:
            data.append(row)
    # A firm may be called Total, so each row with that label must add up.
    return {at for at in found if at in summing or _label(rows[at]) not in failed}


def _sums_up(row: Row, above: Sequence[Row], is_labelled: bool, ends_a_group: bool) -> bool:
    fewer_cells = max(map(_fill, above[:20])) - _fill(row)
    if not is_labelled:
        if not (_is_bare(row, 1) and _is_large_somewhere(row, above[:20])) or len(above) < 2:
            return False
        return _is_telling(row, above) or (fewer_cells > 1 and bool(_columns_that_add_up(row, above)))
    matches = len(_columns_that_add_up(row, above, allows_rounding=True))
    numbers = sum(isinstance(value := _value(cell), Number) and value.size > 0 for cell in row)
    # Under a single row it must add up in every column, as a year would in one.
    adds_up = NO_RESULT in row or (matches > 0 and (len(above) > 1 or matches == numbers))
    # "Total Care" may be a customer. Then it has all that the other customers have.
    stands_apart = fewer_cells > 0 or (_is_bare(row, 1) and (ends_a_group or matches > 1))
    return adds_up and (stands_apart or is_a_plain_total(_label(row)))


def _closing_rows(rows: Sequence[Row], totals: set[int], last: int) -> range:
    """Finds what ends a table and is no data either, such as an average, the tax or the amount due."""
    data = [row for at, row in enumerate(rows[: last + 1][:50]) if at not in totals]
    usual_fill = median_low(map(_fill, data or rows))
    for first in sorted(at for at in totals if at and at >= last - MOST_ROWS_AFTER_A_TOTAL):
        if all(at in totals or _fill(rows[at]) < usual_fill for at in range(first, last + 1)):
            return range(first, len(rows))
    if any(_is_their_mean(row, rows[: last + 1]) for row in rows[last + 1 :]):
        return range(last + 1, len(rows))
    return range(0)


def _is_their_mean(row: Row, above: Sequence[Row]) -> bool:
    sums: Row = [
        (value.by_point or 0) * len(above) if isinstance(value := _value(cell), Number) else ""
        for cell in row
    ]
    return len(above) > 1 and bool(_columns_that_add_up(sums, above, allows_rounding=True))


def _value(cell: Raw) -> Number | Date | None:
    """Times such as 8:30 can be summed too."""
    return value_in(cell) or (None if (hours := hours_in(str(cell))) is None else Number(hours, hours))


def _label(row: Row) -> str:
    words = (cell for cell in row if isinstance(cell, str) and cell and not cell[0].isdigit())
    return next((cell for cell in words if not _value(cell)), "")


def _fill(row: Row) -> int:
    return len(row) - row.count("")


def _is_bare(row: Row, labels: int) -> bool:
    """Whether a row has just so many cells beside its numbers, and starts with none of those."""
    others = sum(not isinstance(_value(cell), Number) and not is_blank(cell) for cell in row)
    return others == labels and not _value(row[0])


def _is_large_somewhere(row: Row, sample: Sequence[Row]) -> bool:
    """A quick test that spares most rows the summing."""
    for column, cell in enumerate(row):
        if isinstance(total := _value(cell), Number):
            parts = [part for other in sample if isinstance(part := _value(other[column]), Number)]
            has_both_signs = len({(part.by_point or part.by_comma or 0) < 0 for part in parts}) > 1
            if parts and (has_both_signs or total.size >= sum(part.size for part in parts) * 0.9):
                return True
    return False


def _is_telling(row: Row, above: Sequence[Row]) -> bool:
    """Whether too much adds up for chance. Columns that are multiples of each other count once."""
    if len(above) < 2 or not _is_bare(row, 1):
        return False
    matches = _columns_that_add_up(row, above)
    by_shape = {tuple(round(part / total, 4) for part in parts[:20]): total for total, parts in matches}
    totals = [total for shape, total in by_shape.items() if 1 not in shape]
    return len(totals) > 1 and sum(map(_digits, totals)) >= TELLING_DIGITS


def _digits(number: float) -> int:
    return len(f"{abs(number):.12g}".replace(".", "").strip("0"))


def _columns_that_add_up(
    row: Row, above: Sequence[Row], allows_rounding: bool = False
) -> list[tuple[float, list[float]]]:
    """Gives each of the row's numbers that is the sum of its column, with the numbers that it sums."""
    matches = []
    for column, cell in enumerate(row):
        if not isinstance(total := _value(cell), Number):
            continue
        numbers = [value for other in above if isinstance(value := _value(other[column]), Number)]
        for reading in (0, 1):  # the decimal mark is not known yet
            whole, parts = total.read(reading), [number.read(reading) or 0 for number in numbers]
            if whole and math.isclose(whole, sum(parts), rel_tol=2e-3 if allows_rounding else 1e-9):
                matches.append((whole, parts))
                break
    return matches
