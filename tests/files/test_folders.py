"""A folder's files keep their paths, and `camel-studio read` shows what was read."""

from pathlib import Path

import pytest

from camel_core.errors import InputError
from camel_core.store.runs import Store
from camel_core.workspace.disk import attach_paths
from camel_core.workspace.folder import Workspace
from tests.support.command import PLAY
from tests.support.guided import plan, reviewer
from tests.support.made_files import pdf

SALES = "Report\n\nShop,Takings\nYork,120\nHull,85\nTotal,205\n"


def make(root, files):
    for path, content in files.items():
        (file := Path(root, path)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(root)


def test_files_keep_their_paths_and_keys_and_clutter_stay_out(tmp_path):
    kept = {"pkg/__init__.py": "", "pkg/a.py": "A = 1", "tests/a.py": "B = 2", "tests/out.log": "Kept."}
    ignored = dict.fromkeys(
        [".env", ".git/config", "node_modules/x.js", "site.pem", "build/a.txt", "pkg/out.log"], "x"
    )
    rules = {".gitignore": "build/", "pkg/.gitignore": "*.log", "logo.bin": bytes(range(256))}
    root, notes = make(tmp_path / "project", kept | ignored | rules), []
    (root / "link.txt").symlink_to(make(tmp_path, {"secret.txt": "Hush."}) / "secret.txt")
    files = attach_paths([root], notes)
    assert Workspace(attachments=files).contents == {path: text.encode() for path, text in kept.items()}
    assert files[1].name == f"{root.as_posix()}/pkg/a.py"
    assert ".env" in notes[0] and "logo.bin is not a text file" in notes[1]


def test_a_small_project_fits_and_a_large_one_is_refused(tmp_path):
    assert len(attach_paths([make(tmp_path, {f"m{at}.py": "" for at in range(500)})])) == 500
    with pytest.raises(InputError, match="more than 500 files"):
        attach_paths([make(tmp_path, {"more.py": ""})])


def test_a_stored_run_keeps_its_files_paths_and_ranges(cli, server):
    make("shop", {"data/sales.csv": SALES})
    server.script |= {"planner": [plan(("work", "Build it."))], "user": reviewer()}
    outcome = cli(*PLAY, "--file", "shop", "--table", "A3:B6", "--turns", 1, "--json", *server.options())
    [file] = Store().load(outcome.record["id"]).spec.files
    assert (file.name, file.path, file.ranges, file.data) == (
        "shop/data/sales.csv",
        "data/sales.csv",
        ("A3:B6",),
        SALES.encode(),
    )


def test_read_shows_the_text_the_notes_and_the_data(cli):
    make(".", {"sales.csv": SALES, "docs/a.pdf": pdf("Rent is \x1b due.")})
    record = cli("read", "sales.csv", "--json").record
    [table] = record["tables"]
    assert (table["name"], table["columns"], table["rows"]) == (
        "sales",
        ["Shop", "Takings"],
        [["York", 120], ["Hull", 85]],
    )
    assert record["text"] == "Report\nTotal | 205" and "Row 6 is a total" in record["notes"][1]
    assert "Table sales (A3:B5): 2 rows" in cli("read", "sales.csv").out
    assert (
        len(cli("read", "sales.csv", "--json", "--table", "[sales.csv]A3:B6").record["tables"][0]["rows"])
        == 3
    )
    shown = cli("read", "docs").out
    assert shown.startswith("docs/a.pdf: 1 page") and "[page 1]\nRent is" in shown and "\x1b" not in shown
    assert cli("read", "gone.pdf").code == cli("read", "docs", "--table", "A1:B2").code == 2
