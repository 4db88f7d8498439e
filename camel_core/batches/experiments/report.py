"""A batch's scores, arm by arm, and what they do and do not show."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from math import comb, fsum
from statistics import fmean
from typing import Any

from camel_core.batches.experiments.failures import Failure, failures_in
from camel_core.batches.experiments.intervals import (
    EPSILON,
    Interval,
    interval_of_differences,
    interval_of_scores,
)
from camel_core.checks.grading import ANSWERS
from camel_core.log.experiments import Arm
from camel_core.store.batches import Batch
from camel_core.store.outcomes import Outcome, outcomes_of
from camel_core.text import plural

DISAGREEMENTS = 5
# Each row's mean score, by the row's place in the sheet.
Scores = Mapping[int, float]
# One arm's conversations, by the same place.
OutcomesByRow = Mapping[int, list[Outcome]]
_STATUSES = {True: "met", False: "unmet", None: "unchecked"}


@dataclass
class ArmReport:
    """One arm's figures. Its `runs` have ended and been judged. A failed one scores 0."""

    name: str
    settings: dict[str, Any]
    runs: int = 0
    failed: int = 0
    # Runs with an unchecked check, which counts as not met.
    unchecked: int = 0
    # Runs with no check, which are not in the score.
    unscored: int = 0
    # Not run or not judged yet.
    waiting: int = 0
    score: float | None = None
    interval: Interval | None = None
    tokens: int = 0
    seconds: float = 0
    cost: float = 0
    criteria: dict[str, Counter[str]] = field(default_factory=dict)


@dataclass
class Difference:
    """An arm's score minus the first arm's, over the rows that both have."""

    name: str
    settings: dict[str, Any]
    rows: int
    difference: float | None
    interval: Interval | None


@dataclass
class Disagreement:
    """A row on which two arms differ: the worse arm's worst conversation, and the better arm's best."""

    row: int
    arms: list[str]
    scores: list[float]
    runs: list[str]


@dataclass
class Report:
    batch: str
    conclusion: str
    arms: list[ArmReport]
    differences: list[Difference]
    disagreements: list[Disagreement]
    # The verdicts that both the judge and the person gave, and those on which they agree.
    reviewed: int
    agreed: int
    failures: list[Failure]


def report_of(batch: Batch) -> Report:
    """Works out a batch's report from its stored scores. Logs are read only to quote a few failures."""
    arms = batch.experiment.arms
    outcomes = _reportable_outcomes(batch)
    by_arm: list[dict[int, list[Outcome]]] = [defaultdict(list) for _ in arms]
    for outcome in outcomes:
        place = batch.place(outcome.number)
        by_arm[place.arm][place.row].append(outcome)
    scores = [_row_means(rows) for rows in by_arm]
    planned_runs = batch.size // len(arms)
    reports = [_arm_report(arm, rows, planned_runs) for arm, rows in zip(arms, by_arm, strict=True)]
    _count_answered(reports)
    agreements = [mark.agreed for outcome in outcomes for mark in outcome.marks if mark.agreed is not None]
    return Report(
        batch=batch.id,
        conclusion=_conclusion(reports, scores),
        arms=reports,
        differences=[_difference(arms[index], scores[index], scores[0]) for index in range(1, len(arms))],
        disagreements=_disagreements(arms, by_arm, scores),
        reviewed=len(agreements),
        agreed=sum(agreements),
        failures=failures_in(batch, outcomes),
    )


def _reportable_outcomes(batch: Batch) -> list[Outcome]:
    """Returns the conversations that the present rubric has judged, and the failed ones, which score 0."""
    rubric_key = batch.rubric.key if batch.rubric else None
    outcomes = []
    for outcome in outcomes_of(batch):
        has_ended = outcome.stop_reason not in (None, "stopped", "interrupted")
        is_judged = not rubric_key or outcome.rubric == rubric_key
        if outcome.stop_reason == "failed" or (has_ended and is_judged):
            outcomes.append(outcome)
    if all(outcome.score is None for outcome in outcomes):  # then failures alone would make a score of 0
        return outcomes
    return [
        outcome._replace(score=0.0) if outcome.stop_reason == "failed" else outcome for outcome in outcomes
    ]


def _count_answered(reports: list[ArmReport]) -> None:
    """Sets each arm's `met` count for the check "The bot answers every time".

    That check is stored only when it is unmet, so the count is worked out from the other runs.
    """
    if any(ANSWERS in report.criteria for report in reports):
        for report in reports:
            counts = report.criteria.setdefault(ANSWERS, Counter(["failed"] * report.failed))
            counts["met"] = report.runs - counts["unmet"] - counts["failed"]


def _row_means(rows: OutcomesByRow) -> Scores:
    """Averages each row's repeats. A row with no score is left out."""
    means = {}
    for row, repeats in rows.items():
        if scores := [outcome.score for outcome in repeats if outcome.score is not None]:
            means[row] = fmean(scores)
    return means


