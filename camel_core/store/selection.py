"""Picking some of a batch's conversations, and counting what is in them without reading their logs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from camel_core.errors import DamagedRecord
from camel_core.log.transcript import Transcript
from camel_core.log.wording import ending_name
from camel_core.store.batches import DESCRIPTIVE, OWN_COLUMNS, PAGE, UNFINISHED, Batch
from camel_core.store.summaries import LAST_EVENT, SCORE, UNPROVEN, Summary, folded, json_field, mentions
from camel_core.text import well_formed

# Two more reasons to select by, which split `done`.
KINDS_OF_DONE = {"checked": ending_name("done"), "unchecked": ending_name("done", unproven=True)}
_KIND_OF_DONE = (
    f"CASE stop_reason WHEN 'done' THEN CASE WHEN {UNPROVEN} THEN 'unchecked' ELSE 'checked' END END"
)
# The endings of conversations that did not come to an end of their own.
CUT_SHORT = (*UNFINISHED, "refused", "budget", "waiting")
# Opens the ending's detail of an imported CAMEL record. A reason that we do not know is stored as `stopped`.
RECORD_SAYS = "The record says: "
_DETAIL = json_field(f"({LAST_EVENT})", "detail")
# Not cut short. An imported record with an unknown reason counts as finished.
_FINISHED = f"""(stop_reason NOT IN {CUT_SHORT} OR (stop_reason = 'stopped'
    AND instr({_DETAIL}, '{RECORD_SAYS}') = 1
    AND {_DETAIL} NOT IN {tuple(f"{RECORD_SAYS}{reason}." for reason in CUT_SHORT)}))"""


@dataclass
class Figures:
    """Counts over some conversations.

    `stop_reasons` has None for those that are running. `flags` counts conversations, not messages.
    """

    count: int = 0
    flagged: int = 0
    # Those of `done` that no check backs.
    unchecked: int = 0
    cost: float = 0
    stop_reasons: Counter[Any] = field(default_factory=Counter)
    flags: Counter[Any] = field(default_factory=Counter)
    lengths: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)

    @property
    def endings(self) -> Counter[str]:
        """The counts of `stop_reasons` under the names that a reader sees, with `done` split in two."""
        counts = Counter({ending_name(reason): count for reason, count in self.stop_reasons.items()})
        counts[KINDS_OF_DONE["checked"]] -= self.unchecked
        counts[KINDS_OF_DONE["unchecked"]] += self.unchecked
        return +counts  # without the zeros


@dataclass(frozen=True)
class Selection:
    """The conversations that meet every condition which is set."""

    batch: Batch
    role: str = ""
    stop_reasons: Sequence[str] = ()
    flag: str = ""
    unflagged: bool = False
    text: str = ""
    finished: bool = False
    # The type of an event that the log must have.
    with_event: str = ""
    min_score: float | None = None

    def _where(self) -> tuple[str, list[Any]]:
        """Returns the SQL condition on `runs` for this selection, and its values."""
        reasons, marks = list(self.stop_reasons), ", ".join("?" * len(self.stop_reasons))
        roles = f"{folded('assistant')}, {folded('user')}"
        has_role = f"batch_row IN (SELECT number FROM batch_rows WHERE batch = ? AND ? IN ({roles}))"
        has_event = "EXISTS (SELECT 1 FROM events WHERE run = runs.id AND type = ?)"
        # Whether it applies, its SQL, and its values.
        conditions: list[tuple[object, str, Sequence[Any]]] = [
            (True, "batch = ?", [self.batch.id]),
            (self.role, has_role, [self.batch.id, well_formed(self.role).casefold()]),
            (reasons, f"(stop_reason IN ({marks}) OR {_KIND_OF_DONE} IN ({marks}))", reasons * 2),
            (self.flag, "instr(' ' || flags, ?)", [f" {self.flag} "]),
            (self.unflagged, "flags = ''", []),
            (self.finished, _FINISHED, []),
            (self.with_event, has_event, [self.with_event]),
            (self.min_score is not None, f"{SCORE} >= ? - 1e-9", [self.min_score]),
            (self.text, *mentions(self.text)),
        ]
        used = [(sql, values) for applies, sql, values in conditions if applies]
        return " AND ".join(sql for sql, _ in used), [value for _, values in used for value in values]

    def summaries(self, limit: int = -1, offset: int = 0, after_row: int = 0) -> list[Summary]:
        where, values = self._where()
        return self.batch.store.summaries(
            f"{where} AND batch_row > ?", *values, after_row, order="batch_row", limit=limit, offset=offset
        )

    def transcripts(self, damaged: list[str]) -> Iterator[tuple[int, Transcript]]:
        """Yields each conversation with its number, in order. Damaged ones are named in `damaged`."""
        store, last_row = self.batch.store, 0
        while page := self.summaries(PAGE, after_row=last_row):
            for run in page:
                last_row = run.batch_row or 0
                try:
                    yield last_row, store.read(run.id)
                except DamagedRecord as error:
                    damaged.append(str(error))

    def models_in(self, event_type: Literal["call", "judged"]) -> list[str]:
        """Names the models that wrote these conversations, or that gave their latest verdicts."""
        where, values = self._where()
        model, text = json_field("body", "model"), json_field("body", "text")
        sql = f"""SELECT DISTINCT {model} FROM events WHERE run IN (SELECT id FROM runs WHERE {where})
            AND type = ? AND {model} != '' AND {text} IS NOT ''"""
        if event_type == "judged":
            latest = "SELECT max(seq) FROM events AS later WHERE run = events.run AND type = 'judged'"
            sql += f" AND seq = ({latest})"
        return self.batch.store.database.column(f"{sql} ORDER BY 1", *values, event_type)

    def figures(self) -> Figures:
        """Counts the endings, flags, messages, tokens and cost of these conversations."""
        self.batch.store.mark_abandoned_runs()
        where, values = self._where()
        sql = f"SELECT stop_reason, flags, messages, tokens, cost, {UNPROVEN} AS unproven FROM runs"
        rows = self.batch.store.database.query(f"{sql} WHERE {where}", *values)
        return Figures(
            count=len(rows),
            unchecked=sum(row["unproven"] for row in rows),
            flagged=sum(bool(row["flags"]) for row in rows),
            cost=sum(row["cost"] for row in rows),
            stop_reasons=Counter(row["stop_reason"] for row in rows),
            flags=Counter(flag for row in rows for flag in set(row["flags"].split())),
            lengths=[row["messages"] for row in rows],
            tokens=[row["tokens"] for row in rows],
        )


def roles_in(batch: Batch) -> list[str]:
    sql = "SELECT assistant FROM batch_rows WHERE batch = ? UNION SELECT user FROM batch_rows WHERE batch = ?"
    return [role for role in batch.store.database.column(sql, batch.id, batch.id) if role]


def own_headings(batch: Batch) -> list[str]:
    """Returns the headings that describe the rows: DESCRIPTIVE settings, then the sheet's own columns."""

    def keys_at(path: str) -> list[str]:
        cells = f"json_each(CASE WHEN json_valid(fields) THEN fields END, '{path}')"
        sql = f"SELECT DISTINCT key FROM batch_rows, {cells} WHERE batch = ?"
        return batch.store.database.column(sql, batch.id)

    settings = keys_at("$")
    columns = keys_at(f"$.{OWN_COLUMNS}") if OWN_COLUMNS in settings else []
    return [name for name in settings if name in DESCRIPTIVE] + columns


def counterpart(run: Summary, batch: Batch) -> Summary | None:
    """Finds the conversation in `batch` with this run's roles and task. Of several, the nearest row wins."""
    where = "batch = ? AND cast_list = ? AND task = ?"
    order = f"abs(batch_row - {run.batch_row or 0:d})"
    found = batch.store.summaries(where, batch.id, run.cast_list, run.task, order=order, limit=1)
    return found[0] if found else None
