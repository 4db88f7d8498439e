"""The ending of a reflection: which version is the result, and how far it was checked."""

from camel_core.checks import arithmetic, sources, tests
from camel_core.checks.opinion import OPINION
from camel_core.checks.tone import MODEL_AS_JUDGE
from camel_core.log.events import Checked, Ended
from camel_core.patterns.reflect.versions import Versions
from camel_core.text import plural


def ending_of(versions: Versions, picked: int | None) -> Ended:
    """Ends on the version whose number the person `picked`, or else on the best-checked one."""
    index = versions.best if picked is None else min(picked, len(versions.texts)) - 1
    checked = versions.checks[index]
    name = f"Version {index + 1}" if index else "The draft"
    ending = Ended(reason="done", detail="", result=versions.texts[index], checks=checked.evidence)
    if picked:
        summary = f"You picked version {index + 1}. It {_outcome(checked)}."
    elif checked.passed is False:
        rounds = plural(versions.rounds, "round")
        detail = f"After {rounds}, no version passes. {name} is kept as the best checked."
        return ending.but(reason="turn_limit", detail=detail)
    elif index == 0:
        summary = f"{name} {_outcome(checked)}, and comes back unchanged."
    else:
        summary = f"{name} {_outcome(checked)}."
    is_proven = checked.passed and not _is_opinion_only(checked)
    return ending.but(detail=" ".join([summary, *_coverage(checked)]), unproven=not is_proven)


def _outcome(checked: Checked) -> str:
    """Returns the words that follow a version's name, such as "passed its checks"."""
    if checked.passed is None:
        return "could be checked only in part" if checked.score else "could not be checked"
    if not checked.passed:
        return "fails its checks"
    return "was accepted on a model's opinion alone" if _is_opinion_only(checked) else "passed its checks"


def _is_opinion_only(checked: Checked) -> bool:
    return all(check.source in (OPINION, MODEL_AS_JUDGE) for check in checked.evidence)


def _coverage(checked: Checked) -> list[str]:
    """Returns the lines of evidence that say how much the checks covered, and what they cannot show."""
    counts, caveats = [], []
    for check in checked.evidence:
        opens_with_a_count = (
            check.source in (tests.BY_TESTS, arithmetic.BY_CALCULATOR) or check.text == sources.WHAT
        )
        if opens_with_a_count and check.text and check.passed is not False:
            counts.append(check.lines[0])
        caveats += [line for line in check.lines if line.endswith(arithmetic.ONLY_SUMS)]
    return counts + caveats
