"""Joins PDFium's characters into the runs of text on a page."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pypdfium2 import raw as pdfium

from camel_core.text import well_formed
from camel_core.workspace.formats.pdf_fields import Box, filled_in
from camel_core.workspace.formats.symbols import superscript
from camel_core.workspace.printed.pages import Page
from camel_core.workspace.printed.runs import WIDE_GAP, Run

# As shares of the text's height: a wider gap starts another run, or does so even where a space is printed.
LONGEST_GAP, LONGEST_SPACE = 0.45, 0.7
# As shares of a font's size.
ASCENT, DESCENT = 0.9, 0.25
# Text at a slant, such as a watermark, is kept apart from all that is upright.
SLANTED = 4
_SPACES, _BREAKS = (ord(" "), ord("\xa0")), (ord("\r"), ord("\n"), ord("\t"))
# PDFium's code for a hyphen at a line's end, and others that are printed as one.
_MAPPED = {0x2: "-", 0xFFFE: "-", 0xAD: "-", 0x2010: "-", 0: "\ufffd"}
_MAPPED |= {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}  # ligatures


@dataclass
class _OpenRun:
    """The run that characters are being added to."""

    # How many quarter turns its text is turned clockwise.
    turns: int
    left: float
    top: float
    right: float
    bottom: float
    chars: list[str] = field(default_factory=list)
    is_raised: bool = False


def page_runs(document: Any, page: Any) -> Page:
    """Returns a page's runs by their direction, the main one first. What was filled in joins that one."""
    by_turns: dict[int, list[Run]] = {}
    with closing(page.get_textpage()) as text_page:
        runs = _join_justified(list(_drawn_runs(text_page.raw, page.get_bbox())))
    for order, run in enumerate(runs):
        if text := " ".join(well_formed("".join(run.chars)).split()):
            finished = Run(text, run.left, run.top, run.right, run.bottom, order)
            by_turns.setdefault(run.turns, []).append(finished)
    directions = sorted(by_turns, key=lambda turns: -sum(len(run.text) for run in by_turns[turns])) or [0]
    for text, box in filled_in(document, page):
        left, top, right, bottom = _upright(box, directions[0])
        # The words start at a field's top left corner, and seldom fill it.
        bottom = min(bottom, top + 20)
        right = min(right, left + len(text) * (bottom - top) * 0.4)
        by_turns.setdefault(directions[0], []).append(Run(text, left, top, right, bottom))
    return [by_turns[turns] for turns in directions if turns in by_turns]


def _upright(box: Box, turns: int) -> Box:
    """Turns a box back by so many quarter turns."""
    for _ in range(turns % 4):
        left, top, right, bottom = box
        box = (top, -right, bottom, -left)
    return box


def _drawn_runs(text_page: Any, crop_box: Box) -> Iterator[_OpenRun]:
    """Yields the runs inside the crop box, in the order in which they are drawn."""
    rectangle, run = pdfium.FS_RECTF(), None
    min_x, min_y, max_x, max_y = crop_box
    # PDFium makes up spaces where it sees a gap. The others are printed.
    has_a_space, printed_spaces = False, 0
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        if code in _SPACES or code in _BREAKS:
            has_a_space = True
            if code in _SPACES and not pdfium.FPDFText_IsGenerated(text_page, index):
                printed_spaces += 1
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, rectangle)
        left, top, right, bottom = rectangle.left, rectangle.top, rectangle.right, rectangle.bottom
        if not (right > min_x and left < max_x and top > min_y and bottom < max_y):
            continue
        box, char = (left, -top, right, -bottom), _MAPPED.get(code) or chr(min(code, 0x10FFFF))
        if not (run and _try_to_add(run, char, _upright(box, run.turns), has_a_space, printed_spaces == 1)):
            if run:
                yield run
            run = _new_run(text_page, index, box)
            run.chars.append(char)
        has_a_space, printed_spaces = False, 0
    if run:
        yield run


def _new_run(text_page: Any, index: int, box: Box) -> _OpenRun:
    """Starts an empty run at a character. Its height is the font's, as letters' own boxes may differ."""
    quarters = pdfium.FPDFText_GetCharAngle(text_page, index) / (math.pi / 2)
    turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.3 else SLANTED
    left, top, right, bottom = _upright(box, turns)
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    vertical_scale = math.hypot(matrix.c, matrix.d)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * vertical_scale
    size_fits_the_box = 0.3 * size < bottom - top < 2.5 * size
    if turns != SLANTED and size_fits_the_box:
        baseline = _upright((x.value, -y.value, x.value, -y.value), turns)[1]
        top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    return _OpenRun(turns, left, top, right, bottom)


def _try_to_add(run: _OpenRun, char: str, box: Box, has_a_space: bool, is_printed: bool) -> bool:
    """Adds a character to a run if it stands next to it, and returns whether it did.

    `has_a_space` says that white space comes before it, and `is_printed` that this is one printed space.
    """
    left, top, right, bottom = box
    height = run.bottom - run.top
    gap = max(left - run.right, run.left - right)  # to either side, since Arabic goes to the left
    # A letter that reaches far below the run shows that this was only a footnote's mark.
    is_level = run.top < (top + bottom) / 2 < run.bottom and bottom < run.bottom + 0.3 * height
    longest_gap = (LONGEST_SPACE if is_printed else LONGEST_GAP) * height
    if gap > longest_gap or not (is_level or run.turns == SLANTED):
        return False
    if gap < -height and has_a_space and left < run.left + 1 and char.isascii() and run.chars[-1].isascii():
        return False  # it starts again over the same place
    is_raised = bottom < run.bottom - 0.3 * height and (char.isdigit() or run.is_raised)
    if (has_a_space and (is_printed or not is_raised)) or (gap > 0.2 * height and char.isascii()):
        run.chars.append(" ")
    run.chars.append(superscript(char, run.is_raised) if is_raised else char)
    run.is_raised = is_raised
    run.left, run.right = min(left, run.left), max(right, run.right)
    return True


def _join_justified(runs: list[_OpenRun]) -> list[_OpenRun]:
    """Joins the widely spaced words of a justified line. Lower-case starts tell them from a table's cells."""
    joined = []
    for first, *others in _evenly_spaced(runs):
        are_words = sum(run.chars[0].islower() for run in others) > len(others) / 3
        longest_space = LONGEST_SPACE * (first.bottom - first.top)
        joined.append(first)
        if are_words and (len(others) > 1 or others[0].left - first.right < longest_space):
            for run in others:
                first.chars += [" ", *run.chars]
                first.right = run.right
        else:
            joined += others
    return joined


def _evenly_spaced(runs: list[_OpenRun]) -> list[list[_OpenRun]]:
    """Groups runs that follow each other on one line, with gaps of one width."""
    groups = [[run] for run in runs[:1]]
    for before, run in pairwise(runs):
        group, gap = groups[-1], run.left - before.right
        first_gap = group[1].left - group[0].right if len(group) > 1 else gap
        is_next = abs(run.bottom - before.bottom) < 1 and 0 < gap < 1.5 * WIDE_GAP * (run.bottom - run.top)
        has_the_same_gap = abs(gap - first_gap) < 1 + first_gap / 8
        if is_next and has_the_same_gap:
            group.append(run)
        else:
            groups.append([run])
    return groups
