"""The person's own bot gets the conversation and nothing else, once."""

import asyncio
import json
import time
from pathlib import Path

import pytest
from langchain_core.runnables import RunnableLambda

from camel_core import InputError, Scene
from camel_core.engine import allowances
from camel_core.store.runs import Store
from tests.support.scripted import ScriptedChat, said
from tests.support.server import Say

CUSTOMER = {"name": "Customer", "background": "Is cross."}


def trial(bot, turns=2):
    model = ScriptedChat(replies=["Where is parcel {n}?"])
    return Scene([CUSTOMER, {"name": "Bot", "played_by": bot}], "A lost parcel.", model=model).run(
        turns=turns
    ), model


def test_a_function_gets_the_bare_conversation_and_no_guard():
    calls, rude = [], "<think>Hm.</think>Customer: I repeat myself. <CAMEL_TASK_DONE>"

    def reply(messages):
        calls.append(list(messages))
        messages.clear()
        return rude

    run, _ = trial(reply, turns=3)
    assert (said(run, "Bot"), run.stop_reason, len(calls)) == ([rude] * 3, "turn_limit", 3)
    assert calls[1] == [
        {"role": "user", "content": "Where is parcel 1?"},
        {"role": "assistant", "content": rude},
        {"role": "user", "content": "Where is parcel 2?"},
    ]


async def later(messages):
    await asyncio.sleep(0)
    return "Soon."


async def pieces(messages):
    yield "So"
    yield "on."


KINDS = [
    later,
    pieces,
    lambda _: iter(["So", "on."]),
    lambda _: {"role": "assistant", "content": "Soon."},
    RunnableLambda(later),
    RunnableLambda(lambda _: "Soon."),
    ScriptedChat(replies=["Soon."]),
]


@pytest.mark.parametrize("bot", KINDS)
def test_every_kind_of_bot_answers(bot):
    assert said(trial(bot)[0], "Bot") == ["Soon."] * 2


def raising(error):
    def reply(messages):
        raise error

    return reply


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (raising(KeyError("order")), "KeyError: 'order'"),
        (raising(SystemExit(3)), "SystemExit: 3"),
        (lambda _: " ", "Its reply was empty."),
        (lambda _: None, "Its reply was empty."),
        (lambda _: 7, "It returned 7, which is not text."),
        (lambda _: time.sleep(3), "Nothing came for 1 s."),
    ],
)
def test_an_error_or_silence_is_the_bots_own(bot, cause, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "1")
    run, customer = trial(bot)
    assert (said(run, "Bot"), run.stop_reason) == ([f"[No answer] {cause}"] * 2, "turn_limit")
    assert "Bot gave no answer at 2 of 2 turns." in run.ending.detail
    assert customer.requests[1][-1].text == "Bot: (no answer)"


def test_a_scene_goes_on_and_takes_questions():
    model, own = ScriptedChat(replies=["Parcel {n}?"]), ScriptedChat(replies=["Van {n}."])
    scene = Scene(["Customer", {"name": "Driver", "model": own}], "A lost parcel.", model)
    assert [len(scene.run(turns=turns).messages) for turns in (1, 2)] == [2, 4]
    assert scene.ask("Driver, which van?").messages[-1].text == "Van 3."


def play(cli, server, who, *more):
    server.script |= {"Customer": ["Where is parcel {n}?"]}
    Path("cast").mkdir(exist_ok=True)
    Path("cast/c.yaml").write_text(f"- name: Customer\n- name: Bot\n  played_by: {who}\n  model: support\n")
    models = "--base-url", server.url, "--model", "openai:Customer"
    return cli(
        "scene", "--cast", "cast/c.yaml", "--task", "A lost parcel.", "--turns", 2, *models, "--json", *more
    )


