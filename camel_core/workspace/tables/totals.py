"""Finds the rows that sum up others. A label, a formula or the arithmetic itself must show it."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from camel_core.workspace.tables.cells import NO_RESULT
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.sheet import Row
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


class Totals(NamedTuple):
    sure: list[int]
    # Rows that equal the sum of the others, with nothing else to say that they are meant to.
    doubtful: list[int]


def find_totals(rows: Sequence[Row], group_starts: Sequence[int], summing: Collection[int]) -> Totals:
    """`summing` are the rows with a formula for a sum. A group starts after a gap or a heading."""
    last = len(rows) - 1
    while last > 0 and _SUMMARY.fullmatch(_label(rows[last])):
        last -= 1
    if last < 1:
        return Totals([], [])
    groups = list(pairwise([0, *(start for start in group_starts if 0 < start <= last), last + 1]))
    ends = {end - 1 for _, end in groups}
    sure = {*_labelled(rows[: last + 1], ends, [start for start, _ in groups]), *summing}
    for start, end in groups if groups[1:] else ():
        if end - 1 not in sure and _is_telling(rows[end - 1], rows[start : end - 1]):
            sure.add(end - 1)
    doubtful = []
    for at in (last, 0):
        if at in sure or len(rows) < 3 or not _is_largest_somewhere(rows[at], rows[1:-1][:20]):
            continue
        others = [
            row for position, row in enumerate(rows[: last + 1]) if position not in sure and position != at
        ]
        if matches := _columns_that_add_up(rows[at], others):
            has_no_name = _is_bare(rows[at], 0) and all(row[0] != "" for row in others) and len(others) > 1
            if (
                has_no_name
                or (_TOTAL.fullmatch(_label(rows[at])) and at == 0)
                or _is_telling(rows[at], others)
            ):
                sure.add(at)
            elif len(others) > 2 and any(_digits(total) > 2 for total, _ in matches):
                doubtful.append(at)
    return Totals(sorted({*sure, *_closing_rows(rows, sure, last)}), doubtful)


def is_a_plain_total(label: str) -> bool:
    return bool(_ONLY_TOTAL.fullmatch(label))


def _labelled(rows: Sequence[Row], ends: set[int], starts: list[int]) -> list[int]:
    """Finds the totals that say so. A firm may be called Total, so each row with a label must add up."""
    labelled = [at for at in range(1, len(rows)) if _TOTAL.fullmatch(_label(rows[at]))]
    failed, last, skipped = set(), len(rows) - 1, set(labelled)
    for previous, at in pairwise([-1, *labelled]):
        row, is_plain = rows[at], is_a_plain_total(_label(rows[at]))
        stretches = [rows[previous + 1 : at]]
        stretches += [rows[start:at] for start in starts if previous + 1 < start < at][-1:]
        if at >= last - MOST_ROWS_AFTER_A_TOTAL:
            stretches.append([other for position, other in enumerate(rows[:at]) if position not in skipped])
        # "Total Care" may be a customer. Then it has all that the other customers have.
        stands_apart = is_plain or _fill(row) < _fill(rows[at - 1]) or (at in ends and _is_bare(row, 1))
        adds_up = any(
            _adds_up(row, above) and (stands_apart or _is_telling(row, above)) for above in stretches
        )
        is_closing = at == last and _is_bare(row, 1) and (is_plain or _fill(row) < _fill(rows[0]) - 1)
        if not (adds_up or is_closing):
            failed.add(_label(row))
    return [at for at in labelled if _label(rows[at]) not in failed]


def _closing_rows(rows: Sequence[Row], totals: set[int], last: int) -> range:
    """Finds what follows the totals and is no data either, such as an average, the tax or the amount due."""
    if not (near_the_end := [at for at in totals if at and at >= last - MOST_ROWS_AFTER_A_TOTAL]):
        return range(0)
    least = min(
        _fill(row) for at, row in enumerate(rows[: min(near_the_end)][:50]) if at not in totals or not at
    )
    for first in sorted(near_the_end):
        if all(at in totals or _fill(rows[at]) < least for at in range(first, last + 1)):
            return range(first, len(rows))
    return range(0)


def _label(row: Row) -> str:
    return next(
        (
            cell
            for cell in row
            if isinstance(cell, str) and cell and not cell[0].isdigit() and not value_in(cell)
        ),
        "",
    )


def _fill(row: Row) -> int:
    return len(row) - row.count("")


def _is_bare(row: Row, labels: int) -> bool:
    """Whether a row has just so many cells beside its numbers, and starts with none of those."""
    others = sum(not isinstance(value_in(cell), Number) and not is_blank(cell) for cell in row)
    return others == labels and not value_in(row[0])


def _is_largest_somewhere(row: Row, sample: Sequence[Row]) -> bool:
    """A quick test that spares most long tables the summing."""
    for column, cell in enumerate(row):
        if isinstance(total := value_in(cell), Number):
            parts = [part.size for other in sample if isinstance(part := value_in(other[column]), Number)]
            if parts and total.size >= sum(parts) / 4:
                return True
    return False


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    """Whether it does so in some column. Under a single row it must in all, as a year would add up too."""
    matches = len(_columns_that_add_up(row, above, allows_rounding=True))
    numbers = sum(isinstance(value := value_in(cell), Number) and value.size > 0 for cell in row)
    return NO_RESULT in row or (matches > 0 and (len(above) > 1 or matches == numbers))


def _is_telling(row: Row, above: Sequence[Row]) -> bool:
    """Whether too much adds up for chance. Columns that are multiples of each other count once."""
    if len(above) < 2 or not _is_bare(row, 1):
        return False
    matches = _columns_that_add_up(row, above)
    by_shape = {tuple(round(part / total, 4) for part in parts[:20]): total for total, parts in matches}
    by_shape = {shape: total for shape, total in by_shape.items() if 1 not in shape}
    return len(by_shape) > 1 and sum(map(_digits, by_shape.values())) >= TELLING_DIGITS + (len(above) == 2)


def _digits(number: float) -> int:
    return len(f"{abs(number):.12g}".replace(".", "").strip("0"))


def _columns_that_add_up(
    row: Row, above: Sequence[Row], allows_rounding: bool = False
) -> list[tuple[float, list[float]]]:
    """Gives each of the row's numbers that is the sum of its column, with the numbers that it sums."""
    matches = []
    for column, cell in enumerate(row):
        if not isinstance(total := value_in(cell), Number):
            continue
        numbers = [value for other in above if isinstance(value := value_in(other[column]), Number)]
        for reading in (0, 1):  # the decimal mark is not known yet
            whole, parts = total.read(reading), [number.read(reading) or 0 for number in numbers]
            if whole and math.isclose(whole, sum(parts), rel_tol=2e-3 if allows_rounding else 1e-9):
                matches.append((whole, parts))
                break
    return matches
