"""Whether the figures of an answer are those that its tools gave."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal

from camel_core.checks.numbers import NUMBER, digits_of
from camel_core.log.events import ToolResult
from camel_core.log.state import State
from camel_core.text import shorten
from camel_core.workspace.tables.dates import days_in_words, possible_days

# With its minus sign and its power of ten, if it has them.
_FIGURE = re.compile(rf"(?:(?<![\w)])[-−])?(?:{NUMBER})(?:e[-+]?\d{{1,3}}(?!\d))?")
# What parts thousands besides a comma: "1 200", "1'200" and LaTeX's "1{,}200".
_GROUPING = re.compile(r"(?<=\d)(?:[ \u00a0\u202f'’]|\{,\}|\\,)(?=\d{3}(?!\d))")
# The number of a list's item, and digits in a name such as "CO2".
_NO_QUANTITY = re.compile(r"\A1[.)] |\n[ \t]*\d{1,2}[.)] |(?<=[A-Za-z])\d+")
_TIME_OF_12_HOURS = re.compile(r"(?i)\b(\d\d?):(\d\d)\s?([ap])\.?m\b")
_TIME_OF_24_HOURS = re.compile(r"(?i)(?<![\d:])(\d\d):(\d\d)(?!\s?[ap]\.?m\b)")


def figure_warnings(text: str, worked: list[ToolResult], state: State) -> list[str]:
    """Warns if an answer has a figure from neither a tool nor the person, or omits the tools' result.

    `worked` has the successful tool calls that led to the answer, and must not be empty.
    """
    calls = [call for turn in state.history for call in turn.work.results if call.ok]
    sources = _persons_messages(state)
    sources += [f"{call.output}\n{json.dumps(call.arguments, ensure_ascii=False)}" for call in calls]
    if stray := figures_not_in(text, sources):
        return [f"The answer gives {shorten(' and '.join(stray), 80)}, which is in no tool's result."]
    # A wrong answer can be a figure from the question, or have the wrong sign.
    stated, last = _stated(text), worked[-1]
    outputs = sorted(value for call in worked for value in _values_in(call.output))
    gives_an_output = any(_is_among(figure, outputs, text) for figure in stated)
    result = last.output.strip()
    if stated and _FIGURE.fullmatch(result) and not gives_an_output:
        return [f"The answer does not give the result from {last.tool}, which was {shorten(result, 80)}."]
    return []


def unsourced_arguments(acts: list[ToolResult], state: State) -> list[str]:
    """Warns if a tool call in `acts` was given a figure from neither the person nor an earlier result."""
    results = [call for turn in state.history for call in turn.work.results]
    warnings = []
    for act in acts:
        text_arguments = "\n".join(value for value in act.arguments.values() if isinstance(value, str))
        sources = _persons_messages(state) + [call.output for call in results if call.seq < act.seq]
        if stray := figures_not_in(text_arguments, sources):
            figures = shorten(", ".join(stray), 80)
            warnings.append(f"{act.tool} was given {figures}, which no earlier result has.")
    return warnings


def figures_not_in(text: str, sources: list[str]) -> list[str]:
    """Lists the text's figures that no source has. Rounding is allowed."""
    known = sorted({value.copy_abs() for source in sources for value in _values_in(source)})
    figures = dict.fromkeys(_stated(text))
    stray = [figure for figure in figures if not _is_among(figure.lstrip("-−"), known, text)]
    return stray + _times_twelve_hours_out(text, sources)


def days_not_in(text: str, sources: list[str]) -> list[str]:
    """Lists the text's days, such as "1 October", that no source has, even if each figure is in one."""
    known = {day for source in sources for day in possible_days(source)}
    days = days_in_words(_NO_QUANTITY.sub(" ", text))
    # In lower case, "3 may" is seldom a date.
    return [words for words, day in days.items() if day not in known and not words.islower()]


def _times_twelve_hours_out(text: str, sources: list[str]) -> list[str]:
    """Lists the text's times, such as "5:51 AM", that a source has only in the other half of the day."""
    known = {(int(hour), minute) for source in sources for hour, minute in _TIME_OF_24_HOURS.findall(source)}
    wrong = []
    for time in _TIME_OF_12_HOURS.finditer(text):
        hour, minute = int(time[1]) % 12 + (12 if time[3] in "pP" else 0), time[2]
        if (hour, minute) not in known and ((hour + 12) % 24, minute) in known:
            wrong.append(time[0])
    return wrong


def _persons_messages(state: State) -> list[str]:
    return [turn.message.text for turn in state.history if turn.message.speaker == "human"]


def _stated(text: str) -> list[str]:
    """Returns the figures that a text gives as quantities."""
    return _FIGURE.findall(_NO_QUANTITY.sub(" ", _GROUPING.sub("", text)))


def _readings(figure: str) -> list[Decimal]:
    """Returns a figure's value with either decimal mark, since its language is not known."""
    number, e, power = figure.lstrip("-−").partition("e")
    sign = "-" if figure[0] in "-−" else ""
    spellings = digits_of(number, comma=False), digits_of(number, comma=True)
    return [Decimal(sign + digits + e + power) for digits in spellings if digits]


def _parts(figure: str) -> list[str]:
    """Splits a date or a list, such as 1.5.2030, into its figures. A number stays whole."""
    return [figure] if _readings(figure) else re.findall(r"\d+", figure)


def _values_in(source: str) -> Iterator[Decimal]:
    """Yields every value that a source's figures can be read as."""
    for figure in {*_FIGURE.findall(source), *_FIGURE.findall(_GROUPING.sub("", source))}:
        for part in _parts(figure):
            yield from _readings(part)
    for hour, _ in _TIME_OF_24_HOURS.findall(source):  # 14:05 is also 2:05
        yield Decimal(int(hour) % 12 or 12)


def _is_among(figure: str, known: list[Decimal], text: str) -> bool:
    """Whether a figure of the text is one of the sorted values. "25%" may also stand for 0.25."""
    is_percentage = any(f"{figure}{space}%" in text for space in ("", " ", "\u00a0", "\u202f"))
    for part in _parts(figure):
        values = _readings(part)
        if is_percentage:
            values += [value.scaleb(-2) for value in values]
        if not any(_is_rounded_from(value, known) for value in values):
            return False
    return True


def _is_rounded_from(value: Decimal, known: list[Decimal]) -> bool:
    """Whether one of the sorted values rounds to this one, at the digits that it shows."""
    half_a_step = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    index = bisect_left(known, value)
    neighbours = known[max(index - 1, 0) : index + 1]
    return any(abs(neighbour - value) <= half_a_step for neighbour in neighbours)
