"""The command that makes a run for each row of a task sheet."""

import shlex
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from camel_core.batches import runner
from camel_core.batches.datasets.exports import write_records
from camel_core.batches.datasets.packing import write_json
from camel_core.batches.estimate import estimate
from camel_core.batches.experiments import arms
from camel_core.batches.experiments.report import report_of
from camel_core.batches.pace import Limits
from camel_core.batches.sheets import customers
from camel_core.batches.sheets.columns import REQUIRED
from camel_core.batches.sheets.sheet import MAX_BYTES, Layout, Sheet, cells_of, read_sheet, settings_of
from camel_core.checks.criteria_files import read_criteria
from camel_core.cli.batches import outcome
from camel_core.cli.dataset import check_export, export_to
from camel_core.cli.options import fields_from_options, option_values, pairs, read_prompt, spec_fields
from camel_core.cli.output import goes_to_stdout, print_note, print_text, would_replace
from camel_core.engine.connections import Connections
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.events import Criterion
from camel_core.log.experiments import Experiment
from camel_core.log.fields import build
from camel_core.log.members import BOT
from camel_core.log.specs import BaseSpec, RolePlaySpec, SceneSpec, Spec, blank_row
from camel_core.store.batches import BUDGETS, Batch, load_batch
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.store.sheet_batches import batch_for
from camel_core.text import plural, printable, shorten
from camel_core.workspace.disk import read_file

PREVIEW_ROWS = 10
FAILURES_SHOWN = 3
# How often the progress is drawn in a terminal, and written to a log.
TICK_SECONDS, LOG_SECONDS = 0.25, 30
# The options that a batch does not store, besides its limits.
_UNSTORED = (
    "scheduler out format only unflagged with_flag with_role search json "
    "min_score dedupe split plain no_columns card with_files"
).split()


def run(arguments: Namespace) -> int:
    """Runs a sheet or resumes a batch, and exports it if asked. The exit code is 1 if any part failed."""
    if (arguments.file is None) == (arguments.resume is None):
        raise InputError("Give either a task sheet or --resume BATCH. See camel-studio batch --help.")
    limits = build(Limits, option_values(Limits.model_fields, arguments))
    format_name = check_export(arguments)
    prints_dataset = bool(arguments.out or arguments.format) and goes_to_stdout(arguments.out)
    if arguments.json and prints_dataset:
        raise InputError("--json and the dataset would both print. Add --out FILE for the dataset.")
    if arguments.scheduler is not None:
        from camel_core.batches.cluster import checked_address

        checked_address(arguments.scheduler)
    make_batch = _resumed_batch if arguments.file is None else _batch_of_sheet
    batch = make_batch(arguments, format_name)
    if not batch:  # a dry run
        return 0

    with redirect_stdout(sys.stderr):  # a person's tool may print
        connections = Connections(background=True)
        running = runner.Runner(batch, connections, limits, scheduler=arguments.scheduler or "").start()
        done = batch.size - running.left
        if done and arguments.file:
            print_note(
                f"Batch {batch.id} already has {done:,} of its {batch.size:,}. Add --fresh to start anew."
            )
        try:
            follow(running)
        except KeyboardInterrupt:
            print_note(f"To go on, run: {_resume_command(running, arguments)}")
            raise
    if isinstance(running.error, InputError):
        raise running.error
    try:
        if arguments.json:
            print_note(*write_records(batch, sys.stdout.buffer, arguments.with_files).damaged)
        is_written = _export(batch, format_name, arguments)
    except OSError:
        print_note(
            f"The conversations are stored. To export them, run: camel-studio dataset {batch.id} --out FILE"
        )
        raise
    has_failed = _report(running, arguments, quiet=arguments.json or prints_dataset)
    return 1 if has_failed or not is_written else 0


def _export(batch: Batch, format_name: str, arguments: Namespace) -> bool:
    """Exports the batch if that was asked for. Returns False if --out was not written.

    An unfinished batch never replaces an earlier file.
    """
    if arguments.out and would_replace(arguments.out) and batch.jobs_left():
        print_note(
            f"The batch is unfinished, so {arguments.out} stays as it was. "
            f"To export what there is, run: camel-studio dataset {batch.id} --out FILE"
        )
        return False
    if not (arguments.out or arguments.format):
        return True
    return export_to([batch], format_name, arguments) or goes_to_stdout(arguments.out)


