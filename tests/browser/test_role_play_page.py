import json
import re

from playwright.sync_api import expect

from tests.browser.actions import (
    choose,
    download,
    ends_as,
    fill,
    press,
    run_id,
    say,
    settle,
    start,
    toggle_fold,
)
from tests.support.command import wait_until
from tests.support.scripted import Cast, filler, role_play
from tests.support.server import Say
from tests.test_exchange import AWKWARD


def test_a_run_streams_and_outlives_clicks_pages_and_a_refresh(page, server):
    server.parts["they direct the work"] = Say("Solution: {n} " + filler(100) + " LAST", delay=0.06)
    page.goto("/")
    expect(page.get_by_role("heading", name="CAMEL Studio")).to_be_visible()
    assert server.requests == []
    start(page, 2)
    expect(page.locator(".assistant.writing")).to_contain_text("w1 w2")
    page.get_by_label("Task", exact=True).fill("Something else")
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("Entrepreneur and Accountant").first).to_be_visible()
    page.get_by_role("link", name="Role-play").click()
    expect(page.locator(".specifier")).to_contain_text("bakery")
    expect(page.get_by_label("Task", exact=True)).to_have_value("Something else")
    page.reload()
    ends_as(page, "Turn limit reached")
    expect(page.locator(".ending.good")).to_have_count(0)
    press(page, "Download")
    assert len(json.loads(download(page, "JSON"))["messages"]) == len(server.requests) == 6
    assert download(page, "code-1.py") == "print(1)\n"
    page.keyboard.press("Escape")
    server.parts["they direct the work"] = "Solution: Quickly {n}."
    press(page, "Continue")
    expect(page.locator(".assistant:not(.writing)")).to_have_count(5)


def test_text_shows_as_written_and_stop_keeps_it(page, server):
    server.parts["they direct the work"] = Say("Solution:\n" + "\n".join(AWKWARD), then="hang")
    page.goto("/")
    start(page, 1)
    expect(page.locator(".assistant.writing")).to_contain_text("🐫")
    press(page, "Stop")
    ends_as(page, "Stopped")
    expect(page.locator(".unfinished")).to_contain_text("Stopped before the end")
    assert page.locator(".unfinished .said").inner_text().split("\n")[1:] == AWKWARD


def test_bad_input_is_explained_and_kept(page, server):
    page.goto("/")
    fill(page, "Assistant role", "Poet")
    start(page, 0)
    expect(page.get_by_role("alert").filter(has_text="turn limit is 0")).to_be_visible()
    expect(page.get_by_role("textbox", name="Assistant role")).to_have_value("Poet")
    assert server.requests == []


def test_edit_a_message_and_compare_the_branches(page, server):
    page.goto("/")
    start(page, 2)
    ends_as(page, "Turn limit")
    press(page, "Options for message 3")
    page.get_by_role("tab", name="What the model was sent").click()
    expect(page.get_by_role("dialog")).to_contain_text("You are the Accountant")
    page.get_by_role("tab", name="Change message").click()
    text = page.get_by_role("textbox", name="Text", exact=True)
    original = text.input_value()
    fill(page, "Text", " ")
    press(page, "Save edit as a branch")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("button", name="Regenerate")).to_be_visible()
    press(page, "Undo my edit")
    expect(text).to_have_value(original)
    fill(page, "Text", "Solution: Claim the oven.")
    press(page, "Save edit as a branch")
    expect(page.locator(".assistant").first).to_contain_text("Claim the oven.")
    ends_as(page, "Turn limit")
    expect(page.get_by_role("combobox", name="Branch", exact=True)).to_be_in_viewport()
    expect(page.get_by_role("combobox", name="Branch", exact=True)).to_have_value(re.compile("turn limit"))
    choose(page, "Compare with", "Original")
    expect(page.get_by_text("The first 2 messages are the same.")).to_be_visible()
    choose(page, "Branch", "Original")
    expect(page.locator(".assistant").first).to_contain_text("comes to plenty")


def test_no_branch_is_called_the_original_once_that_is_deleted(page, store):
    run = Cast().run(role_play(turns=1))
    original = store.create(run.spec, run.events)
    first, _ = (store.create(run.spec, run.events, parent=original, branched_at=at) for at in (2, 3))
    store.delete(original)
    page.goto(f"/?run={first}")
    branch = page.get_by_role("combobox", name="Branch", exact=True)
    expect(branch).to_have_value(re.compile("Branch 1, from message 2"))


