"""Whether two messages say the same thing."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

# Scripts written without spaces count each character as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Vowel signs and accents, which \w leaves out.
_MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_MARKS}])+(?:['’][^\W_]+)?")
_OPERATOR = re.compile(r"[<>=+/%^&|×÷]|(?<=[\d ])[-*](?= ?\d)")
_PADDING = frozenset(
    ["a", "an", "the", "please", "now", "again", "once", "more", "kindly", "just", "also", "then", "none"]
)


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


@lru_cache(maxsize=4096)
def _fingerprint(text: str) -> tuple[tuple[str, ...], frozenset[tuple[str, str]], tuple[str, ...]]:
    said = tuple(word for word in words(text) if word not in _PADDING)
    numbers = (*(word for word in said if any(map(str.isdigit, word))), *_OPERATOR.findall(text))
    return said, frozenset(pairwise(said)), numbers


def figures(text: str) -> tuple[str, ...]:
    return _fingerprint(text)[2]


def same_words(first: str, second: str) -> bool:
    return _fingerprint(first) == _fingerprint(second)


def same(first: str, second: str) -> bool:
    """Strict on purpose: "Sand the left shelf" and "Sand the right shelf" are different work."""
    said, pairs, numbers = _fingerprint(first)
    other_said, other_pairs, other_numbers = _fingerprint(second)
    if numbers != other_numbers:
        return False
    if "```" in first or not said:  # in code, one character can be the whole repair
        return first.split() == second.split()
    if said == other_said:
        return True
    # Long texts may differ in a word or two, if the later one adds none of its own.
    return (
        len(pairs) > 12
        and set(said) <= set(other_said)
        and len(pairs & other_pairs) >= 0.85 * len(pairs | other_pairs)
    )


def overlap(first: str, second: str) -> float:
    """The share of the first text's longer words that the second has too."""
    mine = {word[:5] for word in words(first) if len(word) > 3 or not word.isascii()}
    return len(mine & {word[:5] for word in words(second)}) / len(mine) if mine else 0.0


def echoes(reply: str, heard: str) -> bool:
    """Whether the reply is what was heard, give or take its first words, and nothing more."""
    mine, theirs = _fingerprint(reply)[0], _fingerprint(heard)[0]
    if len(theirs) < 3 or len(mine) > len(theirs) + 6:
        return mine == theirs != ()
    if not set(figures(reply)) <= set(figures(heard)):
        return False
    if mine == theirs[1:]:  # unless those words were dictated
        return len(words(reply)) > 2 and not re.search(r"[:：\"“«`]|\s['‘]", heard)
    ending = mine[-len(theirs) :]
    starts_alike = theirs[0] in mine[: len(mine) - len(ending) + 2]
    return (
        starts_alike
        and ending[-1] in theirs
        and SequenceMatcher(None, ending, theirs, autojunk=False).ratio() >= 0.85
    )
