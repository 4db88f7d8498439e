"""The commands that call no model."""

import io
import json
import sys
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from camel_core.cli.batch_stored import tell
from camel_core.errors import InputError
from camel_core.exchange.formats import FORMATS
from camel_core.exchange.run_record import MAX_FILE_BYTES, as_json
from camel_core.store.batches import batch_called, has_batches
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.text import plural, printable, shorten


def runs(arguments: Namespace) -> int:
    store = Store()
    if arguments.batch is None:
        found = store.search(arguments.search, arguments.limit, batches=bool(arguments.all or arguments.json))
    else:
        found = Selection(batch_called(store, arguments.batch), text=arguments.search).summaries(
            arguments.limit
        )
    if arguments.json:
        rows = [{**asdict(run), "flags": sorted(set(run.flags.split()))} for run in found]
        print(json.dumps(rows, ensure_ascii=False, indent=2))
        return 0
    for run in found:
        when = datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M")
        about = shorten(f"{run.cast_list}: {run.task}", 80)
        state = "unchecked" if run.unproven else run.stop_reason or "running"
        print(printable(f"{run.id}  {when}  {state:<11}  {about}"))
    if not (arguments.all or arguments.batch) and has_batches(store):
        print("The conversations of batches are not shown. Add --all, or see camel-studio batches.")
    elif not found:
        print("No run matches." if arguments.search else "No runs yet. Start one with camel-studio play.")
    return 0


def export(arguments: Namespace) -> int:
    text = FORMATS[arguments.format].write(Store().load(arguments.id))
    if arguments.out:
        Path(arguments.out).write_text(text, encoding="utf-8")
    else:
        print(text, end="")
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
        print(as_json(store.load(imported.run_id)).rstrip() if arguments.json else imported.run_id)
        return 0
    if arguments.json:
        from camel_core.batches.datasets.exports import write_dataset

        write_dataset(Selection(batch), "records", sys.stdout.buffer, ".json")
    else:
        print(batch.id)
    left_out = f", and left out {len(imported.problems):,}" if imported.problems else ""
    tell(*imported.problems, f"Imported {plural(batch.size, 'conversation')} as batch {batch.id}{left_out}.")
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
