"""What a list shows of a stored run, and how one is searched for, without reading its log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from camel_core.log.events import StopReason
from camel_core.log.wording import ending_name
from camel_core.text import well_formed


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
    running: bool
    unproven: bool

    @classmethod
    def of(cls, row: Sequence[Any]) -> Self:
        values: list[Any] = [*row[:-2], *map(bool, row[-2:])]
        return cls(*values)

    @property
    def state(self) -> str:
        return ending_name(self.stop_reason, self.unproven)


_LAST_EVENT = "SELECT body FROM events WHERE run = runs.id ORDER BY seq DESC LIMIT 1"
# A search for text, since a damaged event must not keep the other runs from being listed.
UNPROVEN = f"""CASE stop_reason WHEN 'done' THEN instr(({_LAST_EVENT}), '"unproven":true') > 0 ELSE 0 END"""
_DERIVED = {"running": "claim IS NOT NULL", "unproven": UNPROVEN}
SUMMARY_COLUMNS = ", ".join(_DERIVED.get(name, name) for name in Summary.__annotations__)


def json_field(column: str, name: str) -> str:
    """SQL that is null for damaged JSON, which would otherwise fail the query for every run."""
    return f"CASE WHEN json_valid({column}) THEN json_extract({column}, '$.{name}') END"


def mentions(text: str) -> tuple[str, list[str]]:
    """An SQL condition on `runs`: its id, roles, task or a message holds the text, in any case."""
    text = well_formed(text).strip().casefold()
    if not text:
        return "1", []
    fold = "lower" if text.isascii() else "casefold"
    task, words = json_field("spec", "task"), json_field("body", "text")
    own = f"instr({fold}(id || ' ' || cast_list || ' ' || {task}), ?)"
    in_text = f"instr({fold}({words}), ?)"
    said = f"SELECT 1 FROM events WHERE run = runs.id AND type = 'message' AND {in_text}"
    return f"({own} OR EXISTS ({said}))", [text, text]