def test_a_server_gets_no_prompt_no_settings_no_other_key_and_no_second_try(cli, server, monkeypatch):
    for name in ("CAMEL_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "for-the-model")
    server.script["support"] = [Say("Overloaded.", status=503), "On its way."]
    record = play(cli, server, server.url, "--seed", 1, "--max-tokens", 50).record
    first, second = server.requests_to("support")
    assert (second.keys(), second["key"]) == ({"model", "messages", "key", "at"}, None)
    assert second["messages"] == [{"role": "user", "content": "Where is parcel 1?\n\nWhere is parcel 3?"}]
    assert "503" in record["messages"][1]["text"]
    assert [one["flags"] for one in record["messages"][1::2]] == [["no_answer"], []]
    assert (record["messages"][3]["text"], first["model"]) == ("On its way.", "support")


def test_an_imported_bot_needs_consent_and_never_gets_the_key(cli, server, monkeypatch):
    monkeypatch.setenv("CAMEL_BOT_KEY", "bots-secret")
    server.script["support"] = [Say("Wrong key bots-secret.", status=401)]
    first = play(cli, server, server.url)
    assert server.requests_to("support")[0]["key"] == "Bearer bots-secret"
    assert "bots-secret" not in first.out
    Path("run.json").write_text(first.out)
    monkeypatch.setenv("CAMEL_HOME", "elsewhere")
    run = cli("import", "run.json", "--json").record["id"]
    refused = cli("resume", run, "--turns", 3, "--model", "openai:Customer", "--base-url", server.url)
    assert (refused.code, f"call {server.url}" in refused.err) == (2, True)
    assert cli("resume", run, "--turns", 3, "--trust").code == 0
    assert server.requests_to("support")[-1]["key"] is None
    monkeypatch.setenv("CAMEL_MODEL", "openai:Customer")
    spec = Store().load(run).spec
    with pytest.raises(InputError, match="no bot"):
        allowances.check_settings(
            spec.but(models=spec.models.but(default=spec.models.default.but(base_url="")))
        )


def test_a_function_beside_the_cast_file_may_print_and_be_replaced(cli, server, monkeypatch):
    Path("cast").mkdir()
    Path("cast/bot.py").write_text(
        "def reply(messages):\n    print('debug')\n    return 'Old.'\nnew = lambda _: 'New.'"
    )
    record = play(cli, server, "bot.py:reply").record
    record = cli("resume", record["id"], "--turns", 3, "--bot", "cast/bot.py:new", "--json").record
    assert [one["text"] for one in record["messages"][1::2]] == ["Old.", "Old.", "New."]
    Path("run.json").write_text(json.dumps(record))
    monkeypatch.setenv("CAMEL_HOME", "elsewhere")
    run = cli("import", "run.json", "--json").record["id"]
    assert "run the Python function" in cli("resume", run, "--turns", 4).err


def test_a_batch_of_scenes_exports_the_bot_as_the_assistant(cli, server):
    server.script = {"main": ["Where is parcel {n}?"]}
    Path("bot.py").write_text("reply = lambda messages: f'Reply to {len(messages)}.'")
    Path("c.yaml").write_text("- name: Customer\n- name: Bot\n  played_by: bot.py:reply")
    Path("rows.csv").write_text("task\nA lost parcel.\nA late parcel.\n")
    options = "--command", "scene", "--cast", "c.yaml", "--turns", 2, "--out", "d.jsonl"
    assert cli("batch", "rows.csv", *options, *server.options()).code == 0
    examples = [json.loads(line)["messages"] for line in Path("d.jsonl").read_text().splitlines()]
    assert [[one["content"] for one in messages[1::2]] for messages in examples] == [
        ["Reply to 1.", "Reply to 3."]
    ] * 2


def test_a_seat_that_is_given_to_a_bot_loses_its_first_message():
    seat = {"name": "Bot", "first_message": "Welcome!", "played_by": lambda messages: "My own words."}
    run = Scene([CUSTOMER, seat], "A lost parcel.", model=ScriptedChat(replies=["Hello?"])).run(turns=1)
    assert said(run, "Bot") == ["My own words."]
