"""Grades a run by a list of criteria."""

from collections.abc import Sequence

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import unchecked, unmet
from camel_core.checks.by_code import BY_CODE, check_by_code
from camel_core.checks.criteria import CUT_SHORT, check_criterion
from camel_core.checks.evidence import Line, lines_of, replies_of
from camel_core.checks.judge_test import why_unfit
from camel_core.log.events import Criterion, Ended, Grade
from camel_core.log.transcript import Transcript

ANSWERS = "The bot answers every time"


def grade(criterion: Criterion, run: Transcript, prompts: Prompts, test_judge: bool) -> Steps[Grade]:
    """Grades a run by one criterion. A run that was cut short cannot show that something never happens."""
    cut_short = not (isinstance(run.ending, Ended) and replies_of(run))
    if criterion.kind == "judge":
        lines = lines_of(run)
        return (yield from ask_a_fit_judge(criterion.text, lines, prompts, "judge", test_judge, cut_short))
    by_code = yield from check_by_code(criterion, run)
    if cut_short and by_code.check.passed and criterion.kind in ("avoids", "max_words", "never_calls"):
        return Grade(check=unchecked(BY_CODE, criterion.text, CUT_SHORT))
    return by_code


def breakdowns(run: Transcript) -> list[Grade]:
    """Returns an unmet grade if the person's bot ever failed to answer, and otherwise an empty list."""
    failed = {
        number: message for number, message in enumerate(run.messages, 1) if "no_answer" in message.flags
    }
    if not failed:
        return []
    evidence = (f"Message {number}: {message.text}" for number, message in failed.items())
    return [Grade(check=unmet(BY_CODE, ANSWERS, *evidence), message=min(failed))]


def ask_a_fit_judge(
    criterion: str,
    lines: Sequence[Line],
    prompts: Prompts,
    speaker: str,
    test_judge: bool = True,
    cut_short: bool = False,
) -> Steps[Grade]:
    """Asks the judge about a criterion, unless it fails the test on known verdicts."""
    if not lines:
        return Grade(check=unchecked(speaker, criterion, "Nothing has been said."))
    why = (yield from why_unfit(speaker, prompts)) if test_judge else ""
    if why:
        return Grade(check=unchecked(speaker, criterion, why))
    return (yield from check_criterion(criterion, lines, prompts, speaker, cut_short))
