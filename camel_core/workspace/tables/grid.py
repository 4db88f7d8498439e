"""Makes tables of a sheet's rows. Whatever is guessed or left out is noted."""

from collections.abc import Sequence

from camel_core.errors import InputError
from camel_core.text import plural
from camel_core.workspace.contents import Table
from camel_core.workspace.limits import MAX_CELLS, check_limit
from camel_core.workspace.tables.blocks import Block, blocks_of
from camel_core.workspace.tables.body import Body, closing_remarks, quoted, sort_body
from camel_core.workspace.tables.cells import RULE
from camel_core.workspace.tables.columns import typed_columns
from camel_core.workspace.tables.headers import Header, find_header, headings_of
from camel_core.workspace.tables.numbers import Number
from camel_core.workspace.tables.ranges import Range
from camel_core.workspace.tables.sheet import Area, Line, Sheet
from camel_core.workspace.tables.values import value_in


def tables_in(sheet: Sheet, file: str, notes: list[str], ranges: Sequence[Range] = ()) -> list[Table]:
    """Finds a sheet's tables, or takes them from the ranges that the person gave. They are not named yet."""
    if ranges:
        return [_table_at(given, sheet, file, notes) for given in ranges]
    blocks = blocks_of(lines) if (lines := _lines(sheet)) else []
    tables = [_table(block, sheet, file, notes) for block in blocks]
    if len(tables) > 1:
        places = ", ".join(table.cell_range.rpartition("!")[2] for table in tables)
        notes.insert(0, f"It is read as {len(tables)} tables: {places}.")
    return tables


def single_table(sheet: Sheet, file: str, notes: list[str]) -> Table | None:
    """Makes one table of rows that a document sets out as one."""
    return _table(Block(lines), sheet, file, notes) if (lines := _lines(sheet)) else None


def keyed_table(sheet: Sheet, file: str, notes: list[str]) -> Table:
    """Makes a table of records, whose keys are the first row. All the other rows are data."""
    keys, *rows = sheet.rows
    check_limit(file, len(keys) * len(rows), MAX_CELLS, "cells")
    columns, typed = typed_columns([" ".join(str(key).split()) for key in keys], rows, "", notes)
    return Table("", file, sheet.title, columns, typed, as_written=[Line(*row) for row in enumerate(rows, 1)])


def _lines(sheet: Sheet) -> list[Line]:
    """Gives the rows that have more in them than a line drawn in characters."""
    lines = []
    for position, cells in enumerate(sheet.rows):
        first = next((cell for cell in cells if cell != ""), None)
        if first is not None and not (
            RULE.fullmatch(str(first)) and RULE.fullmatch("".join(map(str, cells)))
        ):
            lines.append(Line(position, cells))
    return lines


def _table_at(given: Range, sheet: Sheet, file: str, notes: list[str]) -> Table:
    top, left, bottom, right = given.area
    lines = [
        Line(line.position, line.cells[left : right + 1])
        for line in _lines(sheet)
        if top <= line.position <= bottom
    ]
    lines = [line for line in lines if line.filled]
    if not any(line.position >= top + given.header_rows for line in lines):
        raise InputError(f"{file} has no rows of data in {given}. Correct that range.")
    return _table(Block(lines, left), sheet, file, notes, given)


