"""Sorts the lines under a header into data, the headings of groups, totals and remarks."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from camel_core.text import plural
from camel_core.workspace.tables.cells import HEAD_ROWS
from camel_core.workspace.tables.sheet import Line, usual_step, wide_lines
from camel_core.workspace.tables.totals import find_totals
from camel_core.workspace.tables.values import figure_columns, is_blank, value_in

# Such as "* Estimated", "(a) Revised", "(12 rows)" or "Source: the tills".
_START_OF_A_REMARK = re.compile(r"[#*†©]|\(\w\)|\(?\d+ rows?\b|.{1,30}:(?: |$)")


@dataclass
class Body:
    data: list[Line]
    totals: list[Line] = field(default_factory=list)
    # The heading that each line of data stands under, if the table has any.
    groups: list[str] = field(default_factory=list)


def start_of_remarks(lines: Sequence[Line], width: int) -> int:
    """Returns the index at which the notes under a table of `width` columns start, or len(lines) if none."""
    start = len(lines)
    if width < 2:
        return start
    rows = [line.cells for line in wide_lines(lines[:HEAD_ROWS])]
    prose = {column for row in rows for column, cell in enumerate(row) if len(str(cell).split()) > 3}
    figures, step = figure_columns(rows), usual_step(lines)
    is_in_a_side_note = False
    for at in range(len(lines) - 1, 0, -1):
        line, filled = lines[at], lines[at].filled
        is_set_apart = line.position - lines[at - 1].position > step
        is_a_pair = len(filled) == 2 < width
        is_labelled = is_a_pair and line.is_labelled
        is_half_empty = len(filled) <= width / 2 and len(figures) > 1
        is_sparse = len(filled) == 1 or is_half_empty or (is_a_pair and is_set_apart)
        if not is_labelled and (not is_sparse or any(map(value_in, line.cells))):
            break
        # Indented words under the figures are a note, and so are the short lines above them, up to a gap.
        is_under_figures = any(not is_blank(line.cells[column]) for column in figures & set(filled))
        if is_under_figures and filled[0] > lines[0].filled[0]:
            is_in_a_side_note = True
        first = str(line.cells[filled[0]])
        is_a_sentence = filled[0] not in prose and len(first.split()) > 3
        looks_like_a_remark = is_labelled or is_a_sentence or _START_OF_A_REMARK.match(first)
        if looks_like_a_remark or is_set_apart or is_in_a_side_note:
            start = at
        if is_set_apart:
            is_in_a_side_note = False
    return start


def split_body(
    lines: list[Line], header: Sequence[Line], sum_rows: Collection[int], notes: list[str]
) -> Body:
    """Separates the data from repeated headers, group headings and totals, and notes each of those.

    The lines must be of one length. `sum_rows` are the positions of those with a formula for a sum.
    """
    header_rows = [line.cells for line in wide_lines(header)]
    kept = [line for line in lines if line.cells not in header_rows]
    if repeats := len(lines) - len(kept):
        notes.append(f"The header is repeated in {plural(repeats, 'row')}, left out.")
    body, step = _take_out_group_headings(kept), usual_step(kept)
    if body.groups:
        notes.append(
            f"Headings such as {kept[0].quoted} are not data. They are kept in a column of their own."
        )
    data = body.data
    group_starts = {at for at in range(1, len(data)) if data[at].position - data[at - 1].position > step}
    formula_rows = {at for at, line in enumerate(data) if line.position in sum_rows}
    if len(formula_rows) > len(kept) / 2:  # such as a running balance
        formula_rows = set()
    totals = find_totals([line.cells for line in data], group_starts, formula_rows)
    for line in (data[at] for at in totals.doubtful):
        notes.append(
            f"Row {line.position + 1} equals the sum of the others, and is kept as data: {line.quoted}."
        )
    if totals.sure:
        body.totals = [data[at] for at in sorted(totals.sure)]
        body.data = [line for at, line in enumerate(data) if at not in totals.sure]
        body.groups = [group for at, group in enumerate(body.groups) if at not in totals.sure]
        notes.append(_note_on_totals(body.totals))
    return body


def _note_on_totals(totals: list[Line]) -> str:
    *earlier, last = totals
    note = f"Row {last.position + 1} is a total and not data"
    if earlier:
        verb = "are" if len(earlier) > 1 else "is"
        note += f", nor {verb} {plural(len(earlier), 'more such row')}"
    return f"{note}: {last.quoted}."


def _take_out_group_headings(lines: list[Line]) -> Body:
    """Moves the lines that only head a group of rows into `groups`, if the table starts with such a line."""
    if not lines or lines[0].is_wide:
        return Body(lines)
    is_heading = [line.filled == lines[0].filled and not value_in(line.text) for line in lines]
    has_an_empty_group = any(first and second for first, second in pairwise([*is_heading, True]))
    has_figures = figure_columns([line.cells for line in wide_lines(lines[1:HEAD_ROWS])])
    # A single heading may be a row whose figures are missing.
    if not is_heading[0] or sum(is_heading) == 1 or has_an_empty_group or not has_figures:
        return Body(lines)
    body, group = Body([]), ""
    for at, line in enumerate(lines):
        if is_heading[at]:
            group = line.text
        else:
            body.data.append(line)
            body.groups.append(group)
    return body
