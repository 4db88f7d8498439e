"""What real servers do, as their docs and their source describe it."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

from camel_core import ToolAgent
from camel_core.cast.calling import Refused
from camel_core.engine.probe import probe
from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import wrap
from camel_core.models.examples import EXAMPLES
from tests.providers.driving import MODELS, Heard, ask, connected
from tests.providers.protocols import Answer
from tests.support.command import PLAY

WORKERS = 8
RENAMED = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
VLLM = {
    "old": "'max_tokens' is too large: {cap}. This model's maximum context length is {window} tokens.",
    "new": "max_tokens={cap} cannot be greater than max_model_len=max_total_tokens={window}.",
    "silent": "The context window is full.",
}


def compatible(service):
    return connected("openai:main", base_url=f"{service.url}/v1")


def all_at_once(service, answer, connection, **sampling):
    """Every worker's first request is under way before any is answered."""
    together = threading.Barrier(WORKERS)
    service.answers = [lambda request: (together.wait(20), answer(request))[1]] * WORKERS + [answer]
    with ThreadPoolExecutor(WORKERS) as pool:
        return [one.finish for one in pool.map(lambda _: ask(connection, **sampling), range(WORKERS))]


def picky(request):
    if "temperature" in request.body:
        return Answer("Unsupported value: 'temperature' does not support 0.2.", status=400)
    if request.body["messages"][0]["role"] == "system":
        return Answer("System role not supported", status=400)
    return Answer(RENAMED, status=400) if "max_tokens" in request.body else Answer()


def test_calls_under_way_together_learn_the_same_settings(service):
    assert all_at_once(service, picky, compatible(service), temperature=0.2) == ["stop"] * WORKERS


@pytest.mark.parametrize("window", [4096, 8192])
@pytest.mark.parametrize("words", VLLM)
def test_a_reply_cap_that_overflows_leaves_the_window_usable(service, words, window):
    def vllm(request):
        cap = request.body["max_tokens"]
        return (
            Answer(VLLM[words].format(cap=cap, window=window), status=400) if cap + 40 > window else Answer()
        )

    connection = compatible(service)
    assert all_at_once(service, vllm, connection) == ["stop"] * WORKERS
    # Where the server names no size, a guess stands as long as the requests fit.
    assert window // 2 <= connection.profile.window <= window * (1.1 if words == "silent" else 1)


@pytest.mark.parametrize("words", ["supports at most 4096 completion tokens", "maximum output tokens (4096)"])
def test_a_lower_reply_cap_is_learned(service, words):
    service.answers = [Answer(words, status=400), Answer()]
    assert (ask(compatible(service)).finish, service.last.body["max_tokens"]) == ("stop", 4096)


@pytest.mark.parametrize(
    ("words", "finish"),
    [("This model is only supported in v1/responses.", "stop"), ("This is not a chat model.", "length")],
)
def test_a_server_that_asks_for_the_responses_api_gets_it(service, words, finish):
    service.answers = [Answer(words, status=404), Answer(end=finish)]
    made = ask(compatible(service), schema={"type": "object"})
    assert (made.text, made.finish, made.usage.cached_tokens) == ("Bread rises slowly.", finish, 40)
    assert service.last.body["text"]["format"]["schema"] == {"type": "object"}


@pytest.mark.parametrize("provider", ["ollama", "garden_open"])
def test_waiting_behind_other_replies_is_no_silence(service, provider, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "1")
    one_at_a_time = threading.Lock()

    def queued(_):
        with one_at_a_time:
            time.sleep(0.3)
        return Answer()

    service.answers, connection, heard = [Answer(), queued], connected(provider), Heard()
    ask(connection)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: ask(connection, heard=heard), range(6)))
    assert heard.notices == []


@pytest.mark.parametrize(
    ("provider", "ping"),
    [
        ("openai", ": OPENROUTER PROCESSING"),
        ("anthropic", {"type": "ping"}),
        ("garden_claude", {"type": "ping"}),
    ],
)
def test_a_ping_is_no_silence(service, provider, ping, monkeypatch):
    def thinking(events):
        yield events[0]
        for _ in range(8):
            time.sleep(0.2)
            yield ping
        yield from events[1:]

    monkeypatch.setenv("CAMEL_TIMEOUT", "1")
    service.answers = [Answer(edit=thinking)]
    assert (ask(connected(provider)).finish, len(service.chats)) == ("stop", 1)


