"""Stored runs. A `Store` sees only its owner's, so no caller can forget to ask whose a run is."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from camel_core.errors import DamagedRecord, InputError
from camel_core.log.attachments import Attachment
from camel_core.log.events import EVENT, Call, Casting, Ended, Event, Halted, Judged, Steering
from camel_core.log.fields import changed
from camel_core.log.specs import SPEC, Spec
from camel_core.log.transcript import Transcript
from camel_core.log.upgrade import FORMAT, upgraded, without_gaps
from camel_core.settings import home
from camel_core.store.attachments import Attachments
from camel_core.store.claims import Heartbeat, is_alive
from camel_core.store.database import Database
from camel_core.store.erasing import clear_from_sidebars, erase_deleted, texts_of
from camel_core.store.event_rows import insert_event, rewrite_if_outdated
from camel_core.store.spending import tokens_spent
from camel_core.store.summaries import IS_VISIBLE, SUMMARY_COLUMNS, Summary, mentions
from camel_core.text import shorten, well_formed

Signal = Literal["stop", "pause"]
INTERRUPTED = Halted(
    reason="interrupted", detail="The program ended in mid-run. Every finished message is kept."
)
Parsed = TypeVar("Parsed")

_opening = threading.Lock()
# Each file is opened once a process, under whichever of its paths it is asked for.
_open: dict[Path, tuple[Database, Heartbeat]] = {}


class Store:
    def __init__(self, folder: Path | None = None, owner: str = "") -> None:
        """Opens the store in `folder`. Stores on the same file share one database and heartbeat."""
        file = (folder or home()).absolute() / "runs.sqlite"
        if file not in _open:
            with _opening:
                if (real := file.resolve()) not in _open:
                    database = Database(real)
                    _open[real] = database, Heartbeat(database)
                _open[file] = _open[real]
        self.database, self._heartbeat = _open[file]
        self.owner = owner
        self.attachments = Attachments(self.database, owner)

    def create(
        self, spec: Spec, events: Iterable[Event] = (), *, run_id: str = "", created: float = 0, **links: Any
    ) -> str:
        """Stores a new run and returns its id, which is `run_id` if that is free.

        `links` are `parent` and `branched_at`, or `batch` and `batch_row`.
        """
        with self.database.transaction() as connection:
            while not run_id or self.database.query("SELECT 1 FROM runs WHERE id = ?", run_id):
                run_id = secrets.token_hex(5)
            row = {
                "id": run_id,
                "owner": self.owner,
                "created": created or time.time(),
                "pattern": spec.pattern,
                "format": FORMAT,
                "cast_list": spec.title,
                "task": shorten(spec.task, 200),
                "spec": spec.model_dump_json(),
            }
            self.database.insert("runs", row | links)
            if spec.files:
                self.attachments.keep(spec.files, run=run_id)
            for event in events:
                insert_event(connection, run_id, event)
        return run_id

    def keep_import(self, transcript: Transcript, **links: Any) -> str:
        """Stores a run from a file, under its own id if that is free."""
        events = transcript.events if transcript.ending else [*transcript.events, INTERRUPTED]
        return self.create(transcript.spec, events, run_id=transcript.id, created=transcript.created, **links)

    def summaries(
        self, where: str = "1", *values: Any, order: str = "created DESC", limit: int = -1, offset: int = 0
    ) -> list[Summary]:
        """Returns the owner's runs that meet an SQL condition, which takes `values`."""
        self.mark_abandoned_runs()
        sql = f"SELECT {SUMMARY_COLUMNS} FROM runs WHERE owner = ? AND {IS_VISIBLE} AND ({where})"
        sql += f" ORDER BY {order} LIMIT ? OFFSET ?"
        return [Summary.of(row) for row in self.database.query(sql, self.owner, *values, limit, offset)]

    def find(self, run_id: str) -> Summary | None:
        return next(iter(self.summaries("id = ?", well_formed(run_id))), None)

    def summary(self, run_id: str) -> Summary:
        """Returns a run's summary, or raises InputError if the owner has no such run."""
        if found := self.find(run_id):
            return found
        raise InputError(
            f"There is no run {shorten(run_id, 40)!r}. History and camel-studio runs list the stored ones."
        )

    def running(self) -> list[Summary]:
        """Returns the runs that are going, without the conversations of batches."""
        return self.summaries("claim IS NOT NULL AND batch IS NULL")

    def search(
        self, text: str = "", limit: int = 50, offset: int = 0, batches: bool = False
    ) -> list[Summary]:
        """Returns the runs that mention each word of the text, newest first.

        Without `batches`, a batch's conversations come last, and are left out if the text is empty.
        """
        where, values = mentions(text)
        if not (batches or values):
            where = "batch IS NULL"
        order = "batch IS NOT NULL, created DESC" if values and not batches else "created DESC"
        return self.summaries(where, *values, order=order, limit=limit, offset=offset)

    def family(self, run_id: str) -> list[Summary]:
        """Returns the run's oldest stored ancestor and everything that branched from it, oldest first."""
        related = """id IN (
            WITH RECURSIVE
            up(id) AS (SELECT ? UNION SELECT parent FROM runs JOIN up USING (id) WHERE parent IS NOT NULL),
            down(id) AS (SELECT id FROM up UNION SELECT runs.id FROM runs JOIN down ON parent = down.id)
            SELECT id FROM down)"""
        return self.summaries(related, run_id, order="+created")  # the plus keeps SQLite off an index

    def load(self, run_id: str) -> Transcript:
        """Returns a run's transcript. If its process has died, it is first marked as interrupted."""
        self.summary(run_id)  # raises if the owner has no such run, and marks one whose process died
        return self.read(run_id)

    def load_to_export(self, run_id: str) -> Transcript:
        """Returns a run's transcript, including the notes that still wait in its inbox."""
        return self.load(run_id).with_notes(self.inbox(run_id).values())

    def read(self, run_id: str) -> Transcript:
        """Returns a run's transcript, without checking whether its process still lives."""
        sql = "SELECT CAST(spec AS BLOB), created, format FROM runs WHERE id = ? AND owner = ?"
        rows = self.database.query(sql, run_id, self.owner)
        if not rows:
            raise InputError(f"The run {run_id} has been deleted.")
        body, created, version = rows[0]
        spec = parsed(SPEC, body, f"run {run_id}")
        events = upgraded(without_gaps(self.events(run_id)), spec, version)
        return Transcript(run_id, self.attachments.filled(spec), events, created)

    def _stored_spec(self, run_id: str) -> Spec:
        """Returns a run's spec without its files' bytes."""
        body = self.database.value("SELECT CAST(spec AS BLOB) FROM runs WHERE id = ?", run_id)
        return parsed(SPEC, body, f"run {run_id}")

    def why_it_ended(self, run_id: str) -> str:
        """Returns the detail of a run's ending, or why the run cannot be read."""
        try:
            return getattr(self.load(run_id).ending, "detail", "")
        except DamagedRecord as error:
            return str(error)

    def catch_up(self, transcript: Transcript) -> None:
        """Adds the events that a running run has stored since the transcript was read."""
        self.summary(transcript.id)  # raises if the owner has no such run
        for event in self.events(transcript.id, len(transcript.events)):
            transcript.add(event)

    def events(self, run_id: str, start: int = 0) -> list[Event]:
        """Returns a run's events from `start` on, in the order of writing: format 1 could misnumber one."""
        sql = """SELECT CAST(body AS BLOB) FROM events JOIN runs ON run = id
            WHERE run = ? AND owner = ? AND seq >= ? ORDER BY events.rowid"""
        bodies = self.database.column(sql, run_id, self.owner, start)
        return [parsed(EVENT, body, f"run {run_id}") for body in bodies]

    def delete(self, run_id: str) -> None:
        """Deletes a run that is not going, with its traces in sidebars and in old copies of the store."""
        if self.summary(run_id).running:
            raise InputError("This run is still going. Stop it first, then delete it.")
        with self.database.transaction() as connection:
            with suppress(DamagedRecord):
                clear_from_sidebars(self.database, self.owner, texts_of(self._stored_spec(run_id)))
            connection.execute("DELETE FROM runs WHERE id = ? AND claim IS NULL", (run_id,))
        erase_deleted(self.database)

    def restore_files(self, run: Transcript, files: list[Attachment]) -> None:
        """Attaches those of these files that an imported run refers to, but whose bytes it lacks."""
        missing = {file.sha256 for file in run.spec.files if file.left_out}
        originals = [file for file in files if file.sha256 in missing]
        self.revise(run.id, changed(run.spec, files=[*run.spec.files, *originals]))

    def revise(self, run_id: str, spec: Spec) -> None:
        """Stores the settings with which a run is to go on."""
        self.summary(run_id)  # raises if the owner has no such run
        with self.database.transaction() as connection:
            connection.execute("UPDATE runs SET spec = ? WHERE id = ?", (spec.model_dump_json(), run_id))
            self.attachments.keep(spec.files, run=run_id)

    def files_of(self, run_id: str) -> list[Attachment]:
        """Returns a run's files as they are now, without reading its log."""
        return self.attachments.filled(self._stored_spec(run_id)).files

    def claim(self, run_id: str, spec: Spec) -> Transcript:
        """Makes this process the run's only writer, with `spec` as its settings from here on."""
        with self.database.transaction() as connection:
            if self.summary(run_id).running:
                raise InputError(
                    "This run is already going, here or in another window. Wait for it, or stop it first."
                )
            state = self.read(run_id)
            rewrite_if_outdated(connection, state)
            sql = """UPDATE runs SET claim = ?, heartbeat = ?, signal = NULL, stop_reason = NULL, spec = ?
                WHERE id = ?"""
            connection.execute(sql, (self._heartbeat.claim, time.time(), spec.model_dump_json(), run_id))
            if spec.files != state.spec.files:
                self.attachments.keep(spec.files, run=run_id)
            state.spec = self.attachments.filled(spec)
            self._heartbeat.hold(run_id)
        return state

    def append(self, run_id: str, event: Event) -> Event:
        """Logs an event of a claimed run, and returns it with its `seq`. An ending gives up the claim."""
        tokens = tokens_spent(event, lambda: self.events(run_id)) if isinstance(event, Call) else 0
        with self.database.transaction() as connection:
            if self.database.value("SELECT claim FROM runs WHERE id = ?", run_id) != self._heartbeat.claim:
                raise InputError(
                    "Another process has taken this run over. Open it again to see where it stands."
                )
            event = insert_event(connection, run_id, event, tokens)
            if isinstance(event, Call):
                self.count_spending(tokens, event.cost)
            if isinstance(event, Casting):  # the cast gives the title that lists show
                title = self.read(run_id).spec.title
                connection.execute("UPDATE runs SET cast_list = ? WHERE id = ?", (title, run_id))
            if isinstance(event, Ended | Halted):
                self.release(run_id)
        return event

    def grade(self, run: Transcript, verdicts: Callable[[Judged | None], Judged]) -> None:
        """Logs the judge's verdicts and adds them to `run`. Raises InputError if the run has gone on since.

        `verdicts` gets the latest stored verdicts, if any, and returns the new ones.
        """
        with self.database.transaction() as connection:
            stored = self.read(run.id)
            if not stored.ending or stored.ending != run.ending:
                raise InputError("This run has moved on in another window. Judge it when it has ended.")
            rewrite_if_outdated(connection, stored)
            added = insert_event(connection, run.id, verdicts(stored.last_judged))
        for event in [*stored.events[len(run.events) :], added]:
            run.add(event)

    def spent_today(self) -> tuple[int, float]:
        """Returns the owner's tokens and cost for this day, in UTC."""
        sql = "SELECT tokens, cost FROM spending WHERE owner = ? AND day = date('now')"
        rows = self.database.query(sql, self.owner)
        return (rows[0]["tokens"], rows[0]["cost"]) if rows else (0, 0)

    def count_spending(self, tokens: int, cost: float | None) -> None:
        """Adds to the owner's spending today. Deleting a run does not give its tokens back."""
        sql = """INSERT INTO spending VALUES (?, date('now'), ?, ?) ON CONFLICT (owner, day)
            DO UPDATE SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost"""
        self.database.change(sql, self.owner, tokens, cost or 0)

    def release(self, run_id: str) -> None:
        """Gives up a run. If it has no ending, whoever looks next marks it as interrupted."""
        self._heartbeat.held.discard(run_id)

    def mark_abandoned_runs(self) -> None:
        """Marks as interrupted the runs whose process has gone."""
        if self._abandoned_runs():  # asked twice, so that a reader seldom takes the write lock
            with self.database.transaction(upkeep=True) as connection:
                for run_id in self._abandoned_runs():
                    insert_event(connection, run_id, INTERRUPTED)

    def _abandoned_runs(self) -> list[str]:
        """Returns the ids of claimed runs that this process has released, or whose process has died."""
        abandoned = []
        sql = "SELECT id, claim, heartbeat FROM runs WHERE claim IS NOT NULL"
        for run_id, claim, heartbeat in self.database.query(sql):
            is_ours = claim == self._heartbeat.claim
            is_going = run_id in self._heartbeat.held if is_ours else is_alive(claim, heartbeat)
            if not is_going:
                abandoned.append(run_id)
        return abandoned

    def send_signal(self, run_id: str, signal: Signal) -> None:
        """Asks a running run to stop or pause. A pause never replaces a stop."""
        sql = "UPDATE runs SET signal = ? WHERE id = ? AND owner = ? AND claim IS NOT NULL"
        self.database.change(f"{sql} AND signal IS NOT 'stop'", signal, run_id, self.owner)

    def signal(self, run_id: str) -> Signal | None:
        """Returns what a run has been asked to do. One that has been deleted is to stop."""
        rows = self.database.query("SELECT signal FROM runs WHERE id = ?", run_id)
        return rows[0][0] if rows else "stop"

    def post(self, run_id: str, event: Steering) -> None:
        """Leaves a note or a takeover for the run to take in before its next message."""
        self.summary(run_id)  # raises if the owner has no such run
        self.database.change("INSERT INTO inbox (run, body) VALUES (?, ?)", run_id, event.model_dump_json())

    def inbox(self, run_id: str) -> dict[int, Steering]:
        """Returns what has been posted to a run and not yet taken in, by its number in the inbox."""
        sql = "SELECT id, CAST(body AS BLOB) FROM inbox WHERE run = ? ORDER BY id"
        rows = self.database.query(sql, run_id)
        return {number: cast(Steering, parsed(EVENT, body, f"run {run_id}")) for number, body in rows}

    def remove_from_inbox(self, number: int) -> None:
        self.database.change("DELETE FROM inbox WHERE id = ?", number)


def parsed(adapter: TypeAdapter[Parsed], body: bytes | str, what: str) -> Parsed:
    """Reads stored JSON, or raises DamagedRecord about `what`.

    Pass bytes where possible, so that damage is found here and not decoded as other text.
    """
    try:
        return adapter.validate_json(body)
    except ValidationError as error:
        raise DamagedRecord(
            f"The stored {what} is damaged, and has been left as it is. Nothing else is affected. "
            "Delete it, or restore the store from a backup."
        ) from error
