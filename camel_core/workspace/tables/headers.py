"""Finds a table's header, below any titles, and joins a header of several rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile, zip_longest
from typing import Any, NamedTuple

from camel_core.workspace.tables.cells import HEAD_ROWS, cell_text
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.sheet import Area, Line, Raw, Row, filled_columns, filled_count
from camel_core.workspace.tables.values import figure_columns, is_blank, is_year, value_in

MOST_HEADER_ROWS = 4
LONGEST_GROUP_HEADING = 55


class Header(NamedTuple):
    """Indexes into a block's lines: where the header starts and ends, and where the data starts."""

    top: int
    end: int
    data: int


def header_of(rows: Sequence[Sequence[Any]]) -> tuple[int, tuple[int, int]]:
    """Returns the index of the header, the first row that is no title, and a score to compare readings by.

    The score is the number of rows as long as the header, and then the header's length.
    """
    texts = [[cell_text(cell) for cell in row] for row in rows]
    indexes = [index for index, row in enumerate(texts) if any(row)]
    if not indexes:
        return 0, (0, 0)
    filled_rows = [texts[index] for index in indexes]
    width = _usual_width(filled_rows)
    at = 0
    while at + 1 < len(filled_rows) and _is_title(filled_rows[at], filled_rows[at + 1 : at + 12], width):
        at += 1
    header = indexes[at]
    length = len(rows[header])
    as_long = sum(len(row) == length for row in rows[header:]) if length > 1 else 0
    return header, (as_long, length)


