import json
import threading

from playwright.sync_api import expect

from camel_core.store.batches import stored_batches
from camel_core.store.saved import SavedItems
from tests.browser.actions import (
    choose,
    download,
    ends_as,
    fill,
    open_settings,
    press,
    settle,
    toggle_fold,
)
from tests.support.command import wait_until
from tests.support.scripted import SOLUTION
from tests.support.server import Say

TASK = "Price *rye* at $5 or $6 ![x](http://127.0.0.1:1/x.png)"
SHEET = f"Spring tasks\nAssistant Role;User;Task;Note\nBaker;Guest;{TASK};x\nJoiner;Teacher;Build a desk.;\n"


def upload(page, text):
    page.get_by_text("Upload a sheet").click()
    expect(page.get_by_text("A sheet with the columns")).to_be_visible()
    file = {"name": "spring.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_sheet_is_run_explored_exported_and_compared(page, server):
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    upload(page, SHEET)
    expect(page.get_by_text("about 6 calls")).to_be_visible()
    expect(page.get_by_text("are not used")).to_be_visible()
    assert server.requests == []
    press(page, "Start")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    assert TASK in page.get_by_text("rye").inner_text().replace("\u2060", "")
    tab(page, "Charts")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(4)
    settle(page)
    choose(page, "Role", "Joiner")
    expect(page.get_by_text("1 of 2 conversations")).to_be_visible()
    tab(page, "Export")
    assert "Joiner" in json.loads(download(page, "Download"))["messages"][0]["content"]

    fill(page, "Turn limit", 2)
    first = page.url
    press(page, "Start on the same rows")
    expect(page).not_to_have_url(first)
    expect(page.get_by_text("2 of 2 conversations")).to_be_visible()
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    tab(page, "Compare")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(4)
    settle(page)
    choose(page, "Read side by side", "Teacher and Joiner")
    expect(page.locator(".beside .assistant")).to_have_count(3)
    tab(page, "Conversations")
    page.get_by_test_id("stButton").get_by_role("button", name="Open").first.click()
    ends_as(page, "Turn limit reached")


def test_generated_rows_are_paused_and_resumed_after_a_refresh(page, server):
    server.parts["numbered list"] = "1. Item {n}\n2. Thing {n}\n3. Piece {n}"
    server.parts["they direct the work"] = Say(SOLUTION, delay=0.3)
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    page.get_by_text("Generate", exact=True).click()
    fill(page, "Topic", "Bread")
    press(page, "Generate rows")
    expect(page.get_by_text("about 54 calls")).to_be_visible()
    server.requests.clear()
    press(page, "Start")
    press(page, "Pause")
    expect(page.get_by_text("The batch was paused")).to_be_visible()
    server.parts["they direct the work"] = SOLUTION
    page.reload()
    press(page, "Resume")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    assert len(server.requests) == 54


def test_the_page_can_be_used_while_rows_are_generated(page, server):
    may_answer = threading.Event()
    server.parts["numbered list"] = Say("1. Item {n}\n2. Thing {n}\n3. Piece {n}", until=may_answer)
    page.goto("/datasets")
    page.get_by_text("Generate", exact=True).click()
    fill(page, "Topic", "Bread")
    press(page, "Generate rows")
    expect(page.get_by_text("Writing rows: 0 of 18")).to_be_visible()
    fill(page, "Turn limit", 1)
    fill(page, "Topic", "Bread and cake")
    settle(page)
    page.reload()
    expect(page.get_by_text("Writing rows: 0 of 18")).to_be_visible()
    may_answer.set()
    expect(page.get_by_text("about 54 calls")).to_be_visible()
    page.get_by_text("Generate", exact=True).click()
    expect(page.get_by_label("Topic")).to_have_value("Bread and cake")

    may_answer.clear()
    press(page, "Generate rows")
    press(page, "Stop, and keep the rows so far")
    expect(page.get_by_text("Stopping after the next rows")).to_be_visible()
    may_answer.set()
    expect(page.get_by_text("You stopped it before any row")).to_be_visible()

    may_answer.clear()
    press(page, "Generate rows")
    expect(page.get_by_text("Writing rows")).to_be_visible()
    page.get_by_text("Type rows").click()
    expect(page.get_by_text("about 54 calls")).to_be_visible()
    may_answer.set()
    press(page, "Show the generated rows")
    expect(page.get_by_text("Show the generated rows")).to_have_count(0)


def test_a_batch_of_another_method(page, server):
    server.script["main"] = ["Answer {n}."]
    page.goto("/datasets")
    toggle_fold(page, "How they work")
    choose(page, "Method", "Tool agent")
    settle(page)
    press(page, "Start")
    expect(page.get_by_text("Every row has been run.")).to_be_visible()
    expect(page.get_by_text("Tool agent").last).to_be_visible()
    assert [request["messages"][0]["content"].count("calculator") for request in server.requests] == [1] * 3
    page.reload()
    open_settings(page)
    press(page, "Run it again as a new batch")
    wait_until(lambda: len(server.requests) == 6)


def test_typed_and_generated_rows_outlive_a_reload_and_each_other(page, server, store):
    server.parts["numbered list"] = "1. Item {n}\n2. Thing {n}\n3. Piece {n}"
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    grid = page.get_by_test_id("stDataFrame")
    expect(grid).to_contain_text("Accountant")
    grid.dblclick(position={"x": 500, "y": 52})
    page.locator("#portal textarea, .gdg-input").first.fill("Typed by hand.")
    page.keyboard.press("Enter")
    expect(grid).to_contain_text("Typed by hand.")
    wait_until(
        lambda: page.wait_for_timeout(50) or "by hand" in (SavedItems(store, "form").get("sheet") or "")
    )
    page.reload()
    expect(grid).to_contain_text("Typed by hand.")
    page.get_by_text("Generate", exact=True).click()
    fill(page, "Topic", "Bread")
    press(page, "Generate rows")
    expect(page.get_by_text("about 54 calls")).to_be_visible()
    page.reload()
    expect(page.get_by_text("about 54 calls")).to_be_visible()
    press(page, "Bring back my earlier rows")
    expect(page.get_by_text("about 9 calls")).to_be_visible()
    settle(page)
    expect(grid).to_contain_text("Typed by hand.")
    press(page, "Start")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    assert stored_batches(store)[0].rows()[0]["task"] == "Typed by hand."


def test_an_uploaded_sheet_stays_until_it_is_removed(page, server):
    page.goto("/datasets")
    upload(page, SHEET)
    note = page.get_by_text("are not used")
    expect(note).to_be_visible()
    page.get_by_text("Type rows").click()
    expect(note).to_have_count(0)
    page.get_by_text("Upload a sheet").click()
    expect(note).to_be_visible()
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("heading", name="History")).to_be_visible()
    page.get_by_role("link", name="Datasets").click()
    expect(note).to_be_visible()
    page.reload()
    expect(note).to_be_visible()
    press(page, "Remove")
    expect(note).to_have_count(0)
