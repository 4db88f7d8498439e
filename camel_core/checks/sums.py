"""Whether one sum is right."""

import math
import re
from dataclasses import dataclass
from itertools import combinations

from camel_core.checks.equations import Equation, Reading
from camel_core.tools.calculator import calculate
from camel_core.tools.tool import ToolFailure
from camel_core.workspace.measures import are_mixed, measure_of, unit_name

# Between units that we have no words for, and between coins and their currency.
_FACTORS = (7, 10, 12, 16, 24, 60, 100, 1000, 3600, 10**6, 10**9)
_ROUNDS_ON_PURPOSE = re.compile(
    r"(?i)\b(round|whole|full|complete|need|requir|at least|enough|left over|remainder)"
)
# Someone's mistake is being shown, or the figures are not ordinary ones.
_NOT_ASSERTED = re.compile(
    r"(?i)\b(wrong|mistake|incorrect|false|mod(ulo)?\b|clock|binary|hex|octal|base \d)"
)
_NUMBER = re.compile(r"[\d.]+")
_CLOCK_TIME = re.compile(r"([01]?\d|2[0-4])\.([0-5]\d)")
_SPEAKS_OF_TIME = re.compile(r"(?i)(?<![a-z])(?:[ap]\.?m|h|hrs?|hours?|min(?:ute)?s?|time|uhr)\b")


@dataclass(frozen=True)
class Worked:
    """`value` is in the unit of the claimed result."""

    expression: str
    value: float
    is_right: bool
    comma: bool


def work(equation: Equation, nearby: str) -> Worked | None:
    """None if the sum cannot be judged. `nearby` is the text around it."""
    tried = [_work(equation, reading, nearby) for reading in equation.readings]
    return next((one for one in tried if one and one.is_right), tried[0] if tried else None)


def _work(equation: Equation, reading: Reading, nearby: str) -> Worked | None:
    mixed = any(are_mixed(*pair) for pair in combinations([*equation.units, equation.unit], 2))
    expression = (
        _in_one_unit(equation, reading.expression) if mixed and equation.only_adds else reading.expression
    )
    if (value := _value(expression)) is None:
        return None
    # "1 / 4 = 25%" and "100 - 40 = 60%" are both written.
    values = [value, value * 100] if equation.unit == "%" else [value]
    if any(_agrees(one, reading) for one in values):
        return Worked(expression, value, True, reading.comma)
    if equation.continues:
        same = math.isclose(_value(equation.continues) or math.inf, value)
        return Worked(expression, value, True, reading.comma) if same else None
    value = min(values, key=lambda one: abs(one - reading.claimed))
    is_beside = not value.is_integer() and reading.claimed in (math.floor(value), math.ceil(value))
    counts_things = len(equation.unit) > 3 and equation.unit.endswith("s") and not measure_of(equation.unit)
    may_be_rounded = is_beside and (counts_things or _ROUNDS_ON_PURPOSE.search(nearby))
    may_be_converted = not equation.only_adds if mixed else _may_be_converted(equation, reading, value)
    is_asserted = not (equation.approximate or _NOT_ASSERTED.search(nearby.partition("\n")[0]))
    if may_be_rounded or may_be_converted or not is_asserted or _may_be_times(equation, reading, nearby):
        return None
    return Worked(expression, value, False, reading.comma)


def _may_be_times(equation: Equation, reading: Reading, nearby: str) -> bool:
    """Whether 17.30 or 0845 may be a time of day: the words say so, or the sum is right on a clock."""
    kinds = {measure.kind for unit in (*equation.units, equation.unit) if (measure := measure_of(unit))}
    if not equation.only_adds or kinds - {"time"}:
        return False
    if re.search(r"(?<![\d.,])0\d[0-5]\d\b", equation.text):
        return True
    if not any(map(_CLOCK_TIME.fullmatch, _NUMBER.findall(reading.expression))):
        return False
    hours, claimed = (
        _value(_NUMBER.sub(_in_hours, text)) for text in (reading.expression, f"{reading.claimed:.2f}")
    )
    is_right = hours is not None and any(
        round((hours - one) * 60) % 720 == 0 for one in (claimed or 0, reading.claimed)
    )
    return is_right or bool(_SPEAKS_OF_TIME.search(nearby))


def _in_hours(number: re.Match[str]) -> str:
    time = _CLOCK_TIME.fullmatch(number[0])
    return f"({int(time[1])} + {int(time[2])} / 60)" if time else number[0]


def _value(expression: str) -> float | None:
    try:
        value = calculate(expression)
    except ToolFailure:
        return None
    return float(value) if abs(value) < 1e15 else None


def _agrees(value: float, reading: Reading) -> bool:
    """Rounding to the nearest is no slip, and nor is cutting decimals off."""
    step, over = 10**-reading.decimals, abs(value) - abs(reading.claimed)
    is_rounded = -step / 2 - 1e-9 <= over < (step if reading.decimals else step / 2) - 1e-9
    return abs(value - reading.claimed) < 1e-9 or (value * reading.claimed > 0 and is_rounded)


def _in_one_unit(equation: Equation, expression: str) -> str:
    """Each term in the result's unit; "" unless every size is sure."""
    measures = [measure_of(unit) for unit in (*equation.units, equation.unit)]
    *sizes, target = [measure.size if measure else 0 for measure in measures]
    if not (all(sizes) and target) or len({measure.kind for measure in measures if measure}) > 1:
        return ""
    factors = (
        "" if size == target else f" * {size / target:.10g}" if size > target else f" / {target / size:.10g}"
        for size in sizes
    )
    return _NUMBER.sub(lambda number: number[0] + next(factors), expression)


def _may_be_converted(equation: Equation, reading: Reading, value: float) -> bool:
    """Whether units that we do not know could explain the difference."""
    terms, result = {unit_name(unit) for unit in equation.units} - {""}, unit_name(equation.unit)
    factors = [factor**power for factor in _FACTORS for power in (1, -1)]
    measured, ratio = sum(bool(measure_of(unit)) for unit in terms), reading.claimed / (value or math.inf)
    changes_unit = measured > 1 or (
        result not in terms and (measured or measure_of(result) or (terms and result))
    )
    if changes_unit and any(math.isclose(ratio, factor) for factor in factors):
        return True
    leeway = 2 if result in terms and equation.only_adds else 5
    is_far_off = not 1 / leeway < ratio < leeway
    if len(terms) < 2 or not equation.only_adds:
        return bool(measured and changes_unit and is_far_off)
    numbers = [float(number) for number in _NUMBER.findall(reading.expression)]
    shifts = (abs(number * (factor - 1)) for number in numbers for factor in factors)
    return is_far_off or any(math.isclose(shift, abs(reading.claimed - value)) for shift in shifts)
