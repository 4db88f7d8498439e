"""The sidebar's files, requirements and tests."""

import json

from playwright.sync_api import expect

from camel_core.log.attachments import Attachment
from camel_core.log.events import Halted
from camel_core.log.specs import ReflectSpec, RolePlaySpec
from camel_core.store.saved import SavedItems
from tests.browser.actions import (
    choose,
    ends_as,
    field,
    fill,
    press,
    run_id,
    say,
    settle,
    start,
    started,
    toggle_fold,
)
from tests.support.made_files import pdf

OAK = "Дуб плавает.".encode("cp1251")
STOPPED = Halted(reason="stopped", detail="You stopped it.")


def open_files(page):
    page.locator(".st-key-files summary").press("Enter")
    expect(page.get_by_text("Attach files")).to_be_visible()
    settle(page)


def upload(page, files, place=0):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").nth(place).set_input_files(chosen)


def holds(page, *names):
    expect(page.locator(".st-key-files strong")).to_have_text(list(names))
    settle(page)


def test_files_outlast_a_bad_one_a_namesake_and_a_reload(page, server, store):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto("/")
    choose(page, "Model", "Local: Qwen3 4B")
    expect(page.get_by_role("button", name="Start").first).to_be_in_viewport(ratio=1)
    choose(page, "Model", "OpenAI")
    open_files(page)
    upload(page, {"locked.pdf": pdf("Hush.", password="x"), "oak.txt": OAK, "a.csv": b"tree,age\noak,90\n"})
    holds(page, "oak.txt", "a.csv")
    expect(page.get_by_text("Not attached: locked.pdf")).to_contain_text("password")
    expect(page.get_by_text("is not Unicode")).to_contain_text("Дуб плавает")
    page.get_by_role("button", name="Look inside").first.click()
    expect(page.get_by_role("dialog").locator(".st-key-read-text")).to_have_text("Дуб плавает.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    upload(page, {"a.csv": b"tree,age\nelm,7\n"})
    holds(page, "oak.txt", "a.csv", "a (2).csv")
    expect(page.get_by_text("Not attached")).to_have_count(0)
    press(page, "Replace the earlier one")
    holds(page, "oak.txt", "a.csv")
    fill(page, "Requirements", "- Name the tree\n\n2 lines at most")
    upload(page, {"t.py": b"assert 1\r\nassert 2"}, 2)
    expect(field(page, "Tests")).to_have_value("assert 1\nassert 2")

    page.get_by_role("link", name="History").click()
    page.goto("/")
    start(page, 1)
    spec = started(page, store)
    assert [(file.name, file.data) for file in spec.files] == [
        ("oak.txt", OAK),
        ("a.csv", b"tree,age\nelm,7\n"),
    ]
    assert (spec.requirements, spec.tests) == (["Name the tree", "2 lines at most"], "assert 1\nassert 2")


def test_a_table_is_corrected_a_folder_keeps_its_paths_and_a_large_file_is_named(
    page, server, store, tmp_path
):
    page.goto("/")
    open_files(page)
    upload(page, {"big.txt": b"x" * 27_000_000, "a.csv": b"Shop,Takings\nYork,120\nHull,85\nTotal,205\n"})
    holds(page, "a.csv")
    expect(page.get_by_text("Not attached: big.txt")).to_contain_text("at most 25 MB")
    press(page, "Look inside")
    ranges = page.get_by_role("dialog").get_by_role("textbox")
    expect(ranges).to_have_value("A1:B3")
    ranges.fill("A1 to B4")
    press(page, "Read it so")
    expect(page.get_by_role("dialog")).to_contain_text("is no range of cells")
    ranges.fill("A1:B4")
    press(page, "Read it so")
    expect(page.get_by_text("3 rows, 2 columns")).to_be_visible()

    for path, text in {"src/app.py": "A = 1", ".env": "KEY=1", ".gitignore": "*.log", "a.log": "x"}.items():
        file = tmp_path / "shop" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "shop")
    holds(page, "a.csv", "shop/")
    page.reload()
    start(page, 1)
    files = [(file.name, file.path, file.ranges) for file in started(page, store).files]
    assert files == [("a.csv", "", ("A1:B4",)), ("shop/src/app.py", "src/app.py", ())]


def test_a_preset_replaces_the_files_and_that_can_be_undone(page, server, store):
    page.goto("/")
    choose(page, "Preset", "Answer from documents")
    holds(page, "ferry-guide.md", "campsite-rules.md")
    open_files(page)
    upload(page, {"oak.txt": OAK})
    holds(page, "oak.txt")
    toggle_fold(page, "Scenarios")
    fill(page, "Name", "Mixed")
    press(page, "Save this set-up")
    expect(page.get_by_role("combobox", name="Saved")).to_have_value("Mixed")
    choose(page, "Preset", "Fix a failing test")
    holds(page, "garden/")
    choose(page, "Preset", "Mixed")
    holds(page, "oak.txt")

    theirs = {"files": [Attachment.of("elm.txt", b"Elm sinks.")], "requirements": ["Be brief"]}
    run = store.create(RolePlaySpec(assistant="A", user="B", task="Say.", **theirs), [STOPPED])
    page.goto(f"/?run={run}")
    ends_as(page, "Stopped")
    holds(page, "oak.txt")
    press(page, "Use these settings")
    holds(page, "elm.txt")
    expect(page.get_by_text("Requirements: Be brief")).to_be_visible()
    page.reload()
    press(page, "Undo")
    holds(page, "oak.txt")

    toggle_fold(page, "How they work")
    page.get_by_text("Task queue").click()
    expect(page.get_by_text("The task queue takes no files")).to_be_visible()
    server.script["main"] = ["1. Fine {n}."]
    start(page, 1)
    assert started(page, store, run).files == []
    ends_as(page, "")
    holds(page, "oak.txt")
    press(page, "Remove")
    holds(page)
    assert SavedItems(store, "form").files("role_play") == []
    SavedItems(store, "scenario").remove("Mixed")


def test_documents_that_were_stored_as_text_become_files(page, server, store):
    SavedItems(store, "form").put("reflect", json.dumps({"reflect:documents": {"elm.pdf": "Elm sinks."}}))
    page.goto("/reflect")
    open_files(page)
    holds(page, "elm.pdf.txt")
    server.script["main"] = ["Fine {n}."]
    old = ReflectSpec(
        task="Say.",
        draft="Oak floats.",
        documents={"a.txt": "Oak floats."},
        models={"default": {"name": "openai:main"}},
    )
    page.goto(f"/reflect?run={store.create(old, [STOPPED])}")
    press(page, "Use these settings")
    holds(page, "a.txt")
    press(page, "Resume")
    expect(page.locator(".check")).to_contain_text("documents")
    assert "a.txt" in store.load(run_id(page)).tool_calls[0].output


def test_a_chat_takes_a_file_as_it_goes(page, server, store):
    server.script["main"] = ["Fine {n}."]
    page.goto("/tool_use")
    press(page, "What is your name?")
    ends_as(page, "")
    say(page, "And this?", {"oak.txt": OAK})
    expect(page.locator(".bubble.assistant")).to_have_count(2)
    assert [file.data for file in store.load(run_id(page)).spec.files] == [OAK]
