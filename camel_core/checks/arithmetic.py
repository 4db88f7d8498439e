"""Checks a text's sums with the calculator. A sum that leaves any doubt is passed over."""

from dataclasses import dataclass, field

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.equations import equations
from camel_core.checks.sums import CheckedSum, check_sum
from camel_core.log.events import Check
from camel_core.text import plural, shorten
from camel_core.tools import calculator

BY_CALCULATOR = "calculator"
WHAT = "The sums are right."
MAX_SUMS = 100
NO_SUMS = "The text shows no sum that the calculator can check."
ONLY_SUMS = "Only the sums were checked, not the reasoning or the answer."


@dataclass
class Review:
    """A text's sums, sorted into right, wrong and not checked."""

    right: list[CheckedSum] = field(default_factory=list)
    wrong: list[CheckedSum] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def review(text: str) -> Review:
    """Sorts the text's sums into the right ones, the surely wrong ones and the rest."""
    found = Review()
    for index, equation in enumerate(equations(text)):
        worked = check_sum(equation) if index < MAX_SUMS else None
        if not worked:
            found.passed_over.append(equation.text)
        elif worked.is_right:
            found.right.append(worked)
        else:
            found.wrong.append(worked)
    return found


def wrong_sums(text: str) -> list[str]:
    """Returns one sentence for each sum that is surely wrong, such as "6 * 12 = 72, not 74."."""
    return list(dict.fromkeys(map(_correction, review(text).wrong)))


def right_sums(text: str) -> list[str]:
    """Lists the sums that are right, such as "6 * 12 = 72"."""
    return [
        f"{worked.expression} = {calculator.format_number(worked.claimed)}" for worked in review(text).right
    ]


def check_arithmetic(text: str) -> Steps[Check]:
    """Checks a text's sums: met if all are right, unmet if one is wrong, unchecked if any is passed over."""
    found = review(text)
    checked = found.wrong + found.right
    for worked in checked:  # so that the log shows each sum beside its result
        yield UseTool(calculator.TOOL, {"expression": worked.expression})
    tally = [f"{plural(len(checked), 'sum')} checked, {len(found.passed_over)} passed over."]
    tally += [f"Passed over: {shorten(equation, 80)}" for equation in found.passed_over[:10]]
    if found.wrong:
        return unmet(
            BY_CALCULATOR, WHAT, *map(_correction, found.wrong), *tally, score=len(found.right) / len(checked)
        )
    if not checked:
        return unchecked(BY_CALCULATOR, WHAT, NO_SUMS, *tally)
    result = met(BY_CALCULATOR, WHAT, *tally, ONLY_SUMS)
    return result.but(passed=None) if found.passed_over else result


def _correction(worked: CheckedSum) -> str:
    """Writes a wrong sum with its true result, as in "6 * 12 = 72, not 74"."""
    value = calculator.format_number(round(worked.value, 4))
    return f"{worked.expression} = {value}, not {calculator.format_number(worked.claimed)}."
