"""Tells a tag or token that does its job from one that a sentence only talks about."""

import re

_QUOTED = re.compile(r"(?:^|\s)[*_]*[\"'“‘„«(\[*_]$|[「『（]$")
_IN_A_SENTENCE = re.compile(r"(?:[^\s.!?…。！？>\"”)*]|^\s*(?:\d+[.)]|[*>]))[ \t]+$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2}")


def is_mentioned(prose: str, match: re.Match[str]) -> bool:
    """A model writes markup at the edge of a sentence. Inside one, or in quotes, it is a word."""
    before = prose[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
    after = prose[match.end() : match.end() + 40].partition("\n")[0]
    if (
        _QUOTED.search(before)
        or _IN_A_SENTENCE.search(before)
        or _UNSPACED.fullmatch(before[-1:] + after[:1])
    ):
        return True
    goes_on = after[:1] in tuple(",;:)") or (after[:1] == " " and after.lstrip()[:1].islower())
    return goes_on and not before.endswith(tuple(".!?。！？>"))
