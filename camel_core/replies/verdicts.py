"""Reads which of several numbered options a critic or judge chose."""

import re
from typing import Any

from camel_core.replies.loose_json import objects

_CHOICE_FIELDS = ("choice", "winner", "best", "pick", "selected", "option")
# An option and nothing else: "2", "Option 2."
_BARE_CHOICE = re.compile(r"\W*(?:(?:option|draft|proposal|number) ?)?#?(\d{1,3})\W*", re.I)


def verdict_schema(count: int) -> dict[str, Any]:
    """Returns the schema of a choice among `count` options. The reason comes first, to lead up to it."""
    properties = {
        "reason": {"type": "string", "maxLength": 300},
        "choice": {"type": "integer", "enum": list(range(1, count + 1))},
    }
    return {
        "type": "object",
        "properties": properties,
        "required": ["reason", "choice"],
        "additionalProperties": False,
    }


def read_verdict(text: str, count: int) -> tuple[int | None, str]:
    """Returns the option chosen, counted from 0, and the reason. The option is None unless one is stated."""
    reasons = _choices_in_json(text)
    # Objects that differ describe the options, and choose none.
    if len(reasons) != 1:
        reasons = dict.fromkeys(_choice_on_the_first_line(text), text.strip())
    if len(reasons) != 1:
        return None, text.strip()
    [(number, reason)] = reasons.items()
    return (number - 1 if 1 <= number <= count else None), reason


def _choices_in_json(text: str) -> dict[int, str]:
    """Returns the reason for each option that a JSON object names, by the option's number."""
    reasons: dict[int, str] = {}
    for found in objects(text, bare_quotes=True):
        if not isinstance(found, dict):
            continue
        fields = {name.lower(): value for name, value in found.items()}
        choice = next((fields[name] for name in _CHOICE_FIELDS if name in fields), "")
        if option := _BARE_CHOICE.match(str(choice)):
            reasons.setdefault(int(option[1]), str(fields.get("reason", "")))
    return reasons


def _choice_on_the_first_line(text: str) -> set[int]:
    """Returns the number that stands alone on the first line, if any."""
    first_line = text.replace("*", "").strip().partition("\n")[0].strip()
    option = _BARE_CHOICE.fullmatch(first_line)
    # "Option 1:" heads a review of that option.
    return {int(option[1])} if option and not first_line.endswith(":") else set()
