"""Finds where a reply really ends, when a server lets the chat template's own tokens through."""

import re

from camel_core.replies.fences import without_code
from camel_core.replies.mentions import is_mentioned

_ENDS = r"im_end|eo[mst](?:_id)?|end|return|end[_▁]?of[_▁]?(?:text|turn|sentence)(?:_token)?"
_STARTS = r"im_start|start|start_header_id|start_of_turn(?:_token)?|user|assistant|system"
_TOKEN = re.compile(
    rf"<[|｜](?:{_ENDS}|{_STARTS})[|｜]>|<(?:end|start)_of_turn>|<turn\|>|<\|turn>|<eos>|</s>|\[/?INST\]",
    re.I,
)
_OWN_HEADER = re.compile(
    r"\s*(?:(?:<\|(?:im_start|start|start_header_id)\|>|<start_of_turn>|<\|turn>)(?:assistant|model)\b"
    r"(?:<\|(?:end_header_id|im_sep|message)\|>)?|<[|｜]assistant[|｜]>)",
    re.I,
)
_NEXT_TURN = re.compile(rf"\n\s*<\|(?:{_STARTS})\|>\w|\s*(?:user|assistant)[:\n]|[A-Z]")
# With channels, one turn is several messages.
_NEXT_CHANNEL = re.compile(r"<\|end\|>\s*(?:<\|start\|>assistant[^<\n]*)?<\|channel\|>")


def split_turn(text: str) -> tuple[str, str]:
    """The model's own turn, and all from the token that ends it."""
    if "<" not in text and "INST]" not in text:
        return text, ""
    if header := _OWN_HEADER.match(text):
        text = text[header.end() :]
    prose, is_about_tokens, start = without_code(text), False, 0
    for token in _TOKEN.finditer(prose):
        if token.start() < start or (token[0] == "</s>" and "<s>" in prose[: token.start()]):
            continue
        if channel := _NEXT_CHANNEL.match(prose, token.start()):
            start = channel.end()
            continue
        rest = prose[token.end() :]
        starts_a_turn = _NEXT_TURN.match(rest)
        is_shown = re.search(r"[:：][ \t]*\n\s*$", prose[max(0, token.start() - 9) : token.start()])
        if is_shown or (is_mentioned(prose, token) and not starts_a_turn):
            is_about_tokens = True
        elif not is_about_tokens or not (rest.strip() or token[0] in prose[: token.start()]):
            return text[: token.start()], text[token.start() :]
    return text, ""


def has_speech(surplus: str) -> bool:
    """Whether more than bare tokens followed the end of the turn."""
    return bool(re.search(r"\w", _TOKEN.sub("", surplus)))
