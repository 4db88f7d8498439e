"""The one box under every run."""

import json
import threading

import pytest
from playwright.sync_api import expect

from camel_core.log.events import Note
from tests.browser.actions import (
    change_settings,
    chat_box,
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
)
from tests.browser.test_files_field import open_files, upload
from tests.support.guided import plan, planner, reviewer
from tests.support.made_files import pdf
from tests.support.scripted import filler
from tests.support.server import Say

PHONE = {"width": 390, "height": 800}
LEASE = {"lease.txt": b"The rent is 900 euros."}


@pytest.fixture
def asked(page, server):
    """Starts a guided run on the lease. Its planner then makes these plans."""

    def with_plans(*plans, answer="It is 900 [S1].", rules=()):
        first = plan(("question", "Rent?"), rules=rules)
        plans = planner(first, *plans)[0]
        server.parts.clear()
        server.parts |= {
            "into a checklist": plans,
            "every demand": plans,
            "You review": reviewer()[0],
            "": answer,
        }
        page.goto("/")
        fill(page, "Task", "Rent?")
        open_files(page)
        upload(page, LEASE)
        expect(field(page, "Assistant role")).to_have_value("Researcher")
        return page

    return with_plans


def test_a_follow_up_brings_a_file_and_its_answer_is_in_view(asked, server, store):
    page = asked(plan(("question", "And the deposit?")), answer="It is 900 [S1]." + "\n\nMore." * 40)
    start(page, 1)
    ends_as(page, "1 met")
    server.parts[""] = "The deposit is 1,200 [S2]."
    say(page, "And the deposit?", {"annex.txt": b"The deposit is 1,200 euros."})
    ends_as(page, "2 met")
    for place in ("#result", "#conversation .assistant"):
        expect(page.locator(place).get_by_text("The deposit is 1,200").first).to_be_in_viewport()
    run = store.load(run_id(page))
    assert [file.name for file in run.spec.files] == ["lease.txt", "annex.txt"]
    assert [check.text for check in run.checks] == ["Rent?", "And the deposit?"]
    expect(page.get_by_test_id("stSidebar").get_by_text("annex.txt")).to_have_count(0)


def test_a_file_that_is_sent_in_mid_run_is_read(asked, server, store):
    release = threading.Event()
    page = asked(plan(("question", "And the deposit?")), answer=Say("It is 900 [S1].", until=release))
    start(page, 1)
    expect(page.locator(".assistant.writing")).to_be_visible()
    server.parts[""] = "It is 1,200 [S2]."
    say(page, "And the deposit?", {"annex.txt": b"The deposit is 1,200 euros."})
    expect(page.get_by_text("I have added annex.txt")).to_be_visible()
    release.set()
    ends_as(page, "2 met")
    assert [cited.file for cited in store.load(run_id(page)).citations] == ["lease.txt", "annex.txt"]


def test_a_file_that_cannot_be_read_loses_neither_the_message_nor_the_other_files(asked, store):
    page = asked(plan(("question", "And the deposit?")))
    start(page, 1)
    ends_as(page, "1 met")
    say(page, "And the deposit?", {"locked.pdf": pdf("Hush.", password="x"), "lease.txt": b"It is 950 now."})
    expect(page.get_by_text("Not attached: locked.pdf")).to_contain_text("not sent yet")
    expect(chat_box(page)).to_have_value("And the deposit?")
    run = store.load(run_id(page))
    [lease] = run.spec.files
    assert (lease.name, lease.data, len(lease.earlier), run.stop_reason) == (
        "lease.txt",
        b"It is 950 now.",
        1,
        "done",
    )
    expect(page.get_by_text("lease.txt replaces its earlier version")).to_be_visible()


