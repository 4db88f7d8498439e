"""The three jobs of a scene, from their presets."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    change_settings,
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
from tests.scenes.test_cast_files import PACKED
from tests.support.command import wait_until
from tests.support.judges import looking_for
from tests.support.rehearsals import CASTING, MEETING, points
from tests.support.server import ScriptedServer


@pytest.fixture
def scene(page, server):
    server.parts.update(
        {
            "You coach": points("I ran a"),
            "wants to rehearse": CASTING[0],
            "You write the character": CASTING[1],
            "You chair": "Lawyer",
            "You report": json.dumps({"positions": [], "disagreements": []}),
            "in a conversation with": "What about shelf {n}?",
        }
    )
    page.goto("/")
    page.get_by_text("Play a scene").click()
    expect(page.get_by_role("heading", name="Play a scene")).to_be_visible()
    settle(page)

    def from_preset(name):
        before = field(page, "Situation").input_value()
        choose(page, "Preset", name)
        expect(field(page, "Situation")).not_to_have_value(before)
        settle(page)

    return from_preset


def test_a_rehearsal_outlives_a_reload_and_an_answer_is_retried(page, scene, store, server):
    server.parts["You judge"] = looking_for(candidate="nothing that is said")
    scene("Job interview")
    start(page, 1)
    expect(page.get_by_placeholder("Your turn as Candidate")).to_be_visible()
    assert "cv.md" in server.prompts("main")[0]
    page.reload()
    expect(page.get_by_placeholder("Your turn as Candidate")).to_be_visible()
    say(page, "I ran a <b>stall</b>.")
    expect(page.get_by_text("On “I ran a” (message 2)").first).to_be_visible()
    first = run_id(page)

    page.get_by_role("button", name="Options").nth(1).click()
    press(page, "Answer again")
    expect(page.get_by_placeholder("Your turn as Candidate")).to_be_visible()
    say(page, "I ran a shop.")
    expect(page.get_by_text("Against your last try").first).to_be_visible()
    answers = [store.load(run).messages[1].text for run in (first, run_id(page))]
    assert answers == ["I ran a <b>stall</b>.", "I ran a shop."]


def test_one_sentence_is_rehearsed_with_my_brief_in_view_and_tried_again(page, scene, server, store):
    server.parts["You judge"] = looking_for(trial="nothing that is said")
    scene("Job interview")
    fill(page, "Situation", "I must ask for Fridays off.")
    press(page, "Rehearse this")
    expect(page.get_by_placeholder("Your turn as Employee")).to_be_visible()
    expect(page.get_by_text(f"You want: {MEETING['my_aim']}")).to_be_visible()
    expect(page.get_by_text(MEETING["good_outcome"]).last).to_be_visible()
    settle(page)
    spec = store.load(run_id(page)).spec
    assert (spec.coach_criteria, spec.files) == ([MEETING["good_outcome"]], [])
    choose(page, "Difficulty", "Harder")
    wait_until(lambda: store.load(run_id(page)).spec.difficulty == "harder")
    say(page, "I ran a tight rota. May I?")
    expect(page.get_by_text("What about shelf")).to_be_visible()
    assert "hard to persuade" in server.prompts("main")[-1]
    assert "Head office" not in page.locator("body").inner_text()
    press(page, "End the scene")
    expect(page.get_by_text("Give a figure.").last).to_be_visible()
    first = run_id(page)

    press(page, "Second try")
    assert started(page, store, first).cast == store.load(first).spec.cast
    say(page, "I ran a trial of it in May.")
    expect(page.get_by_text("What about shelf")).to_be_visible()
    press(page, "End the scene")
    expect(page.get_by_text("Against your last try").first).to_be_visible()


def test_a_cast_starts_blank_and_is_reordered(page, scene, store):
    fill(page, "Situation", "Name the shop.")
    for number in (1, 2):
        press(page, "Add someone")
        expect(field(page, f"Seat {number}, played by a model")).to_have_value(f"Person {number}")
    page.get_by_role("button", name="Edit").first.click()
    fill(page, "Aim", "Call it Crumbs.")
    press(page, "Move down")
    expect(field(page, "Seat 1, played by a model")).to_have_value("Person 2")
    start(page, 1)
    cast = started(page, store).cast
    assert [(member.name, member.aim) for member in cast] == [
        ("Person 2", ""),
        ("Person 1", "Call it Crumbs."),
    ]


def test_two_versions_of_a_bot_meet_generated_customers(page, scene, server):
    def customer(request):
        return json.dumps({"background": request["messages"][-1]["content"], "first_message": "Hello?"})

    server.parts["numbered list"] = "\n".join(f"{number}. Case {'x' * number}" for number in range(1, 11))
    server.parts["You invent a person"] = customer
    page.goto("/datasets")
    press(page, "Compare two versions of my bot")
    fill(page, "What your bot is for", "A bike shop")
    press(page, "Generate rows")
    expect(page.get_by_role("radio", name="Type rows")).to_be_checked()  # the rows have come
    settle(page)
    with ScriptedServer() as new:
        threading.Thread(target=new.serve_forever, daemon=True).start()
        server.script["default"], new.script = ["We will look into it."], {"default": ["Here is a refund."]}
        fill(page, "The old bot", server.url)
        fill(page, "The new bot", new.url)
        fill(page, "Criteria, one a line", "avoids: refund")
        start(page, 1)
        expect(page.get_by_text("is better than").first).to_be_visible()
        expect(page.get_by_text("Here is a refund.").first).to_be_visible()
        assert len(new.requests) == len(server.requests_to("default")) == 10
        new.shutdown()
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    scores = page.locator("table.report").first
    expect(scores).to_contain_text("Against the first")
    assert scores.evaluate("table => table.scrollWidth <= table.clientWidth")


def test_a_panel_ends_in_a_table_and_takes_a_question(page, scene, store):
    scene("Panel on my idea")
    start(page, 1)
    expect(page.get_by_role("cell", name="Councillor")).to_be_visible()
    settle(page)
    say(page, "Lawyer, who pays?")
    expect(page.locator(".bubble.seat")).to_have_count(5)
    expect(page.get_by_role("cell", name="Councillor")).to_be_visible()
    expect(page.get_by_text("The result at this point")).to_be_visible()
    assert [message.speaker for message in store.load(run_id(page)).messages[4:]] == ["human", "Lawyer"]


def test_a_bots_error_is_its_own_and_a_corrected_address_is_used(page, scene, store, server):
    server.script["default"] = ["We will look into it."]
    server.parts["verdict"] = json.dumps({"quote": "", "reason": "Not yet.", "verdict": "unmet"})
    scene("Try my bot")
    start(page, 1)
    expect(page.get_by_text("Fill in its address")).to_be_visible()
    fill(page, "The bot's address", "http://127.0.0.1:1/v1")
    start(page, 1)
    ends_as(page, "Support gave no answer at 1 of 1 turn")
    change_settings(page, {"The bot's address": server.url})
    press(page, "Continue")
    expect(page.get_by_text("We will look into it.").first).to_be_visible()
    assert [message["role"] for message in server.requests_to("default")[0]["messages"]] == ["user"]


def test_a_seat_that_was_opened_keeps_nothing_from_an_earlier_cast(page, scene, server):
    scene("Salary negotiation")
    expect(page.get_by_test_id("stSidebar").get_by_text("53,000")).to_be_visible()
    page.get_by_role("button", name="Edit").first.click()
    expect(field(page, "Aim")).to_be_visible()
    press(page, "Done")
    settle(page)
    scene("Job interview")
    page.get_by_role("button", name="Edit").first.click()
    field(page, "Aim").fill("Ask about maps.")
    press(page, "Done")
    expect(page.get_by_text("Wants: Ask about maps.")).to_be_visible()
    start(page, 1)
    expect(page.get_by_placeholder("Your turn as Candidate")).to_be_visible()
    sent = server.prompts("main")[0]
    assert ("hiring manager" in sent, "Ask about maps." in sent, "53,000" in sent) == (True, True, False)


def test_the_cast_is_edited_checked_and_remembered(page, scene, server):
    scene("Salary negotiation")
    press(page, "Add someone")
    fill(page, "Seat 3, played by a model", "manager")
    start(page, 1)
    expect(page.get_by_text("Two of the cast are called")).to_be_visible()
    assert server.requests == []
    page.get_by_role("button", name="Edit").first.click()
    press(page, "Remove this seat")
    expect(field(page, "Seat 1, played by me")).to_have_value("Employee")
    page.keyboard.press("Escape")
    toggle_fold(page, "Import and scenarios")
    card = {"name": "mira.png", "mimeType": "image/png", "buffer": PACKED}
    page.get_by_label("Import a cast file or a character card").locator("input").set_input_files(card)
    press(page, "Add Mira")
    expect(field(page, "Seat 3, played by a model")).to_have_value("Mira")
    settle(page)
    page.reload()
    expect(field(page, "Seat 2, played by a model")).to_have_value("manager")
    expect(field(page, "Seat 3, played by a model")).to_have_value("Mira")
