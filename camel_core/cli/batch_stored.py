"""The commands that list and export stored batches."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from camel_core.batches.datasets.formats import format_for
from camel_core.errors import DamagedRecord, InputError
from camel_core.log.wording import ENDINGS, FLAGS, money
from camel_core.store.batches import Batch, batch_called, delete_batch, stored_batches
from camel_core.store.files import can_write, descriptor_of
from camel_core.store.runs import Store
from camel_core.store.selection import KINDS_OF_DONE, Figures, Selection
from camel_core.text import escaped, plural, printable


def tell(*lines: str) -> None:
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr)


def print_json(value: object) -> None:
    print(escaped(json.dumps(value, ensure_ascii=False, indent=2)))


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
        delete_batch(store, arguments.delete)
        return 0
    damaged: dict[str, DamagedRecord] = {}
    found = [(batch, Selection(batch).figures()) for batch in stored_batches(store, damaged=damaged)]
    tell(*map(str, damaged.values()))
    if arguments.json:
        print_json([_described(*each) for each in found])
        return int(bool(damaged))
    for batch, figures in found:
        when = datetime.fromtimestamp(batch.created).strftime("%Y-%m-%d %H:%M")
        print(printable(f"{batch.id}  {when}  {batch.name} ({batch.settings})\n  {outcome(batch, figures)}"))
    if not (found or damaged):
        print("No batches yet. Start one with camel-studio batch FILE.")
    return int(bool(damaged))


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
    has_entries = export_to(batch_called(Store(), arguments.id), check_export(arguments), arguments)
    return int(bool(arguments.out) and not has_entries)


def check_out(name: str) -> None:
    """A wrong path should be found now, and not after hours of calls."""
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir() or not can_write(path if path.exists() else path.parent):
        raise InputError(f"{name} cannot be written. Give a file's name in a folder that exists.")


def goes_to_stdout(out: str | None) -> bool:
    return not out or descriptor_of(Path(out)) == 1


def is_a_file(out: str) -> bool:
    """Whether writing there would replace something."""
    return Path(out).is_file() and descriptor_of(Path(out)) is None


def _is_a_sheet(path: Path) -> bool:
    """An export has roles and tasks too, but it also tells how each conversation ended."""
    from camel_core.batches.sheets.columns import REQUIRED, column_named
    from camel_core.batches.sheets.sheet import MAX_BYTES
    from camel_core.batches.sheets.tables import read_records

    with suppress(InputError, OSError):
        for _, cells in (
            read_records(path.read_bytes(), path.name, []) if path.stat().st_size <= MAX_BYTES else ()
        ):
            headings = {column_named(heading) or heading for heading, _ in cells}
            return bool(headings & {*REQUIRED}) and not headings & {"stop_reason", "termination_reason"}
    return False


def check_export(arguments: Namespace) -> str:
    """The name of the format."""
    if arguments.out:
        check_out(arguments.out)
        if is_a_file(arguments.out) and _is_a_sheet(Path(arguments.out)):
            raise InputError(
                f"--out would overwrite the sheet {arguments.out}. Give the dataset another name."
            )
    for given, known, what in (
        (arguments.only or [], [*ENDINGS, *KINDS_OF_DONE], "stop reason"),
        ([arguments.with_flag], FLAGS, "flag"),
    ):
        for name in set(given) - {"", *known}:
            raise InputError(f"There is no {what} {name!r}. Use one of {', '.join(known)}.")
    format_name = format_for(arguments.format, arguments.out or "")
    if format_name == "xlsx" and goes_to_stdout(arguments.out) and sys.stdout.isatty():
        raise InputError("A workbook cannot be printed. Add --out FILE.xlsx.")
    return format_name


def export_to(batch: Batch, format_name: str, arguments: Namespace) -> bool:
    """Whether there was anything to write."""
    from camel_core.batches.datasets.exports import left_out, save_dataset, why_empty, write_dataset

    selection = Selection(
        batch,
        role=arguments.with_role,
        stop_reasons=arguments.only or (),
        flag=arguments.with_flag,
        unflagged=bool(arguments.unflagged),
        text=arguments.search,
    )
    if arguments.out:
        written = save_dataset(selection, format_name, Path(arguments.out))
    else:
        suffix = ".json" if format_name == "records" else ".jsonl"
        written = write_dataset(selection, format_name, sys.stdout.buffer, suffix, printed=True)
    tell(*written.damaged, left_out(selection, format_name))
    if written.entries:
        place = f" to {arguments.out}" if arguments.out else ""
        tell(
            f"Wrote {written.conversations:,} of {plural(batch.size, 'conversation')}{place} ({format_name})."
        )
    else:
        untouched = f", so {arguments.out} was not written" if arguments.out else ""
        tell(f"There is nothing to export{untouched}. {why_empty(selection, format_name)}")
    return bool(written.entries)
