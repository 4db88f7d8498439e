"""The sidebar is the next run, and a run has its own settings."""

import json

import pytest
from playwright.sync_api import expect

from camel_core.engine import runs
from camel_core.engine.connections import Connections
from camel_core.log.attachments import Attachment
from camel_core.log.fields import build
from camel_core.log.model_choice import Models
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import SPECS
from camel_core.store.batches import stored_batches
from camel_core.store.saved import SavedItems
from tests.browser.actions import (
    change_settings,
    choose,
    download,
    ends_as,
    field,
    fill,
    open_settings,
    press,
    run_id,
    save_settings,
    settle,
    start,
    started,
    toggle_fold,
)
from tests.support.app import free_port, running_app
from tests.support.command import wait_until
from tests.support.scripted import role_play
from tests.support.server import Say


def on(server, **more):
    return Models(default={"name": "openai:main", "base_url": server.url}, **more)


def needs_key(server, key):
    answer = server.script["main"][0]
    server.script["main"] = [
        lambda request: answer(request) if request["key"] == f"Bearer {key}" else Say(status=401)
    ]


def test_the_sidebar_outlives_a_restart_and_no_secret_is_stored(browser, tmp_path):
    port, page = free_port(), browser.new_page()
    with running_app(tmp_path, port, CAMEL_MODEL="openai:main") as url:
        page.goto(url)
        typed = {
            "Task": "Mend a gate.",
            "Turn limit": "9",
            "Model name": "other",
            "Server address": "http://127.0.0.1:1/v1",
        }
        for label, value in {**typed, "API key": "hush-1"}.items():
            fill(page, label, value)
        fill(page, "Server address", "http://ann:hush-2@127.0.0.1:1/v1")
    with running_app(tmp_path, port, CAMEL_MODEL="openai:main"):
        page.goto(url)
        for label, value in {**typed, "API key": ""}.items():
            expect(field(page, label)).to_have_value(value)
    with running_app(tmp_path, port, CAMEL_MODEL="openai:newer"):
        page.goto(url)
        expect(field(page, "Model name")).to_have_value("newer")
    page.close()
    assert not any(b"hush" in file.read_bytes() for file in (tmp_path / "home").glob("runs.*"))


def test_a_run_and_the_sidebar_never_change_each_other(page, server, store):
    spec = role_play(turns=1, word_limit=40, models=on(server, seed=7))
    earlier = runs.start(store, spec).drive(Connections())
    page.goto("/")
    typed = {"Task": "Not started yet.", "Turn limit": "9", "Model name": "another"}
    for label, value in typed.items():
        fill(page, label, value)
    page.goto(f"/?run={earlier.id}")
    press(page, "Continue")
    ends_as(page, "after 4 turns")
    assert store.load(earlier.id).spec == spec.but(turns=4)
    settings = open_settings(page)
    expect(field(page, "Server address")).to_have_value(server.url)
    fill(page, "Output language", "Welsh")
    settings.get_by_role("tab", name="What it was given").click()
    expect(settings).to_contain_text(spec.task)
    save_settings(page)
    assert store.load(earlier.id).spec == spec.but(turns=4, language="Welsh")
    page.reload()
    ends_as(page, "after 4 turns")
    for label, value in typed.items():
        expect(field(page, label)).to_have_value(value)
    expect(page.get_by_text("Welsh")).to_have_count(0)

    press(page, "Use these settings")
    for label, value in {"Task": spec.task, "Word limit": "40", "Server address": server.url}.items():
        expect(field(page, label)).to_have_value(value)
    press(page, "Undo")
    expect(field(page, "Task")).to_have_value("Not started yet.")


def test_a_speakers_own_model_is_copied_to_the_sidebar_and_outlives_a_reload(page, server, store):
    other = {"model": {"name": "openai:main", "base_url": server.url}, "temperature": 0.3}
    spec = role_play(turns=1, models=on(server, speakers={"user": other}))
    earlier = runs.start(store, spec).drive(Connections())
    page.goto(f"/?run={earlier.id}")
    press(page, "Use these settings")
    expect(page.get_by_text("AI user (A model of its own: on")).to_be_visible()
    page.reload()
    start(page, 1)
    speaker = started(page, store, earlier.id).models.speakers["user"]
    assert (speaker.model.base_url, speaker.temperature) == (server.url, 0.3)


