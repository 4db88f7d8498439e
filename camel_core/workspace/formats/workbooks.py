"""Reads the worksheets of a workbook: XLSX, XLS or ODS."""

from camel_core.errors import InputError
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.ods import ods_sheets
from camel_core.workspace.formats.office import OLD_OFFICE, if_damaged, unzipped
from camel_core.workspace.formats.xls import xls_sheets
from camel_core.workspace.formats.xlsx import xlsx_sheets
from camel_core.workspace.tables.sheet import Sheet, filled_count


def worksheets(data: bytes, name: str) -> list[Sheet]:
    """Returns every worksheet, a hidden one without its rows. Raises InputError if all are hidden."""
    with if_damaged(f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."):
        if data.startswith(OLD_OFFICE):
            sheets = list(xls_sheets(data, name))
        elif "content.xml" in (parts := unzipped(data, name)):
            sheets = list(ods_sheets(parts["content.xml"], name))
        else:
            sheets = list(xlsx_sheets(parts, name))
    if all(sheet.is_hidden for sheet in sheets):
        raise InputError(f"{name} shows no worksheet. Unhide the one with the table.")
    return sheets


def read_workbook(data: bytes, draft: Draft) -> None:
    """Adds each worksheet that has cells to the draft, and a note for each hidden one."""
    sheets = worksheets(data, draft.name)
    filled = [sheet for sheet in sheets if any(map(filled_count, sheet.rows))]
    for sheet in sheets:
        if sheet.is_hidden:
            draft.notes.append(f"The hidden worksheet “{sheet.title}” is not read.")
    for sheet in filled:
        draft.sheet(sheet, is_one_of_several=len(filled) > 1)
