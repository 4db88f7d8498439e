"""Figures as people write them, with a decimal point or a decimal comma."""

import re

NUMBER = r"\d+(?:[.,]\d+)*|\.\d+"
# A figure that stands by itself, or beside the x of "3x4".
FIGURE = re.compile(rf"(?:(?<![\w.,])|(?<=\dx))(?:{NUMBER})(?!(?!x\d)\w|[.,]\d)")
# A valid number with a decimal point, and perhaps commas between its thousands.
_WITH_A_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
# "One" is too often no number.
_SPELLED = re.compile(rf"(?i)\b(?:{'|'.join(_NUMBER_WORDS[2:])})\b")
_SCALED = re.compile(rf"(?<![\d.,])({NUMBER}) ({'|'.join(_SCALES)})\b")
_SWAP_COMMA_AND_POINT = str.maketrans(",.", ".,")


def digits_of(figure: str, comma: bool) -> str | None:
    """Rewrites a figure as a Python number, or returns None. `comma` is true for a decimal comma."""
    figure = figure.translate(_SWAP_COMMA_AND_POINT) if comma else figure
    if not _WITH_A_POINT.fullmatch(figure):
        return None
    whole, point, decimals = figure.replace(",", "").partition(".")
    return (whole.lstrip("0") or whole[:1]) + point + decimals


def uses_decimal_comma(text: str) -> bool:
    """Whether more of a text's figures can be read with a decimal comma than with a decimal point."""
    figures = FIGURE.findall(text)
    with_a_comma = [figure for figure in figures if digits_of(figure, comma=True)]
    with_a_point = [figure for figure in figures if digits_of(figure, comma=False)]
    return len(with_a_comma) > len(with_a_point)


def _value_of(figure: str, comma: bool) -> float | None:
    """Reads a figure with the text's decimal mark, or else with the other."""
    digits = digits_of(figure, comma) or digits_of(figure, not comma)
    return float(digits) if digits else None


def values_meant(text: str) -> set[float]:
    """Returns the values of a text's numbers, including those written as "three" or "4 million"."""
    comma = uses_decimal_comma(text)
    in_digits = _SPELLED.sub(lambda word: str(_NUMBER_WORDS.index(word[0].lower())), text)
    values = set(values_in(_SCALED.sub("", in_digits)))
    for figure, scale in _SCALED.findall(in_digits):
        values.add((_value_of(figure, comma) or 0) * _SCALES[scale])
    return values


def values_in(text: str) -> list[float]:
    """Returns the values of the figures that a text writes in digits."""
    comma = uses_decimal_comma(text)
    values = (_value_of(figure, comma) for figure in FIGURE.findall(text))
    return [value for value in values if value is not None]
