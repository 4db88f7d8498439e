"""Divides a sheet that holds several tables, one under another or side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_low

from camel_core.workspace.tables.cells import HEAD_ROWS
from camel_core.workspace.tables.sheet import Line
from camel_core.workspace.tables.values import figure_columns, is_blank, is_year, value_in

# How many rows above and below a possible header are looked at.
NEIGHBOURS = 12
# More lines of a label and a value than this are a table, and not what is said about one.
LONGEST_FORM = 7


@dataclass
class Block:
    """One table, with the lines above and below it that belong to it."""

    lines: list[Line]
    # The sheet's column in which the lines' cells start.
    left: int = 0


def blocks_of(lines: list[Line]) -> list[Block]:
    wide_parts = _side_by_side(Block(lines))
    return [block for part in wide_parts for stacked in _stacked(part) for block in _side_by_side(stacked)]


def usual_step(lines: Sequence[Line]) -> int:
    """Gives how far apart the lines mostly are. Some files have an empty row after every other."""
    return median_low(
        [below.position - above.position for above, below in pairwise(lines[:HEAD_ROWS])] or [1]
    )


def is_wide(line: Line) -> bool:
    return len(line.cells) - line.cells.count("") > 1


def _stacked(block: Block) -> list[Block]:
    """Cuts above each line that follows a gap or a title, and starts another table."""
    lines, starts, step = block.lines, [0], usual_step(block.lines)
    for at in range(2, len(lines) - 1):
        follows_a_break = not is_wide(lines[at - 1]) or lines[at].position - lines[at - 1].position > step
        if follows_a_break and is_wide(lines[at]) and _starts_a_table(lines, starts[-1], at, step):
            so_far = lines[starts[-1] : min(at, starts[-1] + HEAD_ROWS)]
            # At the top of a sheet, a few labels with their values belong to the table below.
            if _is_a_table(so_far) or (starts[1:] and _has_figures(so_far)):
                starts.append(_first_title(lines, at, step))
    last = lines[starts[-1] :][:HEAD_ROWS]
    if starts[1:] and not (_is_a_table(last) or _has_figures(last)):
        starts.pop()
    return [Block(lines[start:end], block.left) for start, end in pairwise([*starts, len(lines)])]


def _starts_a_table(lines: list[Line], start: int, at: int, step: int) -> bool:
    """Whether the line at this place is no part of the table that began at `start`."""
    line, before, head = lines[at], lines[at - 1], lines[start : min(at - 1, start + NEIGHBOURS)]
    has_a_title = not is_wide(before)
    if any(other.cells == line.cells for other in head):  # without a new title, it is only the next page
        return has_a_title and all(other.cells != before.cells for other in head)
    above = [other for other in lines[max(start, at - NEIGHBOURS) : at] if is_wide(other)]
    is_set_apart = has_a_title and before.position - lines[at - 2].position > step
    if is_set_apart and _is_a_list_of_its_own(lines[at : at + 2], above):
        return True
    return _heads_another_table(line, above, lines[at + 1 : at + NEIGHBOURS])


def _has_figures(lines: list[Line]) -> bool:
    """Whether they have any beside those after a label, as in "Printed: 1 May"."""
    rows = [line.cells for line in lines if is_wide(line) and not line.text.partition(" | ")[0].endswith(":")]
    return len(rows) > 1 and bool(figure_columns(rows))


def _heads_another_table(line: Line, above: list[Line], following: list[Line]) -> bool:
    """Whether a line has words where the rows above it, or those below it, have figures."""
    words = {column for column in line.filled if not is_blank(line.cells[column])}
    figures = {column for column in words if value_in(line.cells[column])}
    if figures and not _are_year_headings(line, figures, above):
        return False
    below = [other for other in following[:4] if is_wide(other)]
    figures_above = figure_columns([other.cells for other in above[1:]])
    if clashing := words & figures_above:
        # A word that the column has elsewhere, such as "pending", is a value.
        cells = [line.cells[column] for column in clashing]
        return bool(below) and not all(
            any(cell in other.cells for other in above[1:] + below) for cell in cells
        )
    if words & figure_columns([other.cells for other in below]):
        return True
    # Between tables of words alone, only the shape tells.
    shapes_above = {tuple(other.filled) for other in above}
    is_regular = len(below) > 1 and all(other.filled == line.filled for other in below[:2])
    return is_regular and len(shapes_above) == 1 and tuple(line.filled) not in shapes_above


def _is_a_list_of_its_own(lines: list[Line], above: list[Line]) -> bool:
    """Whether labels with their values follow a wider table, as a list of assumptions may."""
    return (
        all(len(line.filled) == 2 for line in lines)
        and median_low([len(line.filled) for line in above] or [0]) > 2
    )


def _are_year_headings(line: Line, columns: set[int], above: list[Line]) -> bool:
    last = above[-1].cells if above else []
    has_years_above = any(is_year(cell) for column, cell in enumerate(last) if column in columns)
    return all(is_year(line.cells[column]) for column in columns) and not has_years_above


def _is_a_table(lines: Sequence[Line]) -> bool:
    """Whether the lines are more than titles, or labels with their values such as "Author: Al"."""
    wide = [line for line in lines if is_wide(line)]
    if len(wide) < 2 or all(str(line.cells[line.filled[0]]).endswith(":") for line in wide):
        return False
    if len(wide) > LONGEST_FORM or sum(len(line.filled) > 2 for line in wide) > 1:
        return True
    # Under a heading, a short list has figures of one kind.
    values = [line.cells[line.filled[-1]] for line in wide]
    kind = type(value_in(values[-1]))
    figures = list(takewhile(lambda cell: value_in(cell) and type(value_in(cell)) is kind, values[:0:-1]))
    heading = values[-1 - len(figures)]
    return len(figures) > 1 and (is_year(heading) or not value_in(heading))


def _first_title(lines: list[Line], header: int, step: int) -> int:
    """Gives the place of the first of the short lines that stand together above a header."""
    start = header
    while start and not is_wide(lines[start - 1]):
        start -= 1
        if lines[start].position - lines[start - 1].position > step:
            return start
    return max(start, header - 1)  # with no gap above them, the others are the last table's remarks


def _side_by_side(block: Block) -> Iterator[Block]:
    """Cuts at each empty column that has a table of its own on either side. Others only make space."""
    head = block.lines[:HEAD_ROWS]
    used = sorted({column for line in head for column in line.filled})
    for last, first in pairwise(used):
        if first - last > 1 and _are_two_tables(_columns(head, 0, first), _columns(head, first)):
            yield Block(_columns(block.lines, 0, first), block.left)
            yield from _side_by_side(Block(_columns(block.lines, first), block.left + first))
            return
    yield block


def _columns(lines: list[Line], start: int, end: int | None = None) -> list[Line]:
    parts = (Line(line.position, line.cells[start:end]) for line in lines)
    return [part for part in parts if part.cells.count("") < len(part.cells)]


def _are_two_tables(left: list[Line], right: list[Line]) -> bool:
    """Whether the right side has rows of its own, and is not more columns of the left."""
    if not (_is_a_table(left) and _is_a_table(right)):
        return False
    left_rows, right_rows = (
        [line for line in left if is_wide(line)],
        [line for line in right if is_wide(line)],
    )
    has_no_gaps = right_rows[-1].position - right_rows[0].position < len(right_rows) * usual_step(right) + 2
    if not has_no_gaps or not all(0 in line.filled for line in right_rows[1:]):
        return False
    right_figures = figure_columns([line.cells for line in right_rows[1:]])
    both_have_figures = bool(right_figures and figure_columns([line.cells for line in left_rows[1:]]))
    if 0 in right_figures:  # with no labels of its own, only another length sets it apart
        difference = abs(len(left_rows) - len(right_rows))
        starts_level = left_rows[0].position == right_rows[0].position
        return both_have_figures and starts_level and difference > len(left) - len(left_rows)
    repeats_the_header = left_rows[0].text == right_rows[0].text
    return both_have_figures or repeats_the_header or left_rows[-1].position != right_rows[-1].position
