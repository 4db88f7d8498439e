"""Splits a sheet that holds several tables, one under another or side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_low

from camel_core.workspace.tables.cells import HEAD_ROWS
from camel_core.workspace.tables.sheet import Line, filled_count, usual_step, wide_lines
from camel_core.workspace.tables.values import figure_columns, is_blank, is_year, value_in

# How many rows above and below a possible header are looked at.
NEIGHBOURS = 12
# More lines of a label and a value than this are a table, and not a table's preamble.
LONGEST_FORM = 7


@dataclass
class Block:
    """One table, with its titles and remarks."""

    lines: list[Line]
    # The sheet's column in which the lines' cells start.
    left: int = 0


def blocks_of(lines: list[Line]) -> list[Block]:
    """Splits a sheet's lines into one block for each table."""
    blocks: list[Block] = []
    for strip in _split_side_by_side(Block(lines)):
        for block in _split_stacked(strip):
            blocks += _split_side_by_side(block)
    return blocks


def _split_stacked(block: Block) -> list[Block]:
    """Splits tables that stand one under another, at each new header that follows a gap or a title."""
    lines, step = block.lines, usual_step(block.lines)
    starts = [0]
    for at in range(2, len(lines) - 1):
        follows_a_break = not lines[at - 1].is_wide or lines[at].position - lines[at - 1].position > step
        if follows_a_break and lines[at].is_wide and _starts_a_table(lines, starts[-1], at, step):
            previous = lines[starts[-1] : min(at, starts[-1] + HEAD_ROWS)]
            # At the top of a sheet, a few labels with their values belong to the table below.
            if _is_a_table(previous) or (len(starts) > 1 and _has_figures(previous)):
                starts.append(_first_title(lines, at, step))
    last = lines[starts[-1] : starts[-1] + HEAD_ROWS]
    if len(starts) > 1 and not (_is_a_table(last) or _has_figures(last)):
        starts.pop()
    return [Block(lines[start:end], block.left) for start, end in pairwise([*starts, len(lines)])]


def _starts_a_table(lines: list[Line], start: int, at: int, step: int) -> bool:
    """Whether the line at index `at` starts another table than the one that began at `start`."""
    line, previous = lines[at], lines[at - 1]
    has_a_title = not previous.is_wide
    first_rows = [other.cells for other in lines[start : min(at - 1, start + NEIGHBOURS)]]
    if line.cells in first_rows:  # without a new title, a repeated header is only the next page
        return has_a_title and previous.cells not in first_rows
    above = wide_lines(lines[max(start, at - NEIGHBOURS) : at])
    is_set_apart = has_a_title and previous.position - lines[at - 2].position > step
    if is_set_apart and _is_a_narrower_list(lines[at : at + 2], above):
        return True
    return _is_a_new_header(line, above, wide_lines(lines[at + 1 : at + 5]))


def _has_figures(lines: list[Line]) -> bool:
    """Whether the lines have a column of figures. Labelled lines, such as "Printed: 1 May", do not count."""
    rows = [line.cells for line in wide_lines(lines) if not line.is_labelled]
    return len(rows) > 1 and bool(figure_columns(rows))


def _is_a_new_header(line: Line, above: list[Line], below: list[Line]) -> bool:
    """Whether a line has words where the rows above it, or those below it, have figures."""
    columns = {column for column in line.filled if not is_blank(line.cells[column])}
    figures = {column for column in columns if value_in(line.cells[column])}
    if figures and not _are_year_headings(line, figures, above):
        return False
    rows_above, rows_below = [other.cells for other in above[1:]], [other.cells for other in below]
    if words_under_figures := columns & figure_columns(rows_above):
        # A word that the table has elsewhere, such as "pending", is a value.
        neighbours = {cell for row in rows_above + rows_below for cell in row}
        return bool(below) and any(line.cells[column] not in neighbours for column in words_under_figures)
    if columns & figure_columns(rows_below):
        return True
    # Between tables of words alone, only the shape tells.
    shapes_above = {tuple(other.filled) for other in above}
    is_regular = len(below) > 1 and all(other.filled == line.filled for other in below[:2])
    return is_regular and len(shapes_above) == 1 and tuple(line.filled) not in shapes_above


