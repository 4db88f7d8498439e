"""The page before a run, on a desk and on a phone, by keyboard and as axe-core sees it."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from camel_core.models.examples import EXAMPLES
from tests.browser.actions import (
    choose,
    ends_as,
    field,
    fill,
    press,
    run_id,
    settle,
    start,
    toggle_fold,
)
from tests.support.app import running_app

# Where .ci/run puts it.
AXE = Path(sys.prefix, "axe/node_modules/axe-core/axe.min.js")
CARDS = {
    "Answer from my documents": "ferry",
    "Hear a panel": "Councillor",
    "Report on a workbook": "market",
    "Rehearse": "Interviewer",
    "Fix a failing test": "watering",
    "Try my bot": "kettle",
    "Classic role-play": "tax returns",
}


def test_each_card_starts_its_example_by_keyboard(page, server, store):
    server.parts[""] = "What about shelf {n}?"
    page.goto("/")
    for title, words in CARDS.items():
        page.get_by_role("button", name=title).press("Enter")
        expect(page.locator("#conversation .card").first).to_contain_text(words)
        store.send_signal(run_id(page), "stop")
        expect(page.get_by_role("button", name="Stop")).to_have_count(0)
        settle(page)
        page.get_by_role("button", name="Examples and latest runs").press("Enter")
        expect(page.get_by_role("heading", name="Latest runs")).to_be_visible()
        settle(page)
    page.get_by_role("button", name="Open", exact=True).filter(has_text="Open").first.click()
    expect(page.locator("#conversation .card").first).to_contain_text("tax returns")


def test_a_card_leaves_the_sidebar_alone_and_takes_nothing_from_it_but_the_limits(page, server, store):
    page.goto("/")
    fill(page, "Task", "My own task.")
    toggle_fold(page, "How they work")
    fill(page, "What only the assistant knows", "My secret.")
    toggle_fold(page, "Models and limits")
    fill(page, "Token budget", 9000)
    press(page, "Classic role-play")
    ends_as(page, "Turn limit")
    spec = store.load(run_id(page)).spec
    assert ("tax returns" in spec.task, spec.assistant_background, spec.token_budget) == (True, "", 9000)
    expect(field(page, "Task")).to_have_value("My own task.")


def test_a_key_is_offered_with_a_warning_and_its_name_goes_to_no_other_source(browser, tmp_path):
    with running_app(tmp_path, ANTHROPIC_API_KEY="never used") as url:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto(url)
        expect(page.get_by_text("may charge for it")).to_be_in_viewport()
        page.get_by_test_id("stExpandSidebarButton").click()
        expect(field(page, "Model name")).to_have_value(EXAMPLES["anthropic"])
        choose(page, "Model", "Ollama")
        expect(field(page, "Model name")).to_have_value("")
        page.close()


def test_the_first_page_loads_nothing_heavy_that_it_does_not_show(browser, tmp_path):
    with running_app(tmp_path, PYTHONPROFILEIMPORTTIME="1") as url, browser.new_page() as page:
        page.goto(url)
        expect(page.get_by_role("button", name="Classic role-play")).to_be_visible()
    imported = {line.rpartition("|")[2].strip() for line in (tmp_path / "app.log").read_text().splitlines()}
    assert "pages.modes.jobs" in imported
    assert not imported & {"pandas", "numpy", "langchain_core", "pages.run.view"}


def test_there_is_one_start_and_on_a_phone_the_run_is_not_covered(page, server):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto("/")
    expect(page.get_by_role("button", name="Classic role-play")).to_be_visible()
    for control in (
        field(page, "Assistant role"),
        field(page, "Turn limit"),
        page.get_by_role("button", name="Start"),
    ):
        expect(control).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    expect(page.get_by_test_id("stMain").get_by_role("button", name="Start")).to_be_in_viewport()
    page.get_by_test_id("stExpandSidebarButton").click()
    start(page, 1)
    ends_as(page, "Turn limit")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, server, scheme):
    def faults():
        page.mouse.move(0, 0)
        page.wait_for_timeout(400)  # colours fade in
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
        return [
            (fault["id"], node["html"][:160], node["failureSummary"])
            for fault in serious
            for node in fault["nodes"]
        ]

    page.emulate_media(color_scheme=scheme)
    page.goto("/")
    expect(page.get_by_role("button", name="Classic role-play")).to_be_visible()
    assert faults() == []
    start(page, 1)
    ends_as(page, "Turn limit")
    assert faults() == []
    for opener in ("Judge", "Settings", "Options for message 3", "Download", "Step in"):
        page.get_by_role("button", name=opener).filter(has_not_text="Use these").last.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        settle(page)
        assert faults() == [], opener
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
    for title in ("Tools", "Roles", "Reflection", "Datasets", "History"):
        page.get_by_role("link", name=title).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(title[:4])
        settle(page)
        assert faults() == [], title
    server.parts[""] = "What about shelf {n}?"
    for title in ("Answer from my documents", "Hear a panel"):
        page.goto("/")
        press(page, title)
        ends_as(page, "")
        assert faults() == [], title
