"""Whether one sum is right, surely wrong, or in doubt."""

import math
import re
from dataclasses import dataclass
from itertools import combinations

from camel_core.checks.equations import Equation, Reading
from camel_core.tools.calculator import calculate
from camel_core.tools.tool import ToolFailure
from camel_core.workspace.measures import are_different_units, measure_of, unit_name

# Conversion factors between everyday units, and powers of ten for "thousand" or "million" in any language.
_FACTORS = (7, 12, 16, 24, 60, 3600, *(10**power for power in range(1, 13)))
# A result that is off by more than this factor may be in a unit that we do not know.
_FAR_OFF = 1.5
_FLOAT_ERROR = 1e-9
_NUMBER = re.compile(r"[\d.]+")
# 17.30, 1730 or 0845.
_CLOCK_TIME = re.compile(r"([01]?\d|2[0-4])\.?([0-5]\d)")
_TIME_WITH_A_ZERO = re.compile(r"(?<![\d.,])0\d[0-5]\d\b")
# The sum in "2 - 15 * 4", where the dash follows the number of a step, or opens a list's item.
_AFTER_A_LABEL = re.compile(r"(?:\d{1,2} )?-(.*\d.*[-+*/].*)")


@dataclass(frozen=True)
class CheckedSum:
    """A sum that has been worked out. Its `value` is in the unit of the claimed result."""

    expression: str
    value: float
    claimed: float
    is_right: bool


def check_sum(equation: Equation) -> CheckedSum | None:
    """Checks a sum, or returns None if it is in doubt. It is wrong only if every reading of it is wrong."""
    results = [_check_reading(equation, reading) for reading in equation.readings]
    for result in results:
        if result and result.is_right:
            return result
    return results[0] if results and all(results) else None


def _check_reading(equation: Equation, reading: Reading) -> CheckedSum | None:
    """Works out one reading of a sum. Returns None where something could explain a different result."""
    is_mixed = any(are_different_units(*pair) for pair in combinations(equation.all_units, 2))
    is_converted = is_mixed and equation.only_adds
    expression = _in_one_unit(equation, reading.expression) if is_converted else reading.expression
    value = _evaluate(expression)
    if value is None:
        return None
    # "1 / 4 = 25%" and "100 - 40 = 60%" are both written.
    values = [value, value * 100] if equation.unit == "%" else [value]
    value = min(values, key=lambda candidate: abs(candidate - reading.claimed))
    if _agrees(value, reading):
        return CheckedSum(expression, value, reading.claimed, is_right=True)
    if equation.continues:
        is_same = math.isclose(_evaluate(equation.continues) or math.inf, value)
        return CheckedSum(expression, value, value, is_right=True) if is_same else None
    if (
        equation.approximate
        or _may_be_rounded(equation, reading, value)
        or _dash_may_be_no_minus(reading, value)
        or _may_be_clock_times(equation, reading)
        or _may_be_a_share(equation, reading, value)
        or (not is_converted and (is_mixed or _may_be_converted(equation, reading, value)))
    ):
        return None
    return CheckedSum(expression, value, reading.claimed, is_right=False)


def _evaluate(expression: str) -> float | None:
    """Calculates an expression. Returns None if that fails, or the value is too large to be exact."""
    try:
        value = calculate(expression)
    except ToolFailure:
        return None
    return float(value) if abs(value) < 1e15 else None


def _agrees(value: float, reading: Reading) -> bool:
    """Whether the claimed result is the value, rounded to the nearest or with decimals cut off."""
    step = 10**-reading.decimals
    dropped = abs(value) - abs(reading.claimed)
    most_dropped = step if reading.decimals else step / 2
    is_rounded = -step / 2 - _FLOAT_ERROR <= dropped < most_dropped - _FLOAT_ERROR
    return abs(value - reading.claimed) < _FLOAT_ERROR or (value * reading.claimed >= 0 and is_rounded)


def _may_be_rounded(equation: Equation, reading: Reading, value: float) -> bool:
    """Whether the result may be rounded (up, down, or to tens or more), or its terms are shown rounded."""
    error, step = abs(value - reading.claimed), 10**-reading.decimals
    is_close = error < abs(value) / 100
    whole = f"{reading.claimed:.0f}" if reading.claimed.is_integer() else ""
    trailing_zeros = len(whole) - len(whole.rstrip("0"))
    is_rounded_up_or_down = error < step - _FLOAT_ERROR
    is_a_round_number = error <= 10**trailing_zeros / 2 and (trailing_zeros > 1 or is_close)
    if is_rounded_up_or_down or is_a_round_number:
        return True
    if equation.only_adds:
        return reading.decimals > 0 and error < 1.5 * step
    return is_close and "." in reading.expression


