import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from camel_core.log.sent import what_was_sent
from camel_core.store.runs import Store
from tests.support.command import ROOT

FROZEN = ROOT / "tests" / "frozen"
KILLED_AT = """
import os, sqlite3, sys
from camel_core.store.runs import Store

connect = sqlite3.connect

def doomed(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda statement: sys.argv[1] in statement and os._exit(9))
    return connection

sqlite3.connect = doomed
if sys.argv[1] == "the copy":
    os.replace = lambda *_: os._exit(9)
store = Store()
run = store.load(store.summaries()[0].id)
store.claim(run.id, run.spec)
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def test_a_store_is_copied_aside_before_it_is_migrated(home):
    before = contents(shutil.copy(FROZEN / "1" / "runs.sqlite", home))
    Store()
    assert (contents(home / "runs.format-1.sqlite"), contents(home / "runs.sqlite")[0]) == (before, 5)


@pytest.mark.parametrize(
    "moment", ["the copy", "RENAME COLUMN", "user_version = 2", "CREATE TRIGGER", "INSERT INTO events"]
)
def test_a_kill_during_the_migration_loses_nothing(home, tmp_path, moment):
    for folder in (home, tmp_path):
        shutil.copy(FROZEN / "1" / "runs.sqlite", folder)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, moment], cwd=ROOT).returncode == 9
    killed, spared = (
        [store.load(run.id).events for run in store.summaries()] for store in (Store(), Store(tmp_path))
    )
    assert (killed, len(killed)) == (spared, 9)
    assert contents(home / "runs.format-1.sqlite") == contents(tmp_path / "runs.format-1.sqlite")


def test_a_store_with_a_gap_in_a_log_opens_and_that_run_goes_on(home, cli, server):
    shutil.copy(FROZEN / "1-gap" / "runs.sqlite", home)
    broken, sound = cli("runs", "--json").record
    assert (broken["stop_reason"], broken["messages"], sound["stop_reason"]) == (
        "interrupted",
        5,
        "turn_limit",
    )
    exported = cli("export", broken["id"], "--format", "json").record
    assert [event["seq"] for event in exported["events"]] == list(range(16))
    server.script = {
        "user": ["Instruction: Oil leg {n}.\nInput: None"],
        "assistant": ["Solution: Leg {n} shines."],
    }
    assert len(cli("resume", broken["id"], "--base-url", server.url, "--json").record["messages"]) == 12
    run = Store().load(broken["id"])
    heard = [what_was_sent(run.events, entry.calls[0])[-1][1] for entry in run.entries[1:]]
    assert heard == [message.text for message in run.messages[:-1]]
