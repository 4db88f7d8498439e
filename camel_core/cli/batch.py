"""The commands that write a task sheet and run one."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from camel_core.batches import runner
from camel_core.batches.datasets.exports import replacing, write_csv, write_dataset, write_json
from camel_core.batches.estimate import estimate
from camel_core.batches.pace import Limits
from camel_core.batches.sheets.columns import REQUIRED
from camel_core.batches.sheets.sheet import MAX_BYTES, Sheet, read_sheet
from camel_core.cli.batch_stored import check_export, check_out, export_to, outcome, tell
from camel_core.cli.options import given, given_fields, read_file, spec_fields
from camel_core.engine.connections import Connections
from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.specs import RolePlaySpec, blank_row
from camel_core.store.batches import batch_for
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.text import plural, printable, shorten

PREVIEW_ROWS = 10
FAILURES_SHOWN = 3
# How often the progress is drawn in a terminal, and written to a log.
TICK_SECONDS, LOG_SECONDS = 0.25, 30


def run(arguments: Namespace) -> int:
    kind, fields = arguments.kind, spec_fields(arguments)
    spec = build(kind, blank_row(kind) | fields)
    limits = build(Limits, given(Limits.model_fields, arguments))
    format_name = check_export(arguments)
    if arguments.out and Path(arguments.out).resolve() == Path(arguments.file).resolve():
        raise InputError("--out would overwrite the sheet. Give the dataset another name.")
    if arguments.json and arguments.format and not arguments.out:
        raise InputError("--json and --format would both print. Add --out FILE for the dataset.")
    if format_name == "camel" and kind is not RolePlaySpec:
        raise InputError("CAMEL's format holds only role-plays. Add --format records.")
    if arguments.scheduler is not None:
        from camel_core.batches.cluster import checked_address

        checked_address(arguments.scheduler)
    defaults = {name: fields[name] for name in kind.row_fields if name in fields}
    sheet = read_sheet(read_file(arguments.file, MAX_BYTES), Path(arguments.file).name, defaults, kind)
    # A preview needs no model, so it can be made on a machine that has none.
    runner.check(spec, on_cluster=bool(arguments.scheduler or arguments.dry_run))
    tell(*sheet.notes, str(estimate(sheet.rows, spec)))
    if arguments.dry_run:
        _preview(sheet, arguments.json)
        return 0

    batch = batch_for(Store(), sheet.name, sheet.rows, spec, fresh=bool(arguments.fresh))
    del sheet
    with redirect_stdout(sys.stderr):  # a person's tool may print
        running = runner.Runner(
            batch, Connections(background=True), limits, scheduler=arguments.scheduler or ""
        )
        _follow(running.start())
    if isinstance(running.error, InputError):
        raise running.error
    everything = Selection(batch)
    if arguments.json:
        tell(*write_dataset(everything, "records", sys.stdout.buffer, ".json").damaged)
    if arguments.out or arguments.format:
        export_to(batch, format_name, arguments)
    has_printed = arguments.json or (arguments.format and not arguments.out)
    return _report(running, everything, quiet=bool(has_printed))


def _preview(sheet: Sheet, as_json: bool) -> None:
    if as_json:
        write_json(sheet.rows, sys.stdout.buffer, as_list=True)
        return
    for number, row in enumerate(sheet.rows[:PREVIEW_ROWS], 1):
        own = "".join(f" [{name}: {shorten(str(row[name]), 30)}]" for name in row if name not in REQUIRED)
        cast = " and ".join(row[seat] for seat in ("user", "assistant") if seat in row)
        print(printable(f"{number:>3}. {cast and cast + ': '}{shorten(row['task'], 80)}{own}"))
    if len(sheet.rows) > PREVIEW_ROWS:
        print(f"and {plural(len(sheet.rows) - PREVIEW_ROWS, 'more row')}")


def _follow(running: runner.Runner) -> None:
    """The first Ctrl+C pauses, and the second gives up the replies that are under way."""
    batch, console = running.batch, Console(stderr=True)
    if done := batch.size - running.left:
        tell(f"Batch {batch.id} already has {done:,} of its {batch.size:,}. Add --fresh to start anew.")
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=batch.size)
        while True:
            try:
                if running.ended.wait(TICK_SECONDS if console.is_terminal else LOG_SECONDS):
                    return
                bar.update(
                    task, completed=batch.size - running.left, description=printable(running.progress())
                )
                if not console.is_terminal:
                    tell(running.progress())
            except KeyboardInterrupt:
                if running.pace.stop_cause:
                    raise
                running.pace.stop()


def _report(running: runner.Runner, everything: Selection, quiet: bool) -> int:
    batch, figures = running.batch, everything.figures()
    for run in replace(everything, stop_reasons=["failed"]).summaries(FAILURES_SHOWN):
        tell(f"Row {run.batch_row} failed: {batch.store.why_it_ended(run.id)}")
    if left := batch.jobs_left():
        why = running.pace.stop_cause or str(running.error or "")
        tell(why, f"Run the same command again to go on with {plural(left, 'row')}.")
    print(f"Batch {batch.id}: {outcome(batch, figures)}", file=sys.stderr if quiet else sys.stdout)
    return int(bool(running.error or figures.stop_reasons["failed"]))


def write_sheet(arguments: Namespace) -> int:
    from camel_core.batches.sheets.generating import SheetShape, generate_sheet

    shape = build(SheetShape, given(SheetShape.model_fields, arguments))
    spec = build(RolePlaySpec, given_fields(RolePlaySpec, arguments) | blank_row(RolePlaySpec))
    suffix = Path(arguments.out or "").suffix.lower()
    if arguments.out:
        check_out(arguments.out)
        if suffix not in (".csv", ".json", ".jsonl"):
            raise InputError("A sheet is written as .csv, .json or .jsonl. End its name with one of them.")
    runner.check(spec)
    sheet = generate_sheet(
        shape, spec, Connections(), progress=lambda rows: tell(f"{rows:,} of {shape.rows:,} rows")
    )
    tell(*sheet.notes)
    if arguments.out:
        with replacing(Path(arguments.out)) as file:
            if suffix == ".csv":
                write_csv(sheet.rows, REQUIRED, file)
            else:
                write_json(sheet.rows, file, as_list=suffix == ".json")
    if arguments.json:
        write_json(sheet.rows, sys.stdout.buffer, as_list=True)
    elif not arguments.out:
        write_csv(sheet.rows, REQUIRED, sys.stdout.buffer)
    return 0
