"""Puts the runs of a printed table into its header and its rows."""

import math
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from camel_core.workspace.printed.runs import INTERLEAVED, Line, Run, gap_between, has_figures

MOST_HEADER_LINES = 4
# In heights of a line: the lines of one cell are at least this much closer than the rows are.
CLOSER = 0.12


class Span(NamedTuple):
    left: float
    right: float


@dataclass
class PrintedTable:
    rows: list[list[str]]
    columns: list[Span]
    has_a_header: bool

    def continues_in(self, other: "PrintedTable") -> bool:
        """Whether the table at the top of the next page is more of this one."""
        if other.has_a_header:
            return other.rows[0] == self.rows[0]
        if len(self.columns) != len(other.columns):
            return False
        pairs = zip(self.columns, other.columns, strict=True)
        return all(mine.left < theirs.right and theirs.left < mine.right for mine, theirs in pairs)


def columns_under(run: Run, columns: list[Span]) -> list[int]:
    """Returns the indexes of the columns that a run overlaps."""
    return [at for at, (left, right) in enumerate(columns) if left < run.right and run.left < right]


def table_of(lines: list[Line], columns: list[Span]) -> PrintedTable:
    """Sorts lines into a header and rows of cells. A first line with figures is no header."""
    if has_figures(lines[0]):
        return PrintedTable(_rows(lines, columns), columns, has_a_header=False)
    end = 1
    while end < min(len(lines) - 1, MOST_HEADER_LINES) and _continues_the_header(lines, end, columns):
        end += 1
    header, body = lines[:end], lines[end:]
    columns = _join_offset_columns(columns, max(header, key=len), body)
    table = PrintedTable([_header(header, columns), *_rows(body, columns)], columns, has_a_header=True)
    _join_currency_columns(table)
    return table


def _join_offset_columns(columns: list[Span], header: Line, body: list[Line]) -> list[Span]:
    """Joins a heading with no cells under it to cells with no heading, on its right or else on its left."""
    headed = {at for run in header for at in columns_under(run, columns)}
    filled = {at for line in body for run in line for at in columns_under(run, columns)}
    spans, unheaded = dict(enumerate(columns)), filled - headed
    for at in sorted(headed - filled):
        other = at + 1 if at + 1 in unheaded else at - 1
        if other in unheaded:
            unheaded.remove(other)
            spans[other] = Span(columns[min(at, other)].left, columns[max(at, other)].right)
            del spans[at]
    return list(spans.values())


def _continues_the_header(lines: list[Line], at: int, columns: list[Span]) -> bool:
    """Whether the line at this index belongs to the header above it."""
    above, line = lines[at - 1], lines[at]
    gap = gap_between(above, line)
    row_gaps = [gap_between(upper, lower) for upper, lower in pairwise(lines[at:]) if has_figures(lower)]
    if has_figures(line) or gap > max(0.9, median(row_gaps or [0]) + CLOSER):
        return False
    if gap > INTERLEAVED > gap_between(line, lines[at + 1]):  # it starts a row of centred cells
        return False
    skips_the_first_column = len(line) > 1 and line[0].left > columns[0].right
    is_wrapped = gap < 0.15 and len(line) < len(columns)
    return len(above) < len(line) or skips_the_first_column or is_wrapped


def _header(lines: list[Line], columns: list[Span]) -> list[str]:
    """Joins a header's lines into one heading a column. A group's heading goes before each under it."""
    headings = [""] * len(columns)
    for line in reversed(lines):
        upper, counts_below = _headings_in(line, columns), Counter(headings)
        # A group's heading is centred, and may touch only the middle one of its columns.
        spacing = min((second.centre - first.centre for first, second in pairwise(line)), default=0)
        for at, (left, right) in enumerate(columns):
            distance, nearest = min((abs(run.centre - (left + right) / 2), run.text) for run in line)
            is_in_a_group = headings[at] and counts_below[headings[at]] > 1  # as Q1 is under each year
            if is_in_a_group and not upper[at] and distance < spacing * 0.55:
                upper[at] = nearest
        headings = [f"{above} {below}".strip() for above, below in zip(upper, headings, strict=True)]
    return headings