@pytest.mark.parametrize(
    ("provider", "good", "bad"),
    [
        *(("gemini", "STOP", bad) for bad in ("OTHER", "LANGUAGE", "MALFORMED_FUNCTION_CALL")),
        *(("openai", "stop", bad) for bad in ("error", "abort")),
        ("anthropic", "end_turn", "pause_turn"),
    ],
)
def test_only_a_known_good_ending_is_good(service, provider, good, bad):
    broken = Answer(edit=lambda events: json.loads(json.dumps(events).replace(f'"{good}"', f'"{bad}"')))
    service.answers, heard = [broken], Heard()
    with pytest.raises(StudioError, match=f"ended with {bad.lower().replace('_', ' ')}"):
        ask(connected(provider), heard=heard)
    assert [(half.text, half.finish) for half in heard.partial] == [("Bread rises slowly.", "dropped")] * 3


@pytest.mark.parametrize(
    "words", ["Quota exceeded for metric: free_tier, limit: 0", "Limit on requests per day (RPD)"]
)
def test_a_quota_that_no_wait_lifts_fails_at_once(service, words):
    service.answers = [Answer(words, status=429)]
    with pytest.raises(StudioError, match="is used up") as failure:
        ask(connected("gemini"))
    assert (words in str(failure.value), len(service.chats)) == (True, 1)


@pytest.mark.parametrize(
    ("code", "cause", "tries"), [(400, "turned", 1), (402, "no credit", 1), (429, "rate limited", 8)]
)
def test_an_error_inside_a_stream_keeps_its_code_and_its_providers_words(service, code, cause, tries):
    raw = json.dumps({"error": {"message": "Upstream says no."}})
    error = {"error": {"code": code, "message": "Provider returned error", "metadata": {"raw": raw}}}
    service.answers = [Answer(edit=lambda _: [error])]
    with pytest.raises(StudioError, match=f"{cause}.*Upstream says no"):
        ask(compatible(service))
    assert len(service.chats) == tries


def test_azures_filter_chunks_are_passed_over(service):
    found = {"choices": [{"index": 0, "finish_reason": None, "content_filter_results": {}}]}
    service.answers = [Answer(edit=lambda events: [{"choices": []}, *events[:2], found, *events[2:], found])]
    assert ask(compatible(service)).text == "Bread rises slowly."


def test_a_connection_test_passes_on_a_reasoning_model(service):
    def reasoning(request):
        if request.body.get("max_completion_tokens", 1000) < 100:
            return Answer("Could not finish the message because max_tokens was reached.", status=400)
        return picky(request)

    service.answers = [reasoning]
    assert "answered" in probe(ModelChoice(name="openai:main", base_url=f"{service.url}/v1"), {}, ask=True)[1]


def test_a_callers_model_is_asked_for_one_choice(service):
    ask(wrap(ChatOpenAI(model="main", base_url=f"{service.url}/v1", api_key="k", n=3)))
    assert service.last.body["n"] == 1


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "vertex"])
def test_each_example_name_is_one_that_its_package_lists(service, provider):
    known = connected(f"{provider}:{EXAMPLES[provider]}").chat.profile
    assert known["tool_calling"] and known.get("status") != "deprecated"


def test_another_provider_comes_through_langchain(service, cli, monkeypatch):
    options = *PLAY, "--turns", 1, "--style", "talk", "--max-tokens", 77, "--json", "--model", "azure:mine"
    failed = cli(*options)
    assert (failed.code, "AZURE_OPENAI_API_KEY" in failed.err or "api_version" in failed.err) == (1, True)
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", service.url)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")
    service.answers = [Answer("Which wood?"), Answer("Oak, I think.")]
    resumed = cli("resume", failed.record["id"], "--json")
    assert (resumed.record["stop_reason"], "azure-key" in resumed.out) == ("turn_limit", False)
    assert (service.last.headers["api-key"], 77 in service.last.body.values()) == ("azure-key", True)
    assert "own environment variable" in cli(*options, "--base-url", service.url).err


@pytest.mark.parametrize(
    ("name", "cause"), [("upstage:solar", "pip install langchain-upstage"), ("qwen3:4b", "no provider")]
)
def test_a_provider_that_is_not_there_says_what_to_do(cli, name, cause):
    outcome = cli(*PLAY, "--model", name)
    assert (outcome.code, cause in outcome.err) == (2, True)


