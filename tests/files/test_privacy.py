"""An export holds the person's files and paths only if they ask, and what is deleted leaves the disk."""

import json
import shutil
from base64 import b64encode
from pathlib import Path

import pytest

from camel_core.exchange.run_record import as_json, from_record
from camel_core.exchange.scenarios import read_scenario, scenario_file
from camel_core.log.specs import ReflectSpec
from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from camel_core.store.saved import SavedItems
from camel_core.store.sheet_batches import batch_for
from camel_core.workspace.reading import attach
from tests.support.command import PLAY, ROOT
from tests.support.guided import plan, reviewer
from tests.support.scripted import Cast, role_play, scene

LEASE = b"The rent is 900 euros.\n\nThe safe opens with marzipan."


@pytest.fixture
def played(cli, server, tmp_path):
    (path := tmp_path / "private" / "lease.txt").parent.mkdir()
    path.write_bytes(LEASE)
    server.script = {"planner": [plan(("question", "Rent?"))], "assistant": ["900 [S1]."], "user": reviewer()}
    outcome = cli(*PLAY, "--file", path, "--json", *server.options())
    assert "marzipan" in server.prompts("assistant")[0]
    return outcome


def test_a_record_has_the_files_and_their_paths_only_on_request(played, cli):
    export = "export", played.record["id"], "--format", "json"
    whole, secrets = cli(*export, "--with-files").out, ("marzipan", "private", b64encode(LEASE).decode())
    for secret in secrets:
        assert secret in whole and secret not in played.out + cli(*export).out
    assert [(one["file"], one["quote"]) for one in played.record["citations"]] == [
        ("lease.txt", "The rent is 900 euros.")
    ]
    assert cli("export", played.record["id"], "--format", "md", "--with-files").code == 2


def test_a_record_without_its_files_opens_and_asks_for_them_to_go_on(played, cli, monkeypatch, tmp_path):
    Path("run.json").write_text(played.out)
    assert "already here" in cli("import", "run.json").err
    monkeypatch.setenv("CAMEL_HOME", str(tmp_path / "other"))
    assert cli("import", "run.json", "--json").record == played.record
    run_id = played.record["id"]
    assert "900" in cli("export", run_id, "--format", "html").out
    follow_up = "resume", run_id, "--note", "Rent again?", "--trust", "--json"
    refused = cli(*follow_up)
    assert refused.code == 2 and "lease.txt" in refused.err and "Attach" in refused.err
    assert cli(*follow_up, "--file", "private/lease.txt").record["stop_reason"] == "done"
    assert [(file.name, file.data) for file in Store().load(run_id).spec.files] == [("lease.txt", LEASE)]


def test_a_reflections_documents_are_left_out_too():
    spec = ReflectSpec(task="Rent?", draft="900.", documents={"/home/ann/lease.txt": LEASE.decode()})
    text = as_json(Store().load(Store().create(spec)))
    assert "marzipan" not in text and "/home/ann" not in text
    assert [file.name for file in from_record(json.loads(text), "f").spec.files] == ["lease.txt"]


def test_a_scenario_names_no_folder_and_keeps_namesakes_apart():
    files = [attach(r"C:\Users\ann\2024\rent.txt", b"800"), attach("/home/ann/2025/rent.txt", LEASE)]
    bot = {"name": "Bot", "played_by": "bot", "function": "/home/ann/bot.py:reply"}
    models = {"default": {"name": "local:/home/ann/model.gguf"}}
    spec = scene("Cy", bot, files=files, tools_from="~/ann/tools.py", mcp="../ann/mcp.json", models=models)
    text = scenario_file("Rent", spec)
    assert "ann" not in text and "attachments" not in text
    names = [(file.name, file.left_out) for file in read_scenario(text.encode(), "f")[1].files]
    assert names == [("2024/rent.txt", True), ("2025/rent.txt", True)]
    assert read_scenario(scenario_file("Rent", spec, with_files=True).encode(), "f")[1].files == files


def on_disk(words):
    return [file.name for file in Path("home").rglob("*") if file.is_file() and words in file.read_bytes()]


def test_a_deleted_run_leaves_the_write_ahead_log_and_the_sidebar():
    store, file = Store(), attach("lease.txt", LEASE)
    spec = role_play(task="Hide the quince.", files=[file], requirements=["Name the medlar."])
    run_id = store.create(spec, Cast(assistant=["Solution: Under the damson."]).run(role_play()).events)
    typed = {
        "f:task": spec.task,
        "f:files": [file.model_dump()],
        "f:style": "auto",
        "f:tests": "assert unsent",
    }
    forms = SavedItems(store, "form")
    forms.put("f", json.dumps(typed | {"f:replaced": {"f:lines": "Name the medlar.\n"}}), [file])
    secrets = b"quince", b"marzipan", b"medlar", b"damson"
    assert all(map(on_disk, secrets))
    store.delete(run_id)
    assert not any(map(on_disk, secrets))
    kept = {"f:files": [], "f:style": "auto", "f:tests": "assert unsent", "f:replaced": {}}
    assert json.loads(forms.get("f")) == kept


def test_a_deleted_batch_or_scenario_leaves_the_disk():
    store, row = Store(), {"assistant": "A", "user": "B", "task": "Hide the quince."}
    batch = batch_for(store, "rows.csv", [row], role_play())
    upload = {"name": "rows.csv", "data": "medlar"}
    SavedItems(store, "form").put("sheet", json.dumps({"s:typed": {"rows": [row]}, "s:file": upload}))
    batch.delete()
    assert on_disk(b"quince") == on_disk(b"medlar") == []
    (scenarios := SavedItems(store, "scenario")).put("Mine", "damson")
    scenarios.remove("Mine")
    assert on_disk(b"damson") == []


@pytest.mark.parametrize("version", ["1", "4"])
def test_what_is_deleted_leaves_the_copy_that_a_migration_made(version):
    Path("home").mkdir()
    shutil.copy(ROOT / "tests/frozen" / version / "runs.sqlite", "home")
    store = Store()
    first, *others = store.summaries("batch IS NULL AND parent IS NULL")
    doomed = [run.id for run in store.family(first.id)] + [batch.id for batch in stored_batches(store)]
    copy = f"runs.format-{version}.sqlite"
    assert all(copy in on_disk(name.encode()) for name in doomed)
    for run in store.family(first.id):
        store.delete(run.id)
    for batch in stored_batches(store):
        batch.delete()
    assert not any(copy in on_disk(name.encode()) for name in doomed)
    assert copy in on_disk(others[0].id.encode())
