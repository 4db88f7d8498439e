"""What a list shows of a stored run, and how one is searched for, without reading its log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from camel_core.log.events import StopReason
from camel_core.log.wording import ending_name
from camel_core.text import well_formed

# The `source` of a batch that is being imported or deleted. No list shows it or its runs.
PARTIAL = "partial"
IS_VISIBLE = f"(batch IS NULL OR batch NOT IN (SELECT id FROM batches WHERE source = '{PARTIAL}'))"
# Ids are random, so a shorter piece of one would match by chance.
SHORTEST_ID = 6
# The most words that a search uses, since SQLite refuses a very long condition.
MOST_WORDS = 30


@dataclass(frozen=True)
class Summary:
    """A stored run as a list shows it. `stop_reason` is None while it runs or waits its turn in a batch."""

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
        """Makes a summary of a row of SUMMARY_COLUMNS, whose last two are truth values."""
        values: list[Any] = [*row[:-2], *map(bool, row[-2:])]
        return cls(*values)

    @property
    def state(self) -> str:
        return ending_name(self.stop_reason, self.unproven)


LAST_EVENT = "SELECT body FROM events WHERE run = runs.id AND type != 'judged' ORDER BY seq DESC LIMIT 1"
# Whether no check backs a `done`. It searches the text, since parsing a damaged event would fail the list.
UNPROVEN = f"""CASE stop_reason WHEN 'done' THEN instr(({LAST_EVENT}), '"unproven":true') > 0 ELSE 0 END"""
SCORE = "(SELECT score FROM scores WHERE run = runs.id)"
_DERIVED = {"score": SCORE, "running": "claim IS NOT NULL", "unproven": UNPROVEN}
SUMMARY_COLUMNS = ", ".join(_DERIVED.get(name, name) for name in Summary.__annotations__)


def json_field(column: str, name: str) -> str:
    """Returns SQL for a field of a JSON column. Damaged JSON gives null, and fails no query."""
    return f"CASE WHEN json_valid({column}) THEN json_extract({column}, '$.{name}') END"


def folded(text: str) -> str:
    """Returns SQL that case-folds an expression. It is cast to bytes, as damaged UTF-8 would fail as text."""
    return f"casefold(CAST({text} AS BLOB))"


def mentions(text: str) -> tuple[str, list[str]]:
    """Returns an SQL condition on `runs`, and its values: each word of the text is somewhere in a run."""
    words = list(dict.fromkeys(well_formed(text).casefold().split()))[:MOST_WORDS]
    conditions, values = [], []
    for word in words:
        places = _places(word)
        conditions.append(f"({' OR '.join(places)})")
        values += [word] * len(places)
    return " AND ".join(conditions) or "1", values


def _places(word: str) -> list[str]:
    """Returns an SQL condition for each place to search: roles, task, messages, file names, notes and id."""

    def within(column: str) -> str:
        lowered = f"lower({column})" if word.isascii() else folded(column)  # SQLite's is quicker
        return f"instr({lowered}, ?)"

    in_text = within(json_field("body", "text"))
    places = [
        within("cast_list"),
        within(f"coalesce({json_field('spec', 'task')}, task)"),
        f"EXISTS (SELECT 1 FROM events WHERE run = runs.id AND type IN ('message', 'note') AND {in_text})",
        f"EXISTS (SELECT 1 FROM file_uses WHERE run = runs.id AND {within('name')})",
        f"EXISTS (SELECT 1 FROM inbox WHERE run = runs.id AND {in_text})",
    ]
    return ["instr(id, ?) = 1", *places] if len(word) >= SHORTEST_ID else places
