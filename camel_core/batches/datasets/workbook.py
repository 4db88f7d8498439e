"""Rows as an Excel workbook in which text stays text.

It is streamed by hand: openpyxl goes through temporary files, and does not report a full disk as one.
"""

import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain, islice
from typing import IO, Any

from camel_core.exchange.sheets import LONGEST_CELL, for_excel

SHEET_ROWS = 1_048_576
# A larger part would need a kind of zip file that not every spreadsheet opens.
SHEET_BYTES = 2_000_000_000

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"
# The second style keeps a cell text also when it is edited.
_STYLES = (
    f'<styleSheet {_MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    "</fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
    '<cellXfs><xf xfId="0"/><xf xfId="0" quotePrefix="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def write_workbook(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], file: IO[bytes]) -> None:
    """Writes rows as an .xlsx file. Long text goes on in the next row, and rows in the next worksheet."""
    lines = (part for row in rows for part in _split_long_cells([row.get(column) for column in columns]))
    names: list[str] = []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        next_line = list(islice(lines, 1))
        while next_line or not names:
            names.append(f"Sheet{len(names) + 1}")
            with book.open(f"xl/worksheets/{names[-1].lower()}.xml", "w") as sheet:
                _fill_sheet(sheet, chain([columns], next_line, lines))
            next_line = list(islice(lines, 1))
        for path, xml in _other_parts(names).items():
            book.writestr(path, _HEAD + xml)


def _fill_sheet(sheet: IO[bytes], lines: Iterator[Sequence[Any]]) -> None:
    """Writes lines to a worksheet until it is full. The others stay in the iterator."""
    size = sheet.write(f"{_HEAD}<worksheet {_MAIN}><sheetData>".encode())
    for number, cells in enumerate(lines, 1):
        size += sheet.write(_row_xml(number, cells).encode())
        if number == SHEET_ROWS or size > SHEET_BYTES:
            break
    sheet.write(b"</sheetData></worksheet>")


def _split_long_cells(cells: list[Any]) -> Iterator[list[Any]]:
    """Splits a row with a text too long for one cell into several rows. The other cells are repeated."""
    too_long = {
        column: cell
        for column, cell in enumerate(cells)
        if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * LONGEST_CELL
    }
    step = LONGEST_CELL // 2  # Excel counts UTF-16 units, so a character may count twice
    for start in range(0, max(map(len, too_long.values()), default=1), step):
        yield [
            cell[start : start + step] if column in too_long else cell for column, cell in enumerate(cells)
        ]


def _row_xml(number: int, cells: Sequence[Any]) -> str:
    filled = (_cell_xml(f"{_column_name(column)}{number}", cell) for column, cell in enumerate(cells) if cell)
    return f'<row r="{number}">{"".join(filled)}</row>'


def _column_name(column: int) -> str:
    """Names a column that is counted from 0: A, B, and after Z, AA."""
    return (_column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _cell_xml(place: str, value: str | int) -> str:
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    text = escape(for_excel(value), quote=False)
    return f'<c r="{place}" s="1" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _other_parts(names: list[str]) -> dict[str, str]:
    """Returns the XML of the files that tie these worksheets into a workbook, by path."""
    parts = {f"worksheets/{name.lower()}.xml": "worksheet" for name in names} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_TYPES}-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    sheets = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relationships_xml({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relationships_xml(parts),
        "xl/styles.xml": _STYLES,
    }


def _relationships_xml(parts: dict[str, str]) -> str:
    """Returns the XML of a relationships file for these paths and their kinds."""
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
