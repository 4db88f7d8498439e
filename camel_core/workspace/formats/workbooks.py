"""Reads the worksheets of a workbook: XLSX, XLS or ODS."""

from collections.abc import Iterator

from camel_core.errors import InputError
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.ods import ods_sheets
from camel_core.workspace.formats.office import OLD_OFFICE, if_damaged, opened
from camel_core.workspace.formats.xls import xls_sheets
from camel_core.workspace.formats.xlsx import xlsx_sheets
from camel_core.workspace.tables.sheet import Sheet


def worksheets(data: bytes, name: str) -> list[Sheet]:
    """Returns every worksheet, a hidden one without its rows. Raises InputError if all are hidden."""
    with if_damaged(f"{name} is not a workbook that can be read. Save it again as XLSX or CSV."):
        sheets = list(_sheets(data, name))
    if all(sheet.is_hidden for sheet in sheets):
        raise InputError(f"{name} shows no worksheet. Unhide the one with the table.")
    return sheets


def _sheets(data: bytes, name: str) -> Iterator[Sheet]:
    if data.startswith(OLD_OFFICE):
        return xls_sheets(data, name)
    with opened(data, name) as archive:
        parts = {path: archive.read(path) for path in dict.fromkeys(archive.namelist())}
    return ods_sheets(parts["content.xml"], name) if "content.xml" in parts else xlsx_sheets(parts, name)


def read_workbook(data: bytes, draft: Draft) -> None:
    """Adds each worksheet that has cells to the draft, and a note for each hidden one."""
    sheets = worksheets(data, draft.name)
    filled = [sheet for sheet in sheets if any(cell != "" for row in sheet.rows for cell in row)]
    for sheet in sheets:
        if sheet.is_hidden:
            draft.notes.append(f"The hidden worksheet “{sheet.title}” is not read.")
    for sheet in filled:
        draft.sheet(sheet, is_one_of_several=len(filled) > 1)
