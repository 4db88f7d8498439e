"""Finds the tables among a page's lines, by the columns in which their runs stand."""

from collections.abc import Iterator
from dataclasses import dataclass

from camel_core.workspace.printed.cells import MOST_HEADER_LINES, PrintedTable, Span, columns_under, table_of
from camel_core.workspace.printed.runs import Line, gap_between, has_a_wide_gap, has_figures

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


def with_tables(lines: list[Line]) -> Iterator[Line | PrintedTable]:
    """Gives the lines, with a table in place of those that make one."""
    done = start = 0
    while start < len(lines):
        end, columns = _aligned_from(lines, start)
        if not _is_a_table(lines[start:end], columns):
            start += 1
            continue
        top = _header_start(lines, done, start, columns)
        yield from lines[done:top]
        yield table_of(lines[top:end], columns)
        done = start = end
    yield from lines[done:]


def _aligned_from(lines: list[Line], start: int) -> tuple[int, list[Span]]:
    """Goes down from a line while the runs keep to their columns. Gives where that ends, and the columns."""
    columns = kept = [_Column(run.left, run.right, frozenset([start])) for run in lines[start]]
    end, widest_gap = start + 1, 0.0
    for at in range(start + 1, len(lines)) if columns[1:] else ():
        line, gap = lines[at], gap_between(lines[at - 1], lines[at])
        is_in_the_body = any(map(has_figures, lines[start : min(at, start + MOST_HEADER_LINES + 2)]))
        if gap >= WIDEST_ROW_GAP or at - end > LONGEST_CELL or line[0].height > 1.2 * lines[start][0].height:
            break
        # Words alone are the header of another table, or the lines that follow this one.
        is_apart = at > start + 1 and gap > 1.2 and 1 < len(line) < len(columns)
        if not has_figures(line) and (is_apart or (is_in_the_body and len(line) > len(columns))):
            break
        is_settled = at - start > 2 and len(line) <= len(columns)
        # Centred cells of different heights put their lines between each other's.
        # And figures that are set right may miss the headings that are set left.
        may_stray = gap < -0.35 or (
            not is_in_the_body and has_figures(line) and len(line) == len(columns) > 2
        )
        if not (grown := _with_line(columns, line, at, is_settled, may_stray)):
            break
        columns, widest_gap = grown, max(widest_gap, gap if line[1:] else 0)
        # A single run belongs to the table only if a row follows, or if it ends a wrapped cell.
        is_under_a_cell = any(abs(column.left - line[0].left) < 2 for column in columns[1:])
        is_wrapped = (
            (gap < 1.4 and is_under_a_cell)
            or gap < widest_gap - 0.4
            or (gap < 0.2 and line[0].left > columns[0].right)
        )
        if line[1:] or (end == at and is_wrapped):
            end, kept = at + 1, columns
    return end, [(column.left, column.right) for column in kept]


def _with_line(
    columns: list[_Column], line: Line, at: int, is_settled: bool, may_stray: bool
) -> list[_Column] | None:
    """Widens the columns to take in a line. None if it reaches over two, or mostly stands beside them.

    Until the columns are settled, two runs in one of them show that the lines above were something else.
    """
    strays = 0
    for run in line:
        met = [column for column in columns if column.left < run.right and run.left < column.right]
        lines = frozenset().union(*(column.lines for column in met))
        if len(lines) < sum(len(column.lines) for column in met) or (at in lines and not is_settled):
            return None
        strays += not met
        left = min([run.left, *(column.left for column in met)])
        right = max([run.right, *(column.right for column in met)])
        columns = [column for column in columns if column not in met] + [_Column(left, right, lines | {at})]
    return sorted(columns, key=lambda column: column.left) if may_stray or strays <= len(line) / 2 else None


def _is_a_table(lines: list[Line], columns: list[Span]) -> bool:
    rows = [line for line in lines if line[1:]]
    if len(columns) < 2 or len(rows) < (2 if len(columns) > 2 else 3):
        return False
    has_only_labels = len(columns) == 2 and all(len(row[0].text) <= 5 for row in rows)
    if has_only_labels and not any(row[1].is_a_figure for row in rows):  # a list with its bullets
        return False
    return sum(map(has_a_wide_gap, rows)) >= len(rows) / 2 or len(rows) > 4


def _header_start(lines: list[Line], first: int, start: int, columns: list[Span]) -> int:
    """Takes in the headings above that do not keep to the columns, as one over several does not."""
    top = start
    while top > first and start - top < MOST_HEADER_LINES - 1:
        line, below = lines[top - 1], lines[top]
        is_near = gap_between(line, below) < (
            WIDEST_ROW_GAP if has_figures(below) and len(line) > len(columns) / 2 else 0.9
        )
        is_a_title = line[0].height > 1.3 * below[0].height
        starts_inside = line[0].left > columns[0][1] or (
            line[1:] and len(columns_under(line[0], columns)) < 3
        )
        has_labels = any(run.text.endswith(":") for run in line)
        if not (is_near and starts_inside) or is_a_title or has_labels or has_figures(line):
            break
        top -= 1
    return top
