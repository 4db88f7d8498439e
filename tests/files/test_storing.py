"""Files come in by the command, are stored once, travel with exports, and go with their last use."""

import json
from pathlib import Path

import pytest

from camel_core import RolePlaying
from camel_core.errors import DamagedRecord, InputError
from camel_core.exchange.run_record import as_record, from_record
from camel_core.exchange.scenarios import read_scenario, scenario_file
from camel_core.log.fields import build
from camel_core.log.specs import QueueSpec, ReflectSpec, RolePlaySpec
from camel_core.store.batches import load_batch
from camel_core.store.runs import Store
from camel_core.store.saved import SavedItems
from camel_core.store.sheet_batches import batch_for
from camel_core.workspace.reading import attach
from tests.support.command import PLAY
from tests.support.guided import plan, reviewer

NOTES = attach("notes.txt", b"The desk is made of walnut.")
SALES = attach("sales.csv", b"shop,units\nNorth,5\n")
PAIR = {"assistant": "Joiner", "user": "Teacher", "task": "Build a desk."}


def spec(*files):
    return build(RolePlaySpec, {**PAIR, "files": list(files)})


def stored(store=None):
    return sorted(row[0] for row in (store or Store()).database.query("SELECT data FROM files"))


@pytest.fixture
def options(server):
    for file in (NOTES, SALES):
        Path(file.name).write_bytes(file.data)
    server.script |= {"planner": [plan(("work", "Build it."))], "user": reviewer()}
    return ["--file", "notes.txt", "--file", "sales.csv", "--turns", 1, *server.options()]


def test_the_command_says_what_it_read_and_takes_a_file_once(cli, options):
    Path("t.py").write_text("assert True\n")
    outcome = cli(*PLAY, *options, "--file", "./notes.txt", "--require", "Name the wood.", "--tests", "t.py")
    assert outcome.err.startswith("Read notes.txt: 6 words\nRead sales.csv: 1 row, 2 columns\n")
    kept = Store().load(Store().summaries()[0].id).spec
    assert (kept.files, kept.requirements, kept.tests) == ([NOTES, SALES], ["Name the wood."], "assert True")


