"""A dataset's card: how it was made, and what is in it."""

from collections.abc import Mapping
from pathlib import PurePath

import yaml

from camel_core.batches.datasets.dataset import Dataset, Written
from camel_core.batches.datasets.formats import FORMATS
from camel_core.log.result import literal
from camel_core.store.selection import Selection
from camel_core.text import plural, shorten

_FILTERS = "role", "stop_reasons", "flag", "unflagged", "text", "min_score"
# A server's address, a path or a private background is not for everyone who gets the dataset.
_SETTINGS = "pattern style turns word_limit specify plan summarize drafts task_type order language".split()


def card(dataset: Dataset, written: Written, files: Mapping[str, str]) -> str:
    """`files` are the names of the splits' files. The header is the one that Hugging Face reads."""
    paths = [{"split": split, "path": name} for split, name in files.items()]
    header = {"tags": ["synthetic"], "configs": [{"config_name": "default", "data_files": paths}]}
    first = dataset.selections[0]
    filters = {
        name: value for name in _FILTERS if (value := getattr(first, name)) not in (None, "", (), False)
    }
    facts = {
        "Format": FORMATS[dataset.format_name].title,
        "Conversations in the batches": sum(one.batch.size for one in dataset.selections),
        "Filters": _listed(filters) or "none",
        "Conversations that pass the filters": sum(one.figures().count for one in dataset.usable),
        "Near-duplicates dropped": written.duplicates if dataset.dedupe else "not looked for",
        "Conversations used": written.conversations,
        "Entries": written.entries,
        **{
            f"In the {side} set": f"{written.sides[side]:,}, from {plural(written.tasks[side], 'task')}"
            for side in sorted(written.sides, reverse=True)
        },
        "Role-play labels": "removed" if dataset.plain or dataset.format_name == "alpaca" else "kept",
    }
    parts = [
        f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---",
        "# Dataset card",
        "Models wrote these conversations in CAMEL Studio. They may be wrong, and the models' terms of use "
        "apply. Scores come from plain code or a judge model, unless a person has overruled them.",
        _table(facts),
    ]
    for selection in dataset.selections:
        parts += [f"## {literal(selection.batch.name)}", _table(_about(selection))]
    return "\n\n".join(parts) + "\n"


def _about(selection: Selection) -> dict[str, object]:
    """Describes a batch. Its models are read from the logs, since its settings may have changed."""
    batch = selection.batch
    spec, experiment, rubric = batch.stored_spec, batch.experiment, batch.rubric
    about: dict[str, object] = {"Batch": batch.id, "Endings": _listed(Selection(batch).figures().endings)}
    about["Models"] = ", ".join(map(_model, selection.models_in("call"))) or "not recorded"
    if not batch.imported:
        settings = {name: value for name in _SETTINGS if (value := getattr(spec, name, "")) != ""}
        settings = {
            name: value for name, value in settings.items() if name not in experiment.arms[0].settings
        }
        about["Settings"] = _listed(
            settings | spec.models.model_dump(include={"seed", "max_tokens"}, exclude_none=True)
        )
        about["Changed prompts"] = ", ".join(spec.prompts) or "none"
    if experiment.runs_a_row > 1:
        about |= {"Arms": "; ".join(arm.name for arm in experiment.arms), "Repeats": experiment.repeats}
    if rubric and rubric.criteria:
        about["Criteria"] = "; ".join(shorten(one.text, 200) for one in rubric.criteria)
    if judges := ", ".join(map(_model, selection.models_in("judged"))):
        about["Judge"] = f"{judges} (not tested)" if rubric and not rubric.test_judge else judges
    return about


def _model(name: str) -> str:
    path = PurePath(name.removeprefix("local:"))
    return f"local:{path.name}" if path.is_absolute() else name


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items())


def _table(facts: Mapping[str, object]) -> str:
    rows = (
        f"| {name} | {f'{value:,}' if isinstance(value, int) else literal(str(value))} |"
        for name, value in facts.items()
    )
    return "\n".join(["| | |", "|---|---|", *rows])
