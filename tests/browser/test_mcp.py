"""The MCP servers that the app is started with."""

import json

from playwright.sync_api import expect

from tests.browser.actions import choose, ends_as, press, settle
from tests.support.app import running_app
from tests.test_mcp import ODD, action


def test_servers_are_listed_and_a_call_is_asked_about_until_it_is_allowed(browser, server, tmp_path):
    (file := tmp_path / "mcp.json").write_text(
        json.dumps({"mcpServers": {"odd": ODD, "gone": {"command": "nothing"}}})
    )
    server.parts[""] = lambda sent: (
        "It is counted." if "Call" in sent["messages"][-1]["content"] else action("count")
    )
    with running_app(
        tmp_path, CAMEL_MODEL="openai:main", OPENAI_BASE_URL=server.url, CAMEL_MCP=str(file)
    ) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{url}/tool_use")
        expect(page.get_by_text("Connected, with 9 tools")).to_be_visible()
        expect(page.get_by_text("nothing could not be run")).to_be_visible()

        def say(text):
            settle(page)
            page.get_by_test_id("stChatInputTextArea").fill(text)
            page.get_by_test_id("stChatInputTextArea").press("Enter")

        say("Count.")
        expect(page.get_by_text("May the model run count?")).to_be_visible()
        page.reload()
        press(page, "Allow")
        ends_as(page, "It ran only count")
        choose(page, "Run without asking", "count")
        page.keyboard.press("Escape")
        expect(page.get_by_text("allowed tools")).to_be_visible()
        say("Count again.")
        expect(page.get_by_text("Call 2 of this session.")).to_be_visible()
        page.close()
