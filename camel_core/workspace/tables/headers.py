"""Finds a table's header, below any titles, and joins a header of several rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import Any, NamedTuple

from camel_core.workspace.tables.cells import HEAD_ROWS, cell_text
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.sheet import Area, Line, Row
from camel_core.workspace.tables.values import figure_columns, is_blank, is_year, value_in

MOST_HEADER_ROWS = 4
LONGEST_GROUP_HEADING = 55


class Header(NamedTuple):
    """Places among a block's lines: where the header starts and ends, and where the data starts."""

    top: int
    end: int
    data: int


def _filled(row: Sequence[Any]) -> list[int]:
    return [at for at, cell in enumerate(row) if cell != ""]


def header_of(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """Finds the first row that is no title. Gives how many rows are as long as it, and how long that is."""
    shown = [(at, texts) for at, row in enumerate(rows) if any(texts := [cell_text(cell) for cell in row])]
    if not shown:
        return 0, (0, 0)
    widths = Counter(len(_filled(texts)) for _, texts in shown[len(shown) // 2 :])
    # Under a short table, the remarks may outnumber the rows.
    if sum(len(_filled(texts)) > 2 for _, texts in shown) > 2:
        widths = Counter(width for _, texts in shown if (width := len(_filled(texts))) > 1)
    width = max(widths, key=lambda width: (widths[width], width))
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
    reaches_the_end = filled[-1] >= max(_filled(other)[-1] for other in below)
    if len(filled) < width / 2 or (len(filled) == 1 < width and not reaches_the_end):
        return True
    if len(filled) > 1 and row[filled[0]].endswith(":") and not all(row[at].endswith(":") for at in filled):
        return True
    # Such as "Exported, 1 May", or a row that groups the headings under it.
    for place, other in enumerate(below[:-1]):
        if len(_filled(other)) > len(filled):
            is_words = not any(
                (value_in(cell) and not is_year(cell)) or (cell and is_blank(cell)) for cell in other
            )
            has_years = any(map(is_year, other))
            return is_words and (
                len(filled) <= width / 2
                or (
                    not has_years
                    and any(value_in(cell) for lower in below[place + 1 : place + 3] for cell in lower)
                )
            )
    return False


def find_header(lines: Sequence[Line], merged: Sequence[Area]) -> Header:
    """With no header, it ends where it starts. `merged` has the lines' own rows and columns."""
    rows = [line.cells for line in lines[: 2 * HEAD_ROWS]]
    top = header_of(rows[:HEAD_ROWS])[0]
    end = top + 1
    if rows[end:] and _is_data(rows[top], rows[end]):
        return Header(top, top, top)
    described = _describing_rows(rows[end:])
    while (
        not described
        and end - top < MOST_HEADER_ROWS
        and _is_lower_header(rows[end:], lines[top:end], merged)
    ):
        end += 1
    while (
        top
        and end - top < MOST_HEADER_ROWS
        and _is_upper_header(lines[top - 1], lines[top:end], rows[end:], merged)
    ):
        top -= 1
    return Header(top, end + 1, end + 1) if described == 1 else Header(top, end, end + described)


def _is_data(first: Row, second: Row) -> bool:
    """Whether a table's first row holds figures like those below it, and so is no header."""
    pairs = [
        (value, value_in(below))
        for cell, below in zip(first, second, strict=False)
        if (value := value_in(cell))
    ]
    numbers = [value.by_point or 0 for value, _ in pairs if isinstance(value, Number)]
    # Years, or months and weeks by number, head many a table.
    counts = len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
    if len(numbers) == len(pairs) and (counts or all(map(is_year, numbers))):
        return False
    return all(type(value) is type(below) for value, below in pairs)


def _describing_rows(rows: list[Row]) -> int:
    """Counts the rows under a header that describe a series, such as its unit and its source.

    They have words where the data has its dates or numbers: in the first column, and in most others.
    """
    figures = figure_columns(rows[len(rows) // 2 :])
    if 0 not in figures or len(figures) < 2:
        return 0
    labelled = list(takewhile(lambda row: not (is_blank(row[0]) or value_in(row[0])), rows[: len(rows) // 2]))
    has_words = any(len(_words(row) & figures) > max(len(figures) / 2, 1) for row in labelled)
    return len(labelled) if has_words else 0


def _words(row: Row) -> set[int]:
    return {column for column, cell in enumerate(row) if not (is_blank(cell) or value_in(cell))}


def _is_lower_header(rows: list[Row], header: Sequence[Line], merged: Sequence[Area]) -> bool:
    """Whether the first of the rows is part of the header above it, as a row of units is."""
    if not rows[1:]:
        return False
    if any(area.top <= header[-1].position < area.bottom for area in merged):
        return True
    row, figures = rows[0], figure_columns(rows[1:6])
    cells = [column for column, cell in enumerate(row) if not is_blank(cell)]
    is_years = all(is_year(row[column]) for column in cells) and not any(map(is_year, rows[1]))
    if is_years and is_blank(row[0]) and len(cells) > 1:
        return True
    return bool(figures and cells) and all(
        not value_in(row[column]) and (column in figures or str(row[column])[0] in "([") for column in cells
    )


def _is_upper_header(line: Line, header: Sequence[Line], rows: list[Row], merged: Sequence[Area]) -> bool:
    """Whether a line groups the headings under it, which would be alike or missing without it."""
    headings = headings_of(header, merged)
    named = [heading for heading in headings if heading]
    groups = {area.top for area in merged if area.left and area.left < area.right}
    if any(len(str(cell)) > LONGEST_GROUP_HEADING for cell in line.cells[1:]):
        return False
    if {line.position, header[0].position} <= groups:
        return True
    if len(set(named)) < len(named):
        return len(line.filled) > 1
    unnamed = {column for row in rows[:5] for column in _filled(row)} - set(_filled(headings))
    is_merged = any(area.top == line.position and (area.bottom > area.top or area.left) for area in merged)
    return is_merged and bool(unnamed & set(line.filled))


def headings_of(header: Sequence[Line], merged: Sequence[Area]) -> list[str]:
    """Joins a header's rows, so that an upper heading comes before each of those that it stands over."""
    headings: list[str] = []
    for line in reversed(header):
        upper = [" ".join(str(cell).split()) for cell in line.cells]
        if line is not header[0]:
            upper = ["" if is_blank(cell) else cell for cell in upper]
        upper += [""] * (len(headings) - len(upper))
        if spans := [area for area in merged if area.top == line.position and area.left < area.right]:
            for area in spans:
                upper[area.left : area.right + 1] = upper[area.left : area.left + 1] * len(
                    upper[area.left : area.right + 1]
                )
        elif headings:
            upper = _spread(upper, headings)
        headings = [f"{above} {own}".strip() for above, own in zip_longest(upper, headings, fillvalue="")]
    return headings


def _spread(upper: list[str], lower: list[str]) -> list[str]:
    """Fills in each upper heading over the lower ones to its right, or to its left if it ends their group."""
    spread, start = list(upper), 0
    for column in range(len(lower) + 1):
        if column < len(lower) and lower[column]:
            if column > start and not spread[column]:
                spread[column] = spread[column - 1]
            continue
        if column > start and not any(upper[start : column - 1]):
            spread[start:column] = [upper[column - 1]] * (column - start)
        start = column + 1
    return spread
