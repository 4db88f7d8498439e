"""Joins printed lines into paragraphs, and words that a line's end has broken."""

import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from camel_core.workspace.printed.runs import Line, text_of

# Such as "• ", "2.1. ", "2.1 A" or "(a) ".
_BULLET = re.compile(r"[•◦▪‣·*\uf0b7–-]\s|\(?\d{1,2}(?:\.\d{1,2})*[.)]\s|\d{1,2}\.\d{1,2} [A-Z]|\(?[a-z]\)\s")
# Chinese and Japanese.
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
# A line of this share of the usual width was ended by the margin, not by its writer.
_FULL = 0.75


def words_in(texts: Iterable[str]) -> set[str]:
    """Returns the words that no line's end has broken, in lower case."""
    unbroken = re.sub(r"\b\w+-\n\w+", " ", "\n".join(texts))
    return set(re.findall(r"\w+(?:-\w+)*", unbroken.lower()))


def paragraphs_of(lines: list[Line], words: set[str]) -> list[str]:
    """Makes paragraphs of lines, by joining each wrapped line to the next."""
    if not lines:
        return []
    texts = [text_of(line) for line in lines]
    widths = [line[-1].right - line[0].left for line in lines]
    usual_width = sorted(widths)[len(lines) * 9 // 10]
    steps = [below[0].middle - line[0].middle for line, below in pairwise(lines)]
    usual_step = sorted(steps)[len(steps) // 4] if steps else 0
    paragraphs = [[texts[0]]]
    for at, step in enumerate(steps):
        above, text, height = texts[at], texts[at + 1], lines[at + 1][0].height
        is_full = widths[at] >= _FULL * usual_width and len(above.encode()) >= 25
        is_same_size = abs(lines[at][0].height - height) < 0.3 * height
        is_near = step < max(1.25 * usual_step, 1.2 * height)
        is_wrapped = step < 2.6 * height and (text[0].islower() or (is_full and is_same_size and is_near))
        is_tabular = "....." in above or " | " in above or " | " in text
        if is_wrapped and not is_tabular and not _BULLET.match(text):
            paragraphs[-1][-1:] = join_lines(paragraphs[-1][-1], text, words)
        else:
            paragraphs.append([text])
    return ["".join(parts) for parts in paragraphs]


def join_lines(line: str, below: str, words: set[str]) -> list[str]:
    """Returns two lines so that they can be concatenated: with a space added, or a hyphen dropped.

    The hyphen stays if the document's `words` suggest a compound, such as "part-time".
    """
    if not (line.endswith("-") and line[-2:-1].isalnum()):
        is_unspaced = _UNSPACED.match(line[-1]) and _UNSPACED.match(below)
        return [line, below if is_unspaced else f" {below}"]
    first = "".join(takewhile(str.isalnum, reversed(line[:-1])))[::-1].lower()
    second = "".join(takewhile(str.isalnum, below))
    is_compound = first + second not in words and (f"{first}-{second}" in words or {first, second} <= words)
    is_broken = first.isalpha() and second.islower() and not is_compound
    return [line[:-1] if is_broken else line, below]
