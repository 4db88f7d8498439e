"""Figures from a week of readings."""


def total_rain(readings: list[float]) -> float:
    """Gives the millimetres of rain in all the readings."""
    return sum(readings)


def dry_days(readings: list[float]) -> int:
    """Counts the days on which no rain fell."""
    return len([reading for reading in readings if reading == 0])
