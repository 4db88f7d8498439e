"""Separates a model's thoughts from its speech. It reads the whole text, so chunks cannot matter."""

import re

from camel_core.replies.fences import without_code
from camel_core.replies.mentions import is_mentioned
from camel_core.replies.turn_end import split_turn

_NAMES = "(?:think|thinking|thought|reasoning|seed:think)"
_OPEN = re.compile(rf"<{_NAMES}>|(?-i:\[THINK\])|<\|channel>thought|<\|start_thinking\|>|◁think▷", re.I)
_CLOSE = re.compile(rf"</{_NAMES}>|(?-i:\[/THINK\])|<channel\|>|<\|end_thinking\|>|◁/think▷", re.I)
_CLOSING_LINE = re.compile(rf"^(?:{_CLOSE.pattern})$", re.I | re.M)
_REPLY_BEGINS = re.compile(r"[\s*#]*(?:Solution|Instruction)\**:")
_CHANNEL = re.compile(
    r"(?:<\|end\|>\s*)?(?:<\|start\|>assistant[^<\n]*)?<\|channel\|>(?P<name>\w*)"
    r"[^<\n]*(?:<\|constrain\|>[^<\n]*)?(?:<\|message\|>|\Z)"
)
# What is left of channels when a server drops their tokens.
_BARE_CHANNELS = re.compile(r"analysis(?=\S)(.*?)assistantfinal(.*)", re.S)
_START_OF_A_TAG = re.compile(r"(?:<\|end\|>(?:<\|start\|>\w*)?)?<[/|｜]?[\w:▁]{0,20}[|｜]?\Z|◁/?\w{0,5}\Z")
_ABOUT_TAGS = re.compile(r"(?i)\b(?:tags?|delimiters?)\b")


def split_thoughts(text: str, opened: bool = False) -> tuple[str, str]:
    """The speech and the thoughts. `opened` says that the text is known to begin in mid-thought."""
    if opened and not _CLOSE.search(text):
        return "", text.strip()
    if "<" not in text and "THINK]" not in text and "◁" not in text and not text.startswith("analysis"):
        return text.strip(), ""  # this runs for every chunk of a stream
    text, thoughts = _split_channels(text)
    speech = ""
    if closing := _end_of_opened_thoughts(text):
        thoughts.append(text[: closing.start()])
        text = text[closing.end() :]
    while opening := _first_used(_OPEN, text):
        # Thoughts may hold an unclosed fence, so their end is looked for in the plain text.
        ends = _CLOSE.finditer(text, opening.end())
        closing = next((end for end in ends if not _is_in_a_span(text, end)), None)
        if not closing and text[: opening.start()].rpartition("\n")[2].strip():
            break
        speech += text[: opening.start()]
        thoughts.append(text[opening.end() : closing.start() if closing else None])
        text = text[closing.end() :] if closing else ""
    return (speech + text).strip(), "\n\n".join(filter(None, map(str.strip, thoughts)))


def speech_so_far(text: str, opened: bool = False) -> tuple[str, str]:
    """The same for a reply in progress, holding back what may be the start of a tag."""
    if unfinished := _START_OF_A_TAG.search(text, max(0, len(text) - 60)):
        text = text[: unfinished.start()]
    return split_thoughts(split_turn(text)[0], opened)


def template_opens_thoughts(text: str) -> bool:
    """Whether this reply closes thoughts that it did not open."""
    return bool(_end_of_opened_thoughts(text))


def _split_channels(text: str) -> tuple[str, list[str]]:
    """Only the final channel is speech, and a call that is addressed to a tool."""
    if bare := _BARE_CHANNELS.match(text):
        return bare[2], [bare[1]]
    if not (first := _first_used(_CHANNEL, text)):
        return text, []
    heads = list(_CHANNEL.finditer(text, first.start()))
    speech, thoughts = [], [text[: first.start()]]
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), None], strict=True):
        if head["name"] == "final":
            speech.append(text[head.end() : end])
        elif tool := re.search(r"to=functions\.([\w.-]+)", head[0]):
            arguments = text[head.end() : end].partition("<|call|>")[0]
            speech.append(f'{{"action": "{tool[1]}", "action_input": {arguments}}}')
        else:
            thoughts.append(text[head.end() : end])
    return "\n\n".join(speech), thoughts


def _end_of_opened_thoughts(text: str) -> re.Match[str] | None:
    if _REPLY_BEGINS.match(text):
        return None
    closing = _first_used(_CLOSE, text)
    if not closing and (tag := _CLOSE.search(text)) and _REPLY_BEGINS.match(text, tag.end()):
        closing = tag
    if not closing and text.count("```") % 2:  # thoughts may leave a fence open
        closing = _CLOSING_LINE.search(text)
    return closing if closing and not _OPEN.search(without_code(text[: closing.start()])) else None


def _first_used(tag: re.Pattern[str], text: str) -> re.Match[str] | None:
    if not tag.search(text):
        return None
    prose = without_code(text)
    return next((match for match in tag.finditer(prose) if _is_used(prose, match)), None)


def _is_used(prose: str, match: re.Match[str]) -> bool:
    opens_the_reply = not prose[: match.start()].strip()
    if opens_the_reply and _CLOSE.search(prose, match.end()):
        return True
    return not (is_mentioned(prose, match) or _is_displayed(prose, match))


def _is_displayed(prose: str, match: re.Match[str]) -> bool:
    """Whether a tag that begins a line is an exhibit of the speech before it."""
    before, _, indent = prose[: match.start()].rpartition("\n")
    before = before.strip().rstrip("*_")
    if indent.strip() or not before or _REPLY_BEGINS.fullmatch(before):
        return False
    announced = before.endswith((":", "："))
    about_tags = bool(_ABOUT_TAGS.search(before.rpartition("\n")[2]))
    if not _OPEN.fullmatch(match[0]):  # thoughts that the template opened may end in a colon too
        return announced and about_tags
    return announced or about_tags or bool(_CLOSE.match(prose[match.end() :].lstrip()))


def _is_in_a_span(text: str, match: re.Match[str]) -> bool:
    return text[match.start() - 1] == "`" == text[match.end() : match.end() + 1]
