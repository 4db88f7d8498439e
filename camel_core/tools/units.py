"""Unit conversion, by Pint."""

import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from camel_core.tools.tool import Tool, ToolContext, ToolFailure, arguments_of

# Pint works out exponents, so only one-digit ones are let through.
_UNIT = {
    "type": "string",
    "pattern": r"^[A-Za-z°µμ_. ]{1,30}(\^?[0-9²³])?(/[A-Za-z_ ]{1,20}(\^?[0-9²³])?)?$",
}
# What people mean, whatever the letter case. To Pint, ML is a megalitre, C a coulomb and mb a millibarn.
_SYMBOLS = "nm mm cm m km ft mg g kg t ml cl dl l pt qt ms s h K kB MB GB TB W kW Wh kWh J kJ Hz kHz MHz GHz"
_EVERYDAY = {symbol.lower(): symbol for symbol in f"{_SYMBOLS} Pa hPa kPa".split()} | {
    "c": "degC",
    "f": "degF",
    "kmh": "kph",
}
_CASE_SENSITIVE = {"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit", "Cal": "kcal", "Nm": "N*m"}
# What stands before the scale in "degrees Celsius", "deg F" or "°C".
_DEGREES = re.compile(r"(?i)^(degrees? |deg |°) *(?=.)")


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Fraction)  # floats would lose the last digits of a large count


def _spellings(name: str) -> list[str]:
    """Returns the names that Pint might know a unit by, the likeliest first."""
    name = _DEGREES.sub("", name.replace(".", " ").strip())
    power = ""
    if name[-1:].isdigit():
        name, digit = name[:-1].removesuffix("^").rstrip(), name[-1]
        is_superscript = not digit.isdecimal()
        power = digit if is_superscript else f"^{digit}"
    # Pint's gallons and pints are the American ones.
    plain = " ".join(name.lower().split()).removeprefix("us ")
    if plain.startswith("uk "):
        plain = plain.replace("uk", "imperial", 1)
    joined = plain.replace("fl oz", "floz").replace(" ", "_")
    spellings = [
        _CASE_SENSITIVE.get(name) or _EVERYDAY.get(plain),
        joined if " " in plain else name,
        plain,
        name,
        _EVERYDAY.get(plain.removesuffix("s")),
        "floz" if plain in ("oz", "ounce", "ounces") else None,
    ]
    return [spelling + power for spelling in dict.fromkeys(spellings) if spelling]


def _meanings(name: str) -> list[Any]:
    """Returns every unit that a name such as "oz" or "miles per hour" may mean, the likeliest first."""
    units = []
    for parts in product(*map(_spellings, re.split(r"(?i)/| per ", name, maxsplit=1))):
        with suppress(Exception):  # Pint's parser has errors of many kinds
            units.append(_registry().Unit("/".join(parts)))
    if not units:
        raise ToolFailure(f"{name!r} is not a known unit. Use its full name, such as kilometer or gallon.")
    return units


def _size(unit: Any) -> float:
    """Returns a unit's size in base units."""
    return float(_registry().get_root_units(unit, check_nonmult=False)[0])


def _convert(arguments: dict[str, Any], _: ToolContext) -> str:
    """Converts between the likeliest units of one kind, and says how it read an ambiguous name."""
    from pint import PintError

    value, source, target = Fraction(str(arguments["value"])), arguments["from_unit"], arguments["to_unit"]
    pairs = list(product(_meanings(source), _meanings(target)))
    start, end = next((pair for pair in pairs if pair[0].dimensionality == pair[1].dimensionality), pairs[0])
    try:
        converted = _registry().Quantity(value, start).to(end)
    except PintError as error:
        raise ToolFailure(f"{error}. Use two units of one kind, such as km and mile.") from None
    answer = f"{_format_number(value)} {source} = {_format_number(converted.magnitude)} {target}"
    for name, unit in ((source, start), (target, end)):
        if any(other.is_compatible_with(unit) and _size(other) != _size(unit) for other in _meanings(name)):
            answer += f" ({name} is read as {unit})"
    return answer


def _format_number(value: Fraction | float) -> str:
    """Writes a number with all its digits, or to 12 of them if its decimals never end."""
    numerator, denominator = value.as_integer_ratio()
    decimal = Decimal(numerator) / denominator
    if Fraction(decimal) != value:
        decimal = Decimal(f"{decimal:.12g}")
    power_of_ten = decimal.adjusted()
    return f"{decimal.normalize():f}" if abs(power_of_ten) < 28 else f"{decimal.normalize():e}"


TOOL = Tool(
    "convert_units",
    "Convert a length, weight, temperature or other quantity from one unit to another.",
    arguments_of(value={"type": "number"}, from_unit=_UNIT, to_unit=_UNIT),
    _convert,
    repeatable=True,
)
