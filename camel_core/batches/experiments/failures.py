"""A few of a batch's unmet criteria, each with the words that it rests on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from camel_core.checks.evidence import replies_of
from camel_core.errors import DamagedRecord, InputError
from camel_core.log.transcript import Transcript
from camel_core.store.batches import Batch
from camel_core.store.outcomes import Outcome
from camel_core.text import shorten

QUOTES_A_CRITERION = 3
MAX_QUOTES = 30
LONGEST_QUOTE = 400


@dataclass
class Failure:
    arm: str
    criterion: str
    row: int
    title: str
    run: str
    evidence: str


def failures_in(batch: Batch, outcomes: Sequence[Outcome]) -> list[Failure]:
    """Quotes the first few failures of each criterion in each arm. Only their logs are read."""
    unmet: dict[tuple[str, int], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        for mark in outcome.marks:
            if mark.passed is False:
                unmet[mark.criterion, batch.place(outcome.number).arm].append(outcome)
    # Every criterion and arm gets its first quote before any gets a second.
    chosen = [(key, rank) for rank in range(QUOTES_A_CRITERION) for key in unmet if rank < len(unmet[key])]
    failures = []
    for (criterion, arm), rank in sorted(chosen[:MAX_QUOTES]):
        outcome = unmet[criterion, arm][rank]
        try:
            evidence = _evidence(batch.store.read(outcome.run), criterion)
        except (DamagedRecord, InputError):  # its score is still in the tables
            continue
        name, row = batch.experiment.arms[arm].name, batch.place(outcome.number).row + 1
        failures.append(Failure(name, criterion, row, batch.row_title(outcome.number), outcome.run, evidence))
    return failures


def _evidence(run: Transcript, criterion: str) -> str:
    """Returns why a criterion is unmet, and quotes the message that the judge named, or the last reply."""
    grades = run.judged.grades if run.judged else []
    message_number = next((grade.message for grade in grades if grade.check.text == criterion), 0)
    checks = (check for check in run.grades or run.checks if criterion in (check.text, check.source))
    reasons = shorten(" ".join(line for check in checks for line in check.lines), LONGEST_QUOTE)
    if 0 < message_number <= len(run.messages):
        label, text = "In full", run.messages[message_number - 1].text
    else:
        label, text = "The last reply", "".join(line.text for line in replies_of(run)[-1:])
    return reasons if text in reasons else f"{reasons} {label}: “{shorten(text, LONGEST_QUOTE)}”"
