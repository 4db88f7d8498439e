"""Separates a model's thoughts from its speech. It reads the whole text, so chunks cannot matter."""

import re

from camel_core.replies.fences import without_code

_NAMES = ("think", "thinking", "thought", "reasoning")
_OPEN = re.compile(f"<({'|'.join(_NAMES)})>", re.I)
_CLOSE = re.compile(f"</({'|'.join(_NAMES)})>", re.I)


def split_thoughts(text: str) -> tuple[str, str]:
    """The speech and the thoughts."""
    if "<" not in text:
        return text.strip(), ""
    speech, thoughts = "", []
    while True:
        prose = without_code(text)
        opening, closing = _OPEN.search(prose), _CLOSE.search(prose)
        if closing and not (opening and opening.start() < closing.start()):
            # The chat template wrote the opening tag.
            thoughts.append(text[: closing.start()])
            text = text[closing.end() :]
        elif opening:
            # Thoughts may hold an unclosed fence, so their end is looked for in the plain text.
            closing = _CLOSE.search(text, opening.end())
            if not closing and text[: opening.start()].rpartition("\n")[2].strip():
                break  # the tag is only mentioned
            speech += text[: opening.start()]
            thoughts.append(text[opening.end() : closing.start() if closing else None])
            text = text[closing.end() :] if closing else ""
        else:
            break
    return (speech + text).strip(), "\n\n".join(filter(None, map(str.strip, thoughts)))


def speech_so_far(text: str) -> tuple[str, str]:
    """The same for a reply in progress, holding back what may be the start of a tag."""
    before, bracket, rest = text.rpartition("<")
    if bracket and len(rest) < 12 and any(name.startswith(rest.lower().removeprefix("/")) for name in _NAMES):
        text = before
    return split_thoughts(text)
