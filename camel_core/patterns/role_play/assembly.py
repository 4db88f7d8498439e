"""A write-up with no model: every solution under its step, without what was said before."""

import re

from camel_core.log.events import Message
from camel_core.patterns.role_play.task_words import sentences
from camel_core.replies.fences import without_blocks
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.likeness import figures, words
from camel_core.text import shorten

# A shorter sentence, such as "Serves four.", can rightly come twice.
SHORT_WORDS = 6
_MARKER = re.compile(r"[ \t]*(?:[-*+•] +|\d+[.)] +)?")
_WHOLE = re.compile(r"(?s).*(?:[^\d\s][.!?][\"'”)*]*(?=\s|$)|[。！？]|\S(?=[ \t]*\n))")
# Lines at the end that announce something which never came.
_DANGLING = re.compile(r"(?:\n+(?:#+ .*|.*:\**|[ \t]*(?:\d+\.|[-*]) *(?:\*\*[^*\n]*\*\*)?))\Z")


def assemble(turns: list[tuple[Message, Message]]) -> str:
    labels = Labels()
    sections: list[str] = []
    said: set[tuple[str, ...]] = set()
    for asked, answer in turns:
        text = _finished(labels.body(answer.text), "cut" in answer.flags)
        if (new := _without_repeats(text, said)) or not sections:
            sections.append(f"## {shorten(labels.order(asked.text), 200).removesuffix('.')}\n\n{new}")
    return "\n\n".join(sections)


def _finished(text: str, is_cut: bool) -> str:
    """Up to its last whole sentence or line. Code is all kept, and an open block is closed."""
    if without_blocks(f"{text}\nend").endswith("·"):
        return text + "\n" + str(re.findall(r"(?m)^[ \t>]*(`{3,}|~{3,})", text)[-1])
    if is_cut and (whole := _WHOLE.match(text)):
        text = whole[0]
    while dangling := _DANGLING.search(text):
        text = text[: dangling.start()]
    return text


def _without_repeats(text: str, said: set[tuple[str, ...]]) -> str:
    """Adds this text's sentences to `said`. Within one answer a repeat may be meant, as in a timetable."""
    earlier, lines = frozenset(said), []
    said.add((text,))
    if (text,) in earlier:
        return ""
    for line, prose in zip(text.split("\n"), without_blocks(text).split("\n"), strict=True):
        if line != prose or line.lstrip().startswith("|"):
            lines.append(line)
            continue
        start = marker.end() if (marker := _MARKER.match(line)) else 0
        keyed = [(one, (*words(one), *figures(one))) for one in sentences(line[start:])]
        said.update(key for one, key in keyed if len(words(one)) >= SHORT_WORDS and not one.endswith(":"))
        new = [one for one, key in keyed if key not in earlier]
        if len(new) == len(keyed):
            lines.append(re.sub(r"^#{1,2} ", "### ", line))
        elif new:
            lines.append(line[:start] + " ".join(new))
    return _finished("\n".join(lines).strip(), is_cut=False)
