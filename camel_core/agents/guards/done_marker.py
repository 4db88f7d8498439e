"""The AI user's verdict that the task is solved."""

import html
import re

from camel_core.agents.fences import without_blocks

MARKER = "<CAMEL_TASK_DONE>"
_WORDS = r"camel(?:\\?_|[ -])?task(?:\\?_|[ -])?done"
_MARKER = re.compile(rf"(?:&lt;|[<\[(*_`/\\]){{0,6}}{_WORDS}(?:&gt;| ?/|[>\])*_`\\]){{0,6}}", re.I)
_ALONE = re.compile(rf"[\W_]*(?:\w+\s*[:：\n][\W_]*)?{_WORDS}[\W_]*(?:\w+\s*[:：][\W_]*\w*[\W_]*)?", re.I)


def find_verdict(text: str) -> int | None:
    """Where the marker stands as a sentence of its own, rather than being quoted or talked about."""
    if not re.search(_WORDS, text, re.I):
        return None
    if _ALONE.fullmatch(html.unescape(text)):
        return 0
    prose = without_blocks(text)
    for match in _MARKER.finditer(prose):
        earlier, _, before = prose[: match.start()].rpartition("\n")
        after = prose[match.end() :].partition("\n")[0]
        if re.search(r"[\"'“‘«「]\s*$|^\s*>", before):
            continue
        if not re.search(r"\w", before):
            opens = not earlier.rstrip().endswith((":", "："))
        else:
            opens = bool(re.search(r"[.!。！—–][^\w,:]*$|^\W*\w+\W*[:：,]\W*$", before))
        if opens and re.match(r"\W*$|\s*[.!。！—–-]|\s+[^\W\da-z]", after):
            return match.start()
    return None
