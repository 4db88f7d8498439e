"""Hands an agent's table over as a workbook or as CSV. Text stays text, even if it begins with "="."""

import csv
import io
import re
from collections.abc import Container, Sequence
from datetime import date, datetime
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from camel_core.errors import InputError
from camel_core.text import for_xml
from camel_core.workspace.formats.delimited import delimited
from camel_core.workspace.tables.headers import header_of
from camel_core.workspace.tables.numbers import number_in
from camel_core.workspace.tables.values import ColumnReader, Values

LONGEST_CELL = 32_767
WIDEST_COLUMN = 60
# What may make a spreadsheet run a cell: a tab or a line end, or a formula's sign after any blanks.
FORMULA_START = re.compile(r"[\t\r\n]|[\s\x00]*[=+@＝＋－＠-]")
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_BANNED_IN_TITLES = str.maketrans(dict.fromkeys("\\/*?:[]'", " "))
Grid = list[list[str]]


def grids_in(path: str, text: str) -> list[Grid]:
    """Returns a CSV file's table, or each table in a Markdown file, with short rows padded."""
    if path.lower().endswith((".csv", ".tsv")):
        grids = [[row for row in delimited(text, path, header_of)[1] if row]]
    else:
        tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(text))
        tables = (node for node in tree.walk() if node.type == "table")
        grids = [
            [list(map(_cell_text, row.children)) for row in table.walk() if row.type == "tr"]
            for table in tables
        ]
    if not any(grids):
        raise InputError(f"{path} holds no table. Export it as DOCX.")
    for grid in grids:
        width = max(map(len, grid))
        for row in grid:
            row += [""] * (width - len(row))
    return grids


def _cell_text(cell: SyntaxTreeNode) -> str:
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))


def as_csv(grids: Sequence[Grid]) -> bytes:
    """Returns the tables as CSV, a blank row apart, after the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    for position, grid in enumerate(grids):
        if position:
            writer.writerow([])
        writer.writerows(map(_inert, row) for row in grid)
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(cell: str) -> str:
    """Puts an apostrophe before a cell that a spreadsheet would run as a formula."""
    could_run = FORMULA_START.match(cell) and len(cell) > 1 and not number_in(cell)
    return f"'{cell}" if could_run else cell


def as_xlsx(sheets: dict[str, Grid], as_text: Container[str] = ()) -> bytes:
    """Returns a workbook with a sheet for each title. The cells of those named in `as_text` stay text."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for title, (headings, *rows) in sheets.items():
        sheet = book.create_sheet(for_xml(title).translate(_BANNED_IN_TITLES)[:31])  # Excel's limit
        for number, cells in enumerate(zip(headings, *rows[:500], strict=True), 1):  # a sample will do
            width = min(max(map(len, cells)) + 3, WIDEST_COLUMN)
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.freeze_panes = "A2"
        header = [_text_cell(sheet, heading) for heading in headings]
        for cell in header:
            cell.font = Font(bold=True)
        sheet.append(header)
        columns = [_typed_cells(sheet, cells, title in as_text) for cells in zip(*rows, strict=True)]
        for row in zip(*columns, strict=True):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _typed_cells(sheet: Any, texts: Sequence[str], is_text: bool) -> list[Any]:
    """Returns a column's cells, with its numbers and dates as such. Any other cell keeps its text."""
    from openpyxl.cell import WriteOnlyCell

    values = ColumnReader([text.strip() for text in texts]).read(table_conventions=set())
    number_format, cells = _number_format(values), []
    stray_words = values.strays or [None] * len(texts)
    for text, value, stray_word in zip(texts, values.cells, stray_words, strict=True):
        has_fraction_or_zone = values.kind == "date" and len(str(value)) > len("2024-01-31 23:59:59")
        if is_text or values.kind == "text" or value is None or stray_word or has_fraction_or_zone:
            cells.append(_text_cell(sheet, text) if text else None)
            continue
        if isinstance(value, str):
            content: Any = datetime.fromisoformat(value) if " " in value else date.fromisoformat(value)
        else:
            content = value / 100 if values.unit == "%" else value
        cell = WriteOnlyCell(sheet, content)
        cell.number_format = number_format or cell.number_format
        cells.append(cell)
    return cells


def _number_format(values: Values) -> str:
    """Returns Excel's format for a column of percentages or money, and "" for any other."""
    floats = [cell for cell in values.cells if isinstance(cell, float)]
    if values.unit == "%":
        return "0.0#%" if floats else "0%"
    if values.unit and values.unit != "h":  # a currency, not hours
        return f'"{values.unit}"#,##0.00'
    has_cents = any(number % 1 for number in floats) and all(round(number, 2) == number for number in floats)
    return "#,##0.00" if has_cents else ""


def _text_cell(sheet: Any, text: str) -> Any:
    """Returns a cell that Excel shows as text, and never runs as a formula."""
    from openpyxl.cell import WriteOnlyCell

    text = for_excel(text)
    if len(text) > LONGEST_CELL:
        raise InputError(
            f"A cell has more than the {LONGEST_CELL:,} characters that Excel takes. Export it as CSV."
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", bool(FORMULA_START.match(text))
    return cell


def for_excel(text: str) -> str:
    """Escapes a cell's text for an .xlsx file, where _x0041_ would otherwise be read as the letter A."""
    return _EXCEL_ESCAPE.sub("_x005F_", for_xml(text))
