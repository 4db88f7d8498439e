from playwright.sync_api import expect

from tests.browser.actions import (
    ends_as,
    fill,
    press,
    say,
    toggle_fold,
)
from tests.support.server import Say


def test_the_tool_agent_lights_the_room_and_remembers(page, server):
    server.script["main"] = [
        '{"action": "set_room_color", "action_input": "orange"}',
        "It is orange.",
        "I am CAMEL.",
    ]
    page.goto("/tool_use")
    expect(page.get_by_role("img", name="light off")).to_be_visible()
    press(page, "Make my room lighting orange")
    expect(page.get_by_role("img", name="lit in #FFA500")).to_be_visible()
    expect(page.locator(".tool")).to_contain_text("Light the room")
    ends_as(page, "Done")
    say(page, "And your name?")
    expect(page.locator(".assistant").last).to_contain_text("I am CAMEL.")
    assert "It is orange." in server.prompts("main")[-1]


def test_the_runnable_coder_repairs_and_a_role_is_made_in_the_form(page, server):
    server.script["main"] = [
        f"```python\ndef is_even(n):\n    return n % 2 == {rest}\n```" for rest in (1, 0)
    ] + ["Short."]
    page.goto("/act")
    press(page, "Start")
    expect(page.locator(".ending")).to_contain_text("after 1 repair", timeout=180_000)
    expect(page.locator(".tool").first).to_contain_text("should give True")
    press(page, "Make a role")
    for label, value in (("Name", "Editor"), ("Profile", "Copy Editor"), ("Goal", "Be brief.")):
        fill(page, label, value)
    press(page, "Save role")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Start")
    expect(page.locator(".assistant")).to_contain_text(["Short."])
    assert "Copy Editor" in server.prompts("main")[-1]


def test_reflection_shows_evidence_and_a_diff_and_takes_a_pick(page, server):
    server.script["main"] = [Say('{"answer": "7 * 24 = 168 and 168 - 35 = 133"}', delay=0.3)]
    page.goto("/reflect")
    press(page, "Start")
    ends_as(page, "Version 2 passed")
    expect(page.locator(".ending")).to_be_in_viewport()
    expect(page.locator(".check").first).to_contain_text("7 * 24 = 168, not 178")
    expect(page.locator("ins", has_text="133")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    page.get_by_text("1: failed").click()
    press(page, "Use version 1")
    ends_as(page, "You picked version 1")
    press(page, "Options for message 2")
    press(page, "Send to Reflection")
    expect(page.get_by_label("Your draft")).to_have_value("7 * 24 = 168 and 168 - 35 = 133")


def test_a_chat_goes_on_after_its_limit_and_takes_a_new_message_after_stop(page, server):
    call = '{"action": "calculator", "action_input": "{n}+1"}'
    server.script["main"] = [call, call, "Three.", Say("I will now", then="hang"), "Cancelled."]
    page.goto("/tool_use")
    toggle_fold(page, "How it works")
    fill(page, "Most tool calls for one answer", 1)
    say(page, "Count.")
    ends_as(page, "limit of 1 tool calls")
    press(page, "Continue")
    ends_as(page, "Done")
    expect(page.locator(".tool")).to_have_count(2)
    say(page, "Make it red.")
    expect(page.locator(".writing")).to_contain_text("I will now")
    press(page, "Stop")
    ends_as(page, "Stopped")
    say(page, "No, cancel that.")
    expect(page.locator(".assistant").last).to_contain_text("Cancelled.")
    assert server.requests[-1]["messages"][-1]["content"] == "No, cancel that."
