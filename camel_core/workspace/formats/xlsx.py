"""Reads an XLSX workbook with calamine, which is quick but gives bare values. The rest is in the XML."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from camel_core.workspace.formats.number_formats import BUILT_IN, Shown, shown_by
from camel_core.workspace.limits import MAX_UNPACKED_BYTES, check_limit, check_span
from camel_core.workspace.tables.cells import NO_RESULT
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

# Formatting alone can fill a million rows.
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++')
_FORMULA = rb"<f[^<>]*+>(?:[^<>]*+</f>)?"
# A formula that no spreadsheet has worked out. A result that is empty text has the type "str".
_NOT_WORKED_OUT = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+>%s(?:<v ?/>|<v></v>)?</c>' % _FORMULA)
_AS_TEXT = b'<c %s t="str"><v>%s</v></c>'
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*+)(\d++)["'][^<>]*+(?<!/)>(?!</)""")
_UNPLACED = re.compile(rb"<(?:\w+:)?(?:c|row)(?:>|\s(?![^<>]*?\br\s*=))")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*<[^<>]*+>\s*(\d+)""")
_HIDDEN_ROW = re.compile(rb'row r="(\d+)"[^<>]* hidden="(?:1|true)"')
# A cell that sums or averages others of its own column, and uses nothing else.
_OWN_CELL = rb"\$?\1\$?\d+"
_COLUMN_SUM = re.compile(
    rb'<c r="([A-Z]+)(\d+)"[^<>]*+><f[^<>]*+>(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)?%s(?:[-+:,]%s)+\)?<'
    % (_OWN_CELL, _OWN_CELL)
)
Parts = dict[str, bytes]


def xlsx_sheets(parts: Parts, name: str) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book, by_title = CalamineWorkbook.from_filelike(_prepared(parts, name)), _sheet_xml(parts)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            yield Sheet(about.name, [], is_hidden=True)
            continue
        sheet, xml = book.get_sheet_by_name(about.name, load_merged_cells=True), by_title.get(about.name, b"")
        yield Sheet(
            about.name,
            shown_rows(sheet.to_python(skip_empty_area=False, preserve_errors=True), name),
            [Area(*first, *last) for first, last in sheet.merged_cell_ranges],
            hidden_rows={int(number) - 1 for number in _HIDDEN_ROW.findall(xml)},
            sum_rows={int(number) - 1 for _, number in _COLUMN_SUM.findall(xml)} if b"<f" in xml else set(),
        )


def _sheet_xml(parts: Parts) -> dict[str, bytes]:
    """Gives each worksheet's XML by its title."""
    if "xl/workbook.xml" not in parts:
        return {}
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    return {
        sheet.get("name", ""): parts.get(paths.get(link, ""), b"")
        for sheet in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/*")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id")
    }


def _prepared(parts: Parts, name: str) -> io.BytesIO:
    """Gives the same workbook, with text for what a bare value would not tell."""
    styles = _styles(parts["xl/styles.xml"]) if "xl/styles.xml" in parts else {}
    shared = next((part for path, part in parts.items() if path.lower().endswith("sharedstrings.xml")), b"")
    lengths, unpacked = [len(text) for text in re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>", shared)], 0
    with zipfile.ZipFile(file := io.BytesIO(), "w") as kept:
        for path, content in parts.items():
            if b"sheetData" in content:
                content = _as_shown(_EMPTY_ROWS.sub(b"", content), styles)
                _check_span(content, name)
                # Each cell gets its own copy of a text that the file holds once.
                unpacked += sum(lengths[int(at)] for at in _SHARED_TEXT.findall(content))
                check_limit(name, unpacked, MAX_UNPACKED_BYTES, "characters")
            kept.writestr(path, content)
    file.seek(0)
    return file


def _styles(xml: bytes) -> dict[bytes, Shown]:
    """Gives, by their numbers, the styles that show more than a value."""
    root = ElementTree.fromstring(xml)
    codes = BUILT_IN | {
        own.get("numFmtId", ""): own.get("formatCode", "") for own in root.iterfind("{*}numFmts/*")
    }
    return {
        b"%d" % number: shown
        for number, style in enumerate(root.iterfind("{*}cellXfs/*"))
        if (shown := shown_by(codes.get(style.get("numFmtId", ""), "")))
    }


def _as_shown(sheet: bytes, styles: dict[bytes, Shown]) -> bytes:
    if b"<f" in sheet:
        sheet = _NOT_WORKED_OUT.sub(_AS_TEXT % (rb"\1", NO_RESULT.encode()), sheet)
    if not styles:
        return sheet
    styled = rb'<c (r="\w+") s="(%s)"(?: t="n")?>(?:%s)?<v>([^<]+)</v></c>' % (b"|".join(styles), _FORMULA)
    return re.sub(styled, lambda cell: _AS_TEXT % (cell[1], styles[cell[2]](float(cell[3])).encode()), sheet)


def _check_span(sheet: bytes, name: str) -> None:
    """calamine makes room for every cell up to the furthest, and ends the process if there is none."""
    from openpyxl.utils import column_index_from_string

    places = _PLACE.findall(sheet)
    rows = max(map(int, {row for _, row in places}), default=0)
    letters = {column for column, _ in places if column}
    columns = max((column_index_from_string(column.decode()) for column in letters), default=0)
    if _UNPLACED.search(sheet):  # such a cell or row follows the one before it
        lines = re.split(rb"<(?:\w+:)?row\b", sheet)
        rows, columns = rows + len(lines), columns + max(len(re.findall(rb"[<:]c\b", line)) for line in lines)
    check_span(name, rows, columns)
