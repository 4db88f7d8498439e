"""Reads an OpenDocument spreadsheet. calamine would give neither its merged cells nor its units."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter

from camel_core.workspace.formats.number_formats import as_percent, with_unit
from camel_core.workspace.limits import MAX_ROWS, check_limit, check_span
from camel_core.workspace.tables.numbers import CURRENCY
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)
_DURATION = TypeAdapter(timedelta)


def ods_sheets(content: bytes, name: str) -> Iterator[Sheet]:
    """Yields the worksheets in the content.xml of an ODS file."""
    from lxml import etree

    hidden_styles, sheet, top = set(), Sheet("", []), 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row", f"{_STYLE}table-properties")
    for _, element in etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False):
        if element.tag == f"{_TABLE}table-row":
            repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            _add_row(sheet, element, top, repeats, name)
            top += repeats
            element.clear()
        elif element.tag == f"{_TABLE}table":
            title = element.get(f"{_TABLE}name", "")
            if element.get(f"{_TABLE}style-name") in hidden_styles:
                yield Sheet(title, [], is_hidden=True)
            else:
                yield replace(sheet, title=title, rows=shown_rows(sheet.rows, name))
            sheet, top = Sheet("", []), 0
        elif element.get(f"{_TABLE}display") == "false":
            hidden_styles.add(element.getparent().get(f"{_STYLE}name"))


def _add_row(sheet: Sheet, row: Any, top: int, repeats: int, name: str) -> None:
    """Adds a row element `repeats` times from index `top`, with the empty rows above. Skips a blank one."""
    values: list[Any] = []
    left = 0
    for cell in row:
        width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        value = _value(cell) if cell.tag == f"{_TABLE}table-cell" else ""
        if value != "":
            check_span(name, top + repeats, left + width)
            values += [""] * (left - len(values)) + [value] * width
            rows, columns = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if rows * columns > 1:
                sheet.merged.append(Area(top, left, top + rows - 1, left + columns - 1))
            formula = cell.get(f"{_TABLE}formula")
            if formula and _sums_the_column(formula, left):
                sheet.sum_rows.add(top)
        left += width
    if values:
        check_limit(name, top + repeats - 1, MAX_ROWS, "rows")
        sheet.rows.extend([[]] * (top - len(sheet.rows)) + [values] * repeats)
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            sheet.hidden_rows.update(range(top, top + repeats))


def _sums_the_column(formula: str, column: int) -> bool:
    """Whether a formula is such as of:=SUM([.C2:.C9]), for the column at this index."""
    from openpyxl.utils import get_column_letter

    letters = get_column_letter(column + 1)
    without_rows = "".join(char for char in formula if char not in "$0123456789")
    return without_rows == f"of:=SUM([.{letters}:.{letters}])"


def _value(cell: Any) -> Any:
    """Returns a cell's value, as text if its unit or its leading zeros would be lost."""
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "date":
        return cell.get(f"{_OFFICE}date-value").replace("T", " ").removesuffix(" 00:00:00")
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true"
    if kind == "time":
        with suppress(ValueError):  # then the cell's text serves
            length = _DURATION.validate_python(cell.get(f"{_OFFICE}time-value"))
            return length if length.days else str(length)  # under a day, it may be a time of day
    text = "\n".join(map(_text, cell.iterchildren(f"{_TEXT}p")))
    if kind not in ("float", "percentage", "currency") or text.startswith("#"):
        return text
    number = float(cell.get(f"{_OFFICE}value"))
    if kind == "percentage":
        return as_percent(number)
    if currency := CURRENCY.search(text):
        return with_unit(number, currency[0])
    return text if text.isdecimal() and text.startswith("0") and number >= 1 else number


def _text(element: Any) -> str:
    """Returns the text inside an element, with the spaces and line breaks that stand as elements."""
    gap = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}.get(element.tag, "")
    return gap + (element.text or "") + "".join(_text(inner) + (inner.tail or "") for inner in element)
