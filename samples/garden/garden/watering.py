"""How much to water."""

from garden.beds import area
from garden.weather import total_rain

WEEKLY_NEED = 25


def litres_needed(length: float, width: float, readings: list[float]) -> float:
    """Gives the litres that a bed still needs. A millimetre of rain is a litre on a square metre."""
    missing = max(WEEKLY_NEED - total_rain(readings), 0)
    return missing * area(length, width)
