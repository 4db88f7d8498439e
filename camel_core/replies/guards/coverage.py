"""Whether an instruction is about a step of a plan."""

import re

from camel_core.replies.guards.likeness import words
from camel_core.replies.guards.substance import GLUE

# The rest of a clause after a word that rules it out, or a whole clause that is put off.
_SET_ASIDE = re.compile(
    r"(?i)(?:\b(?:not|never|no need|without|skip|avoid|postpone|hold off|before"
    r"|instead of|rather than)|n['’]t)"
    r"\b(?! forget| only)(?:(?!\b(?:but|just|then)\b)[^.,;:!?—\n])*"
    r"|(?<![^.,;:!?—\n])[^.,;:!?—\n]*\b(?:later|can wait)\b"
)


def coverage(step: str, order: str, task: str) -> float:
    """The share of the step's own words that the order has.

    Its first word ("List") and the task's words fit many steps, so they are no evidence on their own.
    """
    if not _SET_ASIDE.search(step):
        order = _SET_ASIDE.sub(" ", order)
    said = [word for word in words(step) if word not in GLUE]
    asked = {_stem(word) for word in words(order)}
    rest = {_stem(word) for word in said[1:] if len(word) > 3 or not word.isascii() or word == said[-1]}
    own = rest - {_stem(word) for word in words(task)}
    if len(own) > 1:
        return len(own & asked) / len(own)
    # One word is too little, so all of such a step must be there.
    return float(bool(said) and {_stem(said[0]), *(own or rest)} <= asked)


def _stem(word: str) -> str:
    return word.removesuffix("s")[:5]
