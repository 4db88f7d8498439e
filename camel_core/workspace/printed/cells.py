"""Puts the runs of a printed table into its header and its rows."""

import math
import unicodedata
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
    if count:
        columns = _under_their_headings(columns, max(lines[:count], key=len), lines[count:])
    rows = [_cells(runs, columns) for runs in _rows(lines[count:], columns)]
    if not count:
        return PrintedTable(rows, columns, has_a_header=False)
    return _with_signs_joined(PrintedTable([_header(lines[:count], columns), *rows], columns, True))


def _under_their_headings(columns: list[Span], header: Line, body: list[Line]) -> list[Span]:
    """Joins each column that has only a heading to its neighbour that has none, the right one first."""
    headed = {at for run in header for at in columns_under(run, columns)}
    filled = {at for line in body for run in line for at in columns_under(run, columns)}
    spans, free = dict(enumerate(columns)), filled - headed
    for at in sorted(headed - filled):
        if (other := next((other for other in (at + 1, at - 1) if other in free), None)) is not None:
            free.remove(other)
            spans[other] = columns[min(at, other)][0], columns[max(at, other)][1]
            del spans[at]
    return list(spans.values())


def _is_more_header(lines: list[Line], at: int, columns: list[Span]) -> bool:
    above, line = lines[at - 1], lines[at]
    gap = gap_between(above, line)
    rows = [gap_between(*pair) for pair in pairwise(lines[at:]) if has_figures(pair[1])]
    if has_figures(line) or gap > max(0.9, median(rows or [0]) + CLOSER):
        return False
    if gap > -0.35 > gap_between(line, lines[at + 1]):  # it starts a row of centred cells
        return False
    if len(above) < len(line) or (line[1:] and line[0].left > columns[0][1]):
        return True
    return gap < 0.15 and len(line) < len(columns)


def _header(lines: list[Line], columns: list[Span]) -> list[str]:
    """Joins the lines from the bottom up, so that a heading over a group goes before each of its own."""
    headings = [""] * len(columns)
    for line in reversed(lines):
        upper, counts = _headings_in(line, columns), Counter(headings)
        # A group's heading is centred, and may touch only the middle one of its columns.
        reach = min((second.centre - first.centre for first, second in pairwise(line)), default=0) * 0.55
        for at, (left, right) in enumerate(columns):
            distance, nearest = min((abs(run.centre - (left + right) / 2), run.text) for run in line)
            if headings[at] and counts[headings[at]] > 1 and not upper[at] and distance < reach:
                upper[at] = nearest
        headings = [f"{above} {own}".strip() for above, own in zip(upper, headings, strict=True)]
    return headings


def _headings_in(line: Line, columns: list[Span]) -> list[str]:
    """Puts each run over the columns that it touches, or else over the next free one to its right.

    A spreadsheet sets a heading left, and the figures under it right.
    """
    headings = [""] * len(columns)
    for run in line:
        for at in columns_under(run, columns):
            headings[at] = f"{headings[at]} {run.text}".strip()
    for run in (run for run in line if not columns_under(run, columns)):
        right = next((at for at, (left, _) in enumerate(columns) if left >= run.right), len(columns) - 1)
        at = right - 1 if headings[right] and right and not headings[right - 1] else right
        headings[at] = f"{headings[at]} {run.text}".strip()
    return headings


def _centred_rows(lines: list[Line], is_main: list[bool]) -> list[list[Run]]:
    """Gives each row as many lines below its main one as it has above."""
    rows: list[list[Run]] = []
    top, bottom = 0.0, -math.inf
    for at, line in enumerate(lines):
        if line[0].middle > bottom and (any(is_main[at:]) or not rows):
            rows.append([])
            top, bottom = line[0].middle, math.inf
        if is_main[at] and bottom == math.inf:
            bottom = 2 * line[0].middle - top + line[0].height / 3
        rows[-1] += line
    return rows


def _rows(lines: list[Line], columns: list[Span]) -> list[list[Run]]:
    """Joins the lines of a row whose cells are wrapped. Its main line has its figures, or all its cells."""
    is_main, widest = list(map(has_figures, lines)), max(map(len, lines))
    if not any(is_main):
        is_main = [len(line) == widest for line in lines]
    gaps = [0.0, *(gap_between(above, line) for above, line in pairwise(lines))]
    row_gap = median([gap for gap, main in zip(gaps[1:], is_main[1:], strict=True) if main] or [0])
    if any(main and gap < -0.35 for main, gap in zip(is_main, gaps, strict=True)):
        return _centred_rows(lines, is_main)
    rows: list[list[Run]] = []
    for at, line in enumerate(lines):
        is_indented, is_close = line[0].left >= columns[0][1], gaps[at] < row_gap - CLOSER
        if is_main[at]:
            goes_on = is_indented and is_close and gaps[at] < 0.35 and len(line) < widest / 2
        else:
            goes_on = is_indented or is_close or line[0].text[0].islower()
        if rows and goes_on:
            rows[-1] += line
        else:
            rows.append(list(line))
    return rows


def _cells(runs: list[Run], columns: list[Span]) -> list[str]:
    cells = [""] * len(columns)
    for run in runs:
        distances = [max(left - run.centre, run.centre - right) for left, right in columns]
        at = distances.index(min(distances))
        is_broken = cells[at].endswith("-") and cells[at][-2:-1].isalpha()
        cells[at] = f"{cells[at]}{'' if is_broken else ' '}{run.text}".strip()
    return cells


def _with_signs_joined(table: PrintedTable) -> PrintedTable:
    """Joins a column that has only currency signs to the figures after it."""
    for right in range(len(table.columns) - 1, 0, -1):
        left, signs = right - 1, {row[right - 1] for row in table.rows[1:]} - {""}
        if signs and all(len(sign) == 1 and unicodedata.category(sign) == "Sc" for sign in signs):
            for row in table.rows:
                row[left : right + 1] = [" ".join(dict.fromkeys(filter(None, row[left : right + 1])))]
            table.columns[left : right + 1] = [(table.columns[left][0], table.columns[right][1])]
    return table
