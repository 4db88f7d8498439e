"""What came of each of a batch's conversations, read without their logs."""

import json
from functools import lru_cache
from typing import NamedTuple

from camel_core.store.batches import Batch
from camel_core.store.scores import Mark


class Outcome(NamedTuple):
    number: int
    run: str
    stop_reason: str | None
    tokens: int
    seconds: float
    cost: float
    # The key of the rubric that judged it.
    rubric: str | None
    score: float | None
    marks: tuple[Mark, ...]


def outcomes_of(batch: Batch) -> list[Outcome]:
    batch.store.mark_abandoned_runs()
    sql = """SELECT batch_row, id, stop_reason, tokens, seconds, cost, rubric, score, checks
        FROM runs LEFT JOIN scores ON run = id WHERE batch = ? ORDER BY batch_row"""
    rows = batch.store.database.query(sql, batch.id)
    return [Outcome._make([*columns, _marks(checks)]) for *columns, checks in rows]


@lru_cache(maxsize=4096)
def _marks(checks: str | None) -> tuple[Mark, ...]:
    """Reads a run's stored marks. Damaged ones count as none, so that the other runs can be reported."""
    try:
        return tuple(Mark(*fields) for fields in json.loads(checks or "[]"))
    except (ValueError, TypeError):
        return ()
