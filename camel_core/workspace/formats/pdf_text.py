"""Gives the runs of text on a PDF's page, from PDFium's characters."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw as pdfium

from camel_core.text import well_formed
from camel_core.workspace.formats.pdf_fields import Box, filled_in
from camel_core.workspace.formats.raised import raised
from camel_core.workspace.printed.pages import Page
from camel_core.workspace.printed.runs import WIDE_GAP, Run

# As shares of the text's height: a wider gap starts another run, or does so even where a space is printed.
LONGEST_GAP, LONGEST_SPACE = 0.45, 0.7
# As shares of a font's size.
ASCENT, DESCENT = 0.9, 0.25
# Text at a slant, such as a watermark, is kept apart from all that is upright.
SLANTED = 4
# PDFium's sign for a hyphen at a line's end, and others that are printed as one.
_SIGNS = {0x2: "-", 0xFFFE: "-", 0xAD: "-", 0x2010: "-", 0: "\ufffd"}
_SIGNS |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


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
        for order, run in enumerate(_justified(list(_printed(text_page.raw, page.get_bbox())))):
            if text := " ".join(well_formed("".join(run.signs)).split()):
                by_turns.setdefault(run.turns, []).append(
                    Run(text, run.left, run.top, run.right, run.bottom, order)
                )
    directions = sorted(by_turns, key=lambda turns: -sum(len(run.text) for run in by_turns[turns])) or [0]
    for text, box in filled_in(document, page):
        left, top, right, bottom = _upright(box, directions[0])
        # The words start at a field's top left corner, and seldom fill it.
        bottom = min(bottom, top + 20)
        right = min(right, left + len(text) * (bottom - top) * 0.4)
        by_turns.setdefault(directions[0], []).append(Run(text, left, top, right, bottom))
    return [by_turns[turns] for turns in directions if turns in by_turns]


def _upright(box: Box, turns: int) -> Box:
    for _ in range(turns % 4):
        box = (box[1], -box[2], box[3], -box[0])
    return box


def _printed(text_page: Any, shown: Box) -> Iterator[_Growing]:
    """Gives the runs in the order in which they are drawn. `shown` is the page as it is cropped."""
    rectangle, run = pdfium.FS_RECTF(), None
    least_x, least_y, most_x, most_y = shown
    spaces = printed_spaces = 0
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        if code in (32, 13, 10, 9, 160):
            spaces += 1
            printed_spaces += code in (32, 160) and not pdfium.FPDFText_IsGenerated(text_page, index)
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, rectangle)
        box = (rectangle.left, -rectangle.top, rectangle.right, -rectangle.bottom)
        if not (box[2] > least_x and box[0] < most_x and -box[1] > least_y and -box[3] < most_y):
            continue
        sign = _SIGNS.get(code) or chr(min(code, 0x10FFFF))
        if not (run and _added(run, sign, _upright(box, run.turns), spaces > 0, printed_spaces == 1)):
            if run:
                yield run
            run = _new_run(text_page, index, box)
            run.signs.append(sign)
        spaces = printed_spaces = 0
    if run:
        yield run


def _new_run(text_page: Any, index: int, box: Box) -> _Growing:
    """Takes a run's height from its font's size, since some fonts give each letter a height of its own."""
    quarters = pdfium.FPDFText_GetCharAngle(text_page, index) / (math.pi / 2)
    turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.3 else SLANTED
    left, top, right, bottom = _upright(box, turns)
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    if turns != SLANTED and 0.3 * size < bottom - top < 2.5 * size:
        baseline = _upright((x.value, -y.value, x.value, -y.value), turns)[1]
        top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    return _Growing(turns, left, top, right, bottom)


def _added(run: _Growing, sign: str, box: Box, has_a_space: bool, is_printed: bool) -> bool:
    """Adds a character to a run, if it stands next to it. `is_printed` says so of the space before it."""
    left, top, right, bottom = box
    height = run.bottom - run.top
    gap = max(left - run.right, run.left - right)  # to either side, since Arabic goes to the left
    # A letter that reaches far below the run shows that this was only a footnote's mark.
    is_level = run.top < (top + bottom) / 2 < run.bottom and bottom < run.bottom + 0.3 * height
    if gap > (LONGEST_SPACE if is_printed else LONGEST_GAP) * height or not (
        is_level or run.turns == SLANTED
    ):
        return False
    if gap < -height and has_a_space and left < run.left + 1 and sign.isascii() and run.signs[-1].isascii():
        return False  # it starts again over the same place
    is_raised = bottom < run.bottom - 0.3 * height and (sign.isdigit() or run.is_raised)
    if (has_a_space and (is_printed or not is_raised)) or (gap > 0.2 * height and sign.isascii()):
        run.signs.append(" ")
    run.signs.append(raised(sign, run.is_raised) if is_raised else sign)
    run.is_raised = is_raised
    run.left, run.right = min(left, run.left), max(right, run.right)
    return True


def _justified(runs: list[_Growing]) -> Iterator[_Growing]:
    """Joins the words of a justified line: they have small letters, and gaps that are all as wide."""
    lines: list[list[_Growing]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        gap = run.left - before.right if before and abs(run.bottom - before.bottom) < 1 else 0
        usual = lines[-1][1].left - lines[-1][0].right if lines and lines[-1][1:] else gap
        if 0 < gap < 1.5 * WIDE_GAP * (run.bottom - run.top) and abs(gap - usual) < 1 + usual / 8:
            lines[-1].append(run)
        else:
            lines.append([run])
    for first, *others in lines:
        small = sum(run.signs[0].islower() for run in others)
        is_a_narrow_gap = others and others[0].left - first.right < LONGEST_SPACE * (first.bottom - first.top)
        if small > len(others) / 3 and (others[1:] or is_a_narrow_gap):
            first.signs, first.right = (
                [" ".join("".join(run.signs) for run in [first, *others])],
                others[-1].right,
            )
            others = []
        yield from [first, *others]
