"""Joins printed lines into paragraphs, and words that a line's end has broken."""

import re
from collections.abc import Iterable
from itertools import pairwise

from camel_core.workspace.printed.runs import Line, text_of

_BULLET = re.compile(r"[•◦▪‣·*\uf0b7–-]\s|\(?\d{1,2}(?:\.\d{1,2})*[.)]\s|\d{1,2}\.\d{1,2} [A-Z]|\(?[a-z]\)\s")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
# A line of this share of the usual width was ended by the margin, not by its writer.
_FULL = 0.75


def words_in(texts: Iterable[str]) -> set[str]:
    """Gives the words that stand whole in a line, in lower case."""
    return set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\b\w+-\n\w+", " ", "\n".join(texts)).lower()))


def paragraphs_of(lines: list[Line], words: set[str]) -> list[str]:
    """Joins each line to the next if the margin ended it."""
    if not lines:
        return []
    texts = [text_of(line) for line in lines]
    widths = [line[-1].right - line[0].left for line in lines]
    usual_width = sorted(widths)[len(lines) * 9 // 10]
    steps = [below[0].middle - line[0].middle for line, below in pairwise(lines)]
    usual_step = sorted(steps)[len(steps) // 4] if steps else 0
    paragraphs = [[texts[0]]]
    for at, step in enumerate(steps):
        line, below, text = lines[at], lines[at + 1], texts[at + 1]
        is_full = widths[at] >= _FULL * usual_width and len(texts[at].encode()) >= 25
        is_alike = abs(line[0].height - below[0].height) < 0.3 * below[0].height
        is_near = step < max(1.25 * usual_step, 1.2 * below[0].height) and step < 2.6 * below[0].height
        is_in_cells = "....." in texts[at] or " | " in texts[at] or " | " in text
        is_wrapped = (is_full and is_alike and is_near) or (
            text[0].islower() and step < 2.6 * below[0].height
        )
        if is_wrapped and not is_in_cells and not _BULLET.match(text):
            paragraphs[-1][-1:] = joined(paragraphs[-1][-1], text, words)
        else:
            paragraphs.append([text])
    return ["".join(parts) for parts in paragraphs]


def joined(line: str, below: str, words: set[str]) -> list[str]:
    """A hyphen at a line's end stays if the document's other words suggest that it is a compound's own."""
    if not (broken := re.search(r"(\w+)-\Z", line[-50:])):
        return [line, below if _UNSPACED.match(line[-1]) and _UNSPACED.match(below) else f" {below}"]
    first, second = broken[1].lower(), re.split(r"\W", below, maxsplit=1)[0]
    is_compound = first + second not in words and (f"{first}-{second}" in words or {first, second} <= words)
    return [line[:-1] if first.isalpha() and second.islower() and not is_compound else line, below]
