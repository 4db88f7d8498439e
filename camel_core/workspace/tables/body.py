"""Sorts the lines under a header into data, the headings of groups, totals and remarks."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from camel_core.text import plural, shorten
from camel_core.workspace.tables.blocks import is_wide, usual_step
from camel_core.workspace.tables.cells import HEAD_ROWS
from camel_core.workspace.tables.sheet import Line
from camel_core.workspace.tables.totals import find_totals
from camel_core.workspace.tables.values import figure_columns, is_blank, value_in

_REMARK = re.compile(r"[#*†©]|\(\w\)|\(?\d+ rows?\b|.{1,30}:(?: |$)")


@dataclass
class Body:
    data: list[Line]
    totals: list[Line] = field(default_factory=list)
    # The heading that each line of data stands under, if the table has any.
    groups: list[str] = field(default_factory=list)


def quoted(line: Line) -> str:
    return f"“{shorten(line.text.replace(' | ', ', '), 50)}”"


def closing_remarks(lines: Sequence[Line], width: int) -> int:
    """Counts the last lines that are remarks on a table of this width."""
    full = [line.cells for line in lines[:HEAD_ROWS] if is_wide(line)]
    prose = {column for row in full for column, cell in enumerate(row) if len(str(cell).split()) > 3}
    figures, step = figure_columns(full), usual_step(lines)
    start, is_scattered = len(lines), False
    for at in range(len(lines) - 1, 0, -1) if width > 1 else ():
        line, filled = lines[at], lines[at].filled
        first = str(line.cells[filled[0]])
        is_set_apart = line.position - lines[at - 1].position > step
        is_a_pair = len(filled) == 2 < width
        is_labelled = is_a_pair and first.endswith(":")
        is_half_empty = len(filled) <= width / 2 and len(figures) > 1
        is_sparse = len(filled) == 1 or is_half_empty or (is_a_pair and is_set_apart)
        if not is_labelled and (not is_sparse or any(value_in(line.cells[column]) for column in filled)):
            break
        is_a_sentence = filled[0] not in prose and len(first.split()) > 3
        # Words that stray among the figures take the short lines next to them along.
        if filled[0] > lines[0].filled[0] and any(
            not is_blank(line.cells[column]) for column in figures & set(filled)
        ):
            is_scattered = True
        if is_set_apart or is_labelled or is_a_sentence or is_scattered or _REMARK.match(first):
            start = at
        if is_set_apart:
            is_scattered = False
    return len(lines) - start


def sort_body(lines: list[Line], header: Sequence[Line], summing: Collection[int], notes: list[str]) -> Body:
    """The lines must be of one length. `summing` are the positions of those with a formula for a sum."""
    headings = [line.cells for line in header if is_wide(line)]
    kept = [line for line in lines if line.cells not in headings]
    if repeats := len(lines) - len(kept):
        notes.append(f"The header is repeated in {plural(repeats, 'row')}, left out.")
    body, step = _grouped(kept), usual_step(kept)
    if body.groups:
        notes.append(
            f"Headings such as {quoted(kept[0])} are not data. They are kept in a column of their own."
        )
    starts = [
        at for at, (above, line) in enumerate(pairwise(body.data), 1) if line.position - above.position > step
    ]
    by_formula = [at for at, line in enumerate(body.data) if line.position in summing]
    totals = find_totals(
        [line.cells for line in body.data], starts, by_formula if len(by_formula) <= len(kept) / 2 else []
    )
    for at in totals.doubtful:
        line = body.data[at]
        notes.append(
            f"Row {line.position + 1} equals the sum of the others, and is kept as data: {quoted(line)}."
        )
    if totals.sure:
        body.totals, left_out = [body.data[at] for at in totals.sure], set(totals.sure)
        last, more = body.totals[-1], len(left_out) - 1
        others = f", nor {'are' if more > 1 else 'is'} {plural(more, 'more such row')}" if more else ""
        notes.append(f"Row {last.position + 1} is a total and not data{others}: {quoted(last)}.")
        body.data = [line for at, line in enumerate(body.data) if at not in left_out]
        body.groups = [group for at, group in enumerate(body.groups) if at not in left_out]
    return body


def _grouped(lines: list[Line]) -> Body:
    """Takes out the lines that only head a group of rows. That is so if the table starts with one."""
    if not lines or is_wide(lines[0]):
        return Body(lines)
    is_heading = [line.filled == lines[0].filled and not value_in(line.text) for line in lines]
    heads_rows = all(not (first and second) for first, second in pairwise([*is_heading, True]))
    if not (
        is_heading[0]
        and heads_rows
        and figure_columns([line.cells for line in lines[1:HEAD_ROWS] if is_wide(line)])
    ):
        return Body(lines)
    if sum(is_heading) == 1:  # it may be a row whose figures are missing
        return Body(lines)
    body, group = Body([]), ""
    for line, heads in zip(lines, is_heading, strict=True):
        if heads:
            group = line.text
        else:
            body.data.append(line)
            body.groups.append(group)
    return body
