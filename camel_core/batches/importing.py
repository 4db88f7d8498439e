"""Bringing conversations in from a file: our records or CAMEL's, one or many, plain or zipped."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any, cast

from camel_core.batches.datasets.camel_records import from_camel_record, is_camel_record
from camel_core.batches.sheets.sheet import MAX_ROWS
from camel_core.errors import InputError
from camel_core.exchange.run_record import MAX_FILE_BYTES, from_record, read_json, records_in
from camel_core.log.transcript import Transcript
from camel_core.store.batches import Batch
from camel_core.store.imports import keep_run, partial_batch, whole_batch
from camel_core.store.runs import Store

MAX_UNPACKED_BYTES = 2_000_000_000
# A record's name, and the way to read it, which may raise InputError.
Source = tuple[str, Callable[[], Any]]


@dataclass
class Imported:
    """What an import has stored: a run for one record, or a batch for several."""

    run_id: str = ""
    batch: Batch | None = None
    # Why each record that was left out could not be read.
    problems: list[str] = field(default_factory=list)
    # Whether the store had it already.
    repeat: bool = False


def import_file(store: Store, file: IO[bytes], name: str) -> Imported:
    """Stores a file's one record as a run, or its several as a batch, unless the store has them already."""
    file.seek(0)
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    file_hash = hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()
    if batch := whole_batch(store, file_hash):
        return Imported(batch=batch, repeat=True)
    file.seek(0)
    sources = _records_in_zip(file, name) if is_zip else records_in(file.read(MAX_FILE_BYTES + 1), name)
    first_two = list(islice(sources, 2))
    if not first_two:
        raise InputError(f"{name} holds no records. Give a JSON record, or a zip file of them.")
    if len(first_two) > 1:
        return _import_batch(store, chain(first_two, sources), PurePath(name).name, file_hash)
    transcript, record = _read(*first_two[0], {})
    run_id, repeat = keep_run(store, transcript, hashlib.sha256(_canonical(record)).hexdigest())
    return Imported(run_id=run_id, repeat=repeat)


def _import_batch(store: Store, sources: Iterator[Source], name: str, file_hash: str) -> Imported:
    """Stores records as one batch. Those that cannot be read are left out, unless none can."""
    problems: list[str] = []
    attachments: dict[str, bytes] = {}
    records_hash = hashlib.sha256(b"batch")
    with partial_batch(store, name) as new_batch:
        for source in sources:
            if new_batch.size + len(problems) >= MAX_ROWS:
                raise InputError(f"{name} holds more than {MAX_ROWS:,} records. Split it.")
            try:
                transcript, record = _read(*source, attachments)
            except InputError as error:
                problems.append(str(error))
                continue
            new_batch.add(transcript, _sheet_cells(record))
            records_hash.update(_canonical(record))
        if not new_batch.size:
            raise InputError(problems[0])
        batch, repeat = new_batch.finish(records_hash.hexdigest(), file_hash)
    return Imported(batch=batch, problems=problems, repeat=repeat)


def _sheet_cells(record: dict[str, Any]) -> dict[str, str]:
    """Returns the name of a record's arm, and the cells of the sheet's row that it was made from."""
    cells = {"set-up": record.get("arm")}
    if isinstance(record.get("metadata"), dict):
        cells.update(sorted(record["metadata"].items()))
    return {name: text for name, text in cells.items() if isinstance(text, str)}


def _read(name: str, read: Callable[[], Any], attachments: dict[str, bytes]) -> tuple[Transcript, Any]:
    """Reads one record, and returns its run and its JSON. `attachments` caches files' bytes by hash."""
    record = read()
    if is_camel_record(record):
        return from_camel_record(record, name), record
    return from_record(record, name, attachments), record


def _canonical(record: Any) -> bytes:
    """Returns a record in a form that is the same however it was saved."""
    return json.dumps(record, sort_keys=True).encode()


def _records_in_zip(file: IO[bytes], name: str) -> Iterator[Source]:
    """Yields a zip file's JSON members by name. Nothing is unpacked to disk, so a name can do no harm."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{name} is a damaged zip file. Download or pack it again.") from None
    members = [
        member
        for member in archive.infolist()
        # macOS packs a hidden twin beside each file.
        if member.filename.lower().endswith(".json") and not PurePath(member.filename).name.startswith("._")
    ]
    if len(members) > MAX_ROWS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} holds more than {MAX_ROWS:,} records or {MAX_UNPACKED_BYTES // 10**9} GB. Split it."
        )

    def read(member: zipfile.ZipInfo) -> Any:
        try:
            with archive.open(member) as packed:
                data = packed.read(MAX_FILE_BYTES + 1)
        except Exception:  # each way of packing has errors of its own
            raise InputError(f"{member.filename} in {name} is damaged or encrypted. Pack it again.") from None
        return read_json(data, member.filename)

    for member in sorted(members, key=lambda member: member.filename):
        yield member.filename, partial(read, member)
