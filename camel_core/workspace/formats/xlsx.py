"""Reads an XLSX workbook with calamine, which is quick but gives bare values. The rest is in the XML."""

import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from camel_core.workspace.formats.number_formats import BUILT_IN, Formatter, formatter_for
from camel_core.workspace.formats.office import zipped
from camel_core.workspace.limits import MAX_UNPACKED_BYTES, check_limit, check_span
from camel_core.workspace.tables.cells import NO_RESULT
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

# A worksheet's XML is searched with patterns, since parsing it would take far longer than calamine does.
# Rows without values, of which formatting alone can make a million.
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++')
_FORMULA = rb"<f[^<>]*+>(?:[^<>]*+</f>)?"
# A formula that no spreadsheet has worked out. A result that is empty text has the type "str".
_NOT_WORKED_OUT = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+>%s(?:<v ?/>|<v></v>)?</c>' % _FORMULA)
# Captures the place, the style and the value of <c r="B7" s="3"><v>0.07</v></c>.
_NUMBER_WITH_STYLE = rb'<c (r="\w+") s="(%s)"(?: t="n")?>(?:%s)?<v>([^<]+)</v></c>'
_AS_TEXT = b'<c %s t="str"><v>%s</v></c>'
# The column and the row of a cell or row that holds something: <c r="B7"> or <row r="7">.
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*+)(\d++)["'][^<>]*+(?<!/)>(?!</)""")
# A cell or row that does not say where it is.
_UNPLACED = re.compile(rb"<(?:\w+:)?(?:c|row)(?:>|\s(?![^<>]*?\br\s*=))")
# The index of a cell's text among the shared strings: t="s"><v>12.
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*<[^<>]*+>\s*(\d+)""")
_END_OF_SHARED_TEXT = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>")
_HIDDEN_ROW = re.compile(rb'row r="(\d+)"[^<>]* hidden="(?:1|true)"')
# A cell that sums or averages others of its own column, and uses nothing else.
_OWN_CELL = rb"\$?\1\$?\d+"
_COLUMN_SUM = re.compile(
    rb'<c r="([A-Z]+)(\d+)"[^<>]*+><f[^<>]*+>(?:SUM\(|AVERAGE\(|SUBTOTAL\(\d+,)?%s(?:[-+:,]%s)+\)?<'
    % (_OWN_CELL, _OWN_CELL)
)
# A workbook's files by their paths.
Parts = dict[str, bytes]


def xlsx_sheets(parts: Parts, name: str) -> Iterator[Sheet]:
    """Yields each sheet with its values, merged cells, hidden rows and sum rows. A hidden one is empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(_prepare_for_calamine(parts, name))
    xml_by_title = _sheet_xml(parts)
    for metadata in book.sheets_metadata:
        if metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        if metadata.visible != SheetVisibleEnum.Visible:
            yield Sheet(metadata.name, [], is_hidden=True)
            continue
        sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=True)
        xml = xml_by_title.get(metadata.name, b"")
        yield Sheet(
            metadata.name,
            shown_rows(sheet.to_python(skip_empty_area=False, preserve_errors=True), name),
            [Area(*first, *last) for first, last in sheet.merged_cell_ranges],
            hidden_rows={int(number) - 1 for number in _HIDDEN_ROW.findall(xml)},
            sum_rows={int(number) - 1 for _, number in _COLUMN_SUM.findall(xml)} if b"<f" in xml else set(),
        )


def _sheet_xml(parts: Parts) -> dict[str, bytes]:
    """Returns each worksheet's XML by its title."""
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


def _prepare_for_calamine(parts: Parts, name: str) -> io.BytesIO:
    """Returns the workbook for calamine: within the limits, and with text where a bare value would not do."""
    formatters = _formatters(parts["xl/styles.xml"]) if "xl/styles.xml" in parts else {}
    shared = next((part for path, part in parts.items() if path.lower().endswith("sharedstrings.xml")), b"")
    lengths = [len(text) for text in _END_OF_SHARED_TEXT.split(shared)]
    sheets, characters = {}, 0
    for path, content in parts.items():
        if b"sheetData" in content:
            sheets[path] = _as_shown(_EMPTY_ROWS.sub(b"", content), formatters)
            _check_span(sheets[path], name)
            # Each cell gets its own copy of a text that the file holds once.
            characters += sum(lengths[int(index)] for index in _SHARED_TEXT.findall(sheets[path]))
            check_limit(name, characters, MAX_UNPACKED_BYTES, "characters")
    return zipped(parts | sheets)


def _formatters(styles: bytes) -> dict[bytes, Formatter]:
    """Returns a formatter for each style that shows more than a value, by the style's number."""
    root = ElementTree.fromstring(styles)
    codes = dict(BUILT_IN)
    for number_format in root.iterfind("{*}numFmts/*"):
        codes[number_format.get("numFmtId", "")] = number_format.get("formatCode", "")
    formatters = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/*")):
        if formatter := formatter_for(codes.get(style.get("numFmtId", ""), "")):
            formatters[b"%d" % number] = formatter
    return formatters


def _as_shown(sheet: bytes, formatters: dict[bytes, Formatter]) -> bytes:
    """Turns a worksheet's formatted numbers, and its formulas without a result, into cells of text."""

    def as_text(cell: re.Match[bytes]) -> bytes:
        """Rewrites the XML of a number's cell as a cell of text, which has the number as Excel shows it."""
        place, style, value = cell.groups()
        return _AS_TEXT % (place, formatters[style](float(value)).encode())

    if b"<f" in sheet:
        sheet = _NOT_WORKED_OUT.sub(_AS_TEXT % (rb"\1", NO_RESULT.encode()), sheet)
    if not formatters:
        return sheet
    return re.sub(_NUMBER_WITH_STYLE % (b"|".join(formatters), _FORMULA), as_text, sheet)


def _check_span(sheet: bytes, name: str) -> None:
    """Raises InputError if a worksheet's furthest value is too far out.

    calamine allocates every cell up to that one, and ends the process if memory runs out.
    """
    from openpyxl.utils import column_index_from_string

    places = _PLACE.findall(sheet)
    rows = max(map(int, {row for _, row in places}), default=0)
    letters = {column for column, _ in places if column}
    columns = max((column_index_from_string(column.decode()) for column in letters), default=0)
    if _UNPLACED.search(sheet):  # such a cell or row follows the one before it
        lines = re.split(rb"<(?:\w+:)?row\b", sheet)
        rows += len(lines)
        columns += max(len(re.findall(rb"[<:]c\b", line)) for line in lines)
    check_span(name, rows, columns)
