"""An import is whole or absent, and what is already stored is not stored again."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from camel_core.batches import importing
from camel_core.store.runs import Store
from tests.batches.test_exports import RECORD
from tests.support.command import PLAY, spawn, wait_until
from tests.support.limits import limited
from tests.support.scripted import role_play


def records(count):
    return [{**RECORD, "id": str(number), "original_task": f"Books {number}."} for number in range(count)]


def written(name, content, **options):
    Path(name).write_text(json.dumps(content, **options))
    return name


def in_the_file():
    """Also the runs that no list shows."""
    return Store().database.query("SELECT count(*) FROM runs")[0][0]


def listed(cli):
    return [batch["size"] for batch in cli("batches", "--json").record], len(cli("runs", "--json").record)


def test_a_killed_import_is_absent_and_can_be_made_again(cli):
    with spawn("import", written("many.json", records(1500))) as process:
        wait_until(lambda: in_the_file() > 3)
        process.kill()
    assert (0 < in_the_file() < 1500, listed(cli)) == (True, ([], 0))
    assert cli("runs", "--search", "books").out == "No run matches.\n"
    assert cli("import", "many.json").code == 0
    assert (listed(cli), in_the_file()) == (([1500], 1500), 1500)


def test_an_import_that_meets_a_full_disk_is_absent(cli):
    outcome = limited("import", written("many.json", records(300)), file_bytes=400_000)
    assert (outcome.code, "free space" in outcome.err, listed(cli)) == (1, True, ([], 0))
    cli("import", "many.json")
    assert (listed(cli), in_the_file()) == (([300], 300), 300)


def test_others_write_during_an_import_and_do_not_see_it(cli, monkeypatch):
    read, seen = importing._read, []

    def interrupted(name, *source):
        if name.startswith("Record 3 of many"):
            seen.append((limited("import", written("one.json", RECORD)).code, listed(cli), in_the_file()))
        return read(name, *source)

    monkeypatch.setattr(importing, "_read", interrupted)
    cli("import", written("many.json", records(4)))
    assert (seen, listed(cli)) == ([(0, ([], 1), 3)], ([4], 5))


def test_a_repeat_is_recognised_however_it_was_saved(cli):
    first = cli("import", written("a.json", records(3)))
    written("b.json", records(3), indent=2, sort_keys=True)
    Path("c.jsonl").write_text("\n".join(map(json.dumps, records(3))))
    with zipfile.ZipFile("d.zip", "w") as archive:
        for record in records(3):
            archive.writestr(f"{record['id']}.json", json.dumps(record))
    for name in ("a.json", "b.json", "c.jsonl", "d.zip"):
        again = cli("import", name)
        assert (again.code, again.out, "already imported" in again.err) == (0, first.out, True)
    assert (listed(cli), in_the_file()) == (([3], 3), 3)
    cli("import", written("other.json", records(4)))
    assert listed(cli) == ([4, 3], 7)


def test_a_repeat_brings_back_what_was_deleted(cli):
    batch_id = cli("import", written("a.json", records(3))).out.strip()
    before = cli("runs", "--batch", batch_id, "--json").record
    cli("delete", before[1]["id"])
    assert cli("import", "a.json").out.strip() == batch_id
    after = cli("runs", "--batch", batch_id, "--json").record
    assert ([run["task"] for run in after], after[::2]) == ([run["task"] for run in before], before[::2])
    cli("batches", "--delete", batch_id)
    assert ("Imported 3" in cli("import", "a.json").err, in_the_file()) == (True, 3)


@pytest.mark.parametrize("count", [1, 2])
def test_each_person_gets_their_own_import(count):
    for owner in ("one", "two"):
        file = io.BytesIO(json.dumps(records(count)).encode())
        assert not importing.import_file(Store(owner=owner), file, "a.json").repeat
        assert len(Store(owner=owner).summaries()) == count


def test_one_record_is_stored_once(cli):
    nameless = {**RECORD, "id": None}
    first, again = (cli("import", written(name, nameless)) for name in ("a.json", "b.json"))
    assert (again.out, "already here" in again.err, in_the_file()) == (first.out, True, 1)


def test_an_export_is_a_repeat_only_of_the_run_that_it_shows(cli, server):
    record = cli(*PLAY, "--turns", 1, "--json", *server.options()).record
    assert cli("import", written("run.json", record)).out.strip() == record["id"]
    cli("resume", record["id"], "--turns", 2)
    earlier = cli("import", "run.json", "--json").record
    assert (earlier["id"] != record["id"], earlier["events"]) == (True, record["events"])
    cli("resume", earlier["id"], "--turns", 3, "--trust")
    assert cli("import", "run.json").out.strip() == earlier["id"]
    assert sorted(run.messages for run in Store().summaries()) == [4, 6]


def test_a_deletion_that_is_cut_short_shows_no_half_of_the_batch(cli, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    kept = Store().create(role_play())
    batch_id = cli("import", written("a.json", records(5))).out.strip()
    with monkeypatch.context() as patch:
        patch.setattr("camel_core.store.batch_locks.REMOVED_AT_ONCE", 2)
        patch.setattr("time.sleep", interrupt)
        assert cli("batches", "--delete", batch_id).code == 130
    assert (in_the_file(), [run.id for run in Store().summaries()]) == (4, [kept])
    cli("import", "a.json")
    assert (listed(cli), in_the_file()) == (([5], 6), 6)
