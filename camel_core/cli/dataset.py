"""Exports stored batches as a dataset, for the `dataset` and `batch` commands."""

import sys
from argparse import Namespace
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from camel_core.batches.datasets.formats import format_for
from camel_core.cli.output import check_writable, goes_to_stdout, print_note, would_replace
from camel_core.errors import InputError
from camel_core.log.wording import ENDINGS, FLAGS
from camel_core.store.batches import Batch, load_batch
from camel_core.store.files import descriptor_of
from camel_core.store.runs import Store
from camel_core.store.selection import KINDS_OF_DONE, Selection
from camel_core.text import plural


def export(arguments: Namespace) -> int:
    """Exports batches as one dataset. The exit code is 1 if --out was not written, for lack of entries."""
    chosen = [load_batch(Store(), name) for name in dict.fromkeys(arguments.ids)]
    has_entries = export_to(chosen, check_export(arguments), arguments)
    return 1 if arguments.out and not has_entries else 0


def _is_a_sheet(path: Path) -> bool:
    """Whether a file is a task sheet. An export has roles and tasks too, but also how each row ended."""
    from camel_core.batches.sheets.columns import REQUIRED, column_named
    from camel_core.batches.sheets.sheet import MAX_BYTES
    from camel_core.batches.sheets.tables import read_records

    with suppress(InputError, OSError):
        if path.stat().st_size > MAX_BYTES:
            return False
        for _, cells in read_records(path.read_bytes(), path.name, []):  # the first row tells
            headings = {column_named(heading) or heading for heading, _ in cells}
            return bool(headings & {*REQUIRED}) and not headings & {"stop_reason", "termination_reason"}
    return False


def check_export(arguments: Namespace) -> str:
    """Checks the export's options before any work is done, and returns the name of its format."""
    if arguments.out:
        check_writable(arguments.out)
        if would_replace(arguments.out) and _is_a_sheet(Path(arguments.out)):
            raise InputError(
                f"--out would overwrite the sheet {arguments.out}. Give the dataset another name."
            )
    for reason in arguments.only or []:
        _check_known("stop reason", reason, [*ENDINGS, *KINDS_OF_DONE])
    _check_known("flag", arguments.with_flag, FLAGS)
    if arguments.min_score is not None and not 0 <= arguments.min_score <= 1:
        raise InputError("--min-score is the share of checks met. Give one from 0 to 1, such as 0.8.")
    if arguments.split is not None and not 0 < arguments.split < 1:
        raise InputError("--split is the share for the test set. Give one between 0 and 1, such as 0.2.")
    if (arguments.split or arguments.card) and goes_to_stdout(arguments.out):
        raise InputError("--split and --card write several files. Add --out FILE.")
    format_name = format_for(arguments.format, arguments.out or "")
    if arguments.plain and format_name in ("camel", "records"):
        raise InputError(
            "Records hold each message as it was said. Leave out --plain, or choose another --format."
        )
    if format_name == "xlsx" and goes_to_stdout(arguments.out) and sys.stdout.isatty():
        raise InputError("A workbook cannot be printed. Add --out FILE.xlsx.")
    return format_name


def _check_known(what: str, name: str, known: Collection[str]) -> None:
    if name and name not in known:
        raise InputError(f"There is no {what} {name!r}. Use one of {', '.join(known)}.")


def export_to(batches: Sequence[Batch], format_name: str, arguments: Namespace) -> bool:
    """Writes the dataset to --out or to standard output, and returns whether it had any entries."""
    from camel_core.batches.datasets import exports
    from camel_core.batches.datasets.dataset import Dataset

    filters = {
        "role": arguments.with_role,
        "stop_reasons": arguments.only or (),
        "flag": arguments.with_flag,
        "unflagged": bool(arguments.unflagged),
        "text": arguments.search,
        "min_score": arguments.min_score,
    }
    dataset = Dataset(
        [Selection(batch, **filters) for batch in batches],
        format_name,
        dedupe=bool(arguments.dedupe),
        split=arguments.split or 0,
        plain=bool(arguments.plain),
        own_columns=not arguments.no_columns,
        with_files=bool(arguments.with_files),
    )
    destination = ""
    if arguments.out:
        out = Path(arguments.out)
        is_curated = dataset.dedupe or dataset.split or len(batches) > 1 or arguments.min_score is not None
        is_an_ordinary_file = descriptor_of(out) is None and (out.is_file() or not out.exists())
        with_card = bool(arguments.card or is_curated) and is_an_ordinary_file
        written = exports.save_dataset(dataset, out, with_card)
        paths = list(exports.paths_of(dataset, out).values())
        if with_card:
            paths.append(exports.card_beside(out))
        destination = f" to {', '.join(map(str, paths))}"
    else:
        suffix = ".json" if format_name == "records" else ".jsonl"
        written = exports.write_dataset(dataset, sys.stdout.buffer, suffix, printed=True)
    print_note(*written.damaged, exports.left_out(dataset), *exports.filter_notes(dataset, written))
    if written.entries:
        size = plural(sum(batch.size for batch in batches), "conversation")
        print_note(f"Wrote {written.conversations:,} of {size}{destination} ({format_name}).")
    else:
        untouched = f", so {arguments.out} was not written" if arguments.out else ""
        print_note(f"There is nothing to export{untouched}. {exports.why_empty(dataset)}")
    return bool(written.entries)
