"""The AI user's verdict that the task is solved."""

import html
import re

from camel_core.replies.fences import without_blocks

MARKER = "<CAMEL_TASK_DONE>"
_WORDS = r"camel(?:\\?_|[ -])?task(?:\\?_|[ -])?done"
_MARKER = re.compile(rf"(?:&lt;|[<\[(*_`/\\]){{0,6}}{_WORDS}(?:&gt;| ?/|[>\])*_`\\]){{0,6}}", re.I)
_ALONE = re.compile(rf"[\W_]*(?:\w+\s*[:：\n][\W_]*)?{_WORDS}[\W_]*(?:\w+\s*[:：][\W_]*\w*[\W_]*)?", re.I)

_ABOUT_IT = re.compile(
    r"\b(?:will|not|never|no|when|once|until|if|later|say\w*|said|send\w*|writ\w+|wrote|reply|print|output|input|type|use)\b"
    r"|n['’]t|['’]ll|\b(?:for|is|be|with|the|an?|to|of|as|or|marker|token)\W*$",
    re.I,
)
# In a whole sentence above the marker, only these put it off or dictate it.
_NOT_NOW = re.compile(
    r"\b(?:not|never|when|once|until|if|later|yet|at the end|example|print|output|input|said|wrote)\b"
    r"|n['’]t|(?:\bwill|['’]ll) (?:say|send|write|reply|type|use)",
    re.I,
)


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
        ends_the_reply = not re.search(r"\w", prose[match.end() :])
        if not re.search(r"\w", before):
            lead_in = re.split(r"[.!?。！？\n]", earlier.rstrip())[-1]
            opens = not lead_in.endswith((":", "：")) or (ends_the_reply and not _NOT_NOW.search(lead_in))
        else:
            sentence = re.split(r"[.!?。！？—–]", before)[-1]
            opens = not re.search(r"\w", sentence) or (ends_the_reply and _is_a_lead_in(sentence))
        if opens and re.match(r"\W*$|\s*[.!。！—–-]|\s+[^\W\da-z]", after):
            return match.start()
    return None


def _is_a_lead_in(words: str) -> bool:
    """Such as "Task complete:" or "Thanks,", where "I will say" would talk about the marker."""
    return (
        len(words.split()) <= 4
        and not _ABOUT_IT.search(words)
        and (words.isascii() or words.rstrip()[-1] in ":：,，")
    )
