"""Checks a text's sums with the calculator, carrying each corrected figure into the steps after it."""

import re
from dataclasses import dataclass, field

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks import met, unchecked, unmet
from camel_core.checks.equations import Equation, equations
from camel_core.checks.numbers import FIGURE, uses_decimal_comma, value_of, values_in
from camel_core.checks.sums import Worked, work
from camel_core.log.events import Check
from camel_core.text import plural, shorten
from camel_core.tools import calculator

BY = "calculator"
WHAT = "The sums are right."
MAX_SUMS = 100
NO_SUMS = "The text shows no sum that the calculator can check."
ONLY_SUMS = "Only the sums were checked, not the reasoning or the answer."
_ANSWER = re.compile(r"(?i)\banswer(?: is|\W*:)[^\w=]*(?=\d)|\\boxed\{|^#### (?=\d+$)", re.M)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


@dataclass
class Review:
    # The text with the calculator's figures.
    mended: str
    worked: list[Worked] = field(default_factory=list)
    slips: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def review(task: str, draft: str) -> Review:
    found, comma = Review(draft), uses_decimal_comma(draft)
    left = list(equations(draft, comma))
    while left:
        equation, text = left.pop(0), found.mended
        start, end = equation.span
        nearby = text[text.rfind("\n", 0, equation.start) + 1 : end + 120]
        if len(found.worked) >= MAX_SUMS or not (worked := work(equation, nearby)):
            found.passed_over.append(equation.text)
            continue
        found.worked.append(worked)
        if not worked.is_right:
            right = calculator.written(round(worked.value, 4)).replace(".", "," if worked.comma else ".")
            found.slips.append(f"{worked.expression} = {right}, not {text[start:end]}.")
            claims_less = equation.readings[0].claimed < 0
            head = (text[:start].rstrip("-−") if claims_less else text[:start]) + right
            earlier = {*values_in(task), *values_in(text[: equation.start])}
            found.mended = head + _carried(text[end:], equation, right, earlier)
            left = [one for one in equations(found.mended, comma) if one.span[0] >= len(head)]
    return found


def check_arithmetic(task: str, draft: str) -> Steps[Check]:
    found = review(task, draft)
    for worked in found.worked:  # so that the log shows each sum beside its result
        yield UseTool(calculator.TOOL, {"expression": worked.expression})
    count, others = len(found.worked), found.passed_over
    tally = [f"{plural(count, 'sum')} checked, {len(others)} passed over."]
    tally += [f"Passed over: {shorten(text, 80)}" for text in others[:10]]
    if found.slips:
        return unmet(BY, WHAT, *found.slips, *tally, score=1 - len(found.slips) / count)
    if not count:
        return unchecked(BY, WHAT, NO_SUMS, *tally)
    stray = "" if others else _stray_answer(task, draft)
    result = met(BY, WHAT, *tally, f"{stray} {ONLY_SUMS}".lstrip())
    return result.but(passed=None) if others or stray else result


def _stray_answer(task: str, draft: str) -> str:
    """Says so if the text concludes with another figure than its last sum gives."""
    comma = uses_decimal_comma(draft)
    start, end = list(equations(draft, comma))[-1].span
    beside, *later = _SENTENCE_END.split(draft[end:])
    answers = [_SENTENCE_END.split(draft[one.end() :])[0] for one in _ANSWER.finditer(draft)]
    # In the sum's own sentence, a figure from before is only a reminder, as in "= 72 eggs in 6 boxes".
    is_reminder = set(values_in(beside)) <= {*values_in(task), *values_in(draft[:start])}
    endings = ["" if is_reminder else beside, *later, *answers]
    figures = next(filter(None, map(FIGURE.findall, reversed(endings))), [])
    if not figures or value_of(draft[start:end], comma) in {value_of(one, comma) for one in figures}:
        return ""
    return f"The text concludes with {' and '.join(figures[:3])}, but its last sum gives {draft[start:end]}."


def _carried(rest: str, slip: Equation, right: str, earlier: set[float]) -> str:
    """Where the wrong figure also stands for something else, only its next use and the last line change."""
    wrong, comma = abs(slip.readings[0].claimed), slip.readings[0].comma
    results = {one.span for one in equations(rest, comma) if one.readings and not one.continues}
    uses = [
        use for use in FIGURE.finditer(rest) if value_of(use[0], comma) == wrong and use.span() not in results
    ]
    if wrong in earlier and results:
        uses = [use for use in uses if use.start() < max(results)[0]][:1]
    for use in reversed(uses):
        rest = rest[: use.start()] + right + rest[use.end() :]
    return rest
