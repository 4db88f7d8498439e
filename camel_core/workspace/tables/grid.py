"""Makes tables of a sheet's rows. Whatever is guessed or left out is noted."""

from collections.abc import Sequence
from dataclasses import replace

from camel_core.errors import InputError
from camel_core.text import plural
from camel_core.workspace.contents import Table
from camel_core.workspace.limits import MAX_CELLS, check_limit
from camel_core.workspace.tables.blocks import Block, blocks_of, crop
from camel_core.workspace.tables.body import Body, split_body, start_of_remarks
from camel_core.workspace.tables.cells import RULE
from camel_core.workspace.tables.columns import typed_columns
from camel_core.workspace.tables.headers import Header, find_header, headings_of
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.ranges import Range
from camel_core.workspace.tables.sheet import Area, Line, Sheet, filled_count
from camel_core.workspace.tables.values import value_in


def tables_in(sheet: Sheet, file: str, notes: list[str], ranges: Sequence[Range] = ()) -> list[Table]:
    """Finds a sheet's tables, or takes them from the ranges that the person gave. They are not named yet."""
    if ranges:
        return [_table_in_range(cell_range, sheet, file, notes) for cell_range in ranges]
    lines = _lines(sheet)
    if not lines:
        return []
    tables = [_detected_table(block, sheet, file, notes) for block in blocks_of(lines)]
    if len(tables) > 1:
        places = ", ".join(table.cell_range.rpartition("!")[2] for table in tables)
        notes.insert(0, f"It is read as {len(tables)} tables: {places}.")
    return tables


def single_table(sheet: Sheet, file: str, notes: list[str]) -> Table | None:
    """Reads a whole sheet as one table, as for a table in a document. None if it is empty."""
    lines = _lines(sheet)
    return _detected_table(Block(lines), sheet, file, notes) if lines else None


def keyed_table(sheet: Sheet, file: str, notes: list[str]) -> Table:
    """Makes a table of records, whose keys are the first row. All the other rows are data."""
    keys, *rows = sheet.rows
    check_limit(file, len(keys) * len(rows), MAX_CELLS, "cells")
    columns, typed = typed_columns([" ".join(str(key).split()) for key in keys], rows, [], "", notes)
    return Table("", file, sheet.title, columns, typed, as_written=list(enumerate(rows, 1)))


def _lines(sheet: Sheet) -> list[Line]:
    """Returns the rows that are neither empty nor a line drawn in characters."""
    lines = []
    for position, cells in enumerate(sheet.rows):
        first = next((cell for cell in cells if cell != ""), None)
        is_a_rule = RULE.fullmatch(str(first)) and RULE.fullmatch("".join(map(str, cells)))
        if first is not None and not is_a_rule:
            lines.append(Line(position, cells))
    return lines


def _detected_table(block: Block, sheet: Sheet, file: str, notes: list[str]) -> Table:
    """Makes a table of a block, and works out which lines are its titles, header, data and remarks."""
    lines, merged = block.lines, _merged_cells(block, sheet)
    header = find_header(lines, merged)
    _note_the_header(header, lines, notes)
    head, rows = lines[header.top : header.end], lines[header.data :]
    headings = headings_of(head, merged) or [""] * max(len(line.cells) for line in lines)
    end = start_of_remarks(rows, sum(map(bool, headings)) or len(headings))
    rows, remarks = rows[:end], rows[end:]
    if remarks:
        notes.append(f"What stands from row {remarks[0].position + 1} on is not data: {remarks[0].quoted}.")
    if sheet.separator:
        _check_lengths(rows, len(headings), file)
    headings, head, rows = _rectangular(headings, head, rows, merged, file)
    body = split_body(rows, head, sheet.sum_rows, notes)
    return replace(
        _typed_table(headings, body, sheet, file, notes),
        titles=tuple(line.text for line in lines[: header.top]),
        remarks=tuple(line.text for line in [*lines[header.end : header.data], *body.totals, *remarks]),
        cell_range=str(_range_of(head, body.data, block.left, sheet.title)),
    )


def _table_in_range(cell_range: Range, sheet: Sheet, file: str, notes: list[str]) -> Table:
    """Makes a table of the range that the person gave, which says where its header and its data are."""
    top, left, bottom, right = cell_range.area
    lines = crop([line for line in _lines(sheet) if top <= line.position <= bottom], left, right + 1)
    head = [line for line in lines if line.position < top + cell_range.header_rows]
    if len(head) == len(lines):
        raise InputError(f"{file} has no rows of data in {cell_range}. Correct that range.")
    merged = _merged_cells(Block(lines, left), sheet)
    headings, head, rows = _rectangular(headings_of(head, merged), head, lines[len(head) :], merged, file)
    if cell_range.all_rows or len(rows) < 3:
        body = Body(rows)
    else:  # the range ends with the data, so its last row is no total
        body = split_body(rows[:-1], head, sheet.sum_rows, notes)
        body.data.append(rows[-1])
        body.groups += body.groups[-1:]  # that row joins the last group, if there are groups
    table = _typed_table(headings, body, sheet, file, notes)
    return replace(table, remarks=tuple(line.text for line in body.totals), cell_range=str(cell_range))


