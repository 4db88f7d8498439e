"""Gives the runs of text on a PDF's page, from PDFium's characters and the values filled into it."""

import ctypes
import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw as pdfium

from camel_core.text import well_formed
from camel_core.workspace.formats.raised import raised
from camel_core.workspace.printed.pages import Page
from camel_core.workspace.printed.runs import Run

# As a share of the text's height: a wider gap starts another run.
LONGEST_SPACE = 0.45
# PDFium's sign for a hyphen at a line's end, and others that are printed as one.
_SIGNS = {0x2: "-", 0xFFFE: "-", 0xAD: "-", 0x2010: "-", 0: "\ufffd"}
_SIGNS |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Left, top, right and bottom, with y growing downwards.
Box = tuple[float, float, float, float]


@dataclass
class _Growing:
    """The run that characters are being added to."""

    # How many quarter turns its text is turned clockwise.
    turns: int
    left: float
    top: float
    right: float
    bottom: float
    signs: list[str] = field(default_factory=list)
    is_raised: bool = False


def page_runs(document: Any, page: Any) -> Page:
    by_turns: dict[int, list[Run]] = {}
    with closing(page.get_textpage()) as text_page:
        for order, run in enumerate(_printed(text_page.raw, page.get_bbox())):
            if text := " ".join(well_formed("".join(run.signs)).split()):
                by_turns.setdefault(run.turns, []).append(
                    Run(text, run.left, run.top, run.right, run.bottom, order)
                )
    order_of_turns = sorted(by_turns, key=lambda turns: -sum(len(run.text) for run in by_turns[turns])) or [0]
    main = order_of_turns[0]
    for text, box in _filled_in(document, page):
        left, top, right, bottom = _upright(box, main)
        # The words start at a field's top left corner, and seldom fill it.
        bottom = min(bottom, top + 20)
        right = min(right, left + len(text) * (bottom - top) * 0.4)
        by_turns.setdefault(main, []).append(Run(" ".join(text.split()), left, top, right, bottom))
    return [by_turns[turns] for turns in order_of_turns if turns in by_turns]


def _upright(box: Box, turns: int) -> Box:
    for _ in range(turns % 4):
        box = (box[1], -box[2], box[3], -box[0])
    return box


def _printed(text_page: Any, shown: Box) -> Iterator[_Growing]:
    """Gives the runs in the order in which they are drawn. `shown` is the page as it is cropped."""
    rectangle, run = pdfium.FS_RECTF(), None
    least_x, least_y, most_x, most_y = shown
    has_a_space = False
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        if code in (32, 13, 10, 9, 160):
            if (
                run
                and code in (32, 160)
                and not has_a_space
                and not pdfium.FPDFText_IsGenerated(text_page, index)
            ):
                _add_a_space(run, text_page, index, rectangle)
            has_a_space = True
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, rectangle)
        box = (rectangle.left, -rectangle.top, rectangle.right, -rectangle.bottom)
        if not (box[2] > least_x and box[0] < most_x and -box[1] > least_y and -box[3] < most_y):
            continue
        sign = _SIGNS.get(code) or chr(min(code, 0x10FFFF))
        if not (run and _added(run, sign, _upright(box, run.turns) if run.turns else box, has_a_space)):
            if run:
                yield run
            # Text at a slant, such as a watermark, is kept apart from all that is upright.
            quarters = pdfium.FPDFText_GetCharAngle(text_page, index) / (math.pi / 2)
            turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.3 else 4
            run = _Growing(turns, *_upright(box, turns), [sign])
        has_a_space = False
    if run:
        yield run


def _add_a_space(run: _Growing, text_page: Any, index: int, rectangle: Any) -> None:
    """Lets a run reach over a space that is really printed, since a typewriter's is wide."""
    pdfium.FPDFText_GetLooseCharBox(text_page, index, rectangle)
    if (
        not run.turns
        and abs(rectangle.left - run.right) < 1
        and rectangle.right - rectangle.left < 0.75 * (run.bottom - run.top)
    ):
        run.right = max(run.right, rectangle.right - 0.3 * (run.bottom - run.top))


def _added(run: _Growing, sign: str, box: Box, has_a_space: bool) -> bool:
    """Adds a character to a run, if it stands next to it."""
    left, top, right, bottom = box
    height = max(run.bottom - run.top, bottom - top)
    gap = max(left - run.right, run.left - right)  # to either side, since Arabic goes to the left
    is_level = run.top < (top + bottom) / 2 < run.bottom or top < (run.top + run.bottom) / 2 < bottom
    if gap > LONGEST_SPACE * height or not (is_level or run.turns == 4):
        return False
    if gap < -height and has_a_space and left < run.left + 1 and sign.isascii() and run.signs[-1].isascii():
        return False  # it starts again over the same place
    is_raised = bottom - top < 0.85 * height and bottom < run.bottom - 0.25 * height
    if (has_a_space and not is_raised) or (gap > 0.2 * height and sign.isascii()):
        run.signs.append(" ")
    run.signs.append(raised(sign, run.is_raised) if is_raised else sign)
    run.is_raised = is_raised
    run.left, run.right = min(left, run.left), max(right, run.right)
    if bottom - top > 1.15 * (run.bottom - run.top) and len(run.signs) < 5:  # it began with a small mark
        if len(run.signs) > 1 and run.signs[-2].isdigit():
            run.signs.insert(-1, " ")
        run.top, run.bottom = top, bottom
    return True


def _filled_in(document: Any, page: Any) -> Iterator[tuple[str, Box]]:
    """Gives the values of a form's fields, and what was typed onto the page."""
    rectangle = pdfium.FS_RECTF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        mark = pdfium.FPDFPage_GetAnnot(page, index)
        is_hidden = pdfium.FPDFAnnot_GetFlags(mark) & (
            pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
        )
        text = "" if is_hidden else _words_of(mark, document.formenv)
        pdfium.FPDFAnnot_GetRect(mark, rectangle)
        pdfium.FPDFPage_CloseAnnot(mark)
        if text.strip():
            (left, right), (top, bottom) = (
                sorted([rectangle.left, rectangle.right]),
                sorted([-rectangle.top, -rectangle.bottom]),
            )
            yield text, (left, top, right, bottom)


def _words_of(mark: Any, form: Any) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(mark)
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, mark, b"Contents")
    if subtype != pdfium.FPDF_ANNOT_WIDGET or not form:
        return ""
    if pdfium.FPDFAnnot_GetFormFieldType(form, mark) in (
        pdfium.FPDF_FORMFIELD_CHECKBOX,
        pdfium.FPDF_FORMFIELD_RADIOBUTTON,
    ):
        return "[x]" if pdfium.FPDFAnnot_IsChecked(form, mark) else "[ ]"
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, mark)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
