"""A dataset's card: how it was made, and what is in it."""

from collections.abc import Mapping
from pathlib import PurePath

import yaml

from camel_core.batches.datasets.dataset import Dataset, Written
from camel_core.batches.datasets.formats import FORMATS
from camel_core.exchange.privacy import arm_names
from camel_core.log.result import literal
from camel_core.store.batches import Batch
from camel_core.store.selection import Selection
from camel_core.text import plural, shorten

_FILTERS = "role", "stop_reasons", "flag", "unflagged", "text", "min_score"
# A server's address, a path or a private background is not for everyone who gets the dataset.
_SETTINGS = "pattern style turns word_limit specify plan summarize drafts task_type order language".split()


def card(dataset: Dataset, written: Written, files: Mapping[str, str]) -> str:
    """Returns the card as Markdown with Hugging Face's header. `files` has each split's file name."""
    paths = [{"split": split, "path": name} for split, name in files.items()]
    header = {"tags": ["synthetic"], "configs": [{"config_name": "default", "data_files": paths}]}
    parts = [
        f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---",
        "# Dataset card",
        "Models wrote these conversations in CAMEL Studio. They may be wrong, and the models' terms of use "
        "apply. Scores come from plain code or a judge model, unless a person has overruled them.",
        _table(_dataset_facts(dataset, written)),
    ]
    for selection in dataset.selections:
        parts += [f"## {literal(selection.batch.name)}", _table(_batch_facts(selection))]
    return "\n\n".join(parts) + "\n"


def _dataset_facts(dataset: Dataset, written: Written) -> dict[str, object]:
    """Returns the card's facts by label: the format, the filters, and the counts at each stage."""
    filters = {name: getattr(dataset.selections[0], name) for name in _FILTERS}
    facts: dict[str, object] = {
        "Format": FORMATS[dataset.format_name].title,
        "Conversations in the batches": sum(selection.batch.size for selection in dataset.selections),
        "Filters": _listed({name: value for name, value in filters.items() if value}) or "none",
        "Conversations that pass the filters": sum(selection.figures().count for selection in dataset.usable),
        "Near-duplicates dropped": written.duplicates if dataset.dedupe else "not looked for",
        "Conversations used": written.conversations,
        "Entries": written.entries,
    }
    for split, entries in sorted(written.split_entries.items(), reverse=True):
        facts[f"In the {split} set"] = f"{entries:,}, from {plural(written.split_tasks[split], 'task')}"
    facts["Role-play labels"] = "removed" if dataset.plain or dataset.format_name == "alpaca" else "kept"
    return facts


def _batch_facts(selection: Selection) -> dict[str, object]:
    """Describes a batch. Its models are read from the logs, since its settings may have changed."""
    batch = selection.batch
    experiment, rubric = batch.experiment, batch.rubric
    facts: dict[str, object] = {
        "Batch": batch.id,
        "Endings": _listed(Selection(batch).figures().endings),
        "Models": ", ".join(map(_without_path, selection.models_in("call"))) or "not recorded",
    }
    if not batch.imported:
        facts["Settings"] = _listed(_shared_settings(batch))
        facts["Changed prompts"] = ", ".join(batch.stored_spec.prompts) or "none"
    if experiment.runs_per_row > 1:
        facts["Arms"] = "; ".join(arm_names(experiment))
        facts["Repeats"] = experiment.repeats
    if rubric and rubric.criteria:
        facts["Criteria"] = "; ".join(shorten(criterion.text, 200) for criterion in rubric.criteria)
    if judges := ", ".join(map(_without_path, selection.models_in("judged"))):
        facts["Judge"] = f"{judges} (not tested)" if rubric and not rubric.test_judge else judges
    return facts


def _shared_settings(batch: Batch) -> dict[str, object]:
    """Returns the settings that may be published, but for those that the arms vary."""
    spec, varied = batch.stored_spec, batch.experiment.arms[0].settings
    settings = {name: getattr(spec, name, "") for name in _SETTINGS}
    settings |= spec.models.model_dump(include={"seed", "max_tokens"}, exclude_none=True)
    return {name: value for name, value in settings.items() if value != "" and name not in varied}


def _without_path(name: str) -> str:
    """Cuts the path of a local model to its file's name."""
    path = PurePath(name.removeprefix("local:"))
    return f"local:{path.name}" if path.is_absolute() else name


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items())


def _table(facts: Mapping[str, object]) -> str:
    rows = ["| | |", "|---|---|"]
    for name, value in facts.items():
        text = f"{value:,}" if isinstance(value, int) else literal(str(value))
        rows.append(f"| {name} | {text} |")
    return "\n".join(rows)
