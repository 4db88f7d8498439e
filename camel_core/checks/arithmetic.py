"""Checks a text's sums with the calculator, carrying each corrected figure into the steps after it."""

import re
from typing import Any

from camel_core.cast.steps import Steps, UseTool
from camel_core.checks.equations import NUMBER, equations, number_in
from camel_core.checks.finding import Finding
from camel_core.log.events import ToolResult
from camel_core.text import plural
from camel_core.tools import calculator
from camel_core.tools.tool import ToolContext

MAX_SUMS = 30
_FIGURE = re.compile(rf"(?:(?<![\w.,])|(?<=\dx))(?:{NUMBER})(?!(?!x\d)\w|[.,]\d)")


def check_arithmetic(task: str, draft: str) -> Steps[Finding]:
    text, checked, position = draft, 0, 0
    slips: list[str] = []
    given = {number_in(figure) for figure in _FIGURE.findall(task)}
    while checked < MAX_SUMS and (
        equation := next((one for one in equations(text) if one.span[0] >= position), None)
    ):
        result: ToolResult = yield UseTool(calculator.TOOL, {"expression": equation.expression})
        start, position = equation.span
        if not result.ok or len(result.output) > 18:
            doubt = f"{equation.expression} could not be checked: {result.output}"
            return Finding("calculator", False if slips else None, [*slips, doubt])
        checked += 1
        if not equation.agrees_with(value := float(result.output)):
            right = calculator.written(round(value, 4))
            slips.append(f"{equation.expression} = {right}, not {text[start:position]}.")
            earlier = given | {number_in(figure) for figure in _FIGURE.findall(text[: equation.start])}
            head = text[:start].removesuffix("-") + right
            text, position = head + _carried(text[position:], equation.claimed, right, earlier), len(head)
    if slips:
        return Finding("calculator", False, slips, (checked - len(slips)) / checked, mended=text)
    if not checked:
        return Finding("calculator", None, ["The text shows no sum that the calculator can check."])
    said = f"{plural(checked, 'sum')} worked out right. The reasoning itself was not checked."
    return Finding("calculator", True, [said], 1)


def mended(task: str, draft: str) -> str:
    """The draft with the calculator's figures. Nothing is logged: it is only a proposal, and is checked."""
    steps: Any = check_arithmetic(task, draft)
    result = None
    try:
        while True:
            output = calculator.TOOL.run(steps.send(result).arguments, ToolContext())
            result = ToolResult(tool="", arguments={}, output=output.text, ok=output.ok)
    except StopIteration as end:
        return str(end.value.mended)


def _carried(rest: str, wrong: float, right: str, earlier: set[float]) -> str:
    """Where the wrong figure also stands for something else, only its next use and the last line change."""
    results = {equation.span for equation in equations(rest)}
    uses = [
        figure
        for figure in _FIGURE.finditer(rest)
        if number_in(figure[0]) == wrong and figure.span() not in results
    ]
    if wrong in earlier and results:
        uses = [use for use in uses if use.start() < max(results)[0]][:1]
    for use in reversed(uses):
        rest = rest[: use.start()] + right + rest[use.end() :]
    return rest


def last_figure(text: str) -> float | None:
    figures = _FIGURE.findall(text)
    return number_in(figures[-1]) if figures else None


def figures_in(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}
