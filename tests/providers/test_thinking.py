"""Thoughts count against the reply cap."""

import time

import pytest

from camel_core.batches.pace import Limits, Pace, Paced
from camel_core.engine import allowances, runs
from camel_core.engine.connections import Connections
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import ToolUseSpec
from camel_core.store.runs import Store
from tests.providers.driving import Heard, ask, connected
from tests.providers.protocols import Answer
from tests.providers.test_tool_turns import PARAMETERS
from tests.support.command import PLAY
from tests.support.scripted import Cast, Cut, role_play

CAPS = "max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict"
OPUS = "anthropic:claude-opus-5"


def cap_of(request):
    settings = request.body | request.body.get("generationConfig", {}) | request.body.get("options", {})
    return next((settings[name] for name in CAPS if name in settings), None)


def thinker(needs, thought="Let me see."):
    def answer(request):
        has_room = (cap_of(request) or needs) >= needs
        return Answer(thought=thought) if has_room else Answer("", thought=thought, end="length")

    return answer


def talk(cli, model, *options):
    return cli("tools", "How does bread rise?", "--tool", "calculator", "--model", model, "--json", *options)


@pytest.mark.parametrize(
    ("model", "cap"),
    [
        (OPUS, 128_000),
        ("vertex:claude-haiku-4-5@20251001", 64_000),
        ("gemini:gemini-3.5-flash", 65_536),
        # OpenAI would count the cap against the tokens of a minute, and its default is the model's most.
        ("openai:gpt-6-luna", None),
        ("openai:gpt-4o", 8192),
    ],
)
def test_a_model_that_thinks_may_write_as_much_as_it_can(service, cli, model, cap):
    assert (talk(cli, model).record["stop_reason"], cap_of(service.last)) == ("done", cap)


@pytest.mark.parametrize(
    ("model", "is_sent"), [("gpt-6-luna", False), ("gpt-6.1-terra", False), ("gpt-4o", True)]
)
def test_openai_gets_no_temperature_for_a_model_that_reasons_unasked(service, cli, model, is_sent):
    talk(cli, f"openai:{model}")
    assert ["temperature" in request.body for request in service.chats] == [is_sent]


def test_on_ollama_it_may_fill_most_of_the_window(service, cli):
    service.answers = [thinker(12_000)]
    assert (talk(cli, "ollama:qwen3").record["stop_reason"], len(service.chats)) == ("done", 1)
    assert cap_of(service.last) < service.last.body["options"]["num_ctx"]


def test_the_cap_leaves_room_for_the_tools_in_a_small_window(service):
    function = {"name": "weigh", "description": "Weighs it. " * 400, "parameters": PARAMETERS}
    ask(connected("ollama", window=4096), tools=[{"type": "function", "function": function}])
    assert 1024 <= cap_of(service.last) < 4096 - 1200


@pytest.mark.parametrize("thought", ["Let me see.", ""])
def test_an_unlisted_model_gets_more_room_once_it_is_seen_to_think(service, cli, thought):
    service.answers = [thinker(20_000, thought)]
    record = talk(cli, "openai:main", "--base-url", f"{service.url}/v1").record
    assert (record["result"], list(map(cap_of, service.chats))) == ("Bread rises slowly.", [8192, 32_768])
    assert record["usage"]["output_tokens"] == 20


def test_so_does_a_model_in_this_process():
    cast = Cast(window=4096, assistant=[Cut("<think>Oak or"), "<think>Oak.</think>Solution: Use oak."])
    cast.connections["assistant"].local = True
    run = cast.run(role_play(turns=1))
    calls = [one for one in run.events if one.type == "call" and one.speaker == "assistant"]
    assert [one.is_complete for one in calls] == [False, True] and not run.messages[-1].flags
    assert calls[0].sent.options["max_tokens"] <= 1024 < calls[1].sent.options["max_tokens"] < 4096


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        (["--max-tokens", 500], 500, 500),
        (["--token-budget", 20_000], 20_000, 20_000),
        (["--token-budget", 100], 8192, 8192),
        (["--cost-budget", 1], 10_000, 60_000),
    ],
)
def test_the_persons_cap_and_budgets_bind(service, cli, options, least, most):
    talk(cli, OPUS, *options)
    assert least <= cap_of(service.chats[0]) <= most


@pytest.mark.parametrize(
    ("tokens", "cost", "least", "most"),
    [
        (0, 0, 128_000, 128_000),
        (480_000, 0, 20_000, 20_000),
        (0, 4, 10_000, 60_000),
        (499_999, 0, 8192, 8192),
    ],
)
def test_so_does_what_is_left_of_a_daily_allowance(service, tokens, cost, least, most):
    store = Store(owner="one")
    store.count_spending(tokens, cost)
    spec = ToolUseSpec(task="Hello.", tools=["calculator"], models=Models(default=ModelChoice(name=OPUS)))
    runs.start(store, spec).drive(Connections(), allowances.Metered(store))
    assert least <= cap_of(service.chats[0]) <= most


def test_so_does_what_is_left_of_a_batchs_total(service):
    spec = ToolUseSpec(task="Hello.", tools=["calculator"], models=Models(default=ModelChoice(name=OPUS)))
    pace = Pace(Limits(total_tokens=50_000), tokens=30_000)
    runs.start(Store(), spec).drive(Connections(), Paced(pace))
    assert cap_of(service.chats[0]) == 20_000


@pytest.mark.parametrize("model", [OPUS, "gemini:gemini-3.5-flash", "ollama:qwen3", "openai:gpt-6-luna"])
def test_a_cap_that_is_spent_on_thoughts_is_named_as_such(service, cli, model):
    service.answers = [thinker(20_000)]
    outcome = cli(*PLAY, "--model", model, "--max-tokens", 300)
    printed = " ".join((outcome.out + outcome.err).split())
    assert "no usable reply: spent the reply cap on thoughts" in printed and "empty" not in printed
    assert "--max-tokens" in printed and set(map(cap_of, service.chats)) == {300}


def test_openai_thinks_as_little_as_it_can_under_a_small_cap(service):
    refusal = Answer("Unsupported value: 'reasoning_effort' does not support 'low'.", status=400)
    service.answers = [Answer(), refusal, Answer()]
    connection = connected("openai:gpt-6-astra")
    ask(connection)
    ask(connection, max_tokens=200)
    assert [request.body.get("reasoning_effort") for request in service.chats] == [None, "low", None]


def test_openais_unseen_thinking_is_no_silence(service, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "0.5")
    service.answers, heard = [lambda _: (time.sleep(1), Answer())[1]], Heard()
    assert (ask(connected("openai:gpt-6-luna"), heard=heard).finish, heard.notices) == ("stop", [])


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8000]"),
        (400, "A maxOutputTokens value of 32768 but the supported range is from 1 (inclusive) to 8001 (ex"),
        (402, "You requested up to 32768 tokens, but can only afford 8000."),
        (429, "Request too large for m on tokens per min (TPM): Limit 8000, Requested 32800."),
        (413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 32800"),
    ],
)
def test_a_cap_that_is_too_high_for_the_server_or_the_account_is_lowered(service, status, words):
    service.answers = [Answer(words, status=status), Answer()]
    ask(connected("garden_open"), max_tokens=32_768)
    assert 6000 < cap_of(service.last) <= 8000
