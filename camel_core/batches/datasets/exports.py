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
from camel_core.batches.datasets.dataset import Dataset, Written
from camel_core.batches.datasets.formats import FORMATS
from camel_core.batches.datasets.packing import Entry, write_csv, write_json, write_zip
from camel_core.batches.datasets.splitting import sides_of
from camel_core.batches.datasets.workbook import write_workbook
from camel_core.store.batches import Batch
from camel_core.store.files import descriptor_of, replacing
from camel_core.store.selection import Selection
from camel_core.text import plural


def write_dataset(
    dataset: Dataset, file: IO[bytes], suffix: str = ".jsonl", printed: bool = False
) -> Written:
    """Unsplit."""
    written = Written()
    _pack(_flat(dataset, written), dataset, file, suffix, printed)
    return written


def write_records(batch: Batch, file: IO[bytes], with_files: bool = False) -> Written:
    return write_dataset(Dataset([Selection(batch)], "records", with_files=with_files), file, ".json")


def paths_of(dataset: Dataset, path: Path) -> dict[str, Path]:
    sides = ("train", "test") if dataset.split else ()
    return {side: path.with_name(f"{path.stem}.{side}{path.suffix}") for side in sides} or {"train": path}


def card_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.card.md")


def save_dataset(dataset: Dataset, path: Path, with_card: bool = False) -> Written:
    """With no entry to write, no file is made and an earlier one stays."""
    written, paths = Written(), paths_of(dataset, path)
    # No file appears until all are written, or a new train set could stand beside an old test set.
    with _sides(dataset, written) as sides, ExitStack() as files:
        for side, entries in sides.items():
            file = files.enter_context(replacing(paths[side]))
            printed = file.isatty() or descriptor_of(paths[side]) is not None
            _pack(entries, dataset, file, path.suffix.lower(), printed)
        if sides and with_card:
            text = card(dataset, written, {side: one.name for side, one in paths.items()})
            files.enter_context(replacing(card_beside(path))).write(text.encode())
    return written


def write_folder(dataset: Dataset, file: IO[bytes]) -> Written:
    """A zip file of the sets and their card."""
    written, suffix = Written(), FORMATS[dataset.format_name].suffix
    with _sides(dataset, written) as sides, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for side, entries in sides.items():
            with archive.open(side + suffix, "w", force_zip64=True) as inner:
                _pack(entries, dataset, inner, suffix, printed=False)
        archive.writestr("README.md", card(dataset, written, {side: side + suffix for side in sides}))
    return written


def _flat(dataset: Dataset, written: Written) -> Iterator[Entry]:
    return (entry for _, entries in dataset.entries(written) for entry in entries)


@contextmanager
def _sides(dataset: Dataset, written: Written) -> Iterator[dict[str, Iterator[Entry]]]:
    """Empty if there is no entry."""
    if dataset.split:
        with sides_of(dataset.entries(written), dataset.split, written) as sides:
            yield sides
    else:
        first = next(entries := _flat(dataset, written), None)
        yield {"train": chain([first], entries)} if first else {}


def _pack(entries: Iterable[Entry], dataset: Dataset, file: IO[bytes], suffix: str, printed: bool) -> None:
    """The suffix says how entries are packed: in a JSON list, a file each in a zip, or else a line each."""
    if dataset.format_name == "csv":
        write_csv(entries, dataset.columns, file, printed)
    elif dataset.format_name == "xlsx":
        write_workbook(entries, dataset.columns, file)
    elif suffix == ".zip":
        write_zip(entries, file)
    else:
        write_json(entries, file, as_list=suffix == ".json")


def left_out(dataset: Dataset) -> str:
    """What the filters let through and the format does not hold, if there is any."""
    pairs = zip(dataset.selections, dataset.usable, strict=True)
    others = sum(
        (chosen.figures().endings - usable.figures().endings for chosen, usable in pairs), Counter[str]()
    )
    counts = ", ".join(f"{name.lower()}: {count:,}" for name, count in others.most_common())
    notes = [counts and f"Left out as unfinished: {plural(others.total(), 'conversation')} ({counts})."]
    if FORMATS[dataset.format_name].for_training and any(
        one.batch.stored_spec.files for one in dataset.selections
    ):
        notes.append(
            "The examples do not hold the files that they answer from, so add those before you train."
        )
    return " ".join(filter(None, notes))


def what_went(dataset: Dataset, written: Written) -> list[str]:
    """What the score, the search for duplicates and the split have done."""
    lines = []
    if (least := dataset.selections[0].min_score) is not None:
        counts = [
            sum(replace(one, min_score=at).figures().count for one in dataset.usable)
            for at in (None, 0, least)
        ]
        lines.append(
            f"Left out {plural(counts[1] - counts[2], 'conversation')} with a score under {least:g}, "
            f"and {counts[0] - counts[1]:,} with none."
        )
    lines += [f"Dropped {plural(written.duplicates, 'near-duplicate')}."] * dataset.dedupe
    return lines + [
        f"The {side} set has {plural(written.sides[side], 'example')}, "
        f"from {plural(written.tasks[side], 'task')}."
        for side in sorted(written.sides, reverse=True)
    ]


def why_empty(dataset: Dataset) -> str:
    """Nothing, if the export would hold an entry."""
    if next(replace(dataset, dedupe=False).entries(written := Written()), None):
        return ""
    if written.damaged:
        return "The conversations are damaged."
    if any(one.summaries(1) for one in dataset.usable):
        return FORMATS[dataset.format_name].needs
    if any(one.summaries(1) for one in dataset.selections):
        return "This format holds only finished conversations. Resume the batch, or filter by their ending."
    if not any(Selection(one.batch).summaries(1) for one in dataset.selections):
        return "No conversation has begun. Resume the batch."
    if dataset.selections[0].min_score is not None and not any(
        Selection(one.batch, min_score=0).summaries(1) for one in dataset.selections
    ):
        return "No conversation has a score. Judge the batch first."
    return "No conversation matches the filters. Loosen them."
