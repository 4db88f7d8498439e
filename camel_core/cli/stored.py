"""The commands that call no model."""

import io
import sys
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path

from camel_core.batches.datasets.formats import check_suffix, suffix_of
from camel_core.cli.batch_stored import print_json, tell
from camel_core.errors import InputError
from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx, deliverable
from camel_core.exchange.formats import FORMATS, as_result
from camel_core.exchange.run_record import MAX_FILE_BYTES, as_json, as_record
from camel_core.store.batches import batch_called, conversations_in_batches
from camel_core.store.files import replacing
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.text import plural, printable, shorten

_BINARY = {"docx": as_docx, "zip": as_zip}


def runs(arguments: Namespace) -> int:
    store = Store()
    if arguments.batch is None:
        found = store.search(arguments.search, arguments.limit, batches=bool(arguments.all or arguments.json))
    else:
        found = Selection(batch_called(store, arguments.batch), text=arguments.search).summaries(
            arguments.limit
        )
    if arguments.json:
        print_json([{**asdict(run), "flags": sorted(set(run.flags.split()))} for run in found])
        return 0
    for run in found:
        when = datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M")
        about = shorten(f"{run.cast_list}: {run.task}", 80)
        state = "unchecked" if run.unproven else run.stop_reason or "running"
        print(printable(f"{run.id}  {when}  {state:<11}  {about}"))
    if not (arguments.all or arguments.batch or arguments.search.strip()) and conversations_in_batches(store):
        print("The conversations of batches are not shown. Add --all, or see camel-studio batches.")
    elif not found:
        print("No run matches." if arguments.search else "No runs yet. Start one with camel-studio play.")
    return 0


def export(arguments: Namespace) -> int:
    suffix = suffix_of(arguments.out or "")[1:]
    if arguments.only is not None:
        return _export_one(arguments, suffix)
    name = arguments.format or (suffix if suffix in (*FORMATS, *_BINARY) else "md")
    if arguments.with_files and name != "json":
        raise InputError("Only a JSON record can hold your files. Add --format json, or remove --with-files.")
    if name in _BINARY:
        return _export_binary(arguments, name)
    write, extension = (as_result, "md") if name == "result" else (FORMATS[name].write, name)
    if arguments.with_files:
        write = partial(as_json, with_files=True)
    check_suffix(arguments.out or "", f".{extension}")
    text = printable(write(Store().load_to_export(arguments.id)))
    if arguments.out:
        with replacing(Path(arguments.out)) as file:
            file.write(text.encode(errors="replace"))
    else:
        print(text, end="")
    return 0


def _export_one(arguments: Namespace, suffix: str) -> int:
    if not arguments.out or arguments.format not in (None, suffix) or arguments.with_files:
        raise InputError("With --only, the name after --out gives the format, such as --out report.docx.")
    data = deliverable(Store().load_to_export(arguments.id), arguments.only, suffix)
    with replacing(Path(arguments.out)) as file:
        file.write(data)
    return 0


def _export_binary(arguments: Namespace, name: str) -> int:
    if not arguments.out:
        raise InputError(f"A {name} file cannot be printed. Add --out FILE.{name}.")
    check_suffix(arguments.out, f".{name}")
    data = _BINARY[name](Store().load_to_export(arguments.id))
    with replacing(Path(arguments.out)) as file:
        file.write(data)
    return 0


def import_runs(arguments: Namespace) -> int:
    from camel_core.batches.importing import import_file

    store = Store()
    try:
        with Path(arguments.file).open("rb") as file:
            imported = import_file(
                store, file if file.seekable() else io.BytesIO(file.read(MAX_FILE_BYTES + 1)), arguments.file
            )
    except OSError as error:
        raise InputError(f"{arguments.file} cannot be read: {error.strerror}. Check the path.") from None
    if not (batch := imported.batch):
        if arguments.json:
            print_json(as_record(store.load(imported.run_id)))
        else:
            print(imported.run_id)
        tell(
            f"This run is already here as {imported.run_id}, so it was not imported again." * imported.repeat
        )
        return 0
    if arguments.json:
        from camel_core.batches.datasets.exports import write_records

        write_records(batch, sys.stdout.buffer)
    else:
        print(batch.id)
    left_out = f", and left out {len(imported.problems):,}" if imported.problems else ""
    outcome = f"Imported {plural(batch.size, 'conversation')} as batch {batch.id}{left_out}."
    repeat = f"These conversations were already imported as batch {batch.id}, and none is stored twice."
    tell(*imported.problems, repeat if imported.repeat else outcome)
    return int(bool(imported.problems))


def delete(arguments: Namespace) -> int:
    Store().delete(arguments.id)
    return 0


def prompts(arguments: Namespace) -> int:
    from camel_core.cast.prompts import stock_prompts

    stock = stock_prompts()
    if arguments.name and arguments.name not in stock:
        raise InputError(
            f"There is no prompt called {arguments.name!r}. Run camel-studio prompts to list them."
        )
    print(stock[arguments.name] if arguments.name else "\n".join(stock))
    return 0
