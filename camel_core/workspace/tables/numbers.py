"""Numbers as people write them: 1,234.50, 1.234,50 €, (12), 15%."""

import re
import unicodedata
from typing import NamedTuple

# More digits than this make a code, and would not survive as a number.
MAX_DIGITS = 15
CURRENCY = re.compile(
    r"[A-Z]{0,2}[$¢£¥₠-₿]|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|円|元"
    r"|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
_UNIT = f"%|{CURRENCY.pattern}"
# What refers to a footnote, after a figure: 5*, 5², 5^2, 5[^2] or 5 (a).
_FOOTNOTE_MARK = re.compile(r"(?<=[^\s*†‡]) ?(?:[*†‡]{1,3}|[⁰¹²³⁴-⁹]{1,2}|\^\d\d?|\[\^?\w{1,2}\]|\([a-z]\))$")
# With "h" after it, it is a length of time and no time of day.
_CLOCK = re.compile(r"(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d))?( h)?")
# Digits with the signs, brackets and unit that may stand around them: -$1,200.50, (12 €) or 1.5E+3.
_NUMBER = re.compile(
    rf"([-+(]?) ?({_UNIT})? ?([-+(]?)([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]?\d{{1,2}})?(\)?) ?({_UNIT})?([-)]?)"
)
_SIGNS = str.maketrans("−–’٫٬", "--'.,")


def _layout(decimal_mark: str, group_marks: str) -> re.Pattern[str]:
    """Returns a pattern for a number such as 1,234.5. It captures the whole part, group mark and decimals."""
    # Such as 1,234,567, or India's 12,34,567. \2 is the group mark again.
    grouped = rf"[1-9]\d{{0,2}}([{group_marks}])(?:(?:\d{{3}}\2)*|(?:\d\d\2)+)\d{{3}}"
    return re.compile(rf"(0|[1-9]\d*|{grouped})?(?:[{decimal_mark}](\d+))?")


_LAYOUTS = _layout(".", ",' "), _layout(",", ".' ")


class Number(NamedTuple):
    """A number's value if the decimal mark is a point, and if it is a comma. None where it cannot be."""

    by_point: int | float | None
    by_comma: int | float | None
    unit: str = ""
    # Such as the star of 47.50*.
    mark: str = ""

    @property
    def size(self) -> float:
        return abs(self.by_point or self.by_comma or 0)


def hours_in(text: str) -> float | None:
    """Reads 1:30 or 1:30:00 as 1.5."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    minus, whole_hours, minutes, seconds, _ = clock.groups()
    hours = int(whole_hours) + int(minutes) / 60 + int(seconds or 0) / 3600
    return -hours if minus else hours


def number_in(text: str) -> Number | None:
    """Reads a cell as a number. None if it is none, or is a code such as 007 or a telephone number."""
    if text.isascii() and text.isdigit():
        is_a_code = len(text) > MAX_DIGITS or (text.startswith("0") and text != "0")
        return None if is_a_code else Number(int(text), int(text))
    if len(text) > 50 or not any(map(str.isdecimal, text)):
        return None
    hours = hours_in(text) if text.endswith(" h") else None
    if hours is not None:
        return Number(hours, hours, "h")
    may_have_a_mark = not text[-1].isdecimal() or "^" in text
    mark = _FOOTNOTE_MARK.search(text) if may_have_a_mark else None
    if not mark:
        return _unmarked_number(text)
    figure = text[: mark.start()]
    if figure in ("10", "2") and mark[0][0] not in "*†‡[( ":  # a power, such as 10³
        return None
    number = number_in(figure)
    return number._replace(mark=mark[0].strip()) if number else None


def _unmarked_number(text: str) -> Number | None:
    """Reads a number that has no footnote mark, with its sign and its unit."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if not (match := _NUMBER.fullmatch(text.removeprefix("'"))):
        return None
    leading, unit_before, inner, digits, exponent, closing, unit_after, trailing = match.groups("")
    signs = leading + inner + closing + trailing
    if signs not in ("", "+", "-", "()") or (unit_before and unit_after):
        return None
    if signs == "+" and len(digits) > 8 and "." not in digits and "," not in digits:  # a telephone number
        return None
    if exponent[1:2].isdigit() and digits.isdigit():  # such as the part number 12E4
        return None
    sign = "-" if signs in ("-", "()") else ""
    by_point, by_comma = (_value(layout, digits, sign, exponent) for layout in _LAYOUTS)
    if by_point is None and by_comma is None:
        return None
    return Number(by_point, by_comma, unit_before or unit_after)


def _value(layout: re.Pattern[str], digits: str, sign: str, exponent: str) -> int | float | None:
    """Reads digits by one layout of decimal and group marks. None if they do not fit it."""
    if not (match := layout.fullmatch(digits)):
        return None
    whole, group_mark, decimals = match.groups("")
    whole = whole.replace(group_mark, "") or "0"
    if len(whole) > MAX_DIGITS:
        return None
    return float(f"{sign}{whole}.{decimals or 0}{exponent}") if decimals or exponent else int(sign + whole)
