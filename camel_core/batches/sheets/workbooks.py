"""The records of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from camel_core.batches.sheets.columns import NO_RESULT, cell_text
from camel_core.batches.sheets.grid import HEAD_ROWS, Record, from_grid, header_of
from camel_core.errors import InputError

MAX_UNPACKED_BYTES = 300_000_000
# Formatting alone can fill a million rows, which openpyxl takes most of a minute to pass.
_EMPTY_ROWS = re.compile(
    rb'(?:<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++',
)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# A formula that no spreadsheet has worked out. A result that is empty text has the type "str".
_NOT_WORKED_OUT = re.compile(
    rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<>]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def from_workbook(data: bytes, name: str, notes: list[str]) -> Iterator[Record]:
    from openpyxl import load_workbook

    try:
        lean, merged = _prepared(data, name)
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = load_workbook(lean, read_only=True, data_only=True)
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write wrong ones
        found = [header_of(list(islice(sheet.values, HEAD_ROWS))) for sheet in sheets]
        chosen, (header, _) = max(zip(sheets, found, strict=True), key=lambda pair: pair[1][1][0])
        if len(book.sheetnames) > 1:
            notes.append(f"Of the {len(book.sheetnames)} worksheets, only {chosen.title!r} is used.")
        rows = ([_unescaped(cell) for cell in row] for row in chosen.values)
        yield from from_grid(_unmerged(rows, merged[chosen._worksheet_path], header + 1, notes), name, notes)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, the XML or openpyxl
        raise InputError(
            f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."
        ) from error


def _prepared(data: bytes, name: str) -> tuple[io.BytesIO, dict[str, list[bytes]]]:
    """The workbook without its empty rows, and each part's merged ranges, which openpyxl does not stream."""
    lean, merged = io.BytesIO(), {}
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(lean, "w") as kept:
        if sum(part.file_size for part in given.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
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
