"""Leaves a person's files, and where they keep them, out of what is exported."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any

from camel_core.log.attachments import Attachment, every_version
from camel_core.log.events import Call, Event, Part, Sent
from camel_core.log.experiments import Experiment
from camel_core.log.specs import ReflectSpec, Spec

_WITHHELD = Sent(
    parts=[Part(role="notice", text="This was exported without its files, which the request held.")]
)


def without_documents(spec: Spec) -> Spec:
    """Turns a reflection's documents, whose texts stand in its spec, into files like any other."""
    if not (isinstance(spec, ReflectSpec) and spec.documents):
        return spec
    files = [Attachment.of(name, text.encode()) for name, text in spec.documents.items()]
    return spec.but(files=[*spec.files, *files], documents={})


def without_requests(events: list[Event]) -> list[Event]:
    """Replaces what each call sent to the model with a notice, since it may hold whole files."""
    return [event.but(sent=_WITHHELD) if isinstance(event, Call) else event for event in events]


def without_folders(record: dict[str, Any], spec: Spec) -> dict[str, Any]:
    """Removes the folders from the spec's paths outside the working folder, everywhere in the record."""
    names = _short_names([*(file.name for file in every_version(spec.files)), *spec.paths])
    if not names:
        return record
    paths = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))

    def shortened(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shortened(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(shortened, value))
        return paths.sub(lambda path: names[path[0]], value) if isinstance(value, str) else value

    return dict(shortened(record))


def arm_names(experiment: Experiment) -> list[str]:
    """Returns the names of an experiment's arms, with paths outside the working folder shortened."""
    values = [str(value) for arm in experiment.arms for value in arm.settings.values()]
    names = _short_names(value.removeprefix("local:") for value in values)
    names |= {f"local:{path}": f"local:{name}" for path, name in names.items()}
    return [
        arm.but(settings={option: names.get(value, value) for option, value in arm.settings.items()}).name
        for arm in experiment.arms
    ]


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """Maps each path outside the working folder to its name, with enough folders to tell it apart."""
    parts_by_path = {path: PureWindowsPath(path).parts for path in paths}  # it reads / and \ alike
    names = {}
    for path, parts in parts_by_path.items():
        if PureWindowsPath(path).anchor or ".." in parts or path.startswith("~"):
            others = [other for other in parts_by_path.values() if other != parts]
            kept = 1
            while any(other[-kept:] == parts[-kept:] for other in others):
                kept += 1
            names[path] = "/".join(parts[-kept:])
    return names