def _table(block: Block, sheet: Sheet, file: str, notes: list[str], given: Range | None = None) -> Table:
    lines = block.lines
    merged = [
        area._replace(left=area.left - block.left, right=area.right - block.left) for area in sheet.merged
    ]
    merged = [
        area for area in merged if area.left >= 0 and lines[0].position <= area.top <= lines[-1].position
    ]
    if given:
        end = sum(line.position < given.area.top + given.header_rows for line in lines)
        header = Header(0, end, end)
    else:
        header = find_header(lines, merged)
        _note_the_header(header, lines, notes)
    titles, head, rows = lines[: header.top], lines[header.top : header.end], lines[header.data :]
    headings = headings_of(head, merged)
    length = len(headings) or max(len(line.cells) for line in lines)
    remarks: list[Line] = []
    if count := 0 if given else closing_remarks(rows, len(list(filter(None, headings))) or length):
        rows, remarks = rows[:-count], rows[-count:]
        notes.append(f"What stands from row {remarks[0].position + 1} on is not data: {quoted(remarks[0])}.")
    if sheet.separator and not given:
        _check_lengths(rows, length, file)
    width = max([length, *(len(line.cells) for line in rows)])
    check_limit(file, width * len(rows), MAX_CELLS, "cells")
    head, rows = _padded(head, width), _unmerged(_padded(rows, width), merged)
    body = _body(rows, head, sheet, notes, given)
    if hidden := sum(line.position in sheet.hidden_rows for line in body.data):
        notes.append(f"The sheet hides or filters out {plural(hidden, 'row')}, counted here too.")
    headings += [""] * (width - len(headings))
    cells = [line.cells for line in [*body.data, *body.totals]]
    if body.groups:
        groups = body.groups + [""] * len(body.totals)
        headings, cells = (
            [*headings, "Group"],
            [[*row, group] for row, group in zip(cells, groups, strict=True)],
        )
    columns, typed = typed_columns(headings, cells, sheet.separator, notes, len(body.data))
    return Table(
        "",
        file,
        sheet.title,
        columns,
        typed[: len(body.data)],
        as_written=body.data,
        totals=typed[len(body.data) :],
        titles=tuple(line.text for line in titles),
        remarks=tuple(line.text for line in [*lines[header.end : header.data], *body.totals, *remarks]),
        cell_range=str(given or _range(head, body.data, block.left, sheet.title)),
    )


def _note_the_header(header: Header, lines: list[Line], notes: list[str]) -> None:
    top, end, data = (
        lines[min(at, len(lines) - 1)].position + 1 for at in (header.top, header.end - 1, header.data)
    )
    if header.top == header.end:
        notes.append(f"Row {top} holds figures, not headings, so the columns are numbered.")
    elif end > top:
        notes.append(f"Rows {top} to {end} are read as one header.")
    if header.top:
        notes.append(f"What stands above row {top} is not data: {quoted(lines[0])}.")
    if header.data > header.end:
        notes.append(
            f"The data starts in row {data}. Above it are lines such as {quoted(lines[header.end])}."
        )


def _body(rows: list[Line], head: list[Line], sheet: Sheet, notes: list[str], given: Range | None) -> Body:
    if not given:
        return sort_body(rows, head, sheet.sum_rows, notes)
    if given.all_rows or len(rows) < 3:
        return Body(rows)
    # The person has said where the data ends.
    body = sort_body(rows[:-1], head, sheet.sum_rows, notes)
    return Body([*body.data, rows[-1]], body.totals, body.groups + body.groups[-1:])


def _check_lengths(rows: list[Line], length: int, file: str) -> None:
    for line in rows:
        if len(line.cells) > length and any(cell != "" for cell in line.cells[length:]):
            raise InputError(
                f"In {file}, row {line.position + 1} has more cells than the header: {quoted(line)}. "
                "Name every column, and put quotes around a value that holds the separator."
            )


def _padded(lines: list[Line], width: int) -> list[Line]:
    return [
        line
        if len(line.cells) == width
        else Line(line.position, line.cells + [""] * (width - len(line.cells)))
        for line in lines
    ]


def _unmerged(rows: list[Line], merged: list[Area]) -> list[Line]:
    """Repeats a merged cell's words in each row that it covers. A figure stands once, for sums."""
    places = {line.position: at for at, line in enumerate(rows)} if merged else {}
    for area in merged:
        if area.top not in places or area.left >= len(rows[0].cells):
            continue
        value = rows[places[area.top]].cells[area.left]
        if area.left and isinstance(value_in(value), Number):
            continue
        for position in range(area.top + 1, min(area.bottom, rows[-1].position) + 1):
            if position in places:
                cells = list(rows[places[position]].cells)
                cells[area.left] = value
                rows[places[position]] = Line(position, cells)
    return rows


def _range(head: list[Line], data: list[Line], left: int, title: str) -> Range:
    lines = [*head, *data]
    columns = [column for line in lines[:100] for column in line.filled]
    area = Area(lines[0].position, left + min(columns), lines[-1].position, left + max(columns))
    header_rows = head[-1].position - head[0].position + 1 if head else 0
    return Range(title.strip(), area, header_rows)
