"""Reads and scores the Berkeley Function Calling Leaderboard's single-call cases."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.common import read_lines
from camel_core.tools.tool import Tool

SETS = {"simple_python": "One tool", "multiple": "Several tools", "irrelevance": "No fitting tool"}
_TYPES = {"dict": "object", "float": "number", "tuple": "array"}


@dataclass(frozen=True)
class Case:
    request: str
    tools: list[Tool]
    # The right tool's name with each argument's accepted values; empty where no call is right.
    answer: dict[str, dict[str, list[Any]]]


def read_cases(folder: Path, name: str) -> list[Case]:
    answers = folder / f"{name}_answers.jsonl"
    right = {row["id"]: row["ground_truth"][0] for row in read_lines(answers)} if answers.exists() else {}
    return [
        Case(
            row["question"][0][-1]["content"],
            [
                Tool(one["name"], one["description"], _schema(one["parameters"]), lambda *_: "ok")
                for one in row["function"]
            ],
            right.get(row["id"], {}),
        )
        for row in read_lines(folder / f"{name}.jsonl")
    ]


def _schema(given: dict[str, Any]) -> dict[str, Any]:
    schema = {key: value for key, value in given.items() if key in ("description", "enum", "required")}
    if given.get("type", "any") != "any":
        schema["type"] = _TYPES.get(given["type"], given["type"])
    if "properties" in given:
        schema["properties"] = {name: _schema(inner) for name, inner in given["properties"].items()}
    if "items" in given:
        schema["items"] = _schema(given["items"])
    return schema


def is_right(case: Case, name: str | None, arguments: Any) -> bool:
    if not case.answer or name is None:
        return not case.answer and name is None
    return name in case.answer and _matches(arguments, case.answer[name])


def _matches(given: Any, accepted: Any) -> bool:
    if isinstance(accepted, dict):
        return (
            isinstance(given, dict)
            and given.keys() <= accepted.keys()
            and all(
                any(_matches(given[key], one) for one in values) if key in given else "" in values
                for key, values in accepted.items()
            )
        )
    if isinstance(accepted, list):
        return isinstance(given, list) and len(given) == len(accepted) and all(map(_matches, given, accepted))
    if isinstance(accepted, str) and isinstance(given, str):
        return _plain(given) == _plain(accepted)
    return bool(given == accepted) and isinstance(given, bool) == isinstance(accepted, bool)


def _plain(text: str) -> str:
    """The leaderboard compares strings without case, spaces or these marks."""
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')
