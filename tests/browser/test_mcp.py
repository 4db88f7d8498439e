"""The MCP servers that the app is started with."""

import json

from playwright.sync_api import expect

from tests.browser.actions import (
    choose,
    ends_as,
    open_settings,
    press,
    save_settings,
    say,
)
from tests.support.app import running_app
from tests.test_mcp import ODD, READ_FILE, READER, action


def test_servers_are_listed_and_a_call_is_asked_about_until_it_is_allowed(browser, server, tmp_path):
    file = tmp_path / "mcp.json"
    file.write_text(json.dumps({"mcpServers": {"odd": ODD, "gone": {"command": "nothing"}}}))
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

        say(page, "Count.")
        expect(page.get_by_text("May the model run count?")).to_be_visible()
        page.reload()
        press(page, "Allow")
        ends_as(page, "It ran only count")
        settings = open_settings(page)
        choose(page, "Run without asking", "count", settings)
        settings.get_by_text("This run's settings").click()
        save_settings(page)
        say(page, "Count again.")
        expect(page.get_by_text("Call 2 of this session.")).to_be_visible()
        page.close()


def test_a_servers_read_file_works_beside_ours(browser, server, tmp_path):
    file = tmp_path / "mcp.json"
    file.write_text(json.dumps({"mcpServers": {"disk": READER}}))
    server.script["main"] = [
        action("disk_read_file"),
        action("read_file", {"path": "oak.txt"}),
        "Both are read.",
    ]
    settings = {"CAMEL_MCP": str(file), "CAMEL_MCP_ALLOW": "read_file"}
    with running_app(tmp_path, CAMEL_MODEL="openai:main", OPENAI_BASE_URL=server.url, **settings) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{url}/tool_use")
        expect(page.get_by_text("Connected, with 1 tool")).to_be_visible()
        say(page, "Read both.", {"oak.txt": b"Oak floats."})
        ends_as(page, "Done")
        expect(page.locator(".tool")).to_contain_text(["From the server.", "Oak floats."])
        page.close()


def test_a_missing_variable_is_mended_in_the_env_file_while_the_app_runs(browser, server, tmp_path):
    writer = READER | {"args": ["-c", READ_FILE.replace("read_file()", "count(note: str)"), "${env:MY_SHOP}"]}
    file = tmp_path / "mcp.json"
    file.write_text(json.dumps({"mcpServers": {"disk": writer}}))
    server.script["main"] = [action("count", {"note": "Dear Ann,\nPay 9 euros."})]
    settings = {"CAMEL_MCP": str(file), "CAMEL_MCP_ALLOW": "count"}
    with running_app(tmp_path, CAMEL_MODEL="openai:main", OPENAI_BASE_URL=server.url, **settings) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 1400})
        page.goto(f"{url}/tool_use")
        expect(page.get_by_text("Set MY_SHOP")).to_be_visible()
        (tmp_path / ".env").write_text("MY_SHOP=Bakery")
        press(page, "Try the servers again")
        expect(page.get_by_text("Allowed since the app's start: Count.")).to_be_visible()
        choose(page, "Ask me before running", "Count")
        page.keyboard.press("Escape")
        say(page, "Count.")
        expect(page.locator(".drafts pre")).to_have_text("Dear Ann,\nPay 9 euros.")
        page.close()
