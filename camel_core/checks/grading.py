"""Grades a run by a list of criteria."""

from collections.abc import Sequence

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.checks import unchecked, unmet
from camel_core.checks.by_code import BY, check_by_code
from camel_core.checks.criteria import check_criterion
from camel_core.checks.demands import is_a_ban
from camel_core.checks.evidence import Line, lines_of, replies_of
from camel_core.checks.judge_test import why_unfit
from camel_core.log.events import Criterion, Ended, Grade
from camel_core.log.transcript import Transcript


def grade(criterion: Criterion, run: Transcript, prompts: Prompts, test_judge: bool) -> Steps[Grade]:
    if criterion.kind != "judge":
        made = yield from check_by_code(criterion, run)
    else:
        made = yield from ask_a_fit_judge(criterion.text, lines_of(run), prompts, "judge", test_judge)
    is_by_absence = criterion.kind in ("avoids", "max_words") or (
        criterion.kind == "judge" and is_a_ban(criterion.text)
    )
    if made.check.passed and is_by_absence and not (isinstance(run.ending, Ended) and replies_of(run)):
        why = "It has not happened, but the run was cut short or had no reply."
        return Grade(check=unchecked(made.check.source, criterion.text, why))
    return made


def breakdowns(run: Transcript) -> list[Grade]:
    """No criterion need ask that the person's bot answers at all."""
    failed = [(number, said) for number, said in enumerate(run.messages, 1) if "no_answer" in said.flags]
    evidence = (f"Message {number}: {said.text}" for number, said in failed)
    return [
        Grade(check=unmet(BY, "The bot answers every time", *evidence), message=at) for at, _ in failed[:1]
    ]


def ask_a_fit_judge(
    criterion: str, lines: Sequence[Line], prompts: Prompts, speaker: str, test_judge: bool = True
) -> Steps[Grade]:
    """An unfit one is not asked, since nothing that it said would count."""
    if not lines:
        return Grade(check=unchecked(speaker, criterion, "Nothing has been said."))
    if test_judge and (why := (yield from why_unfit(speaker, prompts))):
        return Grade(check=unchecked(speaker, criterion, why))
    return (yield from check_criterion(criterion, lines, prompts, speaker))
