"""A chat with memory, in which the model answers in words or calls a tool."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import prompts_for
from camel_core.cast.steps import EndRun, Steps
from camel_core.cast.tool_loop import claimed_unrun, unrepaired, with_tools
from camel_core.checks.numbers import NUMBER, digits_of
from camel_core.errors import InputError
from camel_core.log.events import Ended, Event, Limit, Message, ToolResult
from camel_core.log.specs import ToolUseSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.text import shorten
from camel_core.tools.catalog import USUAL, tools_of
from camel_core.tools.tool import DECLINED, INTERRUPTED, Tool

_FIGURE = re.compile(rf"(?:(?<![\w)])[-−])?(?:{NUMBER})(?:e[-+]?\d{{1,3}}(?!\d))?")
_GROUPING = re.compile(r"(?<=\d)(?:[ \u00a0\u202f'’]|\{,\}|\\,)(?=\d{3}(?!\d))")
# The number of a list's item, and digits in a name such as "CO2".
_NO_QUANTITY = re.compile(r"\A1[.)] |\n[ \t]*\d{1,2}[.)] |(?<=[A-Za-z])\d+")


def _tools(spec: ToolUseSpec) -> dict[str, Tool]:
    return tools_of(spec, None if spec.tools or spec.tools_from or spec.own_tools else USUAL)


def check(spec: ToolUseSpec) -> None:
    _tools(spec)
    if spec.protocol == "native" and spec.models.choice("assistant").provider == "local":
        raise InputError(
            "Local models have no native tool calling here. "
            "Use the json protocol, which holds them to a grammar."
        )


def next_turn(spec: ToolUseSpec, state: State) -> Steps[Event]:
    history, prompts = state.history, prompts_for(spec)
    if typed := ([] if history else [spec.task]) + state.notes.get("human", []):
        return Message(speaker="human", role="You", to=["assistant"], text="\n\n".join(typed))
    if history[-1].message.speaker != "human":
        return _answered(spec, state)
    agent = CAMELAgent(prompts.system(prompts("tools/assistant")))
    loop = yield from with_tools(state, agent, _tools(spec), prompts, spec.protocol, spec.turns)
    for asked, then in pairwise(history):
        if asked.message.speaker == then.message.speaker:
            loop.remember_unanswered(asked.message.text, then.work)
        elif asked.message.speaker == "human":
            loop.agent.remember(loop.retell(asked.message.text, then.work), then.message.text)
    try:
        drafts = yield from loop.speak(history[-1].message.text, prompts, Sampling(temperature=0.2))
    except EndRun as end:
        if end.ending.reason == "turn_limit":
            yield Limit(turns=len(state.work.results))
        raise
    return drafts.message(to=["human"])


def _answered(spec: ToolUseSpec, state: State) -> Ended:
    """The ending says what the tools really did, whatever the answer claims."""
    tools, text, results = _tools(spec), state.history[-1].message.text, state.history[-1].work.results
    warnings = [_warning(call) for call in unrepaired(results, tools)]
    warnings += [f"The call to {_shown(call, ' worked')}." for call in results if call.ok and warnings]
    if invented := claimed_unrun(text, tools, state):
        warnings.append(f"The answer speaks of a result from {invented}, which was not run.")
    worked = [call for call in results if call.ok]
    warnings += _figure_warnings(text, worked, state) if worked else []
    if warning := " ".join(warnings):
        return Ended(reason="done", detail=warning, result=f"{text}\n\n({warning})", unproven=True)
    # A claim to have acted can be in any words, so every ending says what ran.
    if not worked:
        detail = "No tool was run for this answer, so nothing was done or looked up."
        return Ended(reason="done", detail=detail, result=text, unproven=True)
    ran = "; ".join(dict.fromkeys(map(_shown, worked)))
    return Ended(reason="done", detail=f"The assistant has answered. It ran only {ran}.", result=text)


def _figure_warnings(text: str, worked: list[ToolResult], state: State) -> list[str]:
    """A figure must come from a result, from the arguments that gave one, or from the person."""
    calls = [call for turn in state.history for call in turn.work.results if call.ok]
    sources = [turn.message.text for turn in state.history if turn.message.speaker == "human"]
    sources += [f"{call.output}\n{json.dumps(call.arguments, ensure_ascii=False)}" for call in calls]
    known = sorted({value.copy_abs() for source in sources for value in _values_in(source)})
    stated = _FIGURE.findall(_NO_QUANTITY.sub(" ", _GROUPING.sub("", text)))
    stray = [one for one in dict.fromkeys(stated) if not _is_among(one.lstrip("-−"), known, text)]
    if stray:
        return [f"The answer gives {shorten(', '.join(stray), 80)}, which is in no tool's result."]
    # A wrong answer can be a figure from the question, or have the wrong sign.
    last, outputs = worked[-1], sorted(value for call in worked for value in _values_in(call.output))
    result = last.output.strip()
    if stated and _FIGURE.fullmatch(result) and not any(_is_among(one, outputs, text) for one in stated):
        return [f"The answer does not give the result from {last.tool}, which was {shorten(result, 80)}."]
    return []


def _readings(figure: str) -> list[Decimal]:
    """With either decimal mark, since the language is not known."""
    number, e, power = figure.lstrip("-−").partition("e")
    sign = "-" if figure[0] in "-−" else ""
    return [
        Decimal(sign + digits + e + power) for comma in (False, True) if (digits := digits_of(number, comma))
    ]


def _parts(figure: str) -> list[str]:
    """A date or a list, such as 1.5.2030, is several figures."""
    return [figure] if _readings(figure) else re.findall(r"\d+", figure)


def _values_in(source: str) -> Iterator[Decimal]:
    for figure in {*_FIGURE.findall(source), *_FIGURE.findall(_GROUPING.sub("", source))}:
        for part in _parts(figure):
            yield from _readings(part)
    # 14:05 is also 2:05.
    yield from (Decimal(int(hour) % 12 or 12) for hour in re.findall(r"\b(\d\d):\d\d", source))


def _is_among(figure: str, known: list[Decimal], text: str) -> bool:
    """Whether it is one of the sorted values, rounded to the digits that it shows."""
    scales = [0, -2] if re.search(rf"{re.escape(figure)}\s?%", text) else [0]

    def is_near(value: Decimal) -> bool:
        index, half = bisect_left(known, value), Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
        return any(abs(one - value) <= half for one in known[max(index - 1, 0) : index + 1])

    return all(
        any(is_near(value.scaleb(scale) if scale else value) for value in _readings(part) for scale in scales)
        for part in _parts(figure)
    )


def _warning(call: ToolResult) -> str:
    if call.output == INTERRUPTED:
        return f"The call to {_shown(call, ' was interrupted')}. Check whether it took effect."
    if call.output == DECLINED:
        return f"You declined the call to {_shown(call)}, so that was not done."
    return f"The call to {_shown(call, ' failed')}, so that was not done."


def _shown(call: ToolResult, outcome: str = "") -> str:
    arguments = ", ".join(f"{name}: {shorten(str(value), 40)}" for name, value in call.arguments.items())
    return f"{call.tool}{outcome}" + (arguments and f" ({shorten(arguments, 120)})")