def test_the_human_critic_survives_a_refresh(page, server):
    page.set_viewport_size({"width": 1280, "height": 600})
    page.goto("/")
    toggle_fold(page, "How they work")
    fill(page, "Drafts for a critic to choose from", 2)
    page.get_by_text("Let me be the critic").click()
    expect(page.get_by_label("Critic role")).to_have_count(0)
    start(page, 1)
    expect(page.get_by_text("Waiting for you")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Use draft 2")).to_be_in_viewport()
    second = page.locator(".drafts > div p").nth(1).inner_text()
    press(page, "Use draft 2")
    ends_as(page, "Turn limit")
    expect(page.locator(".assistant > .said")).to_have_text(second)
    assert len(server.requests) == 5


def test_one_visitors_hidden_fields_never_reach_anothers_run(browser, app, page, store, server):
    other = browser.new_page()
    for tab in (other, page):
        tab.goto(app)
        expect(tab.get_by_text("How they work")).to_be_visible()
    toggle_fold(page, "How they work")
    fill(page, "Drafts for a critic to choose from", 2)
    fill(page, "Critic's criteria", "My secret.")
    start(other, 1)
    ends_as(other, "Turn limit")
    assert "secret" not in store.load(run_id(other)).spec.model_dump_json()
    other.close()


def test_a_note_in_mid_run(page, server):
    server.parts["they direct the work"] = Say("Solution: {n} " + filler(40), delay=0.03)
    page.goto("/")
    start(page, 50)
    say(page, "Mind the VAT.")
    expect(page.locator(".notice", has_text="Mind the VAT.")).to_be_visible()
    wait_until(lambda: "Mind the VAT." in server.prompts("main")[-1])
    press(page, "Pause")
    ends_as(page, "Paused")
    assert "Mind the VAT." in server.prompts("main")[-1]


def test_test_connection_lists_models_with_the_typed_key(page, server):
    server.script["main"] = ["OK"]
    page.goto("/")
    fill(page, "Server address", server.url)
    fill(page, "API key", "typed-key")
    press(page, "Test connection")
    expect(page.get_by_role("combobox", name="This server's models")).to_be_visible()
    assert {request["key"] for request in server.requests} == {"Bearer typed-key"}


def test_scenarios_one_call_and_history(page, server):
    server.parts |= {
        "Give one complete": "Caulk the seams.",
        "You are given a task": '{"user": "Rower", "assistant": "Boatwright"}',
    }
    page.goto("/")
    toggle_fold(page, "How they work")
    press(page, "Suggest roles")
    expect(page.get_by_role("textbox", name="User role")).to_have_value("Rower")
    toggle_fold(page, "Scenarios")
    fill(page, "Name", "Boats")
    press(page, "Save this set-up")
    expect(page.get_by_role("combobox", name="Saved")).to_be_visible()
    page.reload()
    choose(page, "Preset", "Boats")
    expect(page.get_by_role("textbox", name="Assistant role")).to_have_value("Boatwright")
    start(page, 1)
    ends_as(page, "Turn limit")
    page.get_by_role("button", name="More").filter(has_text="More").click()
    press(page, "Compare with one call")
    press(page, "The one call")
    ends_as(page, "You prefer the one call")
    page.get_by_role("link", name="History").click()
    fill(page, "Search", "seams caulk")
    expect(page.get_by_role("button", name="Open", exact=True)).to_have_count(1)
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_text("No run matches")).to_be_visible()


def test_settings_hold_while_they_are_folded_away(page, server):
    page.goto("/")
    toggle_fold(page, "Models and limits")
    fill(page, "Output language", "Basque")
    choose(page, "Settings for one speaker", "AI assistant")
    fill(page, "Temperature", 1.5)
    choose(page, "Settings for one speaker", "AI user")
    expect(page.get_by_text("With settings of their own: AI assistant.")).to_be_visible()
    toggle_fold(page, "Models and limits")
    expect(page.get_by_label("Output language")).to_have_count(0)
    listed = page.get_by_test_id("stSidebar").get_by_text("Output language: Basque")
    expect(listed).to_contain_text("AI assistant (Temperature: 1.5)")
    start(page, 1)
    ends_as(page, "Turn limit")
    assert all("Basque" in prompt for prompt in server.prompts("main"))
    assert [request["temperature"] for request in server.requests[1:3]] == [0.2, 1.5]
    toggle_fold(page, "Models and limits")
    expect(page.get_by_label("Output language")).to_have_value("Basque")


def test_the_feed_needs_a_ticket(page):
    page.goto("/")
    heard = page.evaluate(
        """() => new Promise((done) => {
          const socket = new WebSocket(`ws://${location.host}/_feed`);
          socket.onopen = () => socket.send("guess 0 0");
          socket.onmessage = socket.onclose = socket.onerror = (event) => done(event.type);
        })"""
    )
    assert heard == "close"


def test_a_run_is_followed_to_its_end_behind_a_proxy_that_blocks_the_feed(page, server):
    server.parts["they direct the work"] = Say("Solution: " + filler(30), delay=0.05)
    page.route_web_socket("**/_feed", lambda socket: socket.on_message(lambda _: socket.close()))
    page.goto("/")
    start(page, 1)
    ends_as(page, "Turn limit")


def test_an_export_is_imported_over_its_deleted_run_and_goes_on_in_the_same_tab(page, server):
    page.goto("/")
    start(page, 1)
    ends_as(page, "after 1 turn")
    press(page, "Download")
    exported = download(page, "JSON")
    page.keyboard.press("Escape")
    press(page, "Continue")
    ends_as(page, "after 4 turns")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Delete").first.click()
    press(page, "Delete for good")
    page.get_by_text("Import runs").click()
    upload = {"name": "run.json", "mimeType": "application/json", "buffer": exported.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import", exact=True).click()
    ends_as(page, "after 1 turn")
    expect(page.get_by_role("button", name="Needs your consent")).to_be_in_viewport()
    press(page, "Needs your consent")
    press(page, "Allow that")
    expect(page.get_by_text("This run came from a file")).to_have_count(0)
    settle(page)
    press(page, "Continue")
    ends_as(page, "after 4 turns")
    page.get_by_role("link", name="History").click()
    page.get_by_text("Import runs").click()
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("This run was here already.")).to_be_visible()