def _arm_report(arm: Arm, rows: OutcomesByRow, planned_runs: int) -> ArmReport:
    """Sums up one arm's runs. Repeats are averaged first, so that each row counts once in the score."""
    runs = [run for repeats in rows.values() for run in repeats]
    scores = list(_row_means(rows).values())
    return ArmReport(
        arm.name,
        arm.settings,
        runs=len(runs),
        failed=sum(run.stop_reason == "failed" for run in runs),
        unchecked=sum(any(mark.passed is None for mark in run.marks) for run in runs),
        unscored=sum(run.score is None and run.stop_reason != "failed" for run in runs),
        waiting=planned_runs - len(runs),
        score=fmean(scores) if scores else None,
        interval=interval_of_scores(scores) if scores else None,
        tokens=sum(run.tokens for run in runs),
        seconds=fsum(run.seconds for run in runs),
        cost=fsum(run.cost for run in runs),
        criteria=_count_verdicts(runs),
    )


def _count_verdicts(runs: list[Outcome]) -> dict[str, Counter[str]]:
    """Counts for each criterion the runs that are met, unmet, unchecked, or failed with no verdict."""
    criteria: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        for mark in run.marks:
            criteria[mark.criterion][_STATUSES[mark.passed]] += 1
    if failed := sum(run.stop_reason == "failed" and not run.marks for run in runs):
        for counts in criteria.values():
            counts["failed"] = failed
    return dict(criteria)


def _paired_differences(scores: Scores, baseline: Scores) -> list[float]:
    return [score - baseline[row] for row, score in scores.items() if row in baseline]


def _difference(arm: Arm, scores: Scores, baseline: Scores) -> Difference:
    pairs = _paired_differences(scores, baseline)
    if not pairs:
        return Difference(arm.name, arm.settings, 0, None, None)
    return Difference(arm.name, arm.settings, len(pairs), fmean(pairs), interval_of_differences(pairs))


def better_than(scores: Sequence[Scores]) -> tuple[int, list[int]]:
    """Returns the index of the arm with the highest score, and of those that it is shown to beat.

    The best arm is picked after the fact, so the intervals allow for a comparison of every pair.
    """
    means = [fmean(rows.values()) if rows else 0 for rows in scores]
    best = means.index(max(means))
    comparisons = comb(len(scores), 2)
    beaten = []
    for index, rows in enumerate(scores):
        pairs = _paired_differences(scores[best], rows)
        if index != best and pairs:
            lowest_lead, _ = interval_of_differences(pairs, comparisons)
            if lowest_lead > 0:
                beaten.append(index)
    return best, beaten


def _conclusion(arms: list[ArmReport], scores: list[Scores]) -> str:
    """Says in one sentence what the scores show, or why they show nothing."""
    counts = [count for arm in arms for count in arm.criteria.values()]
    if not any(arm.runs for arm in arms):
        return "No conversation has been finished and judged yet, so the data cannot tell."
    if not counts:
        return "Nothing is scored, so the data cannot tell: judge the batch by some criteria."
    if not any(count["met"] or count["unmet"] for count in counts):
        return "Every check is unchecked, so the data cannot tell: a conversation's verdicts say why."
    if len(arms) == 1 and arms[0].interval:
        low, high = arms[0].interval
        return f"{arms[0].score:.0%} of the checks are met, with a 95% interval from {low:.0%} to {high:.0%}."
    return _comparison(arms, scores)


def _comparison(arms: list[ArmReport], scores: list[Scores]) -> str:
    """Says which arm beats which, and warns if failures or unchecked checks lowered the losers' scores."""
    best, beaten = better_than(scores)
    rows = plural(min(map(len, scores)), "row")
    if not beaten:
        return f"Over {rows}, the data cannot tell which set-up is better."
    losers = [arms[index] for index in beaten]
    sentence = f"Over {rows}, “{arms[best].name}” is better than {_listed(losers)}"
    if undecided := [arm for index, arm in enumerate(arms) if index not in (best, *beaten)]:
        sentence += f", and the data cannot tell it from {_listed(undecided)}"
    caveats = []
    if failed := sum(arm.failed for arm in losers):
        caveats.append(f"{plural(failed, 'conversation')} failed")
    if unchecked := sum(arm.unchecked for arm in losers):
        caveats.append(f"{plural(unchecked, 'conversation')} had an unchecked check")
    if caveats:
        sentence += f"; on the losing side, {' and '.join(caveats)}, which counts as not met"
    return f"{sentence}."


def _listed(arms: list[ArmReport]) -> str:
    return " and ".join(f"“{arm.name}”" for arm in arms)


def _disagreements(
    arms: list[Arm], by_arm: Sequence[OutcomesByRow], scores: list[Scores]
) -> list[Disagreement]:
    """Returns the few rows on which the arms' scores are furthest apart."""
    shared_rows = [row for row in scores[0] if all(row in arm for arm in scores)]
    row_scores = {row: [arm[row] for arm in scores] for row in shared_rows}
    gaps = {row: max(values) - min(values) for row, values in row_scores.items()}
    disagreements = []
    for row in nlargest(DISAGREEMENTS, gaps, key=gaps.__getitem__):
        if gaps[row] <= EPSILON:
            break
        values = row_scores[row]
        worst, best = values.index(min(values)), values.index(max(values))
        runs = {
            worst: min(by_arm[worst][row], key=lambda outcome: outcome.score or 0).run,
            best: max(by_arm[best][row], key=lambda outcome: outcome.score or 0).run,
        }
        sides = sorted(runs)
        disagreements.append(
            Disagreement(
                row=row + 1,
                arms=[arms[side].name for side in sides],
                scores=[values[side] for side in sides],
                runs=[runs[side] for side in sides],
            )
        )
    return disagreements
