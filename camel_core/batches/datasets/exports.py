"""Writes a dataset, and says what it leaves out."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from camel_core.batches.datasets.card import card
from camel_core.batches.datasets.dataset import Dataset, Written, has_scores
from camel_core.batches.datasets.formats import FORMATS
from camel_core.batches.datasets.packing import Entry, write_csv, write_json, write_zip
from camel_core.batches.datasets.splitting import split_by_task
from camel_core.batches.datasets.workbook import write_workbook
from camel_core.store.batches import Batch
from camel_core.store.files import descriptor_of, replacing
from camel_core.store.selection import Selection
from camel_core.text import plural


def write_dataset(
    dataset: Dataset, file: IO[bytes], suffix: str = ".jsonl", printed: bool = False
) -> Written:
    """Writes a dataset, unsplit, to an open file. `printed` says that a terminal may show it."""
    written = Written()
    _pack(_all_entries(dataset, written), dataset, file, suffix, printed)
    return written


def write_records(batch: Batch, file: IO[bytes], with_files: bool = False) -> Written:
    """Writes all of a batch's records as one JSON list, which can be imported."""
    return write_dataset(Dataset([Selection(batch)], "records", with_files=with_files), file, ".json")


def paths_of(dataset: Dataset, path: Path) -> dict[str, Path]:
    """Returns each split's path: d.jsonl for an unsplit dataset, or else d.train.jsonl and d.test.jsonl."""
    if not dataset.split:
        return {"train": path}
    return {split: path.with_stem(f"{path.stem}.{split}") for split in ("train", "test")}


def card_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.card.md")


def save_dataset(dataset: Dataset, path: Path, with_card: bool = False) -> Written:
    """Saves a dataset's files. With no entry to write, no file is made and an earlier one stays."""
    written, paths = Written(), paths_of(dataset, path)
    # No file appears until all are written, or a new train set could stand beside an old test set.
    with _splits(dataset, written) as splits, ExitStack() as files:
        for split, entries in splits.items():
            file = files.enter_context(replacing(paths[split]))
            printed = file.isatty() or descriptor_of(paths[split]) is not None  # as with /dev/stdout
            _pack(entries, dataset, file, path.suffix.lower(), printed)
        if splits and with_card:
            text = card(dataset, written, {split: paths[split].name for split in paths})
            files.enter_context(replacing(card_beside(path))).write(text.encode())
    return written


def write_folder(dataset: Dataset, file: IO[bytes]) -> Written:
    """Writes a zip file of the sets and their card."""
    written, suffix = Written(), FORMATS[dataset.format_name].suffix
    with _splits(dataset, written) as splits, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for split, entries in splits.items():
            with archive.open(split + suffix, "w", force_zip64=True) as inner:
                _pack(entries, dataset, inner, suffix, printed=False)
        archive.writestr("README.md", card(dataset, written, {split: split + suffix for split in splits}))
    return written


def _all_entries(dataset: Dataset, written: Written) -> Iterator[Entry]:
    return (entry for _, entries in dataset.entries(written) for entry in entries)


@contextmanager
def _splits(dataset: Dataset, written: Written) -> Iterator[dict[str, Iterator[Entry]]]:
    """Yields the entries under "train" and, if the dataset is split, "test". An empty dataset gives {}."""
    if dataset.split:
        with split_by_task(dataset.entries(written), dataset.split, written) as splits:
            yield splits
    else:
        entries = _all_entries(dataset, written)
        first = next(entries, None)
        yield {"train": chain([first], entries)} if first else {}


def _pack(entries: Iterable[Entry], dataset: Dataset, file: IO[bytes], suffix: str, printed: bool) -> None:
    """Writes entries as a table or, by the suffix, as a JSON list, a zip of files or a line each."""
    if dataset.format_name == "csv":
        write_csv(entries, dataset.columns, file, printed)
    elif dataset.format_name == "xlsx":
        write_workbook(entries, dataset.columns, file)
    elif suffix == ".zip":
        write_zip(entries, file)
    else:
        write_json(entries, file, as_list=suffix == ".json")


def left_out(dataset: Dataset) -> str:
    """Says which unfinished conversations and files the format leaves out, or returns "" if none."""
    unfinished: Counter[str] = Counter()
    for chosen, usable in zip(dataset.selections, dataset.usable, strict=True):
        unfinished += chosen.figures().endings - usable.figures().endings
    notes = []
    if unfinished:
        counts = ", ".join(f"{ending.lower()}: {count:,}" for ending, count in unfinished.most_common())
        notes.append(f"Left out as unfinished: {plural(unfinished.total(), 'conversation')} ({counts}).")
    has_files = any(selection.batch.stored_spec.files for selection in dataset.selections)
    if has_files and FORMATS[dataset.format_name].for_training:
        notes.append(
            "The examples do not hold the files that they answer from, so add those before you train."
        )
    return " ".join(notes)


def filter_notes(dataset: Dataset, written: Written) -> list[str]:
    """Says what the lowest score, the search for duplicates and the split have done, a sentence each."""

    def count(min_score: float | None) -> int:
        return sum(replace(selection, min_score=min_score).figures().count for selection in dataset.usable)

    lines = []
    min_score = dataset.selections[0].min_score
    if min_score is not None:
        total, scored, high_enough = count(min_score=None), count(min_score=0), count(min_score)
        too_low, unscored = scored - high_enough, total - scored
        lines.append(
            f"Left out {plural(too_low, 'conversation')} with a score under {min_score:g}, "
            f"and {unscored:,} with none."
        )
    if dataset.dedupe:
        lines.append(f"Dropped {plural(written.duplicates, 'near-duplicate')}.")
    for split, entries in sorted(written.split_entries.items(), reverse=True):
        tasks = plural(written.split_tasks[split], "task")
        lines.append(f"The {split} set has {plural(entries, 'example')}, from {tasks}.")
    return lines


def why_empty(dataset: Dataset) -> str:
    """Says why the export would hold no entry, and what to do. Returns "" if it would hold one."""
    written = Written()
    if next(replace(dataset, dedupe=False).entries(written), None):
        return ""
    batches = [selection.batch for selection in dataset.selections]
    if written.damaged:
        return "The conversations are damaged."
    if any(selection.summaries(limit=1) for selection in dataset.usable):
        return FORMATS[dataset.format_name].needs
    if any(selection.summaries(limit=1) for selection in dataset.selections):
        return "This format holds only finished conversations. Resume the batch, or filter by their ending."
    if not any(Selection(batch).summaries(limit=1) for batch in batches):
        return "No conversation has begun. Resume the batch."
    if dataset.selections[0].min_score is not None and not any(map(has_scores, batches)):
        return "No conversation has a score. Judge the batch first."
    return "No conversation matches the filters. Loosen them."