def _typed_table(headings: list[str], body: Body, sheet: Sheet, file: str, notes: list[str]) -> Table:
    """Makes a table of a body's data and totals, with its group headings as a last column."""
    if hidden := sum(line.position in sheet.hidden_rows for line in body.data):
        notes.append(f"The sheet hides or filters out {plural(hidden, 'row')}, counted here too.")
    rows, totals = [line.cells for line in body.data], [line.cells for line in body.totals]
    if body.groups:
        headings = [*headings, "Group"]
        rows = [[*row, group] for row, group in zip(rows, body.groups, strict=True)]
        totals = [[*row, ""] for row in totals]
    columns, typed = typed_columns(headings, rows, totals, sheet.separator, notes)
    return Table(
        "", file, sheet.title, columns, typed[: len(rows)], as_written=body.data, totals=typed[len(rows) :]
    )


def _merged_cells(block: Block, sheet: Sheet) -> list[Area]:
    """Returns the merged cells that start in a block, with their columns counted from its left edge."""
    first, last = block.lines[0].position, block.lines[-1].position
    return [
        area._replace(left=area.left - block.left, right=area.right - block.left)
        for area in sheet.merged
        if area.left >= block.left and first <= area.top <= last
    ]


def _note_the_header(header: Header, lines: list[Line], notes: list[str]) -> None:
    """Adds notes on a header that is missing, has several rows, or has other lines next to it."""

    def row_number(index: int) -> int:
        return lines[min(index, len(lines) - 1)].position + 1

    top, bottom = row_number(header.top), row_number(header.end - 1)
    if header.top == header.end:
        notes.append(f"Row {top} holds figures, not headings, so the columns are numbered.")
    elif bottom > top:
        notes.append(f"Rows {top} to {bottom} are read as one header.")
    if header.top:
        notes.append(f"What stands above row {top} is not data: {lines[0].quoted}.")
    if header.data > header.end:
        start = row_number(header.data)
        notes.append(
            f"The data starts in row {start}. Above it are lines such as {lines[header.end].quoted}."
        )


def _check_lengths(rows: list[Line], length: int, file: str) -> None:
    """Raises InputError if a row has a value beyond the header's `length`."""
    for line in rows:
        if filled_count(line.cells[length:]):
            raise InputError(
                f"In {file}, row {line.position + 1} has more cells than the header: {line.quoted}. "
                "Name every column, and put quotes around a value that holds the separator."
            )


def _rectangular(
    headings: list[str], head: list[Line], rows: list[Line], merged: list[Area], file: str
) -> tuple[list[str], list[Line], list[Line]]:
    """Pads the headings, the header and the rows to one width, and fills in the rows' merged cells."""
    width = max([len(headings), *(len(line.cells) for line in rows)])
    check_limit(file, width * len(rows), MAX_CELLS, "cells")
    rows = [line.padded(width) for line in rows]
    _fill_merged_cells(rows, merged)
    return headings + [""] * (width - len(headings)), [line.padded(width) for line in head], rows


def _fill_merged_cells(rows: list[Line], merged: list[Area]) -> None:
    """Copies a merged cell into each row that it covers, unless it is an amount, which would sum twice."""
    indexes = {line.position: index for index, line in enumerate(rows)}
    for area in merged:
        if area.top not in indexes or area.left >= len(rows[0].cells):
            continue
        value = rows[indexes[area.top]].cells[area.left]
        is_an_amount = area.left > 0 and isinstance(value_in(value), Number)
        if is_an_amount:
            continue
        for position in range(area.top + 1, min(area.bottom, rows[-1].position) + 1):
            if position in indexes:
                cells = list(rows[indexes[position]].cells)
                cells[area.left] = value
                rows[indexes[position]] = Line(position, cells)


def _range_of(head: list[Line], data: list[Line], left: int, title: str) -> Range:
    """Returns the range of the sheet that a table's header and data fill."""
    lines = [*head, *data]
    columns = [column for line in lines[:100] for column in line.filled]
    area = Area(lines[0].position, left + min(columns), lines[-1].position, left + max(columns))
    header_rows = head[-1].position - head[0].position + 1 if head else 0
    return Range(title.strip(), area, header_rows)