def test_the_doctor_says_what_works(service, cli):
    calling = Answer("", calls=[("calculator", {"expression": "17 * 23"})])
    service.answers = [Answer(), Answer('{"loaves_baked": 10}'), calling, Answer("391")]
    outcome = cli("doctor", "--model", "anthropic:claude-sonnet-4-6")
    assert (outcome.code, outcome.out.count(": works."), "natively" in outcome.out) == (0, 4, True)
    service.answers = [Answer("Ten.", edit=lambda events: events[:-1])]
    outcome = cli("doctor", "--model", "openai:main", "--base-url", f"{service.url}/v1", "--json")
    assert (outcome.code, [one["status"] for one in outcome.record]) == (
        1,
        ["unmet", "unmet", "unchecked", "unmet"],
    )
    service.answers = [Answer("No.", status=401)]
    assert "Check ANTHROPIC_API_KEY." in cli("doctor", "--model", "anthropic:claude-sonnet-4-6").err


def test_lm_studios_overflow_gives_the_window(service):
    full = "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)"
    service.answers, connection = [Answer(full, status=400), Answer()], compatible(service)
    assert (ask(connection).finish, connection.profile.window) == ("stop", 7424)


def test_a_server_that_turns_stream_options_down_goes_without(service):
    service.answers = [Answer("body.stream_options: Extra inputs are not permitted", status=422), Answer()]
    assert ask(compatible(service)).finish == "stop"
    assert ["stream_options" in request.body for request in service.chats] == [True, False]


def test_a_project_whose_policy_forbids_schemas_goes_without(service):
    service.answers = [Answer("Disallowed feature structured_outputs.", status=400), Answer()]
    assert ask(connected("garden_claude"), schema={"type": "object"}).finish == "stop"
    assert "output_config" not in service.last.body


@pytest.mark.parametrize("provider", ["garden_claude", "anthropic"])
def test_claude_gets_its_temperature_at_any_address(service, provider):
    address = {"base_url": service.url} if provider == "anthropic" else {}
    ask(connected(provider, **address), temperature=0.2)
    assert [request.body["temperature"] for request in service.chats] == [0.2]


@pytest.mark.parametrize(
    ("provider", "status", "words"),
    [
        ("anthropic", 429, "enforced_spend_limit_reached"),
        ("anthropic", 400, "You have reached your specified workspace API usage limits."),
        ("openai", 429, "project_spend_limit_exceeded (insufficient_quota)"),
        ("gemini", 429, "Your project has exceeded its monthly spending cap."),
    ],
)
def test_a_spending_limit_is_not_waited_out(service, provider, status, words):
    service.answers = [Answer(words, status=status)]
    with pytest.raises(StudioError, match="reached its spending limit"):
        ask(connected(provider))
    assert len(service.chats) == 1


def test_a_running_total_of_usage_is_counted_once(service):
    def in_every_chunk(events):
        return [event | {"usage": events[-1]["usage"]} for event in events]

    service.answers = [Answer(edit=in_every_chunk)]
    usage = ask(compatible(service)).usage
    assert (usage.input_tokens, usage.output_tokens) == (100, 10)


def test_tool_calls_that_come_with_no_index_are_kept_apart(service):
    def without_indexes(events):
        for event in events[:-1]:
            for call in event["choices"][0]["delta"].get("tool_calls", ()):
                del call["index"]
        return events

    calls = [("weigh", {"loaf": "rye"}), ("weigh", {"loaf": "spelt"})]
    service.answers = [Answer("", calls=calls, edit=without_indexes)]
    requests = ask(compatible(service)).tool_requests
    assert [(request.name, json.loads(request.arguments)) for request in requests] == calls


def test_thinking_in_a_list_of_blocks_is_kept_apart_from_the_reply(service):
    def in_blocks(events):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Yeast."}]}
        events[0]["choices"][0]["delta"]["content"] = [thinking, {"type": "text", "text": "So: "}]
        return events

    service.answers = [Answer(edit=in_blocks)]
    made = ask(compatible(service))
    assert (made.thoughts, made.text) == ("Yeast.", "So: Bread rises slowly.")


