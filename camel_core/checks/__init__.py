"""Checks of a text. Each gives a `Check`, which is met only on evidence that could have failed it."""

from camel_core.log.events import Check


def met(by: str, text: str, *evidence: str, score: float | None = 1) -> Check:
    return Check(source=by, text=text, passed=True, lines=list(evidence), score=score)


def unmet(by: str, text: str, *evidence: str, score: float | None = 0) -> Check:
    return Check(source=by, text=text, passed=False, lines=list(evidence), score=score)


def unchecked(by: str, text: str, *evidence: str) -> Check:
    """For when a check cannot tell, which is no pass."""
    return Check(source=by, text=text, passed=None, lines=list(evidence))