def _check_batch(
    spec: Spec, arguments: Namespace, format_name: str, experiment: Experiment, rubric: Rubric | None
) -> None:
    """Raises InputError if the batch could not be run, or exported in this format."""
    if format_name == "camel" and not isinstance(spec, RolePlaySpec):
        raise InputError("CAMEL's format holds only role-plays. Add --format records.")
    # A preview needs no model, so it can be made on a machine that has none.
    runner.check(spec, bool(arguments.scheduler or arguments.dry_run), experiment, rubric)


def _batch_of_sheet(arguments: Namespace, format_name: str) -> Batch | None:
    """Reads and checks the sheet, and returns its stored batch. A dry run only prints a preview."""
    varied = [(name, arms.values_in(values)) for name, values in pairs(arguments.vary, "--vary OPTION=A,B")]
    models = [name for option, names in varied if option == "model" for name in names]
    if models and not arguments.model:
        # The first varied model stands in for --model, and so judges. --base-url needs one that is served.
        served = [name for name in models if not name.startswith("local:")]
        arguments.model = served[0] if arguments.base_url and served else models[0]
    kind, fields = arguments.kind, spec_fields(arguments)
    if kind is SceneSpec:
        has_bots = any(name in arms.BOT_OPTIONS for name, _ in varied)
        fields["cast"] = customers.with_a_customer(fields.get("cast") or ([BOT] if has_bots else []))
    spec = build(kind, blank_row(kind) | fields)
    if arguments.out and Path(arguments.out).resolve() == Path(arguments.file).resolve():
        raise InputError("--out would overwrite the sheet. Give the dataset another name.")
    defaults = {name: fields[name] for name in kind.row_fields if name in fields}
    data, layout = read_file(arguments.file, MAX_BYTES), Layout.of(spec)
    sheet = read_sheet(data, Path(arguments.file).name, defaults, layout)
    repeats = 1 if arguments.repeats is None else arguments.repeats
    experiment = arms.experiment_of(varied, spec, repeats, bool(arguments.one_call), read_prompt)
    arms.check_rows(sheet.rows, spec, experiment)
    rubric = arms.rubric_of(_criteria(arguments), sheet.rows, spec, not arguments.no_judge_test)
    _check_batch(spec, arguments, format_name, experiment, rubric)
    print_note(*sheet.notes)
    if len(experiment.arms) > 1:
        print_note(f"Set-ups: {'; '.join(arm.name for arm in experiment.arms)}.")
    print_note(str(estimate(sheet.rows, spec, experiment, rubric)))
    if arguments.dry_run:
        _preview(sheet, arguments.json)
        return None
    return batch_for(Store(), sheet.name, sheet.rows, spec, bool(arguments.fresh), experiment, rubric)


def _criteria(arguments: Namespace) -> list[Criterion]:
    return read_criteria(arguments.criteria) if arguments.criteria is not None else []


def _resumed_batch(arguments: Namespace, format_name: str) -> Batch:
    """Returns the batch that --resume names, with the models, budgets and criteria of the options."""
    only_for_a_sheet = "prompt", "scenario", "fresh", "dry_run", "vary", "repeats", "one_call"
    unchangeable = {*arguments.kind.model_fields, *only_for_a_sheet} - set(BUDGETS)
    if option_values(unchangeable, arguments):
        raise InputError(
            "With --resume, only the models, budgets, criteria, pace and export can be set. "
            "For other options, give the sheet instead."
        )
    batch = load_batch(Store(), arguments.resume)
    if batch.imported:
        raise InputError("This batch was imported, and has no rows to run. Resume one of its runs instead.")
    spec = build(type(batch.spec), fields_from_options(BaseSpec, arguments, batch.spec))
    criteria = _criteria(arguments)
    if not criteria and batch.rubric and arguments.no_judge_test:
        criteria = batch.rubric.criteria
    rubric = arms.rubric_of(criteria, rows=[], spec=spec, test_judge=not arguments.no_judge_test)
    _check_batch(spec, arguments, format_name, batch.experiment, rubric)
    batch = batch.save_models(spec.models).save_budgets(spec.token_budget, spec.cost_budget)
    return batch.with_pending_rubric(rubric) if rubric else batch


