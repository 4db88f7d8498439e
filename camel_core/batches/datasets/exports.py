"""Writes a dataset, one conversation at a time."""

import csv
import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from camel_core.batches.datasets import examples
from camel_core.batches.datasets.camel_records import CamelWriter
from camel_core.batches.datasets.examples import Example
from camel_core.batches.datasets.formats import FORMATS
from camel_core.exchange.run_record import as_record
from camel_core.log.specs import RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.store.selection import Selection

CSV_COLUMNS = "row run assistant user task stop_reason message speaker text flags".split()


@dataclass
class Written:
    conversations: int = 0
    entries: int = 0
    # Why each run that could not be read is left out.
    damaged: list[str] = field(default_factory=list)


def write_dataset(selection: Selection, format_name: str, file: IO[bytes], suffix: str = ".jsonl") -> Written:
    """The suffix says how entries are packed: in a JSON list, a file each in a zip, or else a line each."""
    written = Written()
    selection = replace(selection, finished=FORMATS[format_name].for_training and not selection.stop_reasons)
    entries = _entries(selection, format_name, written)
    if format_name == "csv":
        write_csv(entries, CSV_COLUMNS, file)
    elif suffix == ".zip":
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for entry in entries:
                archive.writestr(f"{entry['id']}.json", json.dumps(entry, ensure_ascii=False, indent=2))
    else:
        write_json(entries, file, as_list=suffix == ".json")
    return written


def _entries(selection: Selection, format_name: str, written: Written) -> Iterator[Example]:
    camel = CamelWriter()
    makers: dict[str, Callable[[Transcript, Spec], Iterable[Example]]] = {
        "chat": examples.as_chat,
        "sharegpt": examples.as_sharegpt,
        "alpaca": examples.as_instructions,
        "preference": examples.as_preferences,
        "camel": lambda transcript, spec: (
            [camel.record(transcript, spec)] if isinstance(spec, RolePlaySpec) and transcript.turns else []
        ),
        "records": lambda transcript, _: [as_record(transcript)],
        "csv": _csv_rows,
    }
    for number, transcript in selection.transcripts(written.damaged):
        made = list(makers[format_name](transcript, transcript.spec))
        written.conversations += bool(made)
        written.entries += len(made)
        yield from ({**entry, "row": number} for entry in made) if format_name in ("csv", "records") else made


def _csv_rows(transcript: Transcript, spec: Spec) -> list[Example]:
    about = {"run": transcript.id, **spec.seats, "task": spec.task, "stop_reason": transcript.stop_reason}
    return [
        about | {"message": number, "speaker": said.speaker, "text": said.text, "flags": " ".join(said.flags)}
        for number, said in enumerate(transcript.messages, 1)
    ] or [about]


def write_json(entries: Iterable[Example], file: IO[bytes], as_list: bool) -> None:
    file.write(b"[" * as_list)
    for index, entry in enumerate(entries):
        # Some readers of JSON Lines take these three for the end of a line.
        line = re.sub(
            "[\x85\u2028\u2029]", lambda end: f"\\u{ord(end[0]):04x}", json.dumps(entry, ensure_ascii=False)
        )
        file.write((f"{',' if index else ''}\n{line}" if as_list else f"{line}\n").encode())
    file.write(b"\n]\n" * as_list)


def write_csv(rows: Iterable[Example], columns: Iterable[str], file: IO[bytes]) -> None:
    # Excel needs the mark to know UTF-8. Every cell is quoted, for those whose Excel splits at semicolons.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.DictWriter(text, list(columns), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({column: _inert(value) for column, value in row.items()} for row in rows)
    text.detach()


def _inert(value: Any) -> Any:
    """A spreadsheet would run a cell that begins like a formula."""
    is_risky = isinstance(value, str) and re.match(r"[\t\r\n]|[\s\x00]*[=+@＝＋－＠-]", value)
    return f"'{value}" if is_risky else value


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all."""
    if path.exists() and not path.is_file():  # a pipe or a device, which a rename would destroy
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