def test_a_bad_file_is_refused_before_any_call(cli, options, server):
    Path("empty").mkdir()
    Path("old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    for name, words in (("old.doc", "damaged"), ("gone.txt", "Check the path"), ("empty", "no file")):
        outcome = cli(*PLAY, *options, "--file", name)
        assert (outcome.code, words in outcome.err) == (2, True)
    assert (server.requests, stored()) == ([], [])


def test_a_name_stands_for_one_file_and_a_queue_takes_none():
    assert spec(NOTES, NOTES).files == [NOTES]
    with pytest.raises(InputError, match=r"Two different files are called notes\.txt"):
        spec(NOTES, attach("notes.txt", b"Other."))
    with pytest.raises(InputError, match="more than 50 MB together"):
        spec(NOTES.but(size=30_000_000), SALES.but(size=30_000_000))
    with pytest.raises(InputError, match="queue cannot read files"):
        build(QueueSpec, {**PAIR, "files": [NOTES]})


@pytest.mark.parametrize("tests", ["assert True", "t.py", Path("t.py")])
def test_python_callers_give_paths(options, server, tests):
    Path("t.py").write_text("assert True\n")
    given = {"files": [Path("notes.txt")], "requirements": ["Name the wood."], "tests": tests}
    from langchain_core.language_models import FakeListChatModel

    model = FakeListChatModel(responses=[])
    kept = RolePlaying("Joiner", "Teacher", task_prompt="A desk.", model=model, **given).transcript.spec
    assert (kept.files, kept.requirements, kept.tests) == ([NOTES], ["Name the wood."], "assert True")


def test_a_run_needs_no_path_later_and_travels_whole(cli, options, tmp_path, monkeypatch):
    played = cli(*PLAY, *options, "--json", "--with-files")
    assert "Read notes.txt" not in played.err
    Path("notes.txt").unlink()
    branch = cli("fork", played.record["id"], "--at", 1, "--json").record
    assert Store().load(branch["id"]).spec.files == [NOTES, SALES]
    assert stored() == sorted([NOTES.data, SALES.data])

    Path("run.json").write_text(played.out)
    monkeypatch.setenv("CAMEL_HOME", str(tmp_path / "other"))
    assert cli("import", "run.json").out.strip() == played.record["id"]
    assert cli("export", played.record["id"], "--format", "json", "--with-files").record == played.record
    assert Store().load(played.record["id"]).spec.files == [NOTES, SALES]


@pytest.mark.parametrize("out", ["all.json", "all.jsonl", "all.zip"])
def test_a_dataset_holds_a_file_once_and_every_row_gets_it_back(cli, options, tmp_path, monkeypatch, out):
    Path("tasks.csv").write_text("assistant,user,task\n" + "".join(f"A,B,Desk {n}.\n" for n in range(11)))
    records = cli(
        "batch", "tasks.csv", *options, "--json", "--with-files", "--out", out, "--format", "records"
    ).record
    assert ["attachments" in record for record in records] == [True] + [False] * 10
    monkeypatch.setenv("CAMEL_HOME", str(tmp_path / "other"))
    batch_id = cli("import", out).out.strip()
    assert [Store().load(record["id"]).spec.files for record in records] == [[NOTES, SALES]] * 11
    cli("batches", "--delete", batch_id)
    assert stored() == []


def test_a_file_goes_with_the_last_thing_that_uses_it():
    store = Store()
    items = SavedItems(store, "scenario")
    first, second = store.create(spec(NOTES, SALES)), store.create(spec(NOTES.but(name="copy.txt")))
    batch = batch_for(store, "sheet", [PAIR], spec(NOTES))
    items.put("sidebar", "{}", [NOTES])
    store.delete(first)
    assert stored() == [NOTES.data]
    store.delete(second)
    assert load_batch(store, batch.id).spec.files == [NOTES]
    batch.delete()
    items.put("sidebar", "changed")
    assert items.files("sidebar") == [NOTES]
    items.put("sidebar", "changed", [SALES, NOTES])
    assert items.files("sidebar") == [SALES, NOTES]
    items.put("sidebar", "changed", [SALES])
    assert stored() == [SALES.data]
    items.remove("sidebar")
    assert stored() == []


def test_a_run_that_goes_on_with_other_files_lets_the_old_ones_go():
    store = Store()
    store.claim(run_id := store.create(spec(NOTES)), spec(SALES))
    assert (store.read(run_id).spec.files, stored()) == ([SALES], [SALES.data])


def test_a_hash_does_not_fetch_another_owners_file():
    mine, theirs = Store(owner="a@example.org"), Store(owner="b@example.org")
    record = as_record(mine.load(mine.create(spec(NOTES))))
    named = NOTES.but(data=b"")
    with pytest.raises(InputError, match="not stored"):
        theirs.create(spec(named))
    with pytest.raises(InputError, match="not stored"):
        SavedItems(theirs, "form").put("sidebar", "{}", [named])
    with pytest.raises(DamagedRecord):
        theirs.attachments.filled(spec(named))
    bare = mine.create(from_record(record, "run.json").spec)
    assert mine.load(bare).spec.files[0].data == b""
    mine.delete(bare)
    theirs.delete(theirs.create(spec(NOTES)))
    assert (theirs.summaries(), mine.load(record["id"]).spec.files) == ([], [NOTES])


@pytest.mark.parametrize("packed", ["T3RoZXIu", "é", 5, None])
def test_a_changed_file_in_an_export_is_refused(packed):
    record = as_record(Store().load(Store().create(spec(NOTES))))
    with pytest.raises(InputError, match="damaged or changed"):
        from_record({**record, "attachments": {NOTES.sha256: packed}}, "run.json")


def test_a_damaged_file_is_named_and_attaching_it_again_repairs_it():
    store = Store()
    run_id = store.create(spec(NOTES))
    store.database.change("UPDATE files SET data = x'00'")
    with pytest.raises(DamagedRecord, match=r"notes\.txt"):
        store.load(run_id)
    store.create(spec(NOTES))
    assert store.load(run_id).spec.files == [NOTES]


def test_a_scenario_carries_its_files():
    exported = scenario_file("Desk", spec(NOTES), with_files=True)
    assert read_scenario(exported.encode(), "f")[1].files == [NOTES]
    assert "attachments" not in json.loads(scenario_file("Desk", spec()))


def test_a_scenario_without_its_files_leaves_out_a_reflections_documents_too():
    checked = ReflectSpec(task="Check it.", tools=["documents"], documents={"notes.txt": "The code is 4711."})
    assert "4711" not in scenario_file("Check", checked)
    assert "4711" in scenario_file("Check", checked, with_files=True)