def test_what_is_typed_in_the_settings_and_not_saved_changes_nothing(page, server, store):
    earlier = runs.start(store, role_play(turns=1, models=on(server))).drive(Connections())
    page.goto(f"/?run={earlier.id}")
    open_settings(page)
    fill(page, "Output language", "Welsh")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    open_settings(page)
    expect(field(page, "Output language")).to_have_value("")
    save_settings(page)
    assert store.load(earlier.id).spec == earlier.spec


ROLE = build(
    RoleSpec,
    {"name": "Crier", "profile": "Crier", "goal": "Cry.", "actions": [{"name": "Cry", "prompt": "{input}"}]},
)
UNUSUAL = {
    "role_play": {
        "assistant": "A",
        "user": "B",
        "turns": 1,
        "tools": ["calculator"],
        "style": "talk",
        "specify": False,
        "user_background": "Shy.",
    },
    "queue": {"assistant": "A", "user": "B", "turns": 1},
    "tool_use": {
        "tools": ["calculator"],
        "approve": ["calculator"],
        "turns": 500,
        "protocol": "json",
        "code_timeout": 0.5,
    },
    "act": {"roles": [ROLE], "code_timeout": 30},
    "reflect": {
        "draft": "Oak floats.",
        "turns": 50,
        "files": [Attachment.of("a.txt", b"Oak floats.")],
        "max_words": 9,
        "tools": ["documents", "constraints"],
    },
}


@pytest.mark.parametrize("pattern", UNUSUAL)
def test_saving_changes_nothing_and_using_a_runs_settings_gives_the_same_run(page, server, store, pattern):
    server.script["main"] = ["Fine {n}."]
    models = on(server, max_tokens=77, speakers={"assistant": {"temperature": 1.5}}).with_origin("page")
    common = {
        "task": "Say it.",
        "models": models,
        "language": "Welsh",
        "cost_budget": 0.0005,
        "prompts": {"corrections/empty": "Speak up."},
    }
    spec = build(SPECS[pattern], UNUSUAL[pattern] | common)
    earlier = runs.start(store, spec).drive(Connections())
    page.goto(f"/{'' if pattern in ('role_play', 'queue') else pattern}?run={earlier.id}")
    ends_as(page, "")
    open_settings(page)
    save_settings(page)
    assert store.load(earlier.id).spec == spec
    press(page, "Use these settings")
    expect(page.get_by_text("Output language: Welsh")).to_be_visible()
    settle(page)
    for fold in (
        page.get_by_text("Models and limits"),
        page.get_by_text("How they work").or_(page.get_by_text("How it works")),
    ):
        fold.click()
        settle(page)
    if pattern == "tool_use":
        press(page, "New chat")
        expect(page.get_by_role("heading", name="Tools")).to_be_visible()
        page.get_by_placeholder("Ask for something").fill(spec.task)
        page.keyboard.press("Enter")
    else:
        press(page, "Start")
    wait_until(lambda: page.wait_for_timeout(50) or run_id(page) not in ("", earlier.id))
    again = store.load(run_id(page)).spec
    if "tools" in UNUSUAL[pattern]:
        spec = spec.but(only_named_tools=True)
    assert again == (spec.but(models=again.models) if pattern == "tool_use" else spec)


@pytest.mark.parametrize("wrong", ["Model name", "Server address", "API key"])
def test_try_again_uses_the_correction(page, server, store, wrong):
    needs_key(server, "right")
    right = {"Model name": "main", "Server address": server.url, "API key": "right"}
    page.goto("/")
    for label, value in (
        right | {wrong: f"http://127.0.0.1:{free_port()}/v1" if "address" in wrong else "mian"}
    ).items():
        fill(page, label, value)
    start(page, 1)
    ends_as(page, "Failed")
    failed = run_id(page)
    open_settings(page)
    fill(page, wrong, right[wrong])
    if wrong == "Server address":
        expect(field(page, "API key")).to_have_value("")
        fill(page, "API key", "right")
    save_settings(page)
    press(page, "Try again")
    ends_as(page, "Turn limit")
    assert run_id(page) == failed


