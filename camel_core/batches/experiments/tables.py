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


def _score_text(score: float | None, interval: Interval | None) -> str:
    if score is None or not interval:
        return "none"
    low, high = interval
    return f"{score:.0%} ({low:.0%} to {high:.0%})"


def _gap_text(difference: float | None, interval: Interval | None) -> str:
    if difference is None or not interval:
        return "none"
    middle, low, high = (round(100 * value) for value in (difference, *interval))
    return f"{middle:+} points ({low:+} to {high:+})"


def tables_of(report: Report) -> list[Table]:
    """Returns the table of scores and, if anything was checked, the table of criteria."""
    criteria = criteria_in(report)
    if not criteria:
        return [_scores_table(report)]
    title = "Criteria met"
    if len(criteria) > MOST_CRITERIA:
        title += f": the first {MOST_CRITERIA} of {len(criteria):,}"
    header = ["Criterion", *(arm.name for arm in report.arms)]
    rows = [
        [criterion, *(_rate(arm, criterion) for arm in report.arms)] for criterion in criteria[:MOST_CRITERIA]
    ]
    return [_scores_table(report), Table(title, header, rows)]


def criteria_in(report: Report) -> list[str]:
    """Lists the criteria of all the arms, each once."""
    return list(dict.fromkeys(criterion for arm in report.arms for criterion in arm.criteria))


def _scores_table(report: Report) -> Table:
    """Makes a row for each arm. A column that would be empty is left out."""
    arms = report.arms
    columns = {
        "Set-up": [arm.name for arm in arms],
        "Score (95% interval)": [_score_text(arm.score, arm.interval) for arm in arms],
        "Against the first": ["", *(_gap_text(gap.difference, gap.interval) for gap in report.differences)],
        "Conversations": [_runs(arm) for arm in arms],
        "Tokens each": [f"{arm.tokens / (arm.runs or 1):,.0f}" for arm in arms],
        "Seconds each": [f"{arm.seconds / (arm.runs or 1):,.1f}" for arm in arms],
        "Cost in all": [money(arm.cost) if arm.cost else "" for arm in arms],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    return Table("Scores", list(shown), [list(row) for row in zip(*shown.values(), strict=True)])


def _runs(arm: ArmReport) -> str:
    """Counts an arm's conversations, as "18 (2 failed), 2 to come"."""
    counts = {"failed": arm.failed, "with an unchecked check": arm.unchecked, "with no check": arm.unscored}
    text = f"{arm.runs:,}"
    if details := [f"{count:,} {label}" for label, count in counts.items() if count]:
        text += f" ({', '.join(details)})"
    if arm.waiting:
        text += f", {arm.waiting:,} to come"
    return text


def _rate(arm: ArmReport, criterion: str) -> str:
    """Says how often an arm met a criterion, as "75% (3 of 4, 1 unchecked)"."""
    counts = arm.criteria.get(criterion)
    if not counts:
        return ""
    details = [f"{counts['met']:,} of {counts.total():,}"]
    details += [f"{counts[status]:,} {status}" for status in ("unchecked", "failed") if counts[status]]
    return f"{counts['met'] / counts.total():.0%} ({', '.join(details)})"


def agreement(report: Report) -> str:
    """Says how often the person agreed with the judge, or returns "" if they reviewed no verdict."""
    if not report.reviewed:
        return ""
    share, verdicts = report.agreed / report.reviewed, plural(report.reviewed, "verdict")
    return f"You agreed with {report.agreed:,} of the {verdicts} that you reviewed ({share:.0%})."
