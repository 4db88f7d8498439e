"""Tells a tag or token that does its job from one that a sentence only talks about, by where it stands."""

import re

from camel_core.text import UNSPACED

# What comes just before a tag that is a word of its line.
_LEADS_TO_A_WORD = re.compile(
    r"(?:(?:^|\s)[*_]*[\"'“‘„«(\[*_]|[「『（]"  # an opening quotation mark, bracket or emphasis
    r"|[^\s.!?…。！？>\"”)*][ \t]+"  # a sentence that has not ended
    r"|^\s*(?:\d+[.)]|[*>])[ \t]+)$"  # the mark of a list's item or of a quotation
)
_UNSPACED_PAIR = re.compile(f"[{UNSPACED}]{{2}}")


def is_mentioned(prose: str, tag: re.Match[str]) -> bool:
    """Whether a tag stands inside a sentence or in quotes. A model writes real markup between sentences."""
    before = prose[max(0, tag.start() - 40) : tag.start()].rpartition("\n")[2]
    after = prose[tag.end() : tag.end() + 40].partition("\n")[0]
    is_inside_unspaced_text = _UNSPACED_PAIR.fullmatch(before[-1:] + after[:1])  # such as Chinese
    if _LEADS_TO_A_WORD.search(before) or is_inside_unspaced_text:
        return True
    if before.endswith(tuple(".!?。！？>")):
        return False
    goes_on_in_lower_case = after.startswith(" ") and after.lstrip()[:1].islower()
    return after.startswith(tuple(",;:)")) or goes_on_in_lower_case
