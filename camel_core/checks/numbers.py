"""Figures as people write them, with a decimal point or a decimal comma."""

import re

NUMBER = r"\d+(?:[.,]\d+)*|\.\d+"
# One that stands by itself, or beside the x of "3x4".
FIGURE = re.compile(rf"(?:(?<![\w.,])|(?<=\dx))(?:{NUMBER})(?!(?!x\d)\w|[.,]\d)")
_WITH_A_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()
_LARGE = ("thousand", "million", "billion")
# "One" is too often no number.
_SPELLED = re.compile(rf"(?i)\b(?:{'|'.join(_SMALL[2:])})\b")
_SCALED = re.compile(rf"(?<![\d.,])({NUMBER}) ({'|'.join(_LARGE)})\b")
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


def values_meant(text: str) -> set[float]:
    """With "three" and "4 million" as their values."""
    comma, plain = uses_decimal_comma(text), _SPELLED.sub(lambda one: str(_SMALL.index(one[0].lower())), text)
    scaled = {
        (value_of(figure, comma) or 0) * 1000 ** (_LARGE.index(word) + 1)
        for figure, word in _SCALED.findall(plain)
    }
    return scaled | set(values_in(_SCALED.sub("", plain)))


def values_in(text: str) -> list[float]:
    comma = uses_decimal_comma(text)
    return [value for figure in FIGURE.findall(text) if (value := value_of(figure, comma)) is not None]