def test_a_failed_run_can_go_on_with_the_model_that_was_corrected_in_the_sidebar(page, server, store):
    page.goto("/")
    fill(page, "Model name", "mian")
    start(page, 1)
    ends_as(page, "Failed")
    failed = run_id(page)
    expect(page.get_by_role("button", name="Go on with")).to_have_count(0)
    fill(page, "Model name", "main")
    press(page, "Go on with main")
    ends_as(page, "Turn limit")
    assert (run_id(page), store.load(failed).spec.models.default.name) == (failed, "openai:main")


def test_after_a_reload_a_run_asks_for_its_key_and_never_gets_another_servers(page, server, store):
    needs_key(server, "right")
    page.goto("/")
    fill(page, "Server address", server.url)
    fill(page, "API key", "right")
    start(page, 1)
    ends_as(page, "Turn limit")
    page.reload()
    page.locator(".stMain input[type=password]").fill("right")
    press(page, "Continue")
    ends_as(page, "after 4 turns")
    elsewhere = Models(default={"name": "openai:main", "base_url": server.url + "/"})
    runs.start(store, role_play(task="Another server.", models=elsewhere)).drive(Connections())
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Open", exact=True).first.click()
    ends_as(page, "Failed")
    assert server.requests[-1]["key"] != "Bearer right"
    assert "right" not in json.dumps([dict(row) for row in store.database.query("SELECT * FROM saved")])


def test_an_imported_runs_server_and_tools_reach_the_sidebar_only_with_consent(page, server, store):
    spec = role_play(turns=1, tools=["web_search"], models=on(server))
    made = runs.start(store, spec).drive(Connections())
    made.spec = spec.but(imported=True, models=spec.models.with_origin("file"))
    page.goto(f"/?run={store.keep_import(made)}")
    press(page, "Use these settings")
    expect(field(page, "Task")).to_have_value(spec.task)
    expect(field(page, "Server address")).to_have_value("")
    tool = page.get_by_test_id("stSidebar").get_by_text("Web search")
    expect(tool).to_have_count(0)
    expect(page.get_by_role("button", name="Needs your consent")).to_be_in_viewport()
    press(page, "Needs your consent")
    press(page, "Allow that")
    expect(page.get_by_text("This run came from a file")).to_have_count(0)
    press(page, "Use these settings")
    expect(field(page, "Server address")).to_have_value(server.url)
    expect(tool).to_be_visible()


def test_a_batch_is_retried_with_the_correction_and_run_again_as_it_was(page, server, store):
    server.parts["You are shown drafts"] = '{"choice": 1}'
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    fill(page, "Model name", "mian")
    toggle_fold(page, "How they work")
    fill(page, "Drafts for a critic to choose from", 2)
    press(page, "Start")
    expect(page.get_by_text("3 conversations failed")).to_be_visible()
    press(page, "All batches")
    expect(page.get_by_role("heading", name="Datasets")).to_be_visible()
    fill(page, "Turn limit", 7)
    page.reload()
    assert "batch=" not in page.url
    page.get_by_test_id("stButton").get_by_role("button", name="Open").first.click()
    expect(page.get_by_text("3 conversations failed")).to_be_visible()
    expect(field(page, "Turn limit")).to_have_value("7")
    change_settings(page, {"Model name": "main"})
    expect(page.get_by_role("button", name="with mian")).to_have_count(0)
    press(page, "Retry the failed rows")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    before = stored_batches(store)
    press(page, "Use these settings")
    expect(field(page, "Turn limit")).to_have_value("1")
    page.get_by_role("button", name="Start on the same rows").dblclick()
    expect(page).not_to_have_url(page.url if before[0].id in page.url else "")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    after = stored_batches(store)
    assert (len(after), after[0].spec, after[0].spec.drafts) == (len(before) + 1, before[0].spec, 2)


