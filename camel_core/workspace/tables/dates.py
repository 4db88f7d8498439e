"""Dates as people write them, as ISO text."""

import re
from datetime import datetime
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
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?i)(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?"
    r" ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d))?$"
)
_WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?|[^\W\d]{3,9})[-/.月] ?(\d\d?)[日.]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>[^\W\d]{3,10})"
_GAP = r"[-/., ]{1,2}(?:de |of )?"
_NAMED = [
    re.compile(rf"{first}{_GAP}{second}{_GAP}(?P<year>\d{{4}}|\d\d)")
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]


class Date(NamedTuple):
    """Its reading if the day comes first, and if the month does. None where it cannot be."""

    day_first: str | None
    month_first: str | None
    # Such as " 14:30:00". Empty at midnight.
    time: str = ""


def date_in(text: str) -> Date | None:
    if not 6 <= len(text) <= 50:
        return None
    text, time = " ".join(text.split()), ""
    if clock := _TIME.search(text):
        hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
        hour = hour % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else hour
        if hour > 23 or minute > 59 or second > 59:
            return None
        zone = f"{clock[5]}:{clock[6]}" if clock[5] and (int(clock[5]) or int(clock[6])) else ""
        time = f" {hour:02}:{minute:02}:{second:02}{zone}" if hour or minute or second else ""
        text = text[: clock.start()]
    day_first, month_first = _days(text)
    return Date(day_first, month_first, time) if day_first or month_first else None


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[str | None, str | None]:
    text = _WEEKDAY.sub("", text)
    if found := _YEAR_FIRST.fullmatch(text):
        return (_iso(*found.groups()),) * 2
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark == "." and len(year) == 2 and len(text) < 8:  # a version, such as 1.2.10
            return None, None
        day_first, month_first = _iso(year, second, first), _iso(year, first, second)
        # Those who write points put the day first.
        return day_first, None if mark == "." and day_first else month_first
    for layout in _NAMED:
        if found := layout.fullmatch(text):
            return (_iso(found["year"], found["month"], found["day"]),) * 2
    return None, None


def _iso(year: str, month: str, day: str) -> str | None:
    # A short year is read as spreadsheets do.
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    try:
        number = _MONTHS.get(month.lower()) or int(month)
        return datetime(century + int(year), number, int(day)).date().isoformat()
    except ValueError:
        return None