def _usual_width(rows: list[list[str]]) -> int:
    """Returns how many cells the rows of the table itself mostly fill."""
    widths = [filled_count(row) for row in rows]
    # Under a short table, the remarks may outnumber the rows.
    if sum(width > 2 for width in widths) > 2:
        counts = Counter(width for width in widths if width > 1)
    else:
        counts = Counter(widths[len(widths) // 2 :])
    return max(counts, key=lambda width: (counts[width], width))


def _is_title(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row is a title or other preamble, above a table whose rows mostly fill `width` cells."""
    filled = filled_columns(row)
    is_a_comment = row[0].startswith("# ") and len(row) != len(below[-1])
    if is_a_comment:
        return True
    reaches_the_end = filled[-1] >= max(filled_columns(other)[-1] for other in below)
    if len(filled) < width / 2 or (len(filled) == 1 < width and not reaches_the_end):
        return True
    is_label_and_value = row[filled[0]].endswith(":") and not all(row[at].endswith(":") for at in filled)
    if is_label_and_value:
        return True
    # A fuller row of words further down is the header. This one may be "Exported, 1 May".
    for at, other in enumerate(below[:-1]):
        if filled_count(other) > len(filled):
            if not all(_is_words(cell) or is_year(cell) for cell in other if cell):
                return False
            has_figures_below = any(value_in(cell) for lower in below[at + 1 : at + 3] for cell in lower)
            return len(filled) <= width / 2 or (has_figures_below and not any(map(is_year, other)))
    return False


def _is_words(cell: Raw) -> bool:
    return not (is_blank(cell) or value_in(cell))


def find_header(lines: Sequence[Line], merged: Sequence[Area]) -> Header:
    """Finds the rows of a block's header. If it has none, the header ends where it starts."""
    rows = [line.cells for line in lines[: 2 * HEAD_ROWS]]
    top = header_of(rows[:HEAD_ROWS])[0]
    end = top + 1
    if end < len(rows) and _is_data(rows[top], rows[end]):
        return Header(top, top, top)
    descriptions = _count_descriptions(rows[end:])
    if not descriptions:
        while end - top < MOST_HEADER_ROWS and _is_lower_header(rows[end:], lines[end - 1], merged):
            end += 1
    while top and end - top < MOST_HEADER_ROWS:
        if not _is_upper_header(lines[top - 1], lines[top:end], rows[end:], merged):
            break
        top -= 1
    if descriptions == 1:  # a single such row, as of units, is part of the header
        return Header(top, end + 1, end + 1)
    return Header(top, end, end + descriptions)


def _is_data(first: Row, second: Row) -> bool:
    """Whether a table's first row holds figures like those below it, and so is no header."""
    values = zip(map(value_in, first), map(value_in, second), strict=False)
    pairs = [(value, below) for value, below in values if value]
    numbers = [value.by_point or 0 for value, _ in pairs if isinstance(value, Number)]
    # Years, or months and weeks by number, head many a table.
    counts_up = len(numbers) > 2 and all(after - before == 1 for before, after in pairwise(numbers))
    if len(numbers) == len(pairs) and (counts_up or all(map(is_year, numbers))):
        return False
    return all(type(value) is type(below) for value, below in pairs)


def _count_descriptions(rows: list[Row]) -> int:
    """Counts the rows under a header that describe a series, such as its unit and its source.

    They have words where the data has its dates or numbers: in the first column, and in most others.
    """
    figures = figure_columns(rows[len(rows) // 2 :])
    if 0 not in figures or len(figures) < 2:
        return 0
    labelled = list(takewhile(lambda row: _is_words(row[0]), rows[: len(rows) // 2]))
    for row in labelled:
        if sum(_is_words(cell) for column, cell in enumerate(row) if column in figures) > len(figures) / 2:
            return len(labelled)
    return 0


def _is_lower_header(rows: list[Row], above: Line, merged: Sequence[Area]) -> bool:
    """Whether the first of the rows continues the header line `above` it, as a row of units does."""
    if len(rows) < 2:
        return False
    if any(area.top <= above.position < area.bottom for area in merged):
        return True
    row, figures = rows[0], figure_columns(rows[1:6])
    cells = {column: cell for column, cell in enumerate(row) if not is_blank(cell)}
    is_years = all(map(is_year, cells.values())) and not any(map(is_year, rows[1]))
    if is_years and is_blank(row[0]) and len(cells) > 1:
        return True
    if not figures or not cells or any(map(value_in, cells.values())):
        return False
    return all(column in figures or str(cell).startswith(("(", "[")) for column, cell in cells.items())


def _is_upper_header(line: Line, header: Sequence[Line], rows: list[Row], merged: Sequence[Area]) -> bool:
    """Whether the line above a header is part of it: it groups headings that repeat, or adds missing ones."""
    if any(len(str(cell)) > LONGEST_GROUP_HEADING for cell in line.cells[1:]):
        return False
    rows_with_groups = {area.top for area in merged if 0 < area.left < area.right}
    if {line.position, header[0].position} <= rows_with_groups:
        return True
    headings = headings_of(header, merged)
    named = [heading for heading in headings if heading]
    has_repeats = len(set(named)) < len(named)
    if has_repeats:
        return line.is_wide
    columns_with_data = {column for row in rows[:5] for column in filled_columns(row)}
    unnamed = columns_with_data - set(filled_columns(headings))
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
                for column in range(area.left + 1, min(area.right + 1, len(upper))):
                    upper[column] = upper[area.left]
        elif headings:
            upper = _spread(upper, headings)
        headings = [f"{above} {below}".strip() for above, below in zip_longest(upper, headings, fillvalue="")]
    return headings


def _spread(upper: list[str], lower: list[str]) -> list[str]:
    """Repeats each upper heading over its group, so that "2024", "" above "Q1", "Q2" gives "2024", "2024".

    A heading spreads to the right as far as the lower ones go on. A lone one at their end spreads left.
    """
    spread = list(upper)
    for has_headings, group in groupby(range(len(lower)), lambda column: bool(lower[column])):
        if has_headings:
            *others, last = group
            is_only_at_the_end = not any(upper[column] for column in others)
            heading = upper[last] if is_only_at_the_end else ""
            for column in [*others, last]:
                heading = upper[column] or heading
                spread[column] = heading
    return spread
