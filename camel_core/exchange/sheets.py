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
Grid = list[list[str]]


def grids_in(path: str, text: str) -> list[Grid]:
    """Gives a CSV file's rows, or those of each table in a Markdown file."""
    if path.lower().endswith((".csv", ".tsv")):
        grids = [[row for row in delimited(text, path, header_of)[1] if row]]
    else:
        tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(text))
        tables = (node for node in tree.walk() if node.type == "table")
        grids = [
            [list(map(_words, row.children)) for part in table.children for row in part.children]
            for table in tables
        ]
    if not any(grids):
        raise InputError(f"{path} holds no table. Export it as DOCX.")
    return [[row + [""] * (max(map(len, grid)) - len(row)) for row in grid] for grid in grids]


def _words(cell: SyntaxTreeNode) -> str:
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))


def as_csv(grids: Sequence[Grid]) -> bytes:
    """It starts with the mark by which Excel knows UTF-8. An apostrophe goes before what it would run."""

    def inert(cell: str) -> str:
        could_run = cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1 and not number_in(cell)
        return f"'{cell}" if could_run else cell

    writer = csv.writer(text := io.StringIO())
    for position, grid in enumerate(grids):
        writer.writerows([*([[]] if position else []), *(list(map(inert, row)) for row in grid)])
    return text.getvalue().encode("utf-8-sig", "replace")


def as_xlsx(sheets: dict[str, Grid], as_text: Container[str] = ()) -> bytes:
    """The cells of the sheets named in `as_text` all stay text."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for title, (headings, *rows) in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", for_xml(title))[:31])
        columns = list(zip(*rows, strict=True))
        for number, cells in enumerate(zip(headings, *rows[:500], strict=True), 1):
            sheet.column_dimensions[get_column_letter(number)].width = min(
                max(map(len, cells)) + 3, WIDEST_COLUMN
            )
        sheet.freeze_panes = "A2"
        header = [_text_cell(sheet, heading) for heading in headings]
        for cell in header:
            cell.font = Font(bold=True)
        sheet.append(header)
        for row in zip(*(_typed_cells(sheet, cells, title in as_text) for cells in columns), strict=True):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _typed_cells(sheet: Any, cells: Sequence[str], is_text: bool) -> list[Any]:
    """Gives a column's numbers and dates as such. Any other cell keeps its text."""
    from openpyxl.cell import WriteOnlyCell

    values = ColumnReader([cell.strip() for cell in cells]).read(set())
    code, typed = _format_of(values), []
    for text, value, stray in zip(cells, values.cells, values.strays or [None] * len(cells), strict=True):
        if (
            is_text
            or values.kind == "text"
            or value is None
            or stray
            or (values.kind == "date" and len(str(value)) > 19)
        ):
            typed.append(_text_cell(sheet, text) if text else None)
            continue
        if isinstance(value, str):
            content: Any = datetime.fromisoformat(value) if " " in value else date.fromisoformat(value)
        else:
            content = value / 100 if values.unit == "%" else value
        typed.append(cell := WriteOnlyCell(sheet, content))
        cell.number_format = code or cell.number_format
    return typed


def _format_of(values: Values) -> str:
    numbers = [cell for cell in values.cells if isinstance(cell, float)]
    has_cents = any(number % 1 for number in numbers) and all(
        round(number, 2) == number for number in numbers
    )
    if values.unit == "%":
        return "0.0#%" if numbers else "0%"
    if values.unit and values.unit != "h":
        return f'"{values.unit}"#,##0.00'
    return "#,##0.00" if has_cents else ""


def _text_cell(sheet: Any, text: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if len(text) > LONGEST_CELL:
        raise InputError(
            f"A cell has more than the {LONGEST_CELL:,} characters that Excel takes. Export it as CSV."
        )
    cell = WriteOnlyCell(sheet, for_xml(text))
    cell.data_type, cell.quotePrefix = "s", text.startswith(("=", "+", "-", "@"))
    return cell
