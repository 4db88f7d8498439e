"""The date and time."""

import re
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from camel_core.tools.tool import Tool, ToolContext, ToolFailure, arguments_of


@cache
def _zones() -> dict[str, str]:
    """By full name and by city, in lower case."""
    names = sorted(available_timezones(), reverse=True)
    return {key: name for name in names for key in (name.lower(), name.lower().rpartition("/")[2])}


def _now(arguments: dict[str, Any], _: ToolContext) -> str:
    place = arguments.get("place", "").strip().replace(" ", "_").lower()
    zone = _zones().get(place)
    if place not in ("", "local", "here") and not zone:
        raise ToolFailure("That place is not known. Give a time zone such as Europe/Paris, or leave it out.")
    moment = datetime.now(ZoneInfo(zone)) if zone else datetime.now().astimezone()
    return (moment + timedelta(days=arguments.get("days_ahead", 0))).strftime("%A %d %B %Y, %H:%M %Z")


def _filled_from(request: str) -> dict[str, Any]:
    """A small model leaves the place out, or gives "today" as one."""
    fixed: dict[str, dict[str, Any]] = {}
    if place := re.search(r"\bin ((?:[A-Z][\w/]+ ?){1,3})", request):
        fixed["place"] = {"enum": [place[1].strip()]}
    elif cities := [word for word in re.findall(r"\bin (\w+)", request) if word in _zones()]:
        fixed["place"] = {"enum": cities}
    if re.search(r"(?i)tomorrow|yesterday|\d+ days", request):
        fixed["days_ahead"] = {"type": "integer", "enum": [_days_in(request.lower())]}
    return arguments_of(**fixed)


def _days_in(request: str) -> int:
    count = re.search(r"(\d{1,5}) days", request)
    days = int(count[1]) if count else 2 if re.search("day (after|before)", request) else 1
    return -days if re.search(r"yesterday|\bago\b", request) else days


_ASKS_THE_TIME = (
    r"\b(time|date|day|weekday|month|year) ((is|was) it|will it be|are we"
    r"|(is |was )?(now|today|tomorrow|yesterday))"
    r"|\b(current|today['’]s|tomorrow['’]s) (time|date|day)\b|\bthe (time|date)( in \w|\W*$)"
)
TOOL = Tool(
    "date_time",
    "Get the current date, day and time.",
    arguments_of(
        place={"type": "string", "default": "", "description": "A city or time zone"},
        days_ahead={"type": "integer", "default": 0, "minimum": -100_000, "maximum": 100_000},
    ),
    _now,
    repeatable=True,
    narrow=_filled_from,
    cue=_ASKS_THE_TIME,
)