@pytest.mark.parametrize("provider", ["gemini", "anthropic"])
def test_a_tool_with_names_that_a_provider_would_turn_down_can_be_called(service, provider):
    fields = {"$top": {"type": "array", "items": [{"type": "integer"}]}, "年": {}, "月": {}}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": fields}
    tool = StructuredTool(
        name="1password.get", description="Gets it.", args_schema=schema, func=lambda **given: given
    )
    service.answers = [Answer("", calls=[("_1password_get", {"_top_1": [2], "__3": 5})]), Answer("Done.")]
    run = ToolAgent(tools=[tool], model=MODELS[provider]).chat("Get it.")
    (result,) = (event for event in run.events if event.type == "tool_result")
    assert (result.tool, result.arguments, result.ok) == ("1password.get", {"$top": [2], "月": 5}, True)


def failing_with(**error):
    """A stream that opens well, and then has an error in place of the reply."""
    return Answer(edit=lambda events: [events[0], {"type": "error", "error": {"message": "No.", **error}}])


def failed_response(code, message="No."):
    def edit(events):
        error = {"code": code, "message": message}
        return [
            events[0],
            {
                "type": "response.failed",
                "response": events[0]["response"] | {"status": "failed", "error": error},
            },
        ]

    return Answer(edit=edit)


def over_responses(service):
    connection = compatible(service)
    connection.profile.unsupported = {"chat_completions"}
    return connection


@pytest.mark.parametrize(
    ("connect", "answer"),
    [
        (lambda _: connected("anthropic"), failing_with(type="rate_limit_error")),
        (over_responses, failed_response("rate_limit_exceeded")),
        (over_responses, failed_response("slow_down")),
        (compatible, Answer("limit_source: openrouter_in_flight_budget", status=402)),
        (compatible, Answer("Context size has been exceeded.", status=500)),
    ],
)
def test_a_limit_that_passes_is_waited_out_however_it_is_reported(service, connect, answer):
    service.answers, connection, heard = [answer, Answer()], connect(service), Heard()
    window = connection.profile.window
    assert ask(connection, heard=heard).finish == "stop"
    assert (len(heard.pauses), connection.profile.window) == (1, window)


@pytest.mark.parametrize(
    ("connect", "answer"),
    [
        (
            lambda _: connected("anthropic"),
            failing_with(type="invalid_request_error", message="Output blocked by content filtering policy"),
        ),
        (over_responses, failed_response("bio_policy")),
        (over_responses, failed_response("invalid_prompt", "We've limited access to this content.")),
        (compatible, Answer("Request blocked: prompt injection patterns detected", status=403)),
        (compatible, failing_with(code=400, metadata={"error_type": "refusal"})),
        (compatible, failing_with(code=403, metadata={"flagged_input": "Bread"})),
    ],
)
def test_a_block_is_a_refusal_however_it_is_reported(service, connect, answer):
    service.answers = [answer]
    with pytest.raises(Refused):
        ask(connect(service))
    assert len(service.chats) == 1


def test_openais_commentary_is_no_part_of_its_answer(service):
    def with_commentary(events):
        place, message = {"output_index": 9, "content_index": 0, "item_id": "msg_0"}, events[3]["item"]
        remark = [
            {"type": "response.output_item.added", "item": message | {"phase": "commentary"}, **place},
            {"type": "response.output_text.delta", "delta": "Let me see.", **place},
        ]
        message["phase"] = "final_answer"
        return [*events[:3], *remark, *events[3:]]

    service.answers = [Answer(edit=with_commentary)]
    made = ask(over_responses(service))
    assert (made.thoughts, made.text) == ("Let me see.", "Bread rises slowly.")


def test_a_key_of_several_workspaces_is_told_what_it_lacks(service):
    service.answers = [Answer("anthropic-workspace-id is required with this API key.", status=400)]
    with pytest.raises(StudioError, match="ANTHROPIC_CUSTOM_HEADERS"):
        ask(connected("anthropic"))


def test_an_overload_inside_a_response_is_tried_again(service):
    service.answers = [failed_response("server_is_overloaded"), Answer()]
    assert ask(over_responses(service)).finish == "stop"


def test_a_reply_that_ends_in_an_error_about_its_cap_is_a_cut_one(service):
    error = {"error": {"code": 400, "message": "No.", "metadata": {"error_type": "max_tokens_exceeded"}}}
    service.answers = [Answer(edit=lambda events: [*events[:-2], error])]
    made = ask(compatible(service))
    assert (made.finish, made.text) == ("length", "Bread rises slowly.")
