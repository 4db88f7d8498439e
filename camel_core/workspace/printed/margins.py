"""Drops page numbers and running heads, which would stand inside a sentence."""

import re
from collections import Counter

from camel_core.workspace.printed.runs import Line, Run, lines_of

_PAGE_NUMBER = re.compile(r"(?i)[-–—[ ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–—\] ]*")


def without_margins(pages: list[list[Run]]) -> list[list[Run]]:
    """The first of each running head is kept."""
    lines = [lines_of(runs) for runs in pages]
    edges = Counter(
        mark
        for number, page in enumerate(lines, 1)
        for mark in {_mark(line, number) for line in page[:2] + page[-2:]}
    )
    running = {mark for mark, count in edges.items() if count >= max(3, len(pages) / 3)}
    seen: set[str | int] = {
        0,
        *(mark for mark, count in edges.items() if isinstance(mark, int) and count >= 3),
    }
    kept = []
    for number, page in enumerate(lines, 1):
        body, dropped = list(page), []
        for end in (0, 0, -1, -1):
            if body and _mark(body[end], number) in seen:
                dropped.append(body.pop(end))
        seen |= running & {_mark(line, number) for line in page[:2] + page[-2:]}
        is_only_a_number = len(page) == 1 and isinstance(_mark(page[0], number), int)
        if not (body or is_only_a_number):  # what fills a page is no margin
            dropped = []
        kept.append([run for run in pages[number - 1] if not any(_is_in(run, line) for line in dropped)])
    return kept


def _mark(line: Line, page: int) -> str | int:
    """Gives what a line has in common with its likes. For a page's number, that is how far it is off."""
    text = " ".join(run.text for run in line)
    number = _PAGE_NUMBER.fullmatch(text)
    if number:
        return int(number[1]) - page
    return (
        re.sub(rf"^{page} | {page}(?: of \d+)?$", "#", text)
        if sum(run.is_a_figure for run in line) < 2
        else text
    )


def _is_in(run: Run, line: Line) -> bool:
    return any(run.text in part.text and part.top <= run.middle <= part.bottom for part in line)