def _is_a_narrower_list(lines: list[Line], above: list[Line]) -> bool:
    """Whether the lines are label-value pairs below a wider table, as a list of assumptions may be."""
    width_above = median_low([len(line.filled) for line in above] or [0])
    return width_above > 2 and all(len(line.filled) == 2 for line in lines)


def _are_year_headings(line: Line, columns: set[int], above: list[Line]) -> bool:
    """Whether a line has years in these columns, and the row above it has none there."""
    previous = above[-1].cells if above else []
    has_years_above = any(is_year(cell) for column, cell in enumerate(previous) if column in columns)
    return all(is_year(line.cells[column]) for column in columns) and not has_years_above


def _is_a_table(lines: Sequence[Line]) -> bool:
    """Whether the lines are more than titles, or labels with their values such as "Author: Al"."""
    wide = wide_lines(lines)
    if len(wide) < 2 or all(line.is_labelled for line in wide):
        return False
    if len(wide) > LONGEST_FORM or sum(len(line.filled) > 2 for line in wide) > 1:
        return True
    # A short list is a table if it ends in two or more figures of one kind, under a heading.
    last_cells = [line.cells[line.filled[-1]] for line in wide]
    from_the_bottom = [value_in(cell) for cell in reversed(last_cells[1:])]
    last = from_the_bottom[0]
    figures = list(takewhile(lambda value: type(value) is type(last), from_the_bottom)) if last else []
    heading = last_cells[-1 - len(figures)]
    return len(figures) > 1 and (is_year(heading) or not value_in(heading))


def _first_title(lines: list[Line], header: int, step: int) -> int:
    """Returns the index of the first of the titles that stand together above a header.

    `step` is the usual distance between lines, and a greater one is a gap.
    """
    start = header
    while start and not lines[start - 1].is_wide:
        start -= 1
        if lines[start].position - lines[start - 1].position > step:
            return start
    return max(start, header - 1)  # with no gap above them, the others are the last table's remarks


def _split_side_by_side(block: Block) -> Iterator[Block]:
    """Splits tables that stand side by side, at each empty column that has a table on either side."""
    head = block.lines[:HEAD_ROWS]
    used = sorted({column for line in head for column in line.filled})
    for before, column in pairwise(used):
        if column - before > 1 and _are_two_tables(crop(head, 0, column), crop(head, column)):
            yield Block(crop(block.lines, 0, column), block.left)
            yield from _split_side_by_side(Block(crop(block.lines, column), block.left + column))
            return
    yield block


def crop(lines: list[Line], start: int, end: int | None = None) -> list[Line]:
    """Cuts lines down to the columns from `start` to before `end`, and drops those that are then empty."""
    cropped = (Line(line.position, line.cells[start:end]) for line in lines)
    return [line for line in cropped if filled_count(line.cells)]


def _are_two_tables(left: list[Line], right: list[Line]) -> bool:
    """Whether the right side is a separate table, and not more columns of the left."""
    if not (_is_a_table(left) and _is_a_table(right)):
        return False
    left_rows, right_rows = wide_lines(left), wide_lines(right)
    has_gaps = right_rows[-1].position - right_rows[0].position >= len(right_rows) * usual_step(right) + 2
    fills_its_first_column = all(0 in line.filled for line in right_rows[1:])
    if has_gaps or not fills_its_first_column:
        return False
    right_figures = figure_columns([line.cells for line in right_rows[1:]])
    both_have_figures = bool(right_figures and figure_columns([line.cells for line in left_rows[1:]]))
    if 0 in right_figures:  # it has no labels, so only another length sets it apart
        difference = abs(len(left_rows) - len(right_rows))
        starts_level = left_rows[0].position == right_rows[0].position
        single_cell_lines = len(left) - len(left_rows)
        return both_have_figures and starts_level and difference > single_cell_lines
    repeats_the_header = left_rows[0].text == right_rows[0].text
    return both_have_figures or repeats_the_header or left_rows[-1].position != right_rows[-1].position
