"""Which rows are the header, the data, and the titles, totals and notes around them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any

from camel_core.workspace.tables.cells import HEAD_ROWS, NO_RESULT, cell_text
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.values import Raw, is_blank, value_in

_TOTALS = (
    "(?:grand |sub-? ?|sous-)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|totale|totaal|totalt"
    "|totales|suma|summa|soma|razem|toplam|итого|всего|合計|合计|总计|小計|합계"
)
_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTALS})\b.{{0,30}}|.{{1,40}} total:?")
_ONLY_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTALS})(?: général| general)?(?: \(.*\))?\W*")
_SUMMARY = re.compile(r"(?i)(?:average|mean|median|count|min|max)(?:imum)?:?")
_REMARK = re.compile(r"[#*]\s|\(?\d+ rows?\b|.{1,30}:(?: |$)")

Row = Sequence[Raw]


def _filled(row: Sequence[Any]) -> list[int]:
    return [at for at, cell in enumerate(row) if cell != ""]


def header_of(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """The first row that is no title, with how many rows are as long as it, and how long that is."""
    shown = [(at, texts) for at, row in enumerate(rows) if any(texts := [cell_text(cell) for cell in row])]
    if not shown:
        return 0, (0, 0)
    widths = Counter(len(_filled(texts)) for _, texts in shown[len(shown) // 2 :])
    width = max(widths, key=lambda one: (widths[one], one))
    plain = (
        at
        for place, (at, texts) in enumerate(shown)
        if not _is_title(texts, [below for _, below in shown[place + 1 : place + 12]], width)
    )
    at = next(plain, shown[0][0])
    length = len(rows[at])
    return at, (sum(len(row) == length > 1 for row in rows[at:]), length)


def _is_title(row: list[str], below: list[list[str]], width: int) -> bool:
    filled = _filled(row)
    if not below:
        return False
    if row[0].startswith("# ") and len(row) != len(below[-1]):
        return True
    reaches_the_end = filled[-1] >= max(_filled(one)[-1] for one in below)
    if len(filled) < width / 2 or (len(filled) == 1 < width and not reaches_the_end):
        return True
    if len(filled) == 2 and row[filled[0]].endswith(":") and not row[filled[1]].endswith(":"):
        return True
    # Such as "Exported, 1 May", or a row that groups the headings under it.
    for place, one in enumerate(below[:-1]):
        if len(_filled(one)) > len(filled):
            is_words = not any(value_in(cell) or (cell and is_blank(cell)) for cell in one)
            return is_words and (len(filled) <= width / 2 or any(map(value_in, below[place + 1])))
    return False


def is_data(first: Row, second: Row) -> bool:
    """Whether a table's first row holds figures like those below it, and so is no header."""
    pairs = [
        (value, value_in(below))
        for cell, below in zip(first, second, strict=False)
        if (value := value_in(cell))
    ]
    numbers = [value.by_point or 0 for value, _ in pairs if isinstance(value, Number)]
    # Years, or months and weeks by number, head many a table.
    counts = len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
    if len(numbers) == len(pairs) and (counts or all(1900 <= one <= 2100 for one in numbers)):
        return False
    return all(type(value) is type(below) for value, below in pairs)


def is_second_header(row: Row, below: Sequence[Row]) -> bool:
    """Such as a row of units: words only, and only above figures or in brackets."""
    figures = {at for one in below for at, cell in enumerate(one) if value_in(cell)}
    words = [at for at, cell in enumerate(row) if not is_blank(cell)]
    return bool(figures and words) and all(
        not value_in(row[at]) and (at in figures or str(row[at])[0] in "([") for at in words
    )


def joined(upper: Row, lower: Row) -> list[Raw]:
    """Two header rows as one. An upper heading also stands over the gaps to its right."""
    headings: list[Raw] = []
    group: Raw = ""
    for above, own in zip_longest(upper, lower, fillvalue=""):
        own = "" if is_blank(own) else own
        group = above or (own and group)
        headings.append(f"{group} {own}".strip())
    return headings


def footnotes(rows: Sequence[Row], numbers: Sequence[int], width: int) -> int:
    """How many closing rows are remarks. `numbers` are the rows' places in the file."""
    full = [row for row in rows[:HEAD_ROWS] if len(_filled(row)) > 1]
    prose = {at for row in full for at, cell in enumerate(row) if len(str(cell).split()) > 3}
    start = len(rows)
    for at in range(len(rows) - 1, 0, -1):
        first, *more = _filled(rows[at])
        if more or width == 1 or value_in(text := rows[at][first]):
            break
        is_set_apart = numbers[at] - numbers[at - 1] > numbers[1] - numbers[0]
        if is_set_apart or (first not in prose and (len(str(text).split()) > 3 or _REMARK.match(str(text)))):
            start = at
    return len(rows) - start


def totals(rows: Sequence[Row]) -> list[int]:
    """The places of the rows that sum up others.

    A firm may be called Total, so a label counts only if each row that bears it adds up.
    """
    last = len(rows) - 1
    while last > 0 and _SUMMARY.fullmatch(_label(rows[last])):
        last -= 1
    labelled = [at for at in range(1, last + 1) if _TOTAL.fullmatch(_label(rows[at]))]
    if last > 2 and rows[last][0] == "" and not _label(rows[last]):
        labelled.append(last)
    failed = {at for start, at in pairwise([-1, *labelled]) if not _adds_up(rows[at], rows[start + 1 : at])}
    if last in failed:
        skipped = set(labelled)
        is_bare = sum(not value_in(cell) and not is_blank(cell) for cell in rows[last]) == 1
        if (is_bare and _ONLY_TOTAL.fullmatch(_label(rows[last]))) or _adds_up(
            rows[last], [row for at, row in enumerate(rows[:last]) if at not in skipped]
        ):
            failed.remove(last)
    data = {_label(rows[at]) for at in failed}
    found = [at for at in labelled if _label(rows[at]) not in data]
    return found + list(range(last + 1, len(rows))) if last in found else found


def _label(row: Row) -> str:
    return next((cell for cell in row if isinstance(cell, str) and cell and not cell[0].isdigit()), "")


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    """In some column; or in all below a single row, where a year would add up too."""
    sums = [
        _is_sum(total, [value_in(one[at]) for one in above])
        for at, cell in enumerate(row)
        if isinstance(total := value_in(cell), Number)
    ]
    return NO_RESULT in row or (any(sums) and (len(above) > 1 or all(sums)))


def _is_sum(total: Number, values: Sequence[object]) -> bool:
    parts = [value for value in values if isinstance(value, Number)]
    return any(
        whole and math.isclose(whole, sum(filter(None, each)), rel_tol=1e-4)
        for whole, each in (
            (total.by_point, [part.by_point for part in parts]),
            (total.by_comma, [part.by_comma for part in parts]),
        )
    )
