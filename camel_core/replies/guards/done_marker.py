"""The AI user's verdict that the task is solved."""

import html
import re

from camel_core.replies.fences import without_blocks
from camel_core.text import has_words

MARKER = "<CAMEL_TASK_DONE>"
_WORDS = r"camel(?:\\?_|[ -])?task(?:\\?_|[ -])?done"
# With any brackets, emphasis or escapes around it: **CAMEL_TASK_DONE**, [Camel Task Done].
_MARKER = re.compile(rf"(?:&lt;|[<\[(*_`/\\]){{0,6}}{_WORDS}(?:&gt;| ?/|[>\])*_`\\]){{0,6}}", re.I)
# The whole reply, perhaps under a label and above "Input: None".
_ALONE = re.compile(
    rf"[\W_]*+(?:\w++\s*[:：][\W_]*+)?{_WORDS}[\W_]*+(?:\w++\s*[:：][\W_]*+\w*+[\W_]*+)?", re.I
)
_MASKED_BLOCK = re.compile(r"·(?:[·\n]*·)?")
_SENTENCE_ENDS = tuple(".!?。！？—–")


def find_done_marker(text: str) -> int | None:
    """Returns the position of the done marker. None if it is absent, or only mentioned in a sentence."""
    if "camel" not in text.lower():  # a scene asks this of every message at every turn
        return None
    if _ALONE.fullmatch(html.unescape(text)):
        return 0
    prose = _mask_code(text)
    for match in _MARKER.finditer(prose):
        if _stands_apart(prose[: match.start()], prose[match.end() :]):
            return match.start()
    return None


def _mask_code(text: str) -> str:
    """Masks fenced code, except a block that holds only the marker. Positions are kept."""

    def uncover(masked: re.Match[str]) -> str:
        block = text[masked.start() : masked.end()]
        content = block.strip().partition("\n")[2].rstrip("`~").strip()
        return MARKER.ljust(len(block)) if _MARKER.fullmatch(content) else masked[0]

    return _MASKED_BLOCK.sub(uncover, without_blocks(text))


def _stands_apart(before: str, after: str) -> bool:
    """Whether a done marker is meant, and not just mentioned, judging by the text before and after it.

    It must end the reply after punctuation or a line break, or be a sentence that no colon announces.
    """
    line = before.rpartition("\n")[2].strip()
    is_quoted = line.startswith(">") or line.endswith(tuple("\"'“‘«「"))
    if is_quoted:
        return False
    if not has_words(after):
        return not line[-1:].isalnum()
    if has_words(line):
        opens_a_sentence = line.rstrip(" *_)”»」").endswith(_SENTENCE_ENDS)
    else:
        opens_a_sentence = not before.rstrip().endswith((":", "："))
    return opens_a_sentence and _is_a_new_sentence(after.partition("\n")[0])


def _is_a_new_sentence(rest: str) -> bool:
    """Whether the rest of the marker's line is wordless, or starts with a stop, a dash or a capital."""
    first = rest.lstrip()[:1]
    is_capital = first.isalpha() and not first.islower()
    return not has_words(rest) or first in ".!。！—–-" or (rest[0].isspace() and is_capital)
