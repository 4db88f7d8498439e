"""A report as a file: HTML to read, and CSV or JSON to work on."""

import io
import json
from typing import Any

from camel_core.batches.datasets.packing import write_csv
from camel_core.batches.experiments.intervals import Interval
from camel_core.batches.experiments.report import Report
from camel_core.batches.experiments.tables import MOST_CRITERIA, criteria_in
from camel_core.store.batches import Batch
from camel_core.text import escaped, printable


def report_file(report: Report, batch: Batch, suffix: str) -> bytes:
    """Returns a report as JSON or CSV, by the suffix, and otherwise as HTML."""
    if suffix == ".json":
        return escaped(json.dumps(as_data(report), ensure_ascii=False, indent=2)).encode()
    if suffix == ".csv":
        rows, file = _csv_rows(report), io.BytesIO()
        write_csv(rows, list(rows[0]), file, printed=True)
        return file.getvalue()
    from camel_core.batches.experiments.report_html import blocks_of
    from camel_core.exchange.documents import html_page

    return printable(html_page(f"Report on {batch.name}", list(blocks_of(report, batch)))).encode()


def as_data(report: Report) -> dict[str, Any]:
    """Returns a report as plain dictionaries and lists. `dataclasses.asdict` would garble its Counters."""
    parts = "arms", "differences", "disagreements", "failures"
    return vars(report) | {name: list(map(vars, getattr(report, name))) for name in parts}


def _csv_rows(report: Report) -> list[dict[str, Any]]:
    """Returns a row for each arm, in plain figures."""
    criteria = criteria_in(report)[:MOST_CRITERIA]
    rows = []
    for arm, gap in zip(report.arms, [None, *report.differences], strict=True):
        figures = _with_interval("score", arm.score, arm.interval)
        difference, interval = (gap.difference, gap.interval) if gap else (None, None)
        figures |= _with_interval("difference", difference, interval)
        for name in ("runs", "failed", "unchecked", "unscored", "waiting", "tokens", "seconds", "cost"):
            figures[name] = getattr(arm, name)
        for criterion in criteria:
            counts = arm.criteria.get(criterion)
            figures[f"met: {criterion}"] = counts["met"] / counts.total() if counts else None
        rounded = {name: None if value is None else round(value, 6) for name, value in figures.items()}
        rows.append({"arm": arm.name, **rounded})
    return rows


def _with_interval(name: str, value: float | None, interval: Interval | None) -> dict[str, float | None]:
    low, high = interval or (None, None)
    return {name: value, f"{name}_low": low, f"{name}_high": high}
