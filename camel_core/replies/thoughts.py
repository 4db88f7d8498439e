"""Separates a model's thoughts from its speech. It reads the whole text, so chunks cannot matter."""

import re

from camel_core.replies.fences import without_code
from camel_core.replies.mentions import is_mentioned
from camel_core.replies.turn_end import split_turn
from camel_core.text import paragraphs

_NAMES = "(?:think|thinking|thought|reasoning|seed:think)"
_OPEN = re.compile(rf"<{_NAMES}>|(?-i:\[THINK\])|<\|channel>thought|<\|start_thinking\|>|◁think▷", re.I)
_CLOSE = re.compile(rf"</{_NAMES}>|(?-i:\[/THINK\])|<channel\|>|<\|end_thinking\|>|◁/think▷", re.I)
# The label that opens a turn of a role-play.
_TURN_LABEL = re.compile(r"[\s*#]*(?:Solution|Instruction)\**:")
# The header of one of gpt-oss's messages: "<|start|>assistant<|channel|>final<|message|>".
_CHANNEL = re.compile(
    r"(?:<\|end\|>\s*)?(?:<\|start\|>assistant[^<\n]*)?<\|channel\|>(?P<name>\w*)"
    r"[^<\n]*(?:<\|constrain\|>[^<\n]*)?(?:<\|message\|>|\Z)"
)
_START_OF_A_TAG = re.compile(r"(?:<\|end\|>(?:<\|start\|>\w*)?)?<[/|｜]?[\w:▁]{0,20}[|｜]?\Z|◁/?\w{0,5}\Z")


def split_thoughts(text: str, opened: bool = False) -> tuple[str, str]:
    """Returns a reply's speech and its thoughts. `opened` says that it is known to begin in mid-thought."""
    if opened and not _CLOSE.search(text):
        return "", text.strip()
    if "<" not in text and "THINK]" not in text and "◁" not in text and not text.startswith("analysis"):
        return text.strip(), ""  # this runs for every chunk of a stream
    text, thoughts = _split_channels(text)
    speech = ""
    if closing := _end_of_opened_thoughts(text, opened):
        thoughts.append(text[: closing.start()])
        text = text[closing.end() :]
    while opening := _first_real_tag(_OPEN, text):
        # Thoughts may hold an unclosed fence, so their end is looked for in the plain text.
        ends = _CLOSE.finditer(text, opening.end())
        closing = next((end for end in ends if not _is_in_backticks(text, end)), None)
        is_in_mid_line = bool(text[: opening.start()].rpartition("\n")[2].strip())
        if is_in_mid_line and not closing:
            break
        speech += text[: opening.start()]
        thoughts.append(text[opening.end() : closing.start() if closing else None])
        text = text[closing.end() :] if closing else ""
    return (speech + text).strip(), paragraphs(*map(str.strip, thoughts))


def speech_so_far(text: str, opened: bool = False) -> tuple[str, str]:
    """Returns the speech and thoughts of a reply in progress, holding back what may be the start of a tag."""
    if unfinished := _START_OF_A_TAG.search(text, max(0, len(text) - 60)):
        text = text[: unfinished.start()]
    return split_thoughts(split_turn(text)[0], opened)


def template_opens_thoughts(text: str) -> bool:
    """Whether this reply closes thoughts that it did not open."""
    return bool(_end_of_opened_thoughts(text, opened=False))


def _split_channels(text: str) -> tuple[str, list[str]]:
    """Splits gpt-oss's channels into speech and thoughts. Speech is the final channel, and a tool call."""
    # A server that drops the tokens leaves "analysisHm.assistantfinalYes".
    analysis, has_final, final = text.partition("assistantfinal")
    if has_final and analysis.startswith("analysis") and not analysis.removeprefix("analysis")[:1].isspace():
        return final, [analysis.removeprefix("analysis")]
    first = _first_real_tag(_CHANNEL, text)
    if not first:
        return text, []
    headers = list(_CHANNEL.finditer(text, first.start()))
    ends = [header.start() for header in headers[1:]] + [len(text)]
    speech, thoughts = [], [text[: first.start()]]
    for header, end in zip(headers, ends, strict=True):
        message = text[header.end() : end]
        if header["name"] == "final":
            speech.append(message)
        elif tool := re.search(r"to=functions\.([\w.-]+)", header[0]):
            arguments = message.partition("<|call|>")[0]
            speech.append(f'{{"action": "{tool[1]}", "action_input": {arguments}}}')
        else:
            thoughts.append(message)
    return "\n\n".join(speech), thoughts


def _end_of_opened_thoughts(text: str, opened: bool) -> re.Match[str] | None:
    """Finds the tag that closes thoughts which the chat template opened, before the reply began."""
    if _TURN_LABEL.match(text):
        return None
    closing = _first_real_tag(_CLOSE, text) or _doubtful_closing(text, opened)
    if closing and not _OPEN.search(without_code(text[: closing.start()])):
        return closing
    return None


def _doubtful_closing(text: str, opened: bool) -> re.Match[str] | None:
    """Finds a closing tag that looks quoted but is real: before a turn's label, or alone on its line."""
    tags = list(_CLOSE.finditer(text))
    if tags and _TURN_LABEL.match(text, tags[0].end()):
        return tags[0]
    # Thoughts may end in a colon, or leave a fence open.
    if opened or text.count("```") % 2:
        return next((tag for tag in tags if _is_a_whole_line(text, tag)), None)
    return None


def _first_real_tag(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Finds the first tag that is real markup: not in code, in a sentence or shown as an example."""
    if not pattern.search(text):
        return None
    prose = without_code(text)
    for tag in pattern.finditer(prose):
        opens_the_reply = not prose[: tag.start()].strip()
        if opens_the_reply and _CLOSE.search(prose, tag.end()):
            return tag
        if not is_mentioned(prose, tag) and not _is_an_example(prose, tag):
            return tag
    return None


def _is_an_example(prose: str, tag: re.Match[str]) -> bool:
    """Whether a tag is shown as an example: it opens a line under a colon, or an empty pair under speech."""
    above, _, indent = prose[: tag.start()].rpartition("\n")
    above = above.strip().rstrip("*_")
    if indent.strip() or not above or _TURN_LABEL.fullmatch(above):
        return False
    is_empty_pair = _OPEN.fullmatch(tag[0]) and _CLOSE.match(prose[tag.end() :].lstrip())
    return above.endswith((":", "：")) or bool(is_empty_pair)


def _is_a_whole_line(text: str, tag: re.Match[str]) -> bool:
    return text[: tag.start()][-1:] in ("", "\n") and text[tag.end() :][:1] in ("", "\n")


def _is_in_backticks(text: str, tag: re.Match[str]) -> bool:
    return text.endswith("`", 0, tag.start()) and text.startswith("`", tag.end())
