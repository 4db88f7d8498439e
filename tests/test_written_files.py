"""A file that we write is replaced whole or not at all, and stays the file that it was."""

import json
import os
import threading
from pathlib import Path

import pytest

from camel_core.log.events import Ended, Message
from camel_core.store.files import replacing
from camel_core.store.runs import Store
from camel_core.store.sheet_batches import batch_for
from tests.support.limits import limited
from tests.support.scripted import role_play

ROW = {"assistant": "Joiner", "user": "Teacher", "task": "Build a desk."}


@pytest.fixture
def ids():
    """A batch and its one run, which is too large for the small disk."""
    batch = batch_for(Store(), "desks", [ROW], role_play())
    texts = {"user": "Instruction: Saw.", "assistant": os.urandom(150_000).hex()}
    said = [Message(speaker=who, role=who, text=text, turn=1) for who, text in texts.items()]
    events = [*said, Ended(reason="done", detail="")]
    return {"dataset": batch.id, "export": Store().create(role_play(), events, batch=batch.id, batch_row=1)}


@pytest.fixture
def folder():
    Path("out").mkdir()
    yield Path("out")
    Path("out").chmod(0o755)


@pytest.mark.parametrize(
    ("command", "name"),
    [("export", "old.md"), ("dataset", "old.csv"), ("dataset", "old.xlsx"), ("dataset", "old.zip")],
)
def test_a_full_disk_leaves_the_earlier_file(ids, folder, command, name):
    (folder / name).write_text("old")
    outcome = limited(command, ids[command], "--out", folder / name, file_bytes=100_000)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [(name, "old")]
    assert (outcome.code, outcome.err.count("\n"), "free space" in outcome.err) == (1, 1, True), outcome.err


def test_links_and_permissions_stay(cli, ids, folder):
    (real := folder / f"{'long' * 62}.md").write_text("old")
    real.chmod(0o640)
    Path("link.md").symlink_to(real)
    assert cli("export", ids["export"], "--out", "link.md").code == 0
    assert (Path("link.md").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert real.read_text() == cli("export", ids["export"]).out


def test_a_read_only_file_is_not_replaced(ids):
    Path("old.md").write_text("old")
    Path("old.md").chmod(0o444)
    outcome = limited("export", ids["export"], "--out", "old.md")
    assert (outcome.code, "Permission denied" in outcome.err, Path("old.md").read_text()) == (1, True, "old")


@pytest.mark.parametrize("old", ["old", "old" * 200_000], ids=["shorter", "longer"])
def test_a_file_is_replaced_in_a_folder_that_takes_no_new_one(cli, ids, folder, old):
    (folder / "old.md").write_text(old)
    folder.chmod(0o555)
    assert limited("export", ids["export"], "--out", folder / "old.md").code == 0
    assert (folder / "old.md").read_text() == cli("export", ids["export"]).out


def test_standard_output_is_written_where_the_shell_left_it(cli, ids):
    Path("log").write_text("before\n")
    with Path("log").open("a") as log:
        assert limited("export", ids["export"], "--out", "/dev/stdout", stdout=log).code == 0
    assert Path("log").read_text() == "before\n" + cli("export", ids["export"]).out
    piped = limited("dataset", ids["dataset"], "--format", "chat", "--out", "/dev/stdout")
    assert json.loads(piped.out)["messages"][1]["content"] == "Instruction: Saw."


def test_a_pipe_stays_a_pipe():
    os.mkfifo(pipe := Path("pipe"))
    heard = []
    (reader := threading.Thread(target=lambda: heard.append(pipe.read_bytes()))).start()
    with replacing(pipe) as file:
        file.write(b"all")
    reader.join()
    assert (heard, pipe.is_fifo()) == ([b"all"], True)


def test_only_the_drafts_of_dead_processes_are_cleared_away(folder):
    for pid in (os.getppid(), 2**22 + 1):
        (folder / f".a[1].md.{pid}.part").write_text("half")
    with replacing(folder / "a[1].md") as file:
        file.write(b"all")
    assert sorted(file.name for file in folder.iterdir()) == [f".a[1].md.{os.getppid()}.part", "a[1].md"]


def test_a_runs_format_follows_the_files_name(cli, ids):
    cli("export", ids["export"], "--out", "run.json")
    assert json.loads(Path("run.json").read_text())["id"] == ids["export"]
    cli("export", ids["export"], "--out", "run.HTM")
    assert Path("run.HTM").read_text() == cli("export", ids["export"], "--format", "html").out


@pytest.mark.parametrize(
    "out", [["r.xlsx"], ["r.csv"], ["r.jsonl"], ["r.json", "--format", "md"], ["r.md", "--format", "html"]]
)
def test_a_run_is_not_written_under_a_name_that_promises_other_contents(cli, ids, out):
    assert (cli("export", ids["export"], "--out", *out).code, Path(out[0]).exists()) == (2, False)