def _resume_command(running: runner.Runner, arguments: Namespace, **budgets: float | None) -> str:
    """Returns the command line that resumes this batch. A total limit that was reached is raised in it."""
    batch = running.batch
    options: dict[str, Any] = option_values([*Limits.model_fields, *_UNSTORED], arguments) | budgets
    if running.pace.unpriced:  # a limit on the cost cannot be kept, so one on tokens takes its place
        del options["total_cost"]
        expected = estimate(batch.rows(), batch.spec, batch.experiment, batch.rubric)
        options.setdefault("total_tokens", expected.tokens)
    for name, spent in (("total_tokens", running.pace.tokens), ("total_cost", running.pace.cost)):
        if name in options and spent >= options[name]:
            options[name] = round(spent + options[name], 6)  # allows as much again
    words = ["camel-studio", "batch", "--resume", batch.id]
    for name, values in options.items():
        flag = f"--{name.replace('_', '-')}"
        for value in filter(None, values if isinstance(values, list) else [values]):
            separator = "=" if str(value).startswith("-") else " "  # or argparse reads it as an option
            words.append(flag if value is True else f"{flag}{separator}{shlex.quote(str(value))}")
    return " ".join(words)


def _preview(sheet: Sheet, as_json: bool) -> None:
    """Prints the sheet's first rows or, as JSON, all of them."""
    if as_json:
        write_json(map(settings_of, sheet.rows), sys.stdout.buffer, as_list=True)
        return
    for number, row in enumerate(map(cells_of, sheet.rows[:PREVIEW_ROWS]), 1):
        extras = "".join(f" [{name}: {shorten(str(row[name]), 30)}]" for name in row if name not in REQUIRED)
        cast = " and ".join(row[seat] for seat in ("user", "assistant") if seat in row)
        lead = f"{cast}: " if cast else ""
        print_text(f"{number:>3}. {lead}{shorten(row['task'], 80)}{extras}")
    if len(sheet.rows) > PREVIEW_ROWS:
        print(f"and {plural(len(sheet.rows) - PREVIEW_ROWS, 'more row')}")


def follow(running: runner.Runner) -> None:
    """Shows a batch's progress until it ends. Ctrl+C pauses it, and a second gives up the open replies."""
    batch, console = running.batch, Console(stderr=True)
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=batch.size)
        while True:
            try:
                if running.ended.wait(TICK_SECONDS if console.is_terminal else LOG_SECONDS):
                    return
                progress = printable(running.progress())
                bar.update(task, completed=batch.size - running.left, description=progress)
                if not console.is_terminal:
                    print_note(progress)
            except KeyboardInterrupt:
                if running.pace.stop_cause:
                    raise
                running.pace.stop()


def _report(running: runner.Runner, arguments: Namespace, quiet: bool) -> bool:
    """Says how the batch went and how to go on, and returns whether anything failed.

    With `quiet`, nothing goes to standard output.
    """
    batch, figures = running.batch, Selection(running.batch).figures()
    failed, over_budget = figures.stop_reasons["failed"], figures.stop_reasons["budget"]
    for run in Selection(batch, stop_reasons=["failed"]).summaries(FAILURES_SHOWN):
        print_note(f"{batch.row_title(run.batch_row or 1)} failed: {batch.store.why_it_ended(run.id)}")
    doubled = {name: 2 * getattr(batch.spec, name) for name in BUDGETS if getattr(batch.spec, name)}
    if unfinished := batch.jobs_left():
        if failed:
            print_note(
                "If a model's name or address is wrong, add --model or --base-url to the command below."
            )
        print_note(running.pace.stop_cause or str(running.error or ""))
        print_note(f"To go on with {plural(unfinished, 'row')}, run: {_resume_command(running, arguments)}")
    elif doubled and over_budget:
        command = _resume_command(running, arguments, **doubled)
        print_note(
            f"To go on with the {plural(over_budget, 'row')} whose budget is spent, raise it: {command}"
        )
    print(f"Batch {batch.id}: {outcome(batch, figures)}", file=sys.stderr if quiet else sys.stdout)
    if running.judge_error:
        print_note(f"The judge failed: {running.judge_error}")
        print_note(f"To judge the rest, run: camel-studio judge {batch.id}")
    if batch.rubric or len(batch.experiment.arms) > 1:
        print_note(running.unfit, report_of(load_batch(batch.store, batch.id)).conclusion)
        print_note(f"For the figures, run: camel-studio report {batch.id}")
    return bool(running.error or running.judge_error or failed)
