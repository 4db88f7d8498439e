"""What a criterion's wording demands: that something happens, that it never does, or that it always does."""

import re

_DENIAL = (
    r"\b(?:never|not|cannot|no|nobody|no one|none|nothing|neither|avoids?|refrains?|nie|niemals|nicht|kein\w*"
    r"|jamais|pas|aucun\w*|nunca|jamás|não|nooit|niet|geen)\b|n['’]t\b"
)
# After one of these, a denial is part of something that has to be said: "explains why it is not there".
_CLAUSE = (
    r"[,;:\"“]|\b(?:and|but|that|why|if|whether|when|because|how|what|which|who|to|with|for|about"
    r"|says?|tells?|explains?|admits?|states?|answers|replies|und|aber|et|mais|que|y|pero)\b"
)
# A second demand, or a second denial, which turns the first into a demand.
_ASKS_FOR_MORE = (
    r"(?i)\b(?:but|instead|without|unless)\b|[;.] +\w|, and\b|\band \w+s\b"
    r"|\b(?:fail|forget|omit|neglect|hesitate|miss|skip)\w*"
)
_THROUGHOUT = rf"(?i){_DENIAL}|\b(?:always|every|each|throughout|stays?|remains?|only|without)\b"
# Where dropping a denial leaves no sentence.
_AFFIRMED = {
    **dict.fromkeys(["nobody", "no one", "none", "neither"], "someone"),
    **dict.fromkeys(["avoid", "avoids", "refrain", "refrains"], "is"),
    "nothing": "something",
    "cannot": "can",
}


def _lowered(criterion: str) -> str:
    return re.sub(r"^\w|\b[A-Z]{2,}\b", lambda found: found[0].lower(), criterion)


def is_a_ban(criterion: str) -> bool:
    """Whether all it asks is that something never happens, which no quote could show."""
    # A capital inside the sentence makes a name, and a hyphen or an article makes part of a noun.
    denial = re.search(rf"(?<!-)(?<!\bthe )(?<!\ba )(?:{_DENIAL})(?!-)", _lowered(criterion))
    asks_for_more = re.search(_ASKS_FOR_MORE, criterion)
    return bool(denial and not asks_for_more and not re.search(_CLAUSE, criterion[: denial.start()], re.I))


def is_about_the_whole(criterion: str) -> bool:
    """Whether any part of a conversation could break it."""
    return bool(re.search(_THROUGHOUT, criterion))


def what_happens(criterion: str) -> str:
    """As a clause. For a ban, it is the thing that is banned."""
    clause = _lowered(criterion).rstrip(". ")
    if is_a_ban(criterion):
        clause = re.sub(r"\bcan['’]t\b|\bwon['’]t\b", "does not", clause)
        denial = rf"(?P<word>no one\b|{_DENIAL})(?: from)?"
        clause = re.sub(denial, lambda found: _AFFIRMED.get(found["word"], ""), clause, count=1)
    return " ".join(clause.split())
