"""Numbers as people write them: 1,234.50, 1.234,50 €, (12), 15%."""

import re
import unicodedata
from typing import NamedTuple

# More digits than this make a code, and would not survive as a number.
MAX_DIGITS = 15
CURRENCY = (
    r"[A-Z]{0,2}[$¢£¥₠-₿]|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|円|元"
    r"|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
_UNIT = f"%|{CURRENCY}"
# What refers to a footnote, after a figure.
_MARK = re.compile(r"(?<=[^\s*†‡]) ?(?:[*†‡]{1,3}|[⁰¹²³⁴-⁹]{1,2}|\^\d\d?|\[\^?\w{1,2}\]|\([a-z]\))$")
# With "h" after it, it is a length of time and no time of day.
_CLOCK = re.compile(r"(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d))?( h)?")
_NUMBER = re.compile(
    rf"([-+(]?) ?({_UNIT})? ?([-+(]?)([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]?\d{{1,2}})?(\)?) ?({_UNIT})?([-)]?)"
)
_SIGNS = str.maketrans("−–’٫٬", "--'.,")


def _layout(decimal: str, groups: str) -> re.Pattern[str]:
    # India groups by two above the thousands.
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}])(?:(?:\d{{3}}\2)*|(?:\d\d\2)+)\d{{3}}"
    return re.compile(rf"({whole})?(?:[{decimal}](\d+))?")


_LAYOUTS = _layout(".", ",' "), _layout(",", ".' ")


class Number(NamedTuple):
    """Its value if the decimal mark is a point, and if it is a comma. None where it cannot be."""

    by_point: int | float | None
    by_comma: int | float | None
    unit: str = ""
    # Such as the star of 47.50*.
    mark: str = ""

    def read(self, by_comma: int) -> int | float | None:
        return self.by_comma if by_comma else self.by_point

    @property
    def size(self) -> float:
        return abs(self.by_point or self.by_comma or 0)


def hours_in(text: str) -> float | None:
    """Reads 1:30 or 1:30:00 as 1.5."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    hours = int(clock[2]) + int(clock[3]) / 60 + int(clock[4] or 0) / 3600
    return -hours if clock[1] else hours


def number_in(text: str) -> Number | None:
    """None also for a code, such as 007 or a telephone number."""
    if text.isascii() and text.isdigit():
        return None if len(text) > MAX_DIGITS or (text[0] == "0" != text) else Number(int(text), int(text))
    if len(text) > 50 or not any(map(str.isdecimal, text)):
        return None
    if text.endswith(" h") and (hours := hours_in(text)) is not None:
        return Number(hours, hours, "h")
    if (not text[-1].isdecimal() or "^" in text) and (mark := _MARK.search(text)):
        figure = text[: mark.start()]
        is_a_power = figure in ("10", "2") and mark[0][0] not in "*†‡[( "
        number = None if is_a_power else number_in(figure)
        return number and number._replace(mark=mark[0].strip())
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if not (found := _NUMBER.fullmatch(text.removeprefix("'"))):
        return None
    lead, before, inner, digits, exponent, closing, after, trail = found.groups("")
    signs = lead + inner + closing + trail
    if signs not in ("", "+", "-", "()") or (before and after):
        return None
    if signs == "+" and len(digits) > 8 and not re.search("[.,]", digits):
        return None
    if exponent[1:2].isdigit() and digits.isdigit():  # such as the part number 12E4
        return None
    sign = "-" if signs in ("-", "()") else ""
    by_point, by_comma = (_value(layout.fullmatch(digits), sign, exponent) for layout in _LAYOUTS)
    return None if by_point is None and by_comma is None else Number(by_point, by_comma, before or after)


def _value(found: re.Match[str] | None, sign: str, exponent: str) -> int | float | None:
    if not found:
        return None
    whole = found[1].replace(found[2], "") if found[2] else found[1] or "0"
    if len(whole) > MAX_DIGITS:
        return None
    return float(f"{sign}{whole}.{found[3] or 0}{exponent}") if found[3] or exponent else int(sign + whole)
