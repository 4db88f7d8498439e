"""Figures as people write them, with a decimal point or a decimal comma."""

import re

NUMBER = r"\d+(?:[.,]\d+)*|\.\d+"
# One that stands by itself, or beside the x of "3x4".
FIGURE = re.compile(rf"(?:(?<![\w.,])|(?<=\dx))(?:{NUMBER})(?!(?!x\d)\w|[.,]\d)")
_WITH_A_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")
_SWAPPED = str.maketrans(",.", ".,")


def digits_of(figure: str, comma: bool) -> str | None:
    """As Python writes it, or None if it is no number with that decimal mark."""
    figure = figure.translate(_SWAPPED) if comma else figure
    return re.sub(r"^0+(?=\d)|,", "", figure) if _WITH_A_POINT.fullmatch(figure) else None


def uses_decimal_comma(text: str) -> bool:
    """By the figures that can be read in only one way."""
    figures = FIGURE.findall(text)
    return sum(not digits_of(one, False) for one in figures) > sum(
        not digits_of(one, True) for one in figures
    )


def value_of(figure: str, comma: bool) -> float | None:
    digits = digits_of(figure, comma) or digits_of(figure, not comma)
    return float(digits) if digits else None


def values_in(text: str) -> list[float]:
    comma = uses_decimal_comma(text)
    return [value for figure in FIGURE.findall(text) if (value := value_of(figure, comma)) is not None]
