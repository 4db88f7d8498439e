"""Puts the runs of a printed table into its header and its rows."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from camel_core.workspace.printed.runs import Line, Run, gap_between, has_figures

MOST_HEADER_LINES = 4
# In heights of a line: the lines of one cell are at least this much closer than the rows are.
CLOSER = 0.12
# From left to right.
Span = tuple[float, float]


@dataclass
class PrintedTable:
    rows: list[list[str]]
    columns: list[Span]
    has_a_header: bool

    def goes_on_in(self, other: "PrintedTable") -> bool:
        """Whether the table at the top of the next page is more of this one."""
        if other.has_a_header:
            return other.rows[0] == self.rows[0]
        if len(self.columns) != len(other.columns):
            return False
        pairs = zip(self.columns, other.columns, strict=True)
        return all(mine[0] < theirs[1] and theirs[0] < mine[1] for mine, theirs in pairs)


def columns_under(run: Run, columns: list[Span]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if left < run.right and run.left < right]


def table_of(lines: list[Line], columns: list[Span]) -> PrintedTable:
    count = 0 if has_figures(lines[0]) else 1
    while 0 < count < min(len(lines) - 1, MOST_HEADER_LINES) and _is_more_header(lines, count, columns):
        count += 1
    rows = [_cells(runs, columns) for runs in _rows(lines[count:], columns)]
    if not count:
        return PrintedTable(rows, columns, has_a_header=False)
    return _without_split_columns(PrintedTable([_header(lines[:count], columns), *rows], columns, True))


def _is_more_header(lines: list[Line], at: int, columns: list[Span]) -> bool:
    above, line = lines[at - 1], lines[at]
    gap = gap_between(above, line)
    if has_figures(line) or gap > 0.9:
        return False
    if len(above) < len(line) or (line[1:] and line[0].left > columns[0][1]):
        return True
    return gap < 0.15 and len(line) < len(columns)


def _header(lines: list[Line], columns: list[Span]) -> list[str]:
    """Joins the lines from the bottom up, so that a heading over a group goes before each of its own."""
    headings = [""] * len(columns)
    for line in reversed(lines):
        upper, counts = _cells(line, columns, may_span=True), Counter(headings)
        # A group's heading is centred, and may touch only the middle one of its columns.
        reach = min((second.centre - first.centre for first, second in pairwise(line)), default=0) * 0.55
        for at, (left, right) in enumerate(columns):
            distance, nearest = min((abs(run.centre - (left + right) / 2), run.text) for run in line)
            if headings[at] and counts[headings[at]] > 1 and not upper[at] and distance < reach:
                upper[at] = nearest
        headings = [f"{above} {own}".strip() for above, own in zip(upper, headings, strict=True)]
    return headings


def _rows(lines: list[Line], columns: list[Span]) -> list[list[Run]]:
    """Joins the lines of a row whose cells are wrapped. Its main line has its figures, or all its cells."""
    is_main, widest = list(map(has_figures, lines)), max(map(len, lines))
    if not any(is_main):
        is_main = [len(line) == widest for line in lines]
    gaps = [0.0, *(gap_between(above, line) for above, line in pairwise(lines))]
    row_gap = median([gap for gap, main in zip(gaps[1:], is_main[1:], strict=True) if main] or [0])
    rows: list[list[Run]] = []
    waiting: list[Run] = []
    for at, line in enumerate(lines):
        is_indented, is_close = line[0].left >= columns[0][1], gaps[at] < row_gap - CLOSER
        if is_main[at]:
            goes_on = is_indented and is_close and gaps[at] < 0.35 and len(line) < widest / 2
        elif is_main[at + 1 : at + 2] == [True] and gaps[at + 1] < min(gaps[at], 0) - CLOSER:
            waiting += line  # the main line is centred beside it
            continue
        else:
            goes_on = is_indented or is_close or line[0].text[0].islower()
        if rows and goes_on:
            rows[-1] += line
        else:
            rows.append(waiting + line)
            waiting = []
    return rows


def _cells(runs: list[Run], columns: list[Span], may_span: bool = False) -> list[str]:
    cells: list[list[str]] = [[] for _ in columns]
    for run in runs:
        distances = [max(left - run.centre, run.centre - right) for left, right in columns]
        spanned = columns_under(run, columns) if may_span else []
        for at in spanned or [distances.index(min(distances))]:
            cells[at].append(run.text)
    return [" ".join(cell) for cell in cells]


def _without_split_columns(table: PrintedTable) -> PrintedTable:
    """Joins a column to the next if it has only that one's heading, or only its currency signs."""
    for right in range(len(table.columns) - 1, 0, -1):
        (header, *rows), left = table.rows, right - 1
        headed = [bool(header[column]) for column in (left, right)]
        filled = [any(row[column] for row in rows) for column in (left, right)]
        has_only_signs = filled[0] and all(len(row[left]) <= 1 and not row[left].isalnum() for row in rows)
        if has_only_signs or (headed[0] != headed[1] and filled == headed[::-1]):
            for row in table.rows:
                row[left : right + 1] = [" ".join(dict.fromkeys(filter(None, row[left : right + 1])))]
            table.columns[left : right + 1] = [(table.columns[left][0], table.columns[right][1])]
    return table
