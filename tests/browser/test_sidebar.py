"""The sidebar sends only what it shows, in words that anyone knows."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from camel_core.log.events import Halted, Note
from tests.browser.actions import (
    choose,
    field,
    fill,
    press,
    settle,
    start,
    started,
    toggle_fold,
)
from tests.browser.test_files_field import holds, open_files, upload
from tests.support.app import free_port, running_app
from tests.support.scripted import role_play

A_DEVELOPERS_WORDS = re.compile(r"\w+_\w+|--\w+|\bspec\b|[Pp]rotocol|[Ss]chema|Error\b")


def test_a_preset_leaves_nothing_for_the_next_job(page, server, store):
    server.script["main"] = ["Fine {n}."]
    page.goto("/reflect")
    choose(page, "Preset", "Pass my tests")
    expect(field(page, "Tests")).to_be_visible()
    open_files(page)
    upload(page, {"oak.txt": b"Oak floats."})
    holds(page, "oak.txt")
    choose(page, "Preset", "Self-reflection")
    holds(page)
    press(page, "Start")
    spec = started(page, store)
    assert (spec.tests, spec.files) == ("", [])

    page.goto("/")
    page.get_by_text("Play a scene").click()
    expect(field(page, "Situation")).to_have_value("")
    choose(page, "Preset", "Job interview")
    holds(page, "advert.md", "cv.md")
    choose(page, "Preset", "Salary negotiation")
    holds(page)
    choose(page, "Preset", "A blank scene")
    expect(field(page, "Situation")).to_have_value("")
    fill(page, "Situation", "I return a kettle.")
    start(page, 1)
    spec = started(page, store)
    assert (spec.files, spec.agenda, spec.goal) == ([], [], "")
    assert not any(member.background or member.aim for member in spec.cast)


def test_neither_a_preset_nor_undo_loses_what_was_typed(page):
    page.goto("/")
    fill(page, "Task", "Typed before.")
    choose(page, "Preset", "Weekend trip")
    expect(field(page, "Assistant role")).to_have_value("Tour Guide")
    fill(page, "Task", "Typed since.")
    for button, text in (("Undo", "Typed before."), ("Redo", "Typed since."), ("Undo", "Typed before.")):
        press(page, button)
        expect(field(page, "Task")).to_have_value(text)
        settle(page)


def test_a_closed_fold_lists_what_is_set_in_it(page):
    page.goto("/")
    choose(page, "Preset", "Small program")
    expect(page.get_by_test_id("stSidebar").get_by_text("Kind of task: Code")).to_be_visible()
    open_files(page)
    fill(page, "Tests", "assert mean([1]) == 1")
    page.reload()
    expect(page.get_by_test_id("stSidebar").get_by_text("Tests: assert mean([1]) == 1")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "data", "role"),
    [("a.csv", b"tree,age\noak,90\n", "Data Analyst"), ("a.py", b"A = 1\n", "Programmer")],
)
def test_a_file_gets_roles_that_fit_it_unless_the_person_wrote_their_own(page, name, data, role):
    page.goto("/")
    open_files(page)
    upload(page, {name: data})
    expect(field(page, "Assistant role")).to_have_value(role)
    expect(field(page, "User role")).to_have_value("Client")
    fill(page, "Assistant role", "Forester")
    upload(page, {"oak.txt": b"Oak floats."})
    holds(page, name, "oak.txt")
    expect(field(page, "Assistant role")).to_have_value("Forester")


def test_a_number_can_be_emptied_again_also_after_a_reload(page, server, store):
    page.goto("/")
    toggle_fold(page, "Models and limits")
    labels = ("Token budget", "Cost budget, in US dollars", "Longest reply, in tokens", "Seed")
    for value in (900, ""):
        for label in labels:
            fill(page, label, value)
        page.reload()
        toggle_fold(page, "Models and limits")
        expect(field(page, "Seed")).to_have_value(str(value))
    fill(page, "Turn limit", "")
    expect(field(page, "Turn limit")).to_have_value("5")
    start(page, 1)
    spec = started(page, store)
    assert {spec.token_budget, spec.cost_budget, spec.models.max_tokens, spec.models.seed} == {None}


def test_a_tool_that_is_added_to_the_file_is_on_and_one_that_was_turned_off_is_named(browser, tmp_path):
    file, port, page = tmp_path / "tools.py", free_port(), browser.new_page()
    file.write_text("def order(item: str) -> str:\n    return 'Ordered.'\n")
    with running_app(tmp_path, port, CAMEL_MODEL="openai:main", CAMEL_TOOLS_FROM=str(file)) as url:
        page.goto(f"{url}/tool_use")
        page.get_by_role("combobox", name="Tools").first.press("Backspace")
        expect(page.get_by_text("Yours that are off: Order.")).to_be_visible()
    file.write_text(file.read_text() + "def refund(item: str) -> str:\n    return 'Refunded.'\n")
    with running_app(tmp_path, port, CAMEL_MODEL="openai:main", CAMEL_TOOLS_FROM=str(file)):
        page.goto(f"{url}/tool_use")
        expect(page.get_by_test_id("stMultiSelect").first).to_contain_text("Refund")
        expect(page.get_by_text("Yours that are off: Order.")).to_be_visible()
    page.close()


def test_history_finds_words_that_stand_apart_and_notes_and_tells_local_time(browser, app, store):
    events = [Note(to=["user"], text="Mind the medlar."), Halted(reason="stopped", detail="Stopped.")]
    noon = datetime(2026, 1, 5, 12, tzinfo=UTC).timestamp()
    run = store.create(role_play(task="Prune the walnut in winter."), events, created=noon)
    store.post(run, Note(to=["user"], text="Spare the mulberry."))
    page = browser.new_page(timezone_id="Asia/Tokyo")
    page.goto(f"{app}/history")
    for words, count in {"winter WALNUT": 1, "walnut summer": 0, "medlar prune": 1, "mulberry": 1}.items():
        fill(page, "Search", words)
        expect(page.get_by_role("button", name="Open", exact=True)).to_have_count(count)
    expect(page.get_by_text(re.compile("05 Jan 2026, 21:\u2060?00"))).to_be_visible()
    page.close()


@pytest.mark.parametrize("path", ["", "tool_use", "act", "reflect", "datasets"])
def test_no_label_has_a_developers_words(page, path):
    page.goto(f"/{path}")
    expect(page.get_by_text("Prompts", exact=True)).to_be_visible()
    settle(page)
    for fold in page.get_by_test_id("stSidebar").locator("details").all():
        fold.locator("summary").press("Enter")
        expect(fold.get_by_test_id("stWidgetLabel").first).to_be_attached()
    expect(page.get_by_role("combobox", name="Prompt")).to_be_visible()
    settle(page)
    labels = page.locator("[data-testid=stWidgetLabel], [data-testid=stAlert]").all_inner_texts()
    labels.append(page.get_by_role("combobox", name="Prompt").input_value())
    assert len(labels) > 10 and not A_DEVELOPERS_WORDS.findall("\n".join(labels))
