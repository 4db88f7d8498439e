"""Finds the tables among a page's lines, by the columns in which their runs stand."""

from collections.abc import Iterator
from dataclasses import dataclass

from camel_core.workspace.printed.cells import MOST_HEADER_LINES, PrintedTable, Span, columns_under, table_of
from camel_core.workspace.printed.runs import INTERLEAVED, Line, Run, gap_between, has_a_wide_gap, has_figures

# In heights of a line.
WIDEST_ROW_GAP = 2.6
# So many lines of a single run, one after another, are no wrapped cell any more.
LONGEST_CELL = 8


@dataclass(frozen=True)
class _Column:
    left: float
    right: float
    # The lines that have a run in it.
    lines: frozenset[int]


def split_at_tables(lines: list[Line]) -> Iterator[list[Line] | PrintedTable]:
    """Yields the tables among the lines, and the stretches of lines around them, which may be empty."""
    done = start = 0
    while start < len(lines):
        end, columns = _aligned_lines(lines, start)
        if not _is_a_table(lines[start:end], columns):
            start += 1
            continue
        top = _header_start(lines, done, start, columns)
        yield lines[done:top]
        yield table_of(lines[top:end], columns)
        done = start = end
    yield lines[done:]


def _aligned_lines(lines: list[Line], start: int) -> tuple[int, list[Span]]:
    """Follows the lines from `start` while their runs keep to columns. Returns the end and the columns."""
    if len(lines[start]) < 2:
        return start + 1, []
    columns = table_columns = [_Column(run.left, run.right, frozenset([start])) for run in lines[start]]
    end, widest_gap = start + 1, 0.0
    for at in range(start + 1, len(lines)):
        line, gap = lines[at], gap_between(lines[at - 1], lines[at])
        if gap >= WIDEST_ROW_GAP or at - end > LONGEST_CELL or line[0].height > 1.2 * lines[start][0].height:
            break
        is_in_the_body = any(map(has_figures, lines[start : min(at, start + MOST_HEADER_LINES + 2)]))
        # Words alone are the header of another table, or the lines that follow this one.
        is_apart = at > start + 1 and gap > 1.2 and 1 < len(line) < len(columns)
        if not has_figures(line) and (is_apart or (is_in_the_body and len(line) > len(columns))):
            break
        is_settled = at - start > 2 and len(line) <= len(columns)
        # The first figures, which are set right, may miss the headings, which are set left.
        is_the_first_row = not is_in_the_body and has_figures(line) and len(line) == len(columns) > 2
        columns = _widened(columns, line, at, is_settled, may_stray=is_the_first_row or gap < INTERLEAVED)
        if not columns:
            break
        # A single run belongs to the table only if a row follows, or if it ends a wrapped cell.
        if len(line) > 1:
            widest_gap = max(widest_gap, gap)
        if len(line) > 1 or (end == at and _ends_a_cell(line[0], gap, widest_gap, columns)):
            end, table_columns = at + 1, columns
    return end, [Span(column.left, column.right) for column in table_columns]


def _ends_a_cell(run: Run, gap: float, widest_gap: float, columns: list[_Column]) -> bool:
    """Whether a line's only run is the wrapped rest of a cell, by its place and the gap above it."""
    is_under_a_cell = gap < 1.4 and any(abs(column.left - run.left) < 2 for column in columns[1:])
    is_closer_than_rows = gap < widest_gap - 0.4
    is_close_and_indented = gap < 0.2 and run.left > columns[0].right
    return is_under_a_cell or is_closer_than_rows or is_close_and_indented


def _widened(columns: list[_Column], line: Line, at: int, is_settled: bool, may_stray: bool) -> list[_Column]:
    """Widens the columns to take in the line at index `at`. Returns [] if it does not fit them.

    It does not fit if it has a run across two cells, two runs in one column (allowed once `is_settled`), or
    most of its runs outside every column (allowed if `may_stray`).
    """
    strays = 0
    for run in line:
        touched = [column for column in columns if column.left < run.right and run.left < column.right]
        lines = frozenset().union(*(column.lines for column in touched))
        # The union is smaller than the sum if some line has a run in two of these columns.
        joins_two_cells = len(lines) < sum(len(column.lines) for column in touched)
        is_second_in_its_column = at in lines
        if joins_two_cells or (is_second_in_its_column and not is_settled):
            return []
        if not touched:
            strays += 1
        left = min([run.left, *(column.left for column in touched)])
        right = max([run.right, *(column.right for column in touched)])
        columns = [column for column in columns if column not in touched]
        columns.append(_Column(left, right, lines | {at}))
    if strays > len(line) / 2 and not may_stray:
        return []
    return sorted(columns, key=lambda column: column.left)


def _is_a_table(lines: list[Line], columns: list[Span]) -> bool:
    """Whether aligned lines have enough rows and wide enough gaps for a table."""
    rows = [line for line in lines if len(line) > 1]
    fewest_rows = 2 if len(columns) > 2 else 3
    if len(columns) < 2 or len(rows) < fewest_rows:
        return False
    has_only_labels = len(columns) == 2 and all(len(row[0].text) <= 5 for row in rows)
    if has_only_labels and not any(row[1].is_a_figure for row in rows):  # a list with its bullets
        return False
    return sum(map(has_a_wide_gap, rows)) >= len(rows) / 2 or len(rows) > 4


def _header_start(lines: list[Line], first: int, start: int, columns: list[Span]) -> int:
    """Returns the index, from `first` on, at which the header of the table found at `start` begins.

    It may begin higher up, since a heading over several columns does not keep to them.
    """
    top = start
    while top > first and start - top < MOST_HEADER_LINES - 1:
        line, below = lines[top - 1], lines[top]
        widest_gap = WIDEST_ROW_GAP if has_figures(below) and len(line) > len(columns) / 2 else 0.9
        is_a_title = line[0].height > 1.3 * below[0].height
        has_labels = any(run.text.endswith(":") for run in line)
        if gap_between(line, below) >= widest_gap or is_a_title or has_labels or has_figures(line):
            break
        is_indented = line[0].left > columns[0].right
        is_in_cells = len(line) > 1 and len(columns_under(line[0], columns)) < 3
        if not (is_indented or is_in_cells):
            break
        top -= 1
    return top
