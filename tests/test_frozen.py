"""What each released format stored must still open, whole, and go on."""

import json
import shutil
from pathlib import Path

import pytest

from camel_core.exchange.formats import FORMATS
from camel_core.exchange.run_record import as_record, from_record
from camel_core.exchange.scenarios import read_scenario
from camel_core.log.specs import SPEC
from camel_core.patterns.act.role_files import from_yaml
from camel_core.store.runs import Store
from camel_core.store.saved import SavedItems
from tests.support.scripted import Cast

FROZEN = Path(__file__).parent / "frozen" / "1"
RECORDS = [json.loads(line) for line in (FROZEN / "runs.jsonl").read_text(encoding="utf-8").splitlines()]


def holds(now, then):
    """Later versions may add fields, and nothing else."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.fixture
def store(tmp_path):
    shutil.copy(FROZEN / "runs.sqlite", tmp_path)
    return Store(tmp_path)


def test_there_is_a_run_of_every_pattern():
    assert {record["spec"]["pattern"] for record in RECORDS} == {
        "role_play",
        "queue",
        "compare",
        "tool_use",
        "act",
        "reflect",
    }


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["spec"]["pattern"])
def test_the_store_and_the_export_open_whole_and_replay(store, record):
    for run in (store.load(record["id"]), from_record(record, "frozen")):
        assert holds(as_record(run), record)
        assert all(kind.write(run) for kind in FORMATS.values())
        cast = Cast()
        again = cast.run(run.spec, run.events[:-1])
        assert (again.stop_reason, again.result, cast.calls) == (record["stop_reason"], record["result"], 0)


def test_saved_scenarios_and_roles_open(store):
    assert read_scenario((FROZEN / "scenario.json").read_bytes(), "frozen")[1].task == "Build a desk."
    assert SPEC.validate_json(SavedItems(store, "scenario").items()["Desk"]).plan
    assert (
        from_yaml(SavedItems(store, "role").items()["Runnable coder"].encode(), "frozen").actions[1].runs_code
    )
