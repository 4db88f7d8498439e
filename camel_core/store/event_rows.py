"""Writes events into a run's log, and keeps the run's row in step, so that a list of runs reads no logs."""

import sqlite3

from camel_core.log.events import Call, Ended, Event, Halted, Message
from camel_core.log.transcript import Transcript
from camel_core.log.upgrade import FORMAT
from camel_core.store.scores import keep_score


def insert_event(connection: sqlite3.Connection, run_id: str, event: Event, tokens: int = 0) -> Event:
    """Adds an event at the log's end, and returns it with that place as its `seq`.

    `tokens` replaces a call's own count, where that had to be estimated.
    """
    event = event.but(seq=_next_seq(connection, run_id))
    _write(connection, run_id, event)
    keep_score(connection, run_id, event)
    match event:
        case Call():
            # Drafts are written at the same time, one in each slot, so only the first one's time counts.
            seconds = 0 if event.slot else event.seconds
            sql = "UPDATE runs SET tokens = tokens + ?, cost = cost + ?, seconds = seconds + ? WHERE id = ?"
            connection.execute(sql, (tokens or event.usage.total, event.cost or 0, seconds, run_id))
        case Message():
            sql = "UPDATE runs SET messages = messages + 1, flags = flags || ? WHERE id = ?"
            connection.execute(sql, ("".join(f"{flag} " for flag in event.flags), run_id))
        case Ended() | Halted():
            sql = "UPDATE runs SET stop_reason = ?, claim = NULL, signal = NULL WHERE id = ?"
            connection.execute(sql, (event.reason, run_id))
    return event


def rewrite_if_outdated(connection: sqlite3.Connection, run: Transcript) -> None:
    """Replaces a stored log that is of an older format, or has gaps, with `run`'s upgraded events."""
    version = connection.execute("SELECT format FROM runs WHERE id = ?", (run.id,)).fetchone()[0]
    if version == FORMAT and _next_seq(connection, run.id) == len(run.events):
        return
    connection.execute("DELETE FROM events WHERE run = ?", (run.id,))
    for event in run.events:
        _write(connection, run.id, event)
    connection.execute("UPDATE runs SET format = ? WHERE id = ?", (FORMAT, run.id))


def _next_seq(connection: sqlite3.Connection, run_id: str) -> int:
    sql = "SELECT coalesce(max(seq) + 1, 0) FROM events WHERE run = ?"
    return int(connection.execute(sql, (run_id,)).fetchone()[0])


def _write(connection: sqlite3.Connection, run_id: str, event: Event) -> None:
    row = run_id, event.seq, event.type, event.model_dump_json()
    connection.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)
