"""The commands that call no model."""

import json
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from camel_core.cli.options import read_file
from camel_core.errors import InputError
from camel_core.exchange.formats import FORMATS
from camel_core.exchange.run_record import as_json, from_record, read_json
from camel_core.runs.store import Store
from camel_core.text import printable, shorten


def runs(arguments: Namespace) -> int:
    found = Store().search(arguments.search, arguments.limit)
    if arguments.json:
        rows = [{**asdict(run), "flags": sorted(set(run.flags.split()))} for run in found]
        print(json.dumps(rows, ensure_ascii=False, indent=2))
        return 0
    for run in found:
        when = datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M")
        print(
            printable(
                f"{run.id}  {when}  {run.stop_reason or 'running':<11}  {shorten(f'{run.cast_list}: {run.task}', 80)}"
            )
        )
    if not found:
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
    store = Store()
    run_id = store.keep_import(
        from_record(read_json(read_file(arguments.file), arguments.file), arguments.file)
    )
    print(as_json(store.load(run_id)).rstrip() if arguments.json else run_id)
    return 0


def delete(arguments: Namespace) -> int:
    Store().delete(arguments.id)
    return 0


def prompts(arguments: Namespace) -> int:
    from camel_core.agents.prompts import stock_prompts

    stock = stock_prompts()
    if arguments.name and arguments.name not in stock:
        raise InputError(
            f"There is no prompt called {arguments.name!r}. Run camel-studio prompts to list them."
        )
    print(stock[arguments.name] if arguments.name else "\n".join(stock))
    return 0
