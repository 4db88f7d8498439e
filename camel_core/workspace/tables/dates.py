"""Dates as people write them, as ISO text."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
# By their full and their short names. "Jui" could be June or July.
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
# What follows a date: "T14:05:00Z" or " at 2:05 pm".
_TIME = re.compile(
    r"(?i)(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?"
    r" ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d))?$"
)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# 2025-01-31, 2025/Jan/31 or 2025年1月31日
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?|[^\W\d]{3,9})[-/.月] ?(\d\d?)[日.]?")
# 31.01.2025 or 1/31/25
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})"
_GAP = r"[-/., ]{1,2}(?:de |of )?"
# "3rd of March 2025" and "Mar 3, 2025"
_WITH_MONTH_NAME = [
    re.compile(rf"{first}{_GAP}{second}{_GAP}(?P<year>\d{{4}}|\d\d)")
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_FULL_MONTH = "|".join(name for names in _MONTH_NAMES for name in names.split())
# In prose, with no year needed: "3rd of March", "3. März" and "March 3".
_DAY_IN_WORDS = [
    re.compile(rf"(?i)(?<![\d.,])\b{_DAY}\.? (?:de |of )?(?P<month>{_FULL_MONTH})\b"),
    re.compile(rf"(?i)\b(?P<month>{_FULL_MONTH}) {_DAY}\b(?![.,]\d)"),
]
_DAY_IN_DIGITS = re.compile(r"(?=\b(\d\d?)[-/.](\d\d?)\b)")
# In characters: how far from its month a day may stand, as in "the 3rd, 4th and 5th of March".
_NEAR = 25


class Date(NamedTuple):
    """A date as ISO text if its day comes first, and if its month does. None where it cannot be."""

    day_first: str | None
    month_first: str | None
    # Such as " 14:30:00". Empty at midnight.
    time: str = ""


def date_in(text: str) -> Date | None:
    """Reads a cell as a date, perhaps with a time. None if it is none."""
    if not 6 <= len(text) <= 50:
        return None
    text, time = " ".join(text.split()), ""
    if clock := _TIME.search(text):
        hour, minute, second, half_of_day, zone_hours, zone_minutes = clock.groups()
        hour, minute, second = int(hour), int(minute), int(second or 0)
        if half_of_day:
            hour = hour % 12 + (12 if half_of_day.lower() == "pm" else 0)
        if hour > 23 or minute > 59 or second > 59:
            return None
        if hour or minute or second:
            time = f" {hour:02}:{minute:02}:{second:02}"
            if zone_hours and (int(zone_hours) or int(zone_minutes)):
                time += f"{zone_hours}:{zone_minutes}"
        text = text[: clock.start()]
    day_first, month_first = _readings(text)
    return Date(day_first, month_first, time) if day_first or month_first else None


@lru_cache(maxsize=4096)
def _readings(text: str) -> tuple[str | None, str | None]:
    """Reads a date that has no time in two ways: with the day first, and with the month first."""
    first_word, _, rest = text.partition(" ")
    if first_word.lower().startswith(_WEEKDAYS) and first_word.rstrip(".,").isalpha():
        text = rest
    if match := _YEAR_FIRST.fullmatch(text):
        day = _iso(*match.groups())
        return day, day
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = match.groups()
        if mark == "." and len(year) == 2 and len(text) < 8:  # a version, such as 1.2.10
            return None, None
        day_first = _iso(year, second, first)
        if mark == "." and day_first:  # those who write points put the day first
            return day_first, None
        return day_first, _iso(year, first, second)
    for layout in _WITH_MONTH_NAME:
        if match := layout.fullmatch(text):
            day = _iso(match["year"], match["month"], match["day"])
            return day, day
    return None, None


def _iso(year: str, month: str, day: str) -> str | None:
    """Returns a day as ISO text, or None if there is no such day. The month is a name or a number."""
    full_year = int(year)
    if len(year) == 2:  # as spreadsheets read it
        full_year += 2000 if full_year < 50 else 1900
    try:
        return date(full_year, _MONTHS.get(month.lower()) or int(month), int(day)).isoformat()
    except ValueError:
        return None


def days_in_words(text: str) -> dict[str, tuple[int, int]]:
    """Maps each phrase such as "3 March" in a text to its (month, day)."""
    matches = [match for layout in _DAY_IN_WORDS for match in layout.finditer(text)]
    return {match[0]: (_MONTHS.get(match["month"].lower(), 0), int(match["day"])) for match in matches}


def possible_days(text: str) -> set[tuple[int, int]]:
    """Returns each month and day that a text may mean: 3/4 both ways, and any number near a month's name."""
    pairs = {(int(first), int(second)) for first, second in _DAY_IN_DIGITS.findall(text)}
    days = pairs | {(second, first) for first, second in pairs}
    for word in re.finditer(_MONTH, text):
        if month := _MONTHS.get(word[0].lower()):
            around = text[max(word.start() - _NEAR, 0) : word.end() + _NEAR]
            days |= {(month, int(day)) for day in re.findall(r"(?<!\d)\d\d?(?!\d)", around)}
    return days
