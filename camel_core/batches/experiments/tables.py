"""A report as tables, which the terminal, the page and the exports all show."""

from typing import NamedTuple

from camel_core.batches.experiments.intervals import Interval
from camel_core.batches.experiments.report import ArmReport, Report
from camel_core.log.wording import money
from camel_core.text import plural

MOST_CRITERIA = 50
METHOD = (
    "A score is the mean share of checks met. Failed conversations and unchecked checks count as not met. "
    "Repeats of a row count as one row, and differences are paired by row."
)


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def _score(score: float | None, interval: Interval | None) -> str:
    return (
        "none" if score is None or not interval else f"{score:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"
    )


def _points(difference: float | None, interval: Interval | None) -> str:
    if difference is None or not interval:
        return "none"
    middle, low, high = (round(100 * value) for value in (difference, *interval))
    return f"{middle:+} points ({low:+} to {high:+})"


def tables_of(report: Report) -> list[Table]:
    arms = report.arms
    differences = ["", *(_points(one.difference, one.interval) for one in report.differences)]
    columns = {
        "Set-up": [arm.name for arm in arms],
        "Score (95% interval)": [_score(arm.score, arm.interval) for arm in arms],
        "Against the first": differences,
        "Conversations": [_runs(arm) for arm in arms],
        "Tokens each": [f"{arm.tokens / (arm.runs or 1):,.0f}" for arm in arms],
        "Seconds each": [f"{arm.seconds / (arm.runs or 1):,.1f}" for arm in arms],
        "Cost in all": [money(arm.cost) if arm.cost else "" for arm in arms],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    tables = [Table("Scores", list(shown), [list(row) for row in zip(*shown.values(), strict=True)])]
    criteria = list(dict.fromkeys(criterion for arm in arms for criterion in arm.criteria))
    rows = [[one, *(_rate(arm, one) for arm in arms)] for one in criteria[:MOST_CRITERIA]]
    title = "Criteria met" + f": the first {MOST_CRITERIA} of {len(criteria):,}" * (
        len(criteria) > MOST_CRITERIA
    )
    return tables + [Table(title, ["Criterion", *columns["Set-up"]], rows)] * bool(rows)


def _runs(arm: ArmReport) -> str:
    counts = {"failed": arm.failed, "with an unchecked check": arm.unchecked, "with no check": arm.unscored}
    some = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"{arm.runs:,}" + (some and f" ({some})") + f", {arm.waiting:,} to come" * bool(arm.waiting)


def _rate(arm: ArmReport, criterion: str) -> str:
    if not (counts := arm.criteria.get(criterion)):
        return ""
    doubt = "".join(f", {counts[what]:,} {what}" for what in ("unchecked", "failed") if counts[what])
    return f"{counts['met'] / counts.total():.0%} ({counts['met']:,} of {counts.total():,}{doubt})"


def agreement(report: Report) -> str:
    if not report.reviewed:
        return ""
    share, verdicts = report.agreed / report.reviewed, plural(report.reviewed, "verdict")
    return f"You agreed with {report.agreed:,} of the {verdicts} that you reviewed ({share:.0%})."
