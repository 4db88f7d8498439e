"""Each run's checks in short, kept in step with its log, so that a report reads no logs."""

import json
import sqlite3
from typing import NamedTuple

from camel_core.log.events import INTERRUPTED_PREFIX, Ended, Event, Grade, Judged


class Mark(NamedTuple):
    criterion: str
    passed: bool | None
    # Whether the person's verdict is the judge's, where both gave one.
    agreed: bool | None = None


def keep_score(connection: sqlite3.Connection, run_id: str, event: Event) -> None:
    """Updates a run's score for a new event.

    A judge's grades replace the run's own checks, and both are dropped when the run goes on.
    """
    if isinstance(event, Judged) and event.grades:
        marks = [Mark(grade.check.text, grade.final.passed, _agreed(grade)) for grade in event.grades]
        _store_marks(connection, run_id, marks, event.rubric)
    elif isinstance(event, Judged):
        sql = "INSERT INTO scores VALUES (?, ?, NULL, '[]') ON CONFLICT (run) DO UPDATE SET rubric = ?"
        connection.execute(sql, (run_id, event.rubric, event.rubric))
    elif isinstance(event, Ended) and event.checks:
        marks = [Mark(check.text or check.source, check.passed) for check in event.checks]
        _store_marks(connection, run_id, marks, rubric=None)
    elif event.type in ("message", "resumed", "answer"):
        connection.execute("DELETE FROM scores WHERE run = ?", (run_id,))


def _store_marks(connection: sqlite3.Connection, run_id: str, marks: list[Mark], rubric: str | None) -> None:
    """Stores the marks with the share that passed. There is no share if the judge broke off."""
    is_partial = rubric is not None and rubric.startswith(INTERRUPTED_PREFIX)
    score = None if is_partial else sum(bool(mark.passed) for mark in marks) / len(marks)
    row = run_id, rubric, score, json.dumps(marks, ensure_ascii=False)
    connection.execute("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?)", row)


def _agreed(grade: Grade) -> bool | None:
    if grade.check.passed is None or grade.yours is None:
        return None
    return grade.check.passed == grade.yours
