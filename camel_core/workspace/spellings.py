"""Finds the values of a column that may be other spellings of one another, for a model to choose between.

Left to name any pair, a small model overlooks "Kitchn", and turns Bristol into Bath.
"""

from difflib import SequenceMatcher

from camel_core.workspace.words import words_of

# The share of their letters that two spellings of one word have in common.
MIN_LIKENESS = 0.75
MOST_IN_CAPITALS = 10


def other_spellings(values: list[str], is_a_category: bool, request: str) -> dict[str, list[str]]:
    """Maps each doubtful value to what it may stand for. `values` has the commonest first.

    LEEDS may stand for Leeds. In a column of categories, a value may also be a slip or a short form of a
    commoner one. Or the person's `request` may name the two, as in "count Pub as Bar".
    """
    others: dict[str, list[str]] = {}
    # Up to three capitals are likely an abbreviation, and a column that is all in capitals is meant so.
    in_capitals = [value for value in values if value.isupper() and value.isalpha() and len(value) > 3]
    if len(in_capitals) < len(values):
        others = {value: [value.title()] for value in in_capitals[:MOST_IN_CAPITALS]}
    if not is_a_category:
        return others
    requested_words = set(words_of(request))
    named = [value for value in values if words_of(value) and requested_words.issuperset(words_of(value))]
    for at, value in enumerate(values):
        alike = [commoner for commoner in values[:at] if _are_variants(value, commoner)]
        alike += [other for other in named if value in named and other != value and other not in alike]
        if alike:
            others[value] = [*others.get(value, []), *alike]
    return others


def _are_variants(first: str, second: str) -> bool:
    """Whether two values differ by a slip, or one abbreviates the other. Room 1 and Room 11 do neither."""
    if [*filter(str.isdigit, first)] != [*filter(str.isdigit, second)]:
        return False
    short, long = sorted(("".join(filter(str.isalnum, text.casefold())) for text in (first, second)), key=len)
    letters_left = iter(long)  # each search goes on where the last one ended, so the order counts
    abbreviates = short[:1] == long[:1] and all(letter in letters_left for letter in short)
    return abbreviates or SequenceMatcher(None, short, long).ratio() >= MIN_LIKENESS
