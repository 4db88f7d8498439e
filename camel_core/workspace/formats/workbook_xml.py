"""What must be seen to in a workbook's XML before calamine, which is quick but gives bare values."""

import io
import re
import zipfile
from collections.abc import Callable
from xml.etree import ElementTree

from camel_core.errors import InputError
from camel_core.workspace.formats.office import opened
from camel_core.workspace.limits import MAX_SPAN, MAX_UNPACKED_BYTES, check_limit
from camel_core.workspace.tables.cells import NO_RESULT

# Formatting alone can fill a million rows.
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^<>]*+(?:(?<=/)>|>(?:<c [^<>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++')
_FORMULA = rb"<f[^<>]*+>(?:[^<>]*+</f>)?"
# A formula that no spreadsheet has worked out. A result that is empty text has the type "str".
_NOT_WORKED_OUT = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+>%s(?:<v ?/>|<v></v>)?</c>' % _FORMULA)
_AS_TEXT = b'<c %s t="str"><v>%s</v></c>'
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*+)(\d++)["'][^<>]*+(?<!/)>(?!</)""")
_UNPLACED = re.compile(rb"<(?:\w+:)?(?:c|row)(?:>|\s(?![^<>]*?\br\s*=))")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*<[^<>]*+>\s*(\d+)""")
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}

Shown = Callable[[float], str]


def prepared(data: bytes, name: str) -> io.BytesIO:
    """The same workbook, with text for what a bare value would not tell: errors, percentages and codes."""
    with opened(data, name) as given:
        parts = {path: given.read(path) for path in dict.fromkeys(given.namelist())}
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
    """By their numbers, the styles that show 0.15 as 15%, or 7 as 007."""
    root = ElementTree.fromstring(xml)
    own = {one.get("numFmtId"): one.get("formatCode", "") for one in root.iterfind("{*}numFmts/*")}
    styles: dict[bytes, Shown] = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/*")):
        code = re.sub(r'"[^"]*"|[\\_*].', "", (_PERCENT_FORMATS | own).get(style.get("numFmtId", ""), ""))
        if "%" in code:
            styles[b"%d" % number] = _as_percent
        elif re.fullmatch("00+", code):
            styles[b"%d" % number] = f"{{:0{len(code)}.0f}}".format
    return styles


def _as_percent(share: float) -> str:
    # Never with three decimals, which could pass for thousands.
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{share * 100:.15g}") + "%"


def _as_shown(sheet: bytes, styles: dict[bytes, Shown]) -> bytes:
    if b"<f" in sheet:
        sheet = _NOT_WORKED_OUT.sub(_AS_TEXT % (rb"\1", NO_RESULT.encode()), sheet)
    if styles:
        styled = rb'<c (r="\w+") s="(%s)"(?: t="n")?>(?:%s)?<v>([^<]+)</v></c>' % (
            b"|".join(styles),
            _FORMULA,
        )
        sheet = re.sub(
            styled, lambda cell: _AS_TEXT % (cell[1], styles[cell[2]](float(cell[3])).encode()), sheet
        )
    return re.sub(rb' t="e"(?=[^<>]*>\s*<)', b' t="str"', sheet)


def _check_span(sheet: bytes, name: str) -> None:
    """calamine makes room for every cell up to the furthest, and ends the process if there is none."""
    from openpyxl.utils import column_index_from_string

    places = _PLACE.findall(sheet)
    rows = max(map(int, {row for _, row in places}), default=0)
    columns = max(
        (column_index_from_string(one.decode()) for one in {at for at, _ in places} if one), default=0
    )
    if _UNPLACED.search(sheet):  # such a cell or row follows the one before it
        lines = re.split(rb"<(?:\w+:)?row\b", sheet)
        rows, columns = rows + len(lines), columns + max(len(re.findall(rb"[<:]c\b", one)) for one in lines)
    if rows * columns > MAX_SPAN:
        raise InputError(
            f"A worksheet in {name} reaches over {rows:,} rows and {columns:,} columns, and {MAX_SPAN:,} "
            "cells is the most. Delete what lies far outside its table, or split it."
        )