def test_a_failed_batch_is_retried_with_the_model_that_was_chosen_since(page, server):
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    fill(page, "Model name", "mian")
    press(page, "Start")
    expect(page.get_by_text("3 conversations failed")).to_be_visible()
    fill(page, "Model name", "main")
    press(page, "Retry the failed rows with main")
    expect(page.get_by_text("Every row has been run")).to_be_visible()


def test_a_raised_budget_resumes_a_batchs_rows(page, server):
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    toggle_fold(page, "Models and limits")
    fill(page, "Token budget", 100)
    press(page, "Start")
    expect(page.get_by_text("3 rows ended on the budget")).to_be_visible()
    change_settings(page, {"Token budget": 9000})
    press(page, "Resume")
    expect(page.get_by_text("Turn limit reached")).to_have_count(3)


def test_scenarios_are_replaced_only_when_asked_and_load_whole(page, server):
    page.goto("/")
    toggle_fold(page, "Scenarios")
    for name in ("Alder", "Birch"):
        fill(page, "Task", f"Plant {name}.")
        fill(page, "Name", name)
        press(page, "Save this set-up")
        settle(page)
        expect(page.get_by_role("combobox", name="Saved")).to_have_value(name)
    assert json.loads(download(page, "Export"))["spec"]["task"] == "Plant Birch."
    fill(page, "Task", "Fell it.")
    press(page, "Save this set-up")
    expect(page.get_by_text("is in use")).to_be_visible()
    assert json.loads(download(page, "Export"))["spec"]["task"] == "Plant Birch."
    press(page, "Replace it")
    expect(page.get_by_text("is in use")).to_have_count(0)
    settle(page)
    assert json.loads(download(page, "Export"))["spec"]["task"] == "Fell it."
    toggle_fold(page, "Models and limits")
    expect(field(page, "Token budget")).to_be_visible()
    settle(page)
    choose(page, "Settings for one speaker", "AI assistant")
    fill(page, "Temperature", 1.5)
    choose(page, "Preset", "Alder")
    expect(field(page, "Task")).to_have_value("Plant Alder.")
    expect(field(page, "Temperature")).to_have_value("")


def test_a_role_is_replaced_only_when_asked_and_its_form_outlives_the_dialog(page, server):
    page.goto("/act")
    for goal in ("Be terse.", "Be kind."):
        press(page, "Make a role")
        for label, value in (("Name", "Twice"), ("Profile", "Editor"), ("Goal", goal)):
            fill(page, label, value)
        press(page, "Save role")
        if goal == "Be terse.":
            expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("is in use")).to_be_visible()
    page.reload()
    press(page, "Make a role")
    expect(field(page, "Goal")).to_have_value("Be kind.")
    page.get_by_role("tab", name="Saved").click()
    choose(page, "Saved role", "Twice")
    expect(page.get_by_role("dialog")).to_contain_text("Be terse.")


def test_a_role_of_ones_own_is_edited_and_an_action_of_two_words_is_a_placeholder(page, server, store):
    server.script["main"] = ["Part one."]
    page.goto("/act")
    press(page, "Make a role")
    typed = {
        "Name": "Drafter",
        "Profile": "Editor",
        "Goal": "Be terse.",
        "Actions": 2,
        "Action 1": "First draft",
    }
    for label, value in (typed | {"Prompt 2": "Polish {First draft} for { input }"}).items():
        fill(page, label, value)
    press(page, "Save role")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Edit Drafter")
    expect(field(page, "Action 1")).to_have_value("First draft")
    fill(page, "Name", "Polisher")
    fill(page, "Goal", "Be kind.")
    press(page, "Save role")
    expect(page.get_by_role("button", name="Edit Polisher")).to_be_visible()
    fill(page, "Request", "A toast.")
    press(page, "Start")
    ends_as(page, "has finished")
    sent = server.prompts("main")[-1]
    assert "Be kind." in sent and "Polish Part one. for A toast." in sent
    assert "Drafter" not in SavedItems(store, "role").items()
    SavedItems(store, "role").remove("Polisher")
