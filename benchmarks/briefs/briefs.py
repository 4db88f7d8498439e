"""Reads the cases. Work on the method against `tune`, and keep `report` for the published figures."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from benchmarks.briefs import tables

KINDS = ("documents", "tables", "code")
HALVES = ("tune", "report")


@dataclass(frozen=True)
class Question:
    # As the task has it. For code, the function's name.
    ask: str
    # Any one of them is right. There are none where the files do not answer.
    answers: list[Any] = field(default_factory=list)
    file: str = ""
    # Whether an unanswered question is "near" the files' subject or "far", and words that an answer needs.
    gap: str = ""
    absent: list[str] = field(default_factory=list)
    # Whether it avoids the file's own words.
    loose: bool = False
    # The labels of the column that its answer comes from.
    labels: list[str] = field(default_factory=list)
    hidden_tests: str = ""


@dataclass(frozen=True)
class Brief:
    name: str
    kind: str
    assistant: str
    user: str
    task: str
    questions: list[Question]
    # Each file as text, and the bytes of those that are not saved as text.
    files: dict[str, str] = field(default_factory=dict)
    binary: dict[str, bytes] = field(default_factory=dict)
    module: str = ""
    tests: str = ""


def load(half: str, kind: str) -> list[Brief]:
    return [_brief(file, kind) for file in sorted(Path(__file__).parent.glob(f"cases/{half}/{kind}/*.yaml"))]


def _brief(file: Path, kind: str) -> Brief:
    case = yaml.safe_load(file.read_text(encoding="utf-8"))
    if kind == "code":
        questions = [Question(name, hidden_tests=tests) for name, tests in case.pop("hidden").items()]
        return Brief(file.stem, kind, questions=questions, **case)
    asked = case.pop("questions")
    if kind == "tables":
        sheets, name = tables.generate(case.pop("sheets"), case.pop("seed")), case.pop("file")
        case["files"] = {name: tables.as_text(sheets, case.pop("title", ""), case.pop("semicolons", False))}
        case["binary"] = {name: tables.as_workbook(sheets)} if name.endswith(".xlsx") else {}
        for one in asked:
            one["answers"] = tables.query(sheets, one.pop("sql"))
            one["labels"] = tables.labels_beside(sheets, one["answers"][0])
    case["task"] = case["task"].format(*(one["ask"] for one in asked))
    return Brief(file.stem, kind, questions=[Question(**one) for one in asked], **case)
