"""The command that judges a run or a batch."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from camel_core.batches.datasets.exports import write_records
from camel_core.batches.experiments.arms import judged_by_its_batch
from camel_core.batches.experiments.report import report_of
from camel_core.batches.pace import Limits
from camel_core.batches.runner import Runner
from camel_core.checks import unchecked
from camel_core.checks.criteria_files import read_criteria
from camel_core.cli.batch import follow
from camel_core.cli.options import option_values, pairs, revised
from camel_core.cli.output import check_writable, print_note, print_text, write_file
from camel_core.cli.report import print_report
from camel_core.cli.terminal import Quiet
from camel_core.engine import judging
from camel_core.engine.connections import Connections
from camel_core.errors import InputError, StudioError
from camel_core.exchange.junit import as_junit
from camel_core.exchange.run_record import as_json
from camel_core.log.criteria import Rubric
from camel_core.log.events import Check
from camel_core.log.fields import build
from camel_core.log.model_choice import ModelChoice
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.log.wording import tally, with_evidence
from camel_core.settings import setting
from camel_core.store.batches import Batch, load_batch, stored_batches
from camel_core.store.outcomes import outcomes_of
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from camel_core.text import shorten, well_formed

UNMET, UNCHECKED = 3, 4
_VERDICTS = {"met": True, "unmet": False, "judge": None}


def judge(arguments: Namespace) -> int:
    """Judges the run or the batch that the id names. The exit code is 0, UNMET or UNCHECKED."""
    store = Store()
    if arguments.junit:
        check_writable(arguments.junit)
    if stored_batches(store, "id = ?", well_formed(arguments.id)):
        return _judge_a_batch(load_batch(store, arguments.id), arguments)
    if not store.find(arguments.id):
        raise InputError(
            f"There is no run or batch {shorten(arguments.id, 40)!r}. See camel-studio runs, and batches."
        )
    return _judge_a_run(store, store.load(arguments.id), arguments)


def _exit_code(verdicts: set[bool | None]) -> int:
    if False in verdicts:
        return UNMET
    return 0 if verdicts == {True} else UNCHECKED


def _rubric(spec: Spec, stored: Rubric | None, arguments: Namespace) -> Rubric:
    """Returns the rubric to judge by: --criteria, or else the stored criteria.

    The judge is --model, or else the one that judged before, or else the run's.
    """
    if arguments.criteria is not None:
        criteria, test_judge = read_criteria(arguments.criteria), True
    elif stored:
        criteria, test_judge = stored.criteria, stored.test_judge or not stored.needs_a_model
    else:
        raise InputError("There are no criteria. Write them in a file, one a line, and add --criteria FILE.")
    earlier = stored if stored and stored.needs_a_model else Rubric().judged_by(spec.models, spec.prompts)
    models = earlier.models
    if not models.default.name:  # as for an import, which names none
        models = models.but(default=ModelChoice().renamed(setting("CAMEL_MODEL")))
    with_options = revised(spec.but(models=models, prompts=earlier.prompts), arguments)
    rubric = Rubric(criteria=criteria, test_judge=test_judge and not arguments.no_judge_test)
    rubric = rubric.judged_by(with_options.models, with_options.prompts)
    if rubric.needs_a_model:
        print_note(f"The judge is {rubric.models.default.name or 'the default local model'}.")
    return rubric.but(models=rubric.models.but(max_tokens=arguments.max_tokens, seed=arguments.seed))


def _judge_a_run(store: Store, run: Transcript, arguments: Namespace) -> int:
    """Judges a run, applies the person's own verdicts, and prints them. --overrule alone calls no judge."""
    overruled, failure = list(pairs(arguments.overrule, "--overrule N=VERDICT")), None
    if arguments.criteria is not None or not overruled:
        stored_rubric, expected_text = judged_by_its_batch(store, run.id)
        if run.last_judged and run.last_judged.criteria:
            stored_rubric = stored_rubric or Rubric().judged_by(run.spec.models, run.spec.prompts)
            stored_rubric = stored_rubric.but(criteria=run.last_judged.criteria)
        rubric = _rubric(run.spec, stored_rubric, arguments)
        judging.check(rubric, run.spec)
        try:
            why_unfit = judging.Judge(rubric, Connections(), store).judge(run, Quiet(), expected_text)
            print_note(why_unfit)
        except StudioError as error:
            if not run.judged:
                raise
            failure = error  # raised once the verdicts that there are have been printed
    for number, verdict in overruled:
        if not (number.isdecimal() and 0 < int(number) <= len(run.grades) and verdict in _VERDICTS):
            raise InputError(
                f"--overrule takes a criterion's number, of which this run has {len(run.grades)}, "
                "and met, unmet or judge. Write it like 2=unmet."
            )
        judging.overrule(store, run, run.grades[int(number) - 1].text, _VERDICTS[verdict])
    if arguments.junit:
        write_file(arguments.junit, as_junit([(f"{run.spec.title} ({run.id})", run.grades)]))
    if arguments.json:
        print(as_json(run, arguments.with_files), end="")
    else:
        print_text(with_evidence(run.grades), "", tally(run.grades))
    if failure:
        raise failure
    return _exit_code({check.passed for check in run.grades})


def _judge_a_batch(batch: Batch, arguments: Namespace) -> int:
    """Judges a batch's finished conversations, and prints its report."""
    if arguments.overrule:
        raise InputError("--overrule is for one run. camel-studio runs --batch BATCH lists this batch's.")
    limits = build(Limits, option_values(Limits.model_fields, arguments))
    rubric = _rubric(batch.spec, batch.rubric, arguments)
    judging.check(rubric, batch.spec, on_cluster=bool(arguments.scheduler))
    batch = batch.with_pending_rubric(rubric)
    if arguments.fresh:
        batch.forget_the_judging()
    connections = Connections(background=True)
    scheduler, afresh = arguments.scheduler or "", bool(arguments.fresh)
    running = Runner(batch, connections, limits, scheduler=scheduler, only_judge=True, afresh=afresh).start()
    follow(running)
    if arguments.junit:
        write_file(arguments.junit, as_junit(_junit_suites(batch)))
    if arguments.json:
        print_note(*write_records(batch, sys.stdout.buffer, arguments.with_files).damaged)
    else:
        print_report(report_of(load_batch(batch.store, batch.id)))
    if running.error or running.judge_error:
        raise running.error or StudioError(running.judge_error)
    print_note(running.pace.stop_cause, running.unfit)
    judged = [outcome for outcome in outcomes_of(batch) if outcome.rubric == rubric.key]
    verdicts = {mark.passed for outcome in judged for mark in outcome.marks}
    if len(judged) < batch.size:
        verdicts.add(None)
    return _exit_code(verdicts)


def _junit_suites(batch: Batch) -> Iterator[tuple[str, list[Check]]]:
    """Yields a JUnit suite's name and checks for each conversation, and one more if any is missing."""
    damaged: list[str] = []
    for number, run in Selection(batch).transcripts(damaged):
        place, arms = batch.place(number), batch.experiment.arms
        name = f"Row {place.row + 1}, {arms[place.arm].name}" if len(arms) > 1 else f"Row {place.row + 1}"
        why = run.ending.detail if run.ending else "It is still going."
        yield f"{name} ({run.id})", run.grades if run.judged else [unchecked("", "It is judged", why)]
    not_begun = batch.size - Selection(batch).figures().count
    if damaged or not_begun:
        reasons = damaged or [f"{not_begun:,} have not begun."]
        yield batch.name, [unchecked("", "Every row is judged", *reasons)]
