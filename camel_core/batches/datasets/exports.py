"""Writes a dataset, one conversation at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import IO

from camel_core.batches.datasets import examples
from camel_core.batches.datasets.camel_records import CamelWriter
from camel_core.batches.datasets.examples import Example
from camel_core.batches.datasets.formats import FORMATS
from camel_core.batches.datasets.packing import as_printed, write_csv, write_json, write_zip
from camel_core.batches.datasets.workbook import write_workbook
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.store.files import descriptor_of, replacing
from camel_core.store.selection import Selection
from camel_core.text import plural

COLUMNS = "row run assistant user task stop_reason message speaker text flags".split()


@dataclass
class Written:
    conversations: int = 0
    entries: int = 0
    # Why each run that could not be read is left out.
    damaged: list[str] = field(default_factory=list)


def write_dataset(
    selection: Selection, format_name: str, file: IO[bytes], suffix: str = ".jsonl", printed: bool = False
) -> Written:
    written = Written()
    _pack(_entries(selection, format_name, written), format_name, file, suffix, printed)
    return written


def save_dataset(selection: Selection, format_name: str, path: Path) -> Written:
    """With no entry to write, no file is made and an earlier one stays."""
    written = Written()
    entries = _entries(selection, format_name, written)
    if first := next(entries, None):
        with replacing(path) as file:
            printed = file.isatty() or descriptor_of(path) is not None
            _pack(chain([first], entries), format_name, file, path.suffix.lower(), printed)
    return written


def _pack(entries: Iterable[Example], format_name: str, file: IO[bytes], suffix: str, printed: bool) -> None:
    """The suffix says how entries are packed: in a JSON list, a file each in a zip, or else a line each."""
    if format_name == "csv":
        write_csv(map(as_printed, entries) if printed else entries, COLUMNS, file)
    elif format_name == "xlsx":
        write_workbook(entries, COLUMNS, file)
    elif suffix == ".zip":
        write_zip(entries, file)
    else:
        write_json(entries, file, as_list=suffix == ".json")


def _usable(selection: Selection, format_name: str) -> Selection:
    return replace(selection, finished=FORMATS[format_name].for_training and not selection.stop_reasons)


def left_out(selection: Selection, format_name: str) -> str:
    """Names the conversations that the filters let through and the format does not, if there are any."""
    others = selection.figures().endings - _usable(selection, format_name).figures().endings
    counts = ", ".join(f"{name.lower()}: {count:,}" for name, count in others.most_common())
    return counts and f"Left out as unfinished: {plural(others.total(), 'conversation')} ({counts})."


def why_empty(selection: Selection, format_name: str) -> str:
    """Nothing, if the export would hold an entry."""
    if next(_entries(selection, format_name, written := Written()), None):
        return ""
    if written.damaged:
        return "The conversations are damaged."
    if _usable(selection, format_name).summaries(1):
        return FORMATS[format_name].needs
    if selection.summaries(1):
        return "This format holds only finished conversations. Resume the batch, or filter by their ending."
    if Selection(selection.batch).summaries(1):
        return "No conversation matches the filters. Loosen them."
    return "No conversation has begun. Resume the batch."


def _entries(selection: Selection, format_name: str, written: Written) -> Iterator[Example]:
    camel = CamelWriter()
    carried: set[str] = set()
    makers: dict[str, Callable[[Transcript, Spec], Iterable[Example]]] = {
        "chat": examples.as_chat,
        "sharegpt": examples.as_sharegpt,
        "alpaca": examples.as_instructions,
        "preference": examples.as_preferences,
        "camel": lambda transcript, spec: (
            [camel.record(transcript, spec)] if isinstance(spec, RolePlaySpec) and transcript.turns else []
        ),
        "records": lambda transcript, _: [as_record(transcript, carried)],
        "csv": _table_rows,
        "xlsx": _table_rows,
    }
    # Logs that can give no entry are not read.
    selection = replace(
        _usable(selection, format_name),
        pattern="role_play" * (format_name == "camel"),
        holding="choice" * (format_name == "preference"),
    )
    has_rows = not FORMATS[format_name].for_training
    for number, transcript in selection.transcripts(written.damaged):
        made = list(makers[format_name](transcript, transcript.spec))
        written.conversations += bool(made)
        written.entries += len(made)
        yield from ({**entry, "row": number} for entry in made) if has_rows else made


def _table_rows(transcript: Transcript, spec: Spec) -> list[Example]:
    about = {"run": transcript.id, **spec.seats, "task": spec.task, "stop_reason": transcript.stop_reason}
    return [
        about | {"message": number, "speaker": said.speaker, "text": said.text, "flags": " ".join(said.flags)}
        for number, said in enumerate(transcript.messages, 1)
    ] or [about]
