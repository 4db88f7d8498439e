"""Stored runs. A `Store` sees only its owner's, so no caller can forget to ask whose a run is."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from camel_core.engine.run_log import Signal
from camel_core.errors import InputError
from camel_core.log.events import EVENT, Call, Ended, Event, Halted, Message, Steering
from camel_core.log.specs import SPEC, Spec
from camel_core.log.transcript import Transcript
from camel_core.settings import home
from camel_core.store.claims import Heartbeat, is_alive
from camel_core.store.database import Database
from camel_core.store.summaries import SUMMARY_COLUMNS, Summary, mentions
from camel_core.text import shorten, well_formed

INTERRUPTED = Halted(
    reason="interrupted", detail="The program ended in mid-run. Every finished message is kept."
)

_opening = threading.Lock()
_open: dict[Path, tuple[Database, Heartbeat]] = {}


class Store:
    def __init__(self, folder: Path | None = None, owner: str = "") -> None:
        file = (folder or home()).absolute() / "runs.sqlite"
        if file not in _open:
            with _opening:
                if (real := file.resolve()) not in _open:
                    database = Database(real)
                    _open[real] = database, Heartbeat(database)
                _open[file] = _open[real]
        self.database, self._heartbeat = _open[file]
        self.owner = owner

    def create(
        self, spec: Spec, events: Iterable[Event] = (), *, run_id: str = "", created: float = 0, **links: Any
    ) -> str:
        """`links` are `parent` and `branched_at`, or `batch` and `batch_row`."""
        with self.database.transaction() as connection:
            while not run_id or connection.execute("SELECT 1 FROM runs WHERE id = ?", (run_id,)).fetchone():
                run_id = secrets.token_hex(5)
            columns = {
                "id": run_id,
                "owner": self.owner,
                "created": created or time.time(),
                "pattern": spec.pattern,
                "cast_list": spec.cast,
                "task": shorten(spec.task, 200),
                "spec": spec.model_dump_json(),
                **links,
            }
            marks = ", ".join("?" * len(columns))
            connection.execute(
                f"INSERT INTO runs ({', '.join(columns)}) VALUES ({marks})", list(columns.values())
            )
            for event in events:
                _insert(connection, run_id, event)
        return run_id

    def keep_import(self, transcript: Transcript, **links: Any) -> str:
        """Stores a run from a file, under its own id if that is free."""
        events = list(transcript.events)
        if not transcript.ending:
            events.append(INTERRUPTED.model_copy(update={"seq": len(events)}))
        return self.create(transcript.spec, events, run_id=transcript.id, created=transcript.created, **links)

    def summaries(
        self, where: str = "1", *values: Any, order: str = "created DESC", limit: int = -1, offset: int = 0
    ) -> list[Summary]:
        self.notice_the_dead()
        sql = f"SELECT {SUMMARY_COLUMNS} FROM runs WHERE owner = ? AND ({where})"
        sql += f" ORDER BY {order} LIMIT ? OFFSET ?"
        return [Summary.of(row) for row in self.database.query(sql, self.owner, *values, limit, offset)]

    def summary(self, run_id: str) -> Summary:
        for found in self.summaries("id = ?", well_formed(run_id)):
            return found
        raise InputError(
            f"There is no run {shorten(run_id, 40)!r}. History and camel-studio runs list the stored ones."
        )

    def search(
        self, text: str = "", limit: int = 50, offset: int = 0, batches: bool = False
    ) -> list[Summary]:
        """Newest first. A batch's conversations would bury the rest, so they must be asked for."""
        where, values = mentions(text)
        where = where if batches else f"batch IS NULL AND {where}"
        return self.summaries(where, *values, limit=limit, offset=offset)

    def family(self, run_id: str) -> list[Summary]:
        """The run's oldest stored ancestor and everything that branched from it, oldest first."""
        related = """id IN (
            WITH RECURSIVE
            up(id) AS (SELECT ? UNION SELECT parent FROM runs JOIN up USING (id) WHERE parent IS NOT NULL),
            down(id) AS (SELECT id FROM up UNION SELECT runs.id FROM runs JOIN down ON parent = down.id)
            SELECT id FROM down)"""
        return self.summaries(related, run_id, order="+created")

    def load(self, run_id: str) -> Transcript:
        created = self.summary(run_id).created
        return Transcript(run_id, self.spec(run_id), self.events(run_id), created)

    def catch_up(self, transcript: Transcript) -> None:
        """Adds the events that were stored since the transcript was read."""
        self.summary(transcript.id)
        for event in self.events(transcript.id, len(transcript.events)):
            if event.seq < len(transcript.events):  # an overlapping rerun of the page has added it
                continue
            if transcript.ending:  # resumed, perhaps with other settings
                transcript.spec = self.spec(transcript.id)
            transcript.add(event)

    def spec(self, run_id: str) -> Spec:
        rows = self.database.query("SELECT spec FROM runs WHERE id = ? AND owner = ?", run_id, self.owner)
        if not rows:
            raise InputError(f"The run {run_id} has been deleted.")
        spec: Spec = self.parsed(SPEC, rows[0][0])
        return spec

    def events(self, run_id: str, start: int = 0) -> list[Event]:
        sql = "SELECT body FROM events JOIN runs ON run = id WHERE run = ? AND owner = ? AND seq >= ?"
        rows = self.database.query(f"{sql} ORDER BY seq", run_id, self.owner, start)
        return [self.parsed(EVENT, row[0]) for row in rows]

    def parsed(self, adapter: Any, body: str) -> Any:
        """Stored JSON as its model, or the error that says that the store is damaged."""
        try:
            return adapter.validate_json(body)
        except ValidationError as error:
            raise self.database.damaged("a record in it cannot be read") from error

    def delete(self, run_id: str) -> None:
        if self.summary(run_id).running:
            raise InputError("This run is still going. Stop it first, then delete it.")
        self.database.change("DELETE FROM runs WHERE id = ? AND claim IS NULL", run_id)

    def claim(self, run_id: str, spec: Spec | None = None) -> None:
        """Makes this process the run's only writer, with `spec` as its settings from here on."""
        self.notice_the_dead()
        with self.database.transaction() as connection:
            sql = (
                "UPDATE runs SET claim = ?, heartbeat = ?, signal = NULL, stop_reason = NULL, "
                "spec = coalesce(?, spec)"
            )
            values = (self._heartbeat.claim, time.time(), spec and spec.model_dump_json(), run_id, self.owner)
            if not connection.execute(f"{sql} WHERE id = ? AND owner = ? AND claim IS NULL", values).rowcount:
                raise InputError(
                    "This run is already going, here or in another window. Wait for it, or stop it first."
                )
            self._heartbeat.hold(run_id)

    def append(self, run_id: str, event: Event) -> None:
        """An ending gives up the claim in the same step, so no run is ever both ended and running."""
        with self.database.transaction() as connection:
            if not connection.execute(
                "SELECT 1 FROM runs WHERE id = ? AND claim = ?", (run_id, self._heartbeat.claim)
            ).fetchone():
                raise InputError(
                    "Another process has taken this run over. Open it again to see where it stands."
                )
            _insert(connection, run_id, event)
            if isinstance(event, Call):
                self.count_spending(event)
            if isinstance(event, Ended | Halted):
                self.release(run_id)

    def count_spending(self, call: Call) -> None:
        """Kept apart from the runs, so that deleting one does not give its tokens back."""
        self.database.change(
            "INSERT INTO spending VALUES (?, date('now'), ?, ?) ON CONFLICT (owner, day) "
            "DO UPDATE SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost",
            self.owner,
            call.usage.total,
            call.cost or 0,
        )

    def release(self, run_id: str) -> None:
        """A run that is let go without an ending is marked interrupted by whoever looks next."""
        self._heartbeat.held.discard(run_id)

    def notice_the_dead(self) -> None:
        """Marks as interrupted the runs whose process has gone."""

        def dead() -> list[str]:
            rows = self.database.query("SELECT id, claim, heartbeat FROM runs WHERE claim IS NOT NULL")
            mine = self._heartbeat
            return [
                row[0]
                for row in rows
                if not (row[0] in mine.held if row[1] == mine.claim else is_alive(row[1], row[2]))
            ]

        if dead():
            with self.database.transaction() as connection:
                for run_id in dead():
                    length = connection.execute(
                        "SELECT count(*) FROM events WHERE run = ?", (run_id,)
                    ).fetchone()[0]
                    _insert(connection, run_id, INTERRUPTED.model_copy(update={"seq": length}))

    def send_signal(self, run_id: str, signal: Signal) -> None:
        sql = "UPDATE runs SET signal = ? WHERE id = ? AND owner = ? AND claim IS NOT NULL"
        self.database.change(f"{sql} AND signal IS NOT 'stop'", signal, run_id, self.owner)

    def signal(self, run_id: str) -> Signal | None:
        rows = self.database.query("SELECT signal FROM runs WHERE id = ?", run_id)
        return rows[0][0] if rows else "stop"

    def post(self, run_id: str, event: Steering) -> None:
        """Leaves a note or a takeover for the run to take in before its next message."""
        self.summary(run_id)
        self.database.change("INSERT INTO inbox (run, body) VALUES (?, ?)", run_id, event.model_dump_json())

    def inbox(self, run_id: str) -> dict[int, Steering]:
        rows = self.database.query("SELECT id, body FROM inbox WHERE run = ? ORDER BY id", run_id)
        return {row[0]: self.parsed(EVENT, row[1]) for row in rows}


def _insert(connection: sqlite3.Connection, run_id: str, event: Event) -> None:
    """Adds an event, and keeps the run's summary in step with it."""
    connection.execute(
        "INSERT INTO events VALUES (?, ?, ?, ?)", (run_id, event.seq, event.type, event.model_dump_json())
    )
    values: tuple[object, ...]
    match event:
        case Call():
            change, values = "tokens = tokens + ?, cost = cost + ?", (event.usage.total, event.cost or 0)
        case Message():
            change, values = (
                "messages = messages + 1, flags = flags || ?",
                ("".join(f"{flag} " for flag in event.flags),),
            )
        case Ended() | Halted():
            change, values = "stop_reason = ?, claim = NULL, signal = NULL", (event.reason,)
        case _:
            return
    connection.execute(f"UPDATE runs SET {change} WHERE id = ?", (*values, run_id))
