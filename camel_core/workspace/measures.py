"""The units that everyday sums mix, such as hours and minutes."""

from typing import NamedTuple


class Measure(NamedTuple):
    kind: str
    # In the smallest unit of its kind; 0 where that depends on who is counting, as for a working week.
    size: float


_SIZES: dict[str, dict[str, float]] = {
    "time": {"s sec second": 1, "min minute": 60, "h hr hour": 3600, "day week month year yr am pm": 0},
    "length": {
        "mm millimeter millimetre": 1, "cm centimeter centimetre": 10, "m meter metre": 1000,
        "km kilometer kilometre": 1e6, "inch inche": 25.4, "ft foot feet": 304.8, "yd yard": 914.4, "mile": 0,
    },
    "mass": {"mg milligram": 1, "g gram": 1000, "kg kilo kilogram": 1e6, "oz ounce lb pound ton tonne": 0},
    "volume": {"ml milliliter millilitre": 1, "l liter litre": 1000, "cl dl cup pint quart gallon": 0},
    "money": {"¢ cent ct p pence penny pennie": 1, "$ € £ dollar euro": 100},
    "count": {"dozen hundred thousand million billion": 0},
}  # fmt: skip
_MEASURES = {
    name: Measure(kind, size)
    for kind, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}


def unit_name(word: str) -> str:
    """Returns a unit in lower case, without a plural's s."""
    word = word.casefold()
    return word.removesuffix("s") if len(word) > 2 else word


def measure_of(unit: str) -> Measure | None:
    return _MEASURES.get(unit_name(unit))


def are_different_units(first: str, second: str) -> bool:
    """Whether two units are different ones of one kind, as hours and minutes are."""
    one, other = measure_of(first), measure_of(second)
    if not (one and other) or one.kind != other.kind:
        return False
    if one.size or other.size:  # 0 stands for no fixed size, as for a month
        return one.size != other.size
    return unit_name(first) != unit_name(second)
