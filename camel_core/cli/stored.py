"""The commands that call no model."""

import io
import sys
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from camel_core.batches.datasets.formats import check_suffix, suffix_of
from camel_core.cli.output import print_json, print_note, print_text, write_file
from camel_core.errors import InputError
from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx, deliverable
from camel_core.exchange.formats import FORMATS, as_result
from camel_core.exchange.run_record import MAX_FILE_BYTES, as_json, as_record
from camel_core.store.batches import conversations_in_batches, load_batch
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.text import plural, printable, shorten

_BINARY = {"docx": as_docx, "zip": as_zip}


def runs(arguments: Namespace) -> int:
    """Lists the stored runs, or the conversations of one batch."""
    store = Store()
    if arguments.batch is None:
        listed = store.search(
            arguments.search, arguments.limit, batches=bool(arguments.all or arguments.json)
        )
    else:
        selection = Selection(load_batch(store, arguments.batch), text=arguments.search)
        listed = selection.summaries(arguments.limit)
    if arguments.json:
        print_json([{**asdict(run), "flags": sorted(set(run.flags.split()))} for run in listed])
        return 0
    for run in listed:
        when = datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M")
        about = shorten(f"{run.cast_list}: {run.task}", 80)
        state = "unchecked" if run.unproven else run.stop_reason or "running"
        branch = f" (a branch of {run.parent})" if run.parent else ""
        print_text(f"{run.id}  {when}  {state:<11}  {about}{branch}")
    if not (arguments.all or arguments.batch or arguments.search.strip()) and conversations_in_batches(store):
        print("The conversations of batches are not shown. Add --all, or see camel-studio batches.")
    elif not listed:
        print("No run matches." if arguments.search else "No runs yet. Start one with camel-studio play.")
    return 0


def export(arguments: Namespace) -> int:
    """Exports a run, or with --only one of the agents' files."""
    suffix = suffix_of(arguments.out or "")[1:]
    if arguments.only is None:
        _export_run(arguments, arguments.format or (suffix if suffix in (*FORMATS, *_BINARY) else "md"))
    elif not arguments.out or arguments.format not in (None, suffix) or arguments.with_files:
        raise InputError("With --only, the name after --out gives the format, such as --out report.docx.")
    else:
        write_file(arguments.out, deliverable(Store().load_to_export(arguments.id), arguments.only, suffix))
    return 0


def _export_run(arguments: Namespace, format_name: str) -> None:
    """Writes a whole run, or its result, to --out or to standard output."""
    if arguments.with_files and format_name != "json":
        raise InputError("Only a JSON record can hold your files. Add --format json, or remove --with-files.")
    if format_name in _BINARY and not arguments.out:
        raise InputError(f"A {format_name} file cannot be printed. Add --out FILE.{format_name}.")
    check_suffix(arguments.out or "", ".md" if format_name == "result" else f".{format_name}")
    run = Store().load_to_export(arguments.id)
    if format_name in _BINARY:
        write_file(arguments.out, _BINARY[format_name](run))
        return
    write = as_result if format_name == "result" else FORMATS[format_name].write
    text = printable(as_json(run, with_files=True) if arguments.with_files else write(run))
    if arguments.out:
        write_file(arguments.out, text.encode(errors="replace"))
    else:
        print(text, end="")


def import_runs(arguments: Namespace) -> int:
    """Imports a file as one run or as a batch. The exit code is 1 if any of its records was left out."""
    from camel_core.batches.importing import import_file

    store = Store()
    try:
        with Path(arguments.file).open("rb") as file:
            seekable = file if file.seekable() else io.BytesIO(file.read(MAX_FILE_BYTES + 1))
            imported = import_file(store, seekable, arguments.file)
    except OSError as error:
        raise InputError(f"{arguments.file} cannot be read: {error.strerror}. Check the path.") from None
    batch = imported.batch
    if not batch:
        if arguments.json:
            print_json(as_record(store.load(imported.run_id)))
        else:
            print(imported.run_id)
        if imported.repeat:
            print_note(f"This run is already here as {imported.run_id}, so it was not imported again.")
        return 0
    if arguments.json:
        from camel_core.batches.datasets.exports import write_records

        write_records(batch, sys.stdout.buffer)
    else:
        print(batch.id)
    left_out = f", and left out {len(imported.problems):,}" if imported.problems else ""
    outcome = f"Imported {plural(batch.size, 'conversation')} as batch {batch.id}{left_out}."
    repeat = f"These conversations were already imported as batch {batch.id}, and none is stored twice."
    print_note(*imported.problems, repeat if imported.repeat else outcome)
    return 1 if imported.problems else 0


def delete(arguments: Namespace) -> int:
    Store().delete(arguments.id)
    return 0


def prompts(arguments: Namespace) -> int:
    """Prints the named prompt, or the names of all of them."""
    from camel_core.cast.prompts import known_prompt, stock_prompts

    stock = stock_prompts()
    print(stock[known_prompt(arguments.name)] if arguments.name else "\n".join(stock))
    return 0
