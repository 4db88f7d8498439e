"""Tells a reply's prose from its code, keeping every position as it is."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

_FENCE = re.compile(r"^[ \t>]*(`{3,}(?=[^`]*$)|~{3,})")
_SPAN = re.compile(r"`[^`\n]+`")


class _Line(NamedTuple):
    text: str
    # The fenced block that it belongs to, counted from 1. It is 0 for prose.
    block: int = 0
    # How many of its first characters are code.
    code_length: int = 0


def _lines(text: str) -> Iterator[_Line]:
    """Yields each line of a text, with the fenced block that it is in."""
    block, opening = 0, ""
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        if opening and fence and fence[1].startswith(opening):
            opening = ""
            yield _Line(line, block, fence.end())  # what follows, such as a leaked token, is not code
        elif opening:
            yield _Line(line, block, len(line))
        elif fence:
            block, opening = block + 1, fence[1]
            yield _Line(line, block, len(line))
        else:
            yield _Line(line)


def without_blocks(text: str) -> str:
    """Returns the text with each character of fenced code replaced by "·"."""
    if "```" not in text and "~~~" not in text:
        return text
    return "\n".join("·" * line.code_length + line.text[line.code_length :] for line in _lines(text))


def prose_of(text: str, is_dropped: Callable[[str], bool] = lambda block: True) -> str:
    """Returns a text without its fenced blocks, or without only those for which `is_dropped` holds."""
    kept = []
    for block, lines in groupby(_lines(text), key=lambda line: line.block):
        part = "\n".join(line.text for line in lines)
        if not block:
            kept.append(re.sub(r"\n{3,}", "\n\n", part).strip("\n"))
        elif not is_dropped(part):
            kept.append(part)
    return "\n\n".join(filter(None, kept)).strip()


def without_code(text: str) -> str:
    """Returns the text with each character of fenced or inline code replaced by "·"."""
    return _SPAN.sub(lambda span: "·" * len(span[0]), without_blocks(text))
