"""What a list shows of a stored run, and how one is searched for, without reading its log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from camel_core.log.events import StopReason
from camel_core.log.wording import ending_name
from camel_core.text import well_formed

# The `source` of a batch that is being imported or deleted. No list shows it or its runs.
PARTIAL = "partial"
IN_SIGHT = f"(batch IS NULL OR batch NOT IN (SELECT id FROM batches WHERE source = '{PARTIAL}'))"
# Ids are random, so a shorter piece of one would match by chance.
SHORTEST_ID = 6


@dataclass(frozen=True)
class Summary:
    """`stop_reason` is None while it runs or waits its turn in a batch."""

    id: str
    created: float
    pattern: str
    cast_list: str
    task: str
    stop_reason: StopReason | None
    messages: int
    flags: str
    tokens: int
    cost: float
    parent: str | None
    branched_at: int | None
    batch: str | None
    batch_row: int | None
    # The share of its checks that are met, if it has any.
    score: float | None
    running: bool
    unproven: bool

    @classmethod
    def of(cls, row: Sequence[Any]) -> Self:
        values: list[Any] = [*row[:-2], *map(bool, row[-2:])]
        return cls(*values)

    @property
    def state(self) -> str:
        return ending_name(self.stop_reason, self.unproven)


LAST_EVENT = "SELECT body FROM events WHERE run = runs.id AND type != 'judged' ORDER BY seq DESC LIMIT 1"
# A search for text, since a damaged event must not keep the other runs from being listed.
UNPROVEN = f"""CASE stop_reason WHEN 'done' THEN instr(({LAST_EVENT}), '"unproven":true') > 0 ELSE 0 END"""
SCORE = "(SELECT score FROM scores WHERE run = runs.id)"
_DERIVED = {"score": SCORE, "running": "claim IS NOT NULL", "unproven": UNPROVEN}
SUMMARY_COLUMNS = ", ".join(_DERIVED.get(name, name) for name in Summary.__annotations__)


def json_field(column: str, name: str) -> str:
    """SQL that is null for damaged JSON, which would otherwise fail the query for every run."""
    return f"CASE WHEN json_valid({column}) THEN json_extract({column}, '$.{name}') END"


def folded(text: str) -> str:
    """SQL for the text in no case. It is passed as bytes, since damaged ones could not be passed as text."""
    return f"casefold(CAST({text} AS BLOB))"


def mentions(text: str) -> tuple[str, list[str]]:
    """An SQL condition on `runs`: its roles, task or a message holds the text, or its id starts with it."""
    text = well_formed(text).strip().casefold()
    if not text:
        return "1", []

    def within(column: str) -> str:
        return f"instr({f'lower({column})' if text.isascii() else folded(column)}, ?)"

    words = within(json_field("body", "text"))
    places = [
        *["instr(id, ?) = 1"] * (len(text) >= SHORTEST_ID),
        within("cast_list"),
        within(f"coalesce({json_field('spec', 'task')}, task)"),
        f"EXISTS (SELECT 1 FROM events WHERE run = runs.id AND type = 'message' AND {words})",
    ]
    return f"({' OR '.join(places)})", [text] * len(places)
