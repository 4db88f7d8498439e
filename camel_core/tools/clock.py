"""The date and time."""

from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from camel_core.tools.tool import Surroundings, Tool, ToolFailure, arguments_of


def _now(arguments: dict[str, Any], _: Surroundings) -> str:
    place = arguments.get("place", "").strip().replace(" ", "_").lower()
    zone = next(
        (
            name
            for name in sorted(available_timezones())
            if place in (name.lower(), name.lower().rpartition("/")[2])
        ),
        None,
    )
    if place not in ("", "local", "here") and not zone:
        raise ToolFailure("That place is not known. Give a time zone such as Europe/Paris, or leave it out.")
    moment = datetime.now(ZoneInfo(zone)) if zone else datetime.now().astimezone()
    return (moment + timedelta(days=arguments.get("days_ahead", 0))).strftime("%A %d %B %Y, %H:%M %Z")


TOOL = Tool(
    "date_time",
    "Get the current date, day and time.",
    arguments_of(
        place={"type": "string", "default": "", "description": "A city or time zone"},
        days_ahead={"type": "integer", "default": 0, "minimum": -100_000, "maximum": 100_000},
    ),
    _now,
    repeatable=True,
)
