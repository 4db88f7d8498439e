"""Reads a workbook of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from camel_core.workspace.formats.number_formats import formatter_for
from camel_core.workspace.formats.office import locked
from camel_core.workspace.limits import check_span
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows


def xls_sheets(data: bytes, name: str) -> Iterator[Sheet]:
    """Yields each sheet with its values, merged cells and hidden rows. A hidden sheet comes empty."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise locked(name) from None
        raise
    formats = {key: number_format.format_str or "" for key, number_format in book.format_map.items()}
    codes = [formats.get(style.format_key, "") for style in book.xf_list]
    formatters = [formatter_for(code) for code in codes]

    def value(cell: Any) -> Any:
        """Converts a cell to a Python value by its type and its number format."""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_DATE:
            if any(elapsed in codes[cell.xf_index].lower() for elapsed in ("[h", "[mm]", "[m]", "[s")):
                return timedelta(cell.value)
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if 0 <= cell.value < 1 else moment
        formatter = formatters[cell.xf_index]
        return formatter(cell.value) if formatter and cell.ctype == xlrd.XL_CELL_NUMBER else cell.value

    for sheet in book.sheets():
        if sheet.visibility:  # 0 is visible
            yield Sheet(sheet.name, [], is_hidden=True)
            continue
        check_span(name, sheet.nrows, sheet.ncols)
        yield Sheet(
            sheet.name,
            shown_rows((list(map(value, row)) for row in sheet.get_rows()), name),
            [Area(top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells],
            hidden_rows={number for number, row in sheet.rowinfo_map.items() if row.hidden},
        )
