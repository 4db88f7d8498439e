"""The presets that bring sample files."""

from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.settings import app_folder
from pages.forms.files import joined


def _sample(name: str) -> Attachment:
    return Attachment.of(name, (app_folder() / "samples" / name).read_bytes())


def _sample_folder(name: str) -> list[Attachment]:
    root = app_folder() / "samples" / name
    paths = sorted(file.relative_to(root).as_posix() for file in root.rglob("*.py"))
    return [_sample(f"{name}/{path}").but(path=path) for path in paths]


@cache
def sample_presets() -> dict[str, dict[str, Any]]:
    return {
        "Answer from documents": {
            "assistant": "Travel Agent",
            "user": "Camper",
            "task": "Answer these questions from the documents.\n"
            "1. How long does the ferry crossing take?\n"
            "2. How much does a pitch cost for a night?\n"
            "3. Where are open fires allowed?\n"
            "4. What is the phone number of the nearest doctor?",
            "files": [_sample("ferry-guide.md"), _sample("campsite-rules.md")],
        },
        "Report on a workbook": {
            "assistant": "Data Analyst",
            "user": "Stallholder",
            "task": "Write a one-page report on my market sales, with two charts.",
            "files": [_sample("market-sales.xlsx")],
            "turns": 10,
        },
        "Fix a failing test": {
            "assistant": "Python Programmer",
            "user": "Gardener",
            "task": "A test of my watering package fails. Find the fault and fix it.",
            "files": _sample_folder("garden"),
        },
    }


@cache
def scene_presets() -> dict[str, dict[str, Any]]:
    """Each has a cast file's settings."""
    from camel_core.patterns.scene.cast_files import PRESETS, preset

    return {title: preset(name) for name, title in PRESETS.items()}


def with_own_files(preset: Mapping[str, Any], held: list[Attachment]) -> dict[str, Any]:
    """An earlier preset's samples go, and the person's own files stay."""
    presets = sample_presets() | scene_presets()
    samples = {file.sha256 for one in presets.values() for file in one.get("files", ())}
    files = reduce(joined, preset.get("files", ()), [file for file in held if file.sha256 not in samples])
    rest = {name: value for name, value in preset.items() if name != "files"}
    # Files that a preset names count as its own, and would not be offered back if a run covered them.
    return rest if files == held else rest | {"files": files}
