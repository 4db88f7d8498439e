"""The worksheets of an XLSX workbook."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from camel_core.errors import InputError
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.workbook_xml import prepared
from camel_core.workspace.tables.cells import HEAD_ROWS, HeaderFinder, cell_text

# Its first and its last cell, each as a row and a column counted from 0.
Area = tuple[tuple[int, int], tuple[int, int]]


class Worksheet:
    def __init__(self, book: Any, about: Any, damaged: str) -> None:
        self._book, self._damaged = book, damaged
        self.title: str = about.name
        self.hidden: bool = about.visible != type(about.visible).Visible

    def _read(self, count: int | None = None) -> tuple[list[list[Any]], list[Area]]:
        with if_damaged(self._damaged):
            sheet = self._book.get_sheet_by_name(self.title)
            return sheet.to_python(skip_empty_area=False, nrows=count), sheet.merged_cell_ranges or []

    def head(self) -> list[list[Any]]:
        return self._read(HEAD_ROWS)[0]

    def rows(self, header_of: HeaderFinder, notes: list[str]) -> Iterator[list[Any]]:
        rows, merged = self._read()
        return _unmerged(iter(rows), merged, header_of(rows[:HEAD_ROWS])[0] + 1, notes)


def worksheets(data: bytes, name: str) -> list[Worksheet]:
    """Each is read only when it is asked for."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with if_damaged(damaged := f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."):
        book = CalamineWorkbook.from_filelike(prepared(data, name))
        sheets = [
            Worksheet(book, one, damaged)
            for one in book.sheets_metadata
            if one.typ == SheetTypeEnum.WorkSheet
        ]
    if all(sheet.hidden for sheet in sheets):
        raise InputError(f"{name} shows no worksheet. Unhide the one with the table.")
    return sheets


def _unmerged(
    rows: Iterator[list[Any]], ranges: Sequence[Area], header: int, notes: list[str]
) -> Iterator[list[Any]]:
    """Below the header, a merged cell's value stands in every row and headed column that it covers."""
    starting: dict[int, list[Area]] = {}
    for area in ranges:
        starting.setdefault(area[0][0] + 1, []).append(area)
    head = list(islice(rows, header))
    yield from head
    headed = [at for at, cell in enumerate(head[-1] if head else []) if cell_text(cell)]
    # By column: the last row that its merged cell covers, and the value.
    covered: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(rows, header + 1):
        for (_, left), (bottom, right) in starting.get(number, ()):
            columns = [at for at in headed if left <= at <= right]
            value = row[left] if left < len(row) else None
            if len(columns) == len(headed) > 1 and cell_text(value):
                notes.append(f"Row {number} is one cell across the whole table, and is not used.")
                row = []
            else:
                covered |= dict.fromkeys(columns, (bottom + 1, value))
        # A row with nothing of its own is only the lower part of the one above.
        if covered and any(map(cell_text, row)):
            row += [None] * (headed[-1] + 1 - len(row))
            for at, (last, value) in covered.items():
                if number <= last:
                    row[at] = value
        yield row
