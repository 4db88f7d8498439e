"""The commands that list and export stored batches."""

import json
import os
import sys
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from camel_core.batches.datasets.formats import format_for
from camel_core.errors import InputError
from camel_core.log.wording import ENDINGS, FLAGS, money
from camel_core.store.batches import Batch, batch_called, stored_batches
from camel_core.store.runs import Store
from camel_core.store.selection import KINDS_OF_DONE, Figures, Selection
from camel_core.text import plural, printable


def tell(*lines: str) -> None:
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr)


def outcome(batch: Batch, figures: Figures) -> str:
    doubt = {"done": f" ({figures.unchecked:,} unchecked)"} if figures.unchecked else {}
    parts = [
        f"{n:,} {reason or 'running'}{doubt.get(reason, '')}"
        for reason, n in figures.stop_reasons.most_common()
    ]
    parts += [f"{batch.size - figures.count:,} not started"] if figures.count < batch.size else []
    cost = f" · {money(figures.cost)}" if figures.cost else ""
    return f"{', '.join(parts)} · {figures.flagged:,} flagged · {sum(figures.tokens):,} tokens{cost}"


def batches(arguments: Namespace) -> int:
    store = Store()
    if arguments.delete is not None:
        batch_called(store, arguments.delete).delete()
        return 0
    found = [(batch, Selection(batch).figures()) for batch in stored_batches(store)]
    if arguments.json:
        print(json.dumps([_described(*each) for each in found], ensure_ascii=False, indent=2))
        return 0
    for batch, figures in found:
        when = datetime.fromtimestamp(batch.created).strftime("%Y-%m-%d %H:%M")
        print(printable(f"{batch.id}  {when}  {batch.name} ({batch.settings})\n  {outcome(batch, figures)}"))
    if not found:
        print("No batches yet. Start one with camel-studio batch FILE.")
    return 0


def _described(batch: Batch, figures: Figures) -> dict[str, object]:
    return {
        **{name: getattr(batch, name) for name in ("id", "created", "name", "size", "settings")},
        "stop_reasons": {reason or "running": count for reason, count in figures.stop_reasons.items()},
        "unchecked": figures.unchecked,
        "flags": figures.flags,
        "tokens": sum(figures.tokens),
        "cost": figures.cost,
    }


def export(arguments: Namespace) -> int:
    export_to(batch_called(Store(), arguments.id), check_export(arguments), arguments)
    return 0


def check_out(name: str) -> None:
    """A wrong path should be found now, and not after hours of calls."""
    path = Path(name)
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{name} cannot be written. Give a file's name in a folder that exists.")


def check_export(arguments: Namespace) -> str:
    """The name of the format."""
    if arguments.out:
        check_out(arguments.out)
    for given, known, what in (
        (arguments.only or [], [*ENDINGS, *KINDS_OF_DONE], "stop reason"),
        ([arguments.with_flag], FLAGS, "flag"),
    ):
        for name in set(given) - {"", *known}:
            raise InputError(f"There is no {what} {name!r}. Use one of {', '.join(known)}.")
    return format_for(arguments.format, arguments.out or "")


def export_to(batch: Batch, format_name: str, arguments: Namespace) -> None:
    from camel_core.batches.datasets.exports import replacing, write_dataset

    selection = Selection(
        batch,
        role=arguments.with_role,
        stop_reasons=arguments.only or (),
        flag=arguments.with_flag,
        unflagged=bool(arguments.unflagged),
        text=arguments.search,
    )
    if arguments.out:
        with replacing(path := Path(arguments.out)) as file:
            written = write_dataset(selection, format_name, file, path.suffix.lower())
    else:
        suffix = ".json" if format_name == "records" else ".jsonl"
        written = write_dataset(selection, format_name, sys.stdout.buffer, suffix)
    place = f" to {arguments.out}" if arguments.out else ""
    tell(*written.damaged)
    tell(f"Wrote {written.conversations:,} of {plural(batch.size, 'conversation')}{place} ({format_name}).")
    if format_name == "preference" and not written.entries:
        tell("Preference pairs come from a critic's choices. Run the batch with --critic 2 or more.")
