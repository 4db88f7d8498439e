"""What plain code can tell from the person's task: its subject, and its facts and limits."""

import re

from camel_core.replies.guards.likeness import figures, words
from camel_core.replies.guards.substance import GLUE

MAX_FACT_WORDS = 60
_SENTENCE_ENDS = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z][a-z]\.)(?<!\b[a-zA-Z]\.)(?<!Mrs\.)\s+(?![a-z])|(?<=[。！？])|\n"
)
# A figure, a name, or an English word that counts, limits or tells of the person.
_FACT = re.compile(
    r"\d|(?<=[a-z,] )[A-Z]|(?i:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|hundred"
    r"|thousand|no|not|cannot|never|without|only|must|budget|i|we|my|our)\b|n['’]t\b)"
)
_LIMIT_OPENS = re.compile(
    r"\b(?:in|on|at|for|by|with|within|without|under|before|until|since|from|to(?= [A-Z\d]))\b"
)
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot|avoid)\b|n['’]t\b")


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_ENDS.split(text) if (sentence := part.strip())]


def facts_in(task: str) -> str:
    """In the person's own words, and whole, since half a sentence can say the opposite.

    The first sentence is the request, which a small model would answer in place of its step. So only
    the limits that it ends with are taken, such as "in Rome on 200 euros".
    """
    request, *rest = sentences(task) or [""]
    found = [sentence for sentence in rest if _FACT.search(sentence)]
    opening = _LIMIT_OPENS.search(request, 1)
    if (
        opening
        and _FACT.search(request, opening.start())
        and not _NEGATION.search(request[: opening.start()])
    ):
        limits = request[opening.start() :].rstrip(".!?")
        found.insert(0, f"{limits[0].upper()}{limits[1:]}.")
    kept: list[str] = []
    for fact in found:
        if len(words(" ".join([*kept, fact]))) <= MAX_FACT_WORDS:
            kept.append(fact)
    return " ".join(kept)


def keeps_subject(task: str, specified: str) -> bool:
    """Whether what was added has two of the request's own words, and the task's figures are still there."""
    subject = _stems((sentences(task) or [""])[0])
    shared = subject & _stems(specified.removeprefix(task))
    return len(shared) >= min(len(subject) / 2, 2) and set(figures(task)) <= set(figures(specified))


def _stems(text: str) -> set[str]:
    return {re.sub("(?:ing|ed|es|e|s)$", "", word)[:5] for word in words(text) if word not in GLUE}
