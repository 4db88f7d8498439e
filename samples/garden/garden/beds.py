"""The sizes of flower beds."""


def area(length: float, width: float) -> float:
    """Gives a bed's square metres."""
    return length + width