def _dash_may_be_no_minus(reading: Reading, value: float) -> bool:
    """Whether a dropped sign, or a dash that is no minus ("Step 2 - 15 * 4"), may explain the result."""
    signs_differ = value * reading.claimed < 0
    if signs_differ:
        return value < 0 or math.isclose(value, -reading.claimed)
    if _shape(reading) == "n-n" and value < 0:  # a range
        return True
    after_dash = _AFTER_A_LABEL.match(reading.expression)
    rest = _evaluate(after_dash[1]) if after_dash else None
    return rest is not None and _agrees(rest, reading)


def _shape(reading: Reading) -> str:
    """Returns the expression with "n" for each number, as in "n/n"."""
    return _NUMBER.sub("n", reading.expression)


def _may_be_clock_times(equation: Equation, reading: Reading) -> bool:
    """Whether figures such as 17.30 may be times of day."""
    kinds = {measure.kind for measure in map(measure_of, equation.all_units) if measure}
    numbers = _NUMBER.findall(reading.expression)
    figures = [*numbers, f"{reading.claimed:.{reading.decimals}f}"]
    if kinds == {"time"} and any("." in figure and _CLOCK_TIME.fullmatch(figure) for figure in figures):
        return True
    if not equation.only_adds or kinds - {"time"}:
        return False
    if _TIME_WITH_A_ZERO.search(equation.text):
        return True
    has_times = any(map(_CLOCK_TIME.fullmatch, numbers))
    has_whole_hours = bool(equation.unit) and not any(equation.units) and float(numbers[0]) <= 24
    hours = _evaluate(_NUMBER.sub(_in_hours, reading.expression))
    claimed_time = f"{reading.claimed:.2f}" if reading.decimals else f"{reading.claimed:.0f}"
    claimed_hours = _evaluate(_NUMBER.sub(_in_hours, claimed_time))
    if not (has_times or has_whole_hours) or hours is None or claimed_hours is None:
        return False
    # The result may be a time on a clock of twelve hours, decimal hours, minutes, or the span "9 - 5".
    results = claimed_hours, reading.claimed, reading.claimed / 60, -claimed_hours
    return any(round((hours - result) * 60) % (12 * 60) == 0 for result in results)


def _in_hours(number: re.Match[str]) -> str:
    """Writes a time such as 17.30 as an expression in hours. Any other number stays as it is."""
    time = _CLOCK_TIME.fullmatch(number[0])
    return f"({int(time[1])} + {int(time[2])} / 60)" if time else number[0]


def _may_be_a_share(equation: Equation, reading: Reading, value: float) -> bool:
    """Whether a result that looks wrong may be a share or a percentage."""
    if equation.unit == "%":  # "120 / 100 = 20%" is a change
        changes = abs(value - 100), abs(value * 100 - 100)
        return any(_agrees(change, reading) for change in changes)
    # "1/4 = 25 pupils" is a share of an unstated whole, and "3 / 4 = 75" only lacks its sign.
    is_fraction = _shape(reading) == "n/n" and value < 1 <= reading.claimed
    may_be_per_cent = "%" in equation.units or ("/" in reading.expression and value < 1)
    return is_fraction or (may_be_per_cent and _agrees(value * 100, reading))


def _in_one_unit(equation: Equation, expression: str) -> str:
    """Converts each term to the result's unit. Returns "" unless all units are known and of one kind."""
    measures = [measure_of(unit) for unit in equation.all_units]
    *sizes, target = [measure.size if measure else 0 for measure in measures]
    if not (all(sizes) and target) or len({measure.kind for measure in measures if measure}) > 1:
        return ""
    conversions = (_conversion(size, target) for size in sizes)
    return _NUMBER.sub(lambda number: number[0] + next(conversions), expression)


def _conversion(size: float, target: float) -> str:
    """Returns what turns a unit of one size into the target, such as " * 60"."""
    if size == target:
        return ""
    return f" * {size / target:.10g}" if size > target else f" / {target / size:.10g}"


def _may_be_converted(equation: Equation, reading: Reading, value: float) -> bool:
    """Whether a change of unit, currency or scale could explain a result that looks wrong."""
    term_units = {unit_name(unit) for unit in equation.units} - {"", "%"}
    result_unit = unit_name(equation.unit)
    word_units = {unit for unit in term_units if unit.isalpha()}
    currency_signs = {unit for unit in (*term_units, result_unit) if unit in ("$", "€", "£")}
    currency_codes = {unit for unit in equation.all_units if len(unit) == 3 and unit.isupper()}  # USD
    mixes_currencies = len(currency_signs | currency_codes) > 1
    is_money_to_a_unit = term_units & currency_signs and result_unit.isalpha() and measure_of(result_unit)
    adds_other_units = equation.only_adds and word_units - {result_unit}
    if mixes_currencies or is_money_to_a_unit or adds_other_units:
        return True
    if word_units or (term_units and result_unit and term_units != {result_unit}):
        ratio = reading.claimed / (value or math.inf)
        return not 1 / _FAR_OFF < ratio < _FAR_OFF
    has_one_unit = term_units == ({result_unit} if result_unit else set())
    scaled = (value * factor**power for factor in _FACTORS for power in (1, -1))
    return not has_one_unit and any(_agrees(candidate, reading) for candidate in scaled)