def test_a_requirement_that_is_changed_before_continue_takes_the_old_ones_place(asked, server, store):
    limits = [{"text": f"At most {most} words", "check": "max_words", "number": most} for most in (1, 50)]
    page = asked(rules=limits)
    fill(page, "Requirements", "At most 1 words")
    start(page, 1)
    ends_as(page, "Incomplete")
    change_settings(page, {"Requirement 1": "At most 50 words"})
    press(page, "Continue")
    ends_as(page, "0 unmet")
    assert [check.text for check in store.load(run_id(page)).checks] == ["Rent?", "At most 50 words"]


def test_a_finished_conversation_answers_a_message_with_no_continue(page, server, store):
    page.goto("/")
    start(page, 1)
    ends_as(page, "after 1 turn")
    say(page, "And the VAT?")
    ends_as(page, "after 2 turns")
    assert "And the VAT?" in server.prompts("main")[-2]
    assert "And the VAT?" in server.prompts("main")[-1]  # the write-up's
    expect(page.get_by_text("Turn 2 ·")).to_be_visible()
    expect(field(page, "Turn limit")).to_have_value("1")


def test_on_a_phone_a_long_answer_is_shown_from_its_start(page, server):
    page.set_viewport_size(PHONE)
    page.goto("/")
    expect(page.get_by_test_id("stMain").get_by_text("Task: Preparing and filing")).to_be_in_viewport()
    page.get_by_test_id("stMain").get_by_role("button", name="Start").click()
    ends_as(page, "Turn limit")
    server.parts["they direct the work"] = "Solution: First of all.\n\n" + filler(200)
    say(page, "And the VAT?")
    ends_as(page, "after 6 turns")
    page.wait_for_timeout(1000)
    expect(page.get_by_text("First of all.")).to_be_in_viewport()


def test_regenerate_keeps_a_note_that_came_after_the_message(page, server, store):
    page.goto("/")
    start(page, 1)
    ends_as(page, "after 1 turn")
    first = run_id(page)
    store.post(first, Note(to=["assistant"], text="Be brief."))
    press(page, "Options for message 3")
    press(page, "Regenerate")
    started(page, store, first)
    ends_as(page, "Turn limit")
    assert "Be brief." in server.prompts("main")[4]


def test_reflection_takes_a_correction_that_is_json_and_then_a_change(page, server):
    server.script["main"] = ['{"oak": "floats"}', '{"elm": "sinks"}']
    page.goto("/reflect")
    choose(page, "Preset", "Meet hard constraints")
    fill(page, "Your draft", "{oak floats")
    fill(page, "Required terms", "")
    page.get_by_text("It must be valid JSON").click()
    settle(page)
    press(page, "Start")
    ends_as(page, "Version 2 passed")
    say(page, "Make it about elm.")
    ends_as(page, "Version 3 passed")
    assert json.loads(page.locator(".corrector .said").last.inner_text()) == {"elm": "sinks"}
    assert "Make it about elm." in server.prompts("main")[-1]


def test_a_role_takes_a_change(page, server):
    server.script["main"] = ["```python\ndef is_even(n):\n    return n % 2 == 0  # {n}\n```"]
    page.goto("/act")
    press(page, "Start")
    expect(page.locator(".ending")).to_contain_text("first try", timeout=180_000)
    say(page, "Add a comment.")
    expect(page.locator(".tool")).to_have_count(2)
    _, change, *_ = server.prompts("main")
    assert "Add a comment." in change and "return n % 2 == 0" in change


def test_on_a_phone_the_bar_is_low_and_each_dialog_can_be_used(page, server):
    page.goto("/")
    start(page, 1)
    ends_as(page, "Turn limit")
    page.set_viewport_size(PHONE)
    page.reload()
    ends_as(page, "Turn limit")
    assert page.get_by_test_id("stBottom").bounding_box()["height"] < PHONE["height"] / 6
    for opener, button in (("Judge", "Judge this run"), ("Settings", "Save")):
        page.locator(".st-key-controls").get_by_role("button", name=opener).click()
        expect(page.get_by_role("dialog").get_by_role("button", name=button)).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
