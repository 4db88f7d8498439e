"""The page turns nothing on, loosens no limit and gives nothing away unless the person says so."""

import json
import subprocess

from playwright.sync_api import expect

from camel_core.exchange.run_record import as_json, from_record
from camel_core.workspace.reading import attach
from tests.browser.actions import (
    choose,
    download,
    ends_as,
    field,
    fill,
    open_settings,
    press,
    run_id,
    save_settings,
    say,
    settle,
    start,
    toggle_fold,
)
from tests.support.app import running_app
from tests.support.command import wait_until
from tests.support.guided import cast_for, guided, plan, planner, reviewer
from tests.support.scripted import Cast, role_play, scene

LEASE = attach("lease.txt", b"The rent is 900 euros.\n\nThe safe opens with marzipan.")
TOOLS = "def order(item: str) -> str:\n    return 'Ordered.'\n"


def test_removing_the_last_tool_of_ones_own_leaves_it_off(browser, server, tmp_path):
    file = tmp_path / "tools.py"
    file.write_text(TOOLS)
    server.parts[""] = "Answer {n}."
    settings = {"CAMEL_MODEL": "openai:main", "OPENAI_BASE_URL": server.url, "CAMEL_TOOLS_FROM": str(file)}
    with running_app(tmp_path, **settings) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{url}/tool_use")
        say(page, "Hello.")
        ends_as(page, "No tool was run")
        assert "order: " in server.prompts("main")[-1]
        settings = open_settings(page)
        settings.get_by_role("combobox", name="Tools").first.press("Backspace")
        expect(settings.get_by_text("Yours that are off: Order.")).to_be_visible()
        settings.get_by_text("This run's settings").click()
        save_settings(page)
        say(page, "Again.")
        expect(page.locator(".assistant")).to_have_count(2)
        assert "order: " not in server.prompts("main")[-1] and "calculator: " in server.prompts("main")[-1]
        page.close()


def test_using_an_old_runs_settings_leaves_the_budgets(page, store):
    old = store.create(role_play(cost_budget=9), Cast().run(role_play()).events)
    page.goto("/")
    toggle_fold(page, "Models and limits")
    fill(page, "Token budget", 5000)
    fill(page, "Cost budget, in US dollars", 2)
    page.goto(f"/?run={old}")
    ends_as(page, "Turn limit")
    press(page, "Use these settings")
    expect(field(page, "Task")).to_have_value(role_play().task)
    choose(page, "Model", "OpenAI")
    fill(page, "Model name", "main")
    start(page, 1)
    page.wait_for_url(lambda url: old not in url)
    spec = store.load(run_id(page)).spec
    assert (spec.token_budget, spec.cost_budget) == (5000, 2)


def test_a_key_stays_with_the_address_that_it_was_typed_for(page, store, server):
    bot = {"name": "Bot", "played_by": "bot", "server": {"name": "openai:bot", "base_url": server.url}}
    spec = scene("Ann", bot, turns=1).with_origin("page")
    server.parts[""], server.script["bot"] = "Hello {n}.", ["Hi {n}."]
    ended = Cast(Ann=["Hello."], Ben=["Hi."]).run(scene("Ann", "Ben", turns=1)).events[-1:]
    page.goto(f"/?run={store.create(spec, ended)}")
    press(page, "Use these settings")
    fill(page, "The bot's key", "hush")
    choose(page, "Model", "OpenAI")
    fill(page, "Model name", "main")
    for address, key in ((server.url, "Bearer hush"), (server.url.replace("/v1", "/other"), None)):
        fill(page, "The bot's address", address)
        earlier = page.url
        page.get_by_test_id("stSidebar").get_by_role("button", name="Start").click()
        page.wait_for_url(lambda url, earlier=earlier: url != earlier)
        expect(page.locator(".bubble", has_text="Hi ")).to_be_visible()
        ends_as(page, "")
        assert server.requests_to("bot")[-1]["key"] == key


def test_files_are_exported_on_request_and_asked_for_where_they_were_left_out(page, store, server):
    models = {"default": {"name": "openai:main"}}
    run = cast_for(plan(("question", "Rent?")), "900 [S1].").run(guided("Rent?", LEASE, models=models))
    page.goto(f"/?run={store.create(run.spec, run.events)}")
    press(page, "Download")
    assert "marzipan" not in download(page, "JSON")
    page.get_by_text("Include my files").click()
    settle(page)
    assert "attachments" in json.loads(download(page, "JSON"))

    bare = from_record(json.loads(as_json(run)), "run.json")
    page.goto(f"/?run={store.create(bare.spec.but(imported=False).with_origin('page'), bare.events)}")
    uploader = page.get_by_test_id("stFileUploader").filter(has_text="came without its files")
    uploader.locator("input").set_input_files(
        {"name": "lease.txt", "mimeType": "text/plain", "buffer": b"Other."}
    )
    expect(page.get_by_text("or it has changed")).to_be_visible()
    uploader.locator("input").set_input_files(
        {"name": "my.txt", "mimeType": "text/plain", "buffer": LEASE.data}
    )
    expect(uploader).to_have_count(0)
    parts = {"into a checklist": planner(plan(("question", "And the safe?")))[0], "You review": reviewer()[0]}
    server.parts.clear()
    server.parts |= parts | {"every demand": '{"rules": []}', "": "With marzipan [S2]."}
    say(page, "And the safe?")
    wait_until(lambda: page.wait_for_timeout(50) or "marzipan" in (store.load(run_id(page)).result or ""))
    result = store.load(run_id(page)).result
    assert "900" in result and "With marzipan" in result


def test_a_deleted_run_is_gone_from_the_sidebar_too(page, store, server, app_folder):
    page.goto("/")
    fill(page, "Task", "Hide the quince.")
    start(page, 1)
    ends_as(page, "Turn limit")
    deleted = run_id(page)
    page.get_by_role("link", name="History").first.click()
    page.locator(f".st-key-delete-{deleted}").get_by_role("button").first.click()
    press(page, "Delete for good")
    expect(page.locator(f".st-key-delete-{deleted}")).to_have_count(0)
    page.get_by_role("link", name="Role-play").first.click()
    expect(field(page, "Task")).not_to_have_value("Hide the quince.")
    fill(page, "Turn limit", 2)
    expect(page.get_by_text("There is no run")).to_have_count(0)
    # Closing these files here would drop this process's SQLite locks, and leave later tests a stale store.
    search = subprocess.run(
        ["grep", "-q", "quince", *(app_folder / "home").glob("runs.sqlite*")], check=False
    )
    assert search.returncode == 1


def test_the_model_from_the_settings_stays_on_the_first_change_of_page(page):
    page.goto("/")
    expect(field(page, "Model name")).to_have_value("main")
    settle(page)
    page.get_by_role("link", name="Tools").first.click()
    expect(page.get_by_role("button", name="New chat")).to_be_visible()
    expect(page.get_by_text("This agent answers in words")).to_be_visible()
    settle(page)
    expect(field(page, "Model name")).to_have_value("main", timeout=2000)
