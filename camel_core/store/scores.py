"""Each run's checks in short, kept in step with its log, so that a report reads no logs."""

import json
import sqlite3
from typing import NamedTuple

from camel_core.log.events import PART, Ended, Event, Judged, Message


class Mark(NamedTuple):
    criterion: str
    passed: bool | None
    # Whether the person's verdict is the judge's, where both gave one.
    agreed: bool | None = None


def keep_score(connection: sqlite3.Connection, run_id: str, event: Event) -> None:
    """Criteria replace the run's own checks. Both go when the run goes on."""
    if isinstance(event, Judged) and event.grades:
        marks = [
            Mark(one.check.text, one.final.passed, _agreed(one.check.passed, one.yours))
            for one in event.grades
        ]
    elif isinstance(event, Judged):
        sql = (
            "INSERT INTO scores VALUES (?, ?, NULL, '[]') ON CONFLICT DO UPDATE SET rubric = excluded.rubric"
        )
        connection.execute(sql, (run_id, event.rubric))
        return
    elif isinstance(event, Ended) and event.checks:
        marks = [Mark(check.text or check.source, check.passed) for check in event.checks]
    else:
        if isinstance(event, Message) or event.type in ("resumed", "answer"):
            connection.execute("DELETE FROM scores WHERE run = ?", (run_id,))
        return
    score = sum(bool(mark.passed) for mark in marks) / len(marks)
    rubric = event.rubric if isinstance(event, Judged) else None
    values = (
        run_id,
        rubric,
        None if (rubric or "").startswith(PART) else score,
        json.dumps(marks, ensure_ascii=False),
    )
    connection.execute("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?)", values)


def _agreed(judges: bool | None, yours: bool | None) -> bool | None:
    return None if judges is None or yours is None else judges == yours
