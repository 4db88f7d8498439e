"""The worksheets of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from camel_core.workspace.formats.office import if_damaged, opened
from camel_core.workspace.tables.cells import HEAD_ROWS, NO_RESULT, HeaderFinder, cell_text

# Formatting alone can fill a million rows, which openpyxl takes most of a minute to pass.
_EMPTY_ROWS = re.compile(
    rb'(?:<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++',
)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# A formula that no spreadsheet has worked out. A result that is empty text has the type "str".
_NOT_WORKED_OUT = re.compile(
    rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<>]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)


class Worksheet:
    def __init__(self, sheet: Any, merged: Sequence[bytes]) -> None:
        sheet.reset_dimensions()  # some programs write wrong ones
        self._sheet, self._merged = sheet, merged
        self.title: str = sheet.title
        self.hidden: bool = sheet.sheet_state != "visible"

    def head(self) -> list[Sequence[Any]]:
        return list(islice(self._sheet.values, HEAD_ROWS))

    def rows(self, header_of: HeaderFinder, notes: list[str]) -> Iterator[list[Any]]:
        rows = ([_unescaped(cell) for cell in row] for row in self._sheet.values)
        return _unmerged(rows, self._merged, header_of(self.head())[0] + 1, notes)


@contextmanager
def workbook(data: bytes, name: str) -> Iterator[list[Worksheet]]:
    """Rows are read as they are asked for, so damage may show anywhere in the block."""
    from openpyxl import load_workbook

    with if_damaged(f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."):
        lean, merged = _prepared(data, name)
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            sheets: list[Any] = load_workbook(lean, read_only=True, data_only=True).worksheets
        yield [Worksheet(sheet, merged[sheet._worksheet_path]) for sheet in sheets]


def _prepared(data: bytes, name: str) -> tuple[io.BytesIO, dict[str, list[bytes]]]:
    """The workbook without its empty rows, and each part's merged ranges, which openpyxl does not stream."""
    lean, merged = io.BytesIO(), {}
    with opened(data, name) as given, zipfile.ZipFile(lean, "w") as kept:
        for path in dict.fromkeys(given.namelist()):
            content = given.read(path)
            if path.endswith(".xml"):
                content = _EMPTY_ROWS.sub(b"", content)
                content = _NOT_WORKED_OUT.sub(rb'<c \1 t="e"><v>%s</v></c>' % NO_RESULT.encode(), content)
                merged[path] = _MERGED.findall(content)
            kept.writestr(path, content)
    return lean, merged


def _unescaped(cell: Any) -> Any:
    """Excel writes a control character, such as the first half of a Windows line end, as _x000D_."""
    if not isinstance(cell, str) or "_x00" not in cell:
        return cell
    return re.sub("_x00([01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell)


def _unmerged(
    rows: Iterator[list[Any]], ranges: Sequence[bytes], header: int, notes: list[str]
) -> Iterator[list[Any]]:
    """Below the header, a merged cell's value stands in every row and headed column that it covers."""
    from openpyxl.worksheet.cell_range import CellRange

    starting: dict[int, list[CellRange]] = {}
    for area in (CellRange(text.decode()) for text in ranges):
        starting.setdefault(area.min_row, []).append(area)
    head = list(islice(rows, header))
    yield from head
    headed = [at for at, cell in enumerate(head[-1] if head else []) if cell_text(cell)]
    # By column: the last row that its merged cell covers, and the value.
    covered: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(rows, header + 1):
        for area in starting.get(number, ()):
            columns = [at for at in headed if area.min_col <= at + 1 <= area.max_col]
            value = row[area.min_col - 1] if area.min_col <= len(row) else None
            if len(columns) == len(headed) > 1 and cell_text(value):
                notes.append(f"Row {number} is one cell across the whole table, and is not used.")
                row = []
            else:
                covered |= dict.fromkeys(columns, (area.max_row, value))
        # A row with nothing of its own is only the lower part of the one above.
        if covered and any(map(cell_text, row)):
            row += [None] * (headed[-1] + 1 - len(row))
            for at, (last, value) in covered.items():
                if number <= last:
                    row[at] = value
        yield row
