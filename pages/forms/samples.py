"""The presets that bring sample files."""

from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.settings import app_folder
from pages.forms.files import joined


def _sample(name: str) -> Attachment:
    return Attachment.of(name, (app_folder() / "samples" / name).read_bytes())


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
        "Analyse a spreadsheet": {
            "assistant": "Data Analyst",
            "user": "Stallholder",
            "task": "Answer these questions about my market sales.\n"
            "1. What is the total revenue?\n"
            "2. How many units of honey were sold?\n"
            "3. Which market had the highest total revenue?\n"
            "4. What is the average revenue for cheese?",
            "files": [_sample("market-sales.csv")],
        },
        "Write a tested program": {
            "assistant": "Python Programmer",
            "user": "Gardener",
            "task": "Write weather.py with these functions.\n"
            "1. to_fahrenheit(celsius) converts degrees Celsius to Fahrenheit.\n"
            "2. temperature_range(readings) returns the highest number in a list minus the lowest.\n"
            "3. count_frosts(readings) returns how many numbers in a list are below zero.",
            "tests": _sample("test_weather.py").data.decode().strip(),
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
