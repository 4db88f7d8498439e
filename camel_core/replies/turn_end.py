"""Finds where a reply really ends, when a server lets the chat template's own tokens through."""

import re

from camel_core.replies.fences import without_code
from camel_core.replies.mentions import is_mentioned
from camel_core.text import has_words

_ENDS = r"im_end|eo[mst](?:_id)?|end|return|end[_▁]?of[_▁]?(?:text|turn|sentence)(?:_token)?"
_STARTS = r"im_start|start|start_header_id|start_of_turn(?:_token)?|user|assistant|system"
_TOKEN = re.compile(
    rf"<[|｜](?:{_ENDS}|{_STARTS})[|｜]>|<(?:end|start)_of_turn>|<turn\|>|<\|turn>|<eos>|</s>|\[/?INST\]",
    re.I,
)
# The start of the model's own turn, such as "<|im_start|>assistant".
_OWN_HEADER = re.compile(
    r"\s*(?:(?:<\|(?:im_start|start|start_header_id)\|>|<start_of_turn>|<\|turn>)(?:assistant|model)\b"
    r"(?:<\|(?:end_header_id|im_sep|message)\|>)?|<[|｜]assistant[|｜]>)",
    re.I,
)
# What follows a token where another turn starts: a header, a speaker, or at once a capital.
_NEXT_TURN = re.compile(rf"\n\s*<\|(?:{_STARTS})\|>\w|\s*(?:user|assistant)[:\n]|[A-Z]")
# With channels, one turn is several messages.
_NEXT_CHANNEL = re.compile(r"<\|end\|>\s*(?:<\|start\|>assistant[^<\n]*)?<\|channel\|>")


def split_turn(text: str) -> tuple[str, str]:
    """Splits a reply into the model's own turn and the surplus, which starts at the token that ends it."""
    if "<" not in text and "INST]" not in text:
        return text, ""
    if header := _OWN_HEADER.match(text):
        text = text[header.end() :]
    prose, has_quoted_a_token, channel_end = without_code(text), False, 0
    for token in _TOKEN.finditer(prose):
        before, after = prose[: token.start()], prose[token.end() :]
        closes_html = token[0] == "</s>" and "<s>" in before
        if token.start() < channel_end or closes_html:
            continue
        if channel := _NEXT_CHANNEL.match(prose, token.start()):
            channel_end = channel.end()
        elif _is_quoted(prose, token):
            has_quoted_a_token = True
        # A reply that has quoted a token ends only at one that is its last word, and was not seen before.
        elif not has_quoted_a_token or (not after.strip() and token[0] not in before):
            return text[: token.start()], text[token.start() :]
    return text, ""


def _is_quoted(prose: str, token: re.Match[str]) -> bool:
    """Whether a token is only quoted, and does not end the turn.

    It is if it opens the line under a colon, or stands inside a sentence with no new turn after it.
    """
    above, _, indent = prose[max(0, token.start() - 9) : token.start()].rpartition("\n")
    if not indent.strip() and above.rstrip().endswith((":", "：")):
        return True
    return is_mentioned(prose, token) and not _NEXT_TURN.match(prose, token.end())


def has_speech(surplus: str) -> bool:
    """Whether more than bare tokens followed the end of the turn."""
    return has_words(_TOKEN.sub("", surplus))
