"""Drops page numbers and running heads, which would stand inside a sentence."""

import re
from collections import Counter

from camel_core.workspace.printed.runs import Line, Run, lines_of

# Such as "7", "– 7 –" or "Page 7 of 12".
_PAGE_NUMBER = re.compile(r"(?i)[-–—[ ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–—\] ]*")


def without_margins(pages: list[list[Run]]) -> list[list[Run]]:
    """Returns each page's runs without page numbers, and without running heads after their first use."""
    lines = [lines_of(runs) for runs in pages]
    # For each page, the signatures of its two first and two last lines.
    edges = [{_signature(line, at + 1) for line in page[:2] + page[-2:]} for at, page in enumerate(lines)]
    counts = Counter(signature for signatures in edges for signature in signatures)
    recurring = {signature for signature, count in counts.items() if count >= max(3, len(pages) / 3)}
    # A page number's signature is its offset from the page's position, so 0 where the two agree.
    offsets = {signature for signature, count in counts.items() if isinstance(signature, int) and count >= 3}
    to_drop: set[str | int] = {0, *offsets}
    kept = []
    for at, runs in enumerate(pages):
        dropped = _margin_lines(lines[at], at + 1, to_drop)
        kept.append([run for run in runs if not any(_is_part_of(run, line) for line in dropped)])
        to_drop |= recurring & edges[at]
    return kept


def _margin_lines(lines: list[Line], page: int, signatures: set[str | int]) -> list[Line]:
    """Returns those of a page's two first and two last lines that have one of the signatures."""
    body, margins = list(lines), []
    for end in (0, 0, -1, -1):
        if body and _signature(body[end], page) in signatures:
            margins.append(body.pop(end))
    is_only_a_number = len(lines) == 1 and isinstance(_signature(lines[0], page), int)
    return margins if body or is_only_a_number else []  # what fills a page is no margin


def _signature(line: Line, page: int) -> str | int:
    """Returns a key that a running head or a page number keeps from one page to the next.

    That is the text without the page's number or, for a bare number, its difference from `page`.
    """
    text = " ".join(run.text for run in line)
    if number := _PAGE_NUMBER.fullmatch(text):
        return int(number[1]) - page
    if sum(run.is_a_figure for run in line) > 1:  # a table's row
        return text
    return re.sub(rf"^{page} | {page}(?: of \d+)?$", "#", text)


def _is_part_of(run: Run, line: Line) -> bool:
    return any(run.text in part.text and part.top <= run.middle <= part.bottom for part in line)
