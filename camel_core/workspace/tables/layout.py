"""Which rows are the header, the data, and the titles, totals and notes around them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from camel_core.workspace.tables.cells import NO_RESULT, cell_text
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


def footnotes(rows: Sequence[Row], numbers: Sequence[int], width: int) -> int:
    """How many closing rows are remarks. `numbers` are the rows' places in the file."""
    start = len(rows)
    while width > 1 and start > 1 and _is_remark(rows[start - 1], numbers[start - 1] - numbers[start - 2]):
        start -= 1
    return len(rows) - start


def _is_remark(row: Row, gap: int) -> bool:
    cells = [cell for cell in row if cell != ""]
    text = str(cells[0])
    if len(cells) == 1 and not value_in(cells[0]):
        return gap > 1 or len(text.split()) > 3 or bool(_REMARK.match(text))
    return False


def totals(rows: Sequence[Row]) -> list[int]:
    """The places of the rows that sum up others. A firm may be called Total, so the figures count too."""
    found: list[int] = []
    start, last = 0, len(rows) - 1
    while last > 0 and _SUMMARY.fullmatch(_label(rows[last])):
        last -= 1
    for at, row in enumerate(rows[: last + 1]):
        label = _label(row)
        if at and (_TOTAL.fullmatch(label) or (at == last > 2 and row[0] == "" and not label)):
            above = [rows[start:at]]
            if at == last:
                skipped = set(found)
                above.append([one for place, one in enumerate(rows[:at]) if place not in skipped])
            is_bare = sum(not value_in(cell) and not is_blank(cell) for cell in row) <= 1
            is_named = bool(_ONLY_TOTAL.fullmatch(label))
            if (is_bare and is_named and at == last) or any(
                _adds_up(row, part) for part in above if len(part) > 1 or (is_bare and "" in row)
            ):
                found.append(at)
            start = at + 1
    return found + list(range(last + 1, len(rows))) if last in found else found


def _label(row: Row) -> str:
    return next((cell for cell in row if isinstance(cell, str) and cell and not cell[0].isdigit()), "")


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    for at, cell in enumerate(row):
        if cell == NO_RESULT:
            return True
        if isinstance(total := value_in(cell), Number):
            parts = [value for one in above if isinstance(value := value_in(one[at]), Number)]
            for way in (0, 1):
                whole = sum(part[way] or 0 for part in parts)  # type: ignore[misc]
                if whole and math.isclose(total[way] or 0, whole, rel_tol=1e-4):  # type: ignore[arg-type]
                    return True
    return False