def _headings_in(line: Line, columns: list[Span]) -> list[str]:
    """Puts each run over the columns that it touches, or else over the next free one to its right.

    A spreadsheet sets a heading left, and the figures under it right.
    """
    headings, between_columns = [""] * len(columns), []
    for run in line:
        touched = columns_under(run, columns)
        for at in touched:
            headings[at] = f"{headings[at]} {run.text}".strip()
        if not touched:
            between_columns.append(run)
    for run in between_columns:
        at = next((at for at, span in enumerate(columns) if span.left >= run.right), len(columns) - 1)
        if at > 0 and headings[at] and not headings[at - 1]:
            at -= 1
        headings[at] = f"{headings[at]} {run.text}".strip()
    return headings


def _rows(lines: list[Line], columns: list[Span]) -> list[list[str]]:
    """Groups lines into rows of cells. A row has a main line, with its figures, and any wrapped lines."""
    is_main = [has_figures(line) for line in lines]
    if not any(is_main):
        widest = max(map(len, lines))
        is_main = [len(line) == widest for line in lines]
    gaps = [0.0, *(gap_between(above, line) for above, line in pairwise(lines))]
    if any(is_main[at] and gap < INTERLEAVED for at, gap in enumerate(gaps)):
        rows = _centred_rows(lines, is_main)
    else:
        rows = _top_aligned_rows(lines, is_main, gaps, columns)
    return [_cells(runs, columns) for runs in rows]


def _centred_rows(lines: list[Line], is_main: list[bool]) -> list[list[Run]]:
    """Groups lines into rows whose cells are centred vertically, around the line with the row's figures."""
    rows: list[list[Run]] = []
    top, bottom = 0.0, -math.inf
    for at, line in enumerate(lines):
        if line[0].middle > bottom and (any(is_main[at:]) or not rows):
            rows.append([])
            top, bottom = line[0].middle, math.inf
        if is_main[at] and bottom == math.inf:  # the row's end is not known until its main line
            # A centred row reaches as far below that line as above it.
            bottom = 2 * line[0].middle - top + line[0].height / 3
        rows[-1] += line
    return rows


def _top_aligned_rows(
    lines: list[Line], is_main: list[bool], gaps: list[float], columns: list[Span]
) -> list[list[Run]]:
    """Groups lines into rows whose wrapped text hangs below. `gaps` has the gap above each line."""
    widest = max(map(len, lines))
    row_gap = median([gaps[at] for at in range(1, len(lines)) if is_main[at]] or [0])
    rows: list[list[Run]] = []
    for at, line in enumerate(lines):
        is_indented, is_close = line[0].left >= columns[0].right, gaps[at] < row_gap - CLOSER
        if is_main[at]:
            continues = is_indented and is_close and gaps[at] < 0.35 and len(line) < widest / 2
        else:
            continues = is_indented or is_close or line[0].text[0].islower()
        if rows and continues:
            rows[-1] += line
        else:
            rows.append(list(line))
    return rows


def _cells(runs: list[Run], columns: list[Span]) -> list[str]:
    """Puts each of a row's runs into the nearest column."""
    cells = [""] * len(columns)
    for run in runs:
        distances = [max(left - run.centre, run.centre - right) for left, right in columns]
        at = distances.index(min(distances))
        is_hyphenated = cells[at].endswith("-") and cells[at][-2:-1].isalpha()
        space = "" if is_hyphenated else " "
        cells[at] = f"{cells[at]}{space}{run.text}".strip()
    return cells


def _join_currency_columns(table: PrintedTable) -> None:
    """Joins each column that has only currency symbols to the figures after it."""
    for at in reversed(range(len(table.columns) - 1)):
        symbols = {row[at] for row in table.rows[1:]} - {""}
        if symbols and all(len(symbol) == 1 and unicodedata.category(symbol) == "Sc" for symbol in symbols):
            for row in table.rows:
                figure = row.pop(at + 1)
                if figure != row[at]:  # a heading may stand over both
                    row[at] = f"{row[at]} {figure}".strip()
            right = table.columns.pop(at + 1).right
            table.columns[at] = Span(table.columns[at].left, right)
