"""Unit conversion, by Pint."""

from functools import cache
from typing import Any

from camel_core.tools.tool import Tool, ToolContext, ToolFailure, arguments_of

# Pint works out exponents, so only one-digit ones are let through.
_UNIT = {"type": "string", "pattern": r"^[A-Za-z°µ_ ]{1,30}(\^?[0-9²³])?(/[A-Za-z_ ]{1,20}(\^?[0-9²³])?)?$"}
# To Pint, C and F are coulombs and farads.
_EVERYDAY = {
    "c": "degC",
    "f": "degF",
    "celsius": "degC",
    "fahrenheit": "degF",
    "kmh": "km/hour",
    "km/h": "km/hour",
}
_COMMON_UNIT = (
    r"(?<![a-z])(?:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))|[kcm]m|[km]?g|ml|mph|km/?h|lb|oz|ft"
    r"|mile|yard|foot|feet|inch(?:es)?|pound|ounce|stone|tonne|gallon|pint|cup|acre|hectare|knot"
    r"|second|minute|hour|celsius|fahrenheit|kelvin|°[cf])s?\b"
)


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


def _unit(name: str) -> str:
    plain = name.strip().lower().removeprefix("degrees ").removeprefix("°")
    if name[-1].isdecimal() and "^" not in name:
        name = f"{name[:-1]}^{name[-1]}"
    return _EVERYDAY.get(plain, name.lower() if len(name) > 4 and name.istitle() else name)


def _convert(arguments: dict[str, Any], _: ToolContext) -> str:
    from pint import PintError

    value, source, target = arguments["value"], arguments["from_unit"], arguments["to_unit"]
    try:
        converted = _registry().Quantity(value, _unit(source)).to(_unit(target))
    except PintError as error:
        raise ToolFailure(f"{error}. Use two units of one kind, such as km and mile.") from None
    return f"{value:g} {source} = {converted.magnitude:.6g} {target}"


TOOL = Tool(
    "convert_units",
    "Convert a length, weight, temperature or other quantity from one unit to another.",
    arguments_of(value={"type": "number"}, from_unit=_UNIT, to_unit=_UNIT),
    _convert,
    repeatable=True,
    cue=rf"\bconver|{_COMMON_UNIT}.*\b(in|into|to|is|are|make)\b.*{_COMMON_UNIT}",
)
