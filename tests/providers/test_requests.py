import pytest
from langchain_core.messages import AIMessage, HumanMessage

from tests.providers.driving import OPENING, Heard, ask, connected, every_provider
from tests.providers.protocols import Answer

SCHEMA = {
    "type": "object",
    "properties": {"choice": {"type": "integer"}},
    "required": ["choice"],
    "additionalProperties": False,
}


def settings_sent(provider, body):
    """The cap, temperature, seed and schema, from where each protocol puts them."""
    if provider in ("gemini", "vertex"):
        config = body["generationConfig"]
        assert config["responseMimeType"] == "application/json"
        return [config[name] for name in ("maxOutputTokens", "temperature", "seed", "responseJsonSchema")]
    if provider == "ollama":
        return [*(body["options"][name] for name in ("num_predict", "temperature", "seed")), body["format"]]
    if provider in ("anthropic", "garden_claude"):
        schema = body["output_config"]["format"]["schema"]
        return [body["max_tokens"], body["temperature"], body.get("seed"), schema]
    cap = body["max_completion_tokens" if provider == "openai" else "max_tokens"]
    return [cap, body["temperature"], body["seed"], body["response_format"]["json_schema"]["schema"]]


@every_provider
def test_settings_and_a_schema_reach_the_server(service, provider):
    service.answers = [Answer('{"choice": 2}')]
    made = ask(connected(provider), max_tokens=77, temperature=0, seed=5, schema=SCHEMA)
    seed = None if provider in ("anthropic", "garden_claude") else 5
    assert settings_sent(provider, service.last.body) == [77, 0, seed, SCHEMA]
    assert made.text == '{"choice": 2}'


@pytest.mark.parametrize("provider", ["openai", "gemini", "anthropic", "garden_claude"])
def test_a_temperature_that_is_turned_down_is_left_out(service, provider):
    service.answers = [Answer("`temperature` is not supported for this model.", status=400), Answer()]
    heard = Heard()
    assert ask(connected(provider), heard=heard, temperature=0.3).finish == "stop"
    assert ["temperature" in str(request.body) for request in service.chats] == [True, False]
    assert "temperature" in heard.notices[0]


@pytest.mark.parametrize(
    "name", ["anthropic:claude-opus-5", "vertex:claude-opus-5", "gemini:gemini-3.6-flash"]
)
@pytest.mark.filterwarnings("ignore:Model .* uses fixed sampling")
def test_a_model_known_to_take_no_temperature_is_sent_none(service, name):
    ask(connected(name), temperature=0.3)
    assert len(service.chats) == 1 and "temperature" not in str(service.last.body)


def test_claudes_temperature_stops_at_one(service):
    ask(connected("anthropic"), temperature=1.6)
    assert service.last.body["temperature"] == 1


@pytest.mark.parametrize(
    ("model", "cap", "expected"),
    [
        ("gemini-3.5-flash", 8192, {"includethoughts": True}),
        ("gemini-3.5-flash", 200, {"includethoughts": True, "thinkinglevel": "MINIMAL"}),
        ("gemini-3.1-pro-preview", 200, {"includethoughts": True, "thinkinglevel": "LOW"}),
        ("gemini-flash-latest", 200, {"includethoughts": True, "thinkinglevel": "LOW"}),
        ("gemini-2.5-flash-lite", 200, {"thinkingbudget": 0}),
        ("gemini-2.5-flash-lite", 8192, {}),
        ("gemini-2.5-pro", 200, {"thinkingbudget": 128}),
        ("gemma-3-27b-it", 200, {}),
    ],
)
def test_gemini_thinks_as_little_as_it_can_under_a_small_cap(service, model, cap, expected):
    ask(connected(f"gemini:{model}"), max_tokens=cap)
    config = service.last.body["generationConfig"]
    # The API takes either spelling of a field.
    thinking = {
        name.replace("_", "").lower(): sent for name, sent in config.get("thinkingConfig", {}).items()
    }
    assert (config["maxOutputTokens"], thinking) == (cap, expected)


@pytest.mark.parametrize(("cap", "effort", "think"), [(200, {"effort": "low"}, False), (8192, None, True)])
def test_claude_and_ollama_think_less_under_a_small_cap(service, cap, effort, think):
    ask(connected("anthropic:claude-opus-5"), max_tokens=cap)
    assert service.last.body.get("output_config") == effort
    ask(connected("ollama"), max_tokens=cap)
    assert service.last.body["think"] is think


def test_gemini_is_not_told_to_end_a_long_reply_at_our_limit_on_silence(service, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "20")
    ask(connected("vertex"))
    assert service.last.headers["x-server-timeout"] == "600"


@pytest.mark.parametrize("provider", ["anthropic", "garden_claude"])
def test_claude_is_asked_to_cache_the_system_prompt_and_the_history(service, provider):
    ask(connected(provider))
    body = service.last.body
    history = body if provider == "anthropic" else body["messages"][-1]["content"][-1]
    assert body["system"][0]["cache_control"] == history["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize(
    ("provider", "window", "max_reply"),
    [("openai", 128_000, 16_384), ("vertex", 1_048_576, 65_536), ("anthropic", 1_000_000, 128_000)],
)
def test_a_listed_models_limits_are_known(service, provider, window, max_reply):
    connection = connected(provider)
    assert (connection.profile.window, connection.profile.max_reply, connection.profile.native_tools) == (
        window,
        max_reply,
        True,
    )


@pytest.mark.parametrize(
    ("chosen", "variable", "trained", "expected"),
    [
        (None, "", 40960, 16384),
        (None, "", 2048, 2048),
        (None, "4096", 40960, 4096),
        (32768, "16384", 40960, 32768),
        (65536, "", 40960, 40960),
    ],
)
def test_ollama_is_told_the_window_that_we_keep_to(service, monkeypatch, chosen, variable, trained, expected):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", variable)
    service.shown["model_info"]["qwen3.context_length"] = trained
    connection = connected("ollama", window=chosen)
    ask(connection)
    assert service.last.body["options"]["num_ctx"] == connection.profile.window == expected


def test_an_ollama_model_of_unknown_abilities_is_asked_for_none(service):
    service.shown = {}
    connection = connected("ollama")
    ask(connection)
    assert not connection.profile.native_tools and "think" not in service.last.body
    assert service.last.body["options"]["num_ctx"] == 8192


@pytest.mark.parametrize(
    ("shown", "least", "usual"),
    [
        ({"thinking": {"values": [True], "default": True}}, True, True),
        ({"thinking": {"values": ["low", "medium", "high"], "default": "medium"}}, "low", "medium"),
        ({"thinking": {"values": [False, "low", "high"], "default": "high"}}, False, "high"),
        ({"thinking": {"values": [False], "default": False}}, False, False),
        ({"thinking": {"values": [True, "max", "high", "low"], "default": "high"}}, "low", "high"),
        ({"thinking": {"values": ["deep", "quick"], "default": "quick"}}, "quick", "quick"),
        # A server that does not list them.
        ({"model_info": {"general.architecture": "gptoss"}}, "low", "medium"),
        ({"template": "{{ if and $.IsThinkSet .Thinking }}{{ .Thinking }}{{ end }}<think>"}, True, True),
        ({"template": "{{ if $.Think }}/think{{ else }}/no_think{{ end }}"}, False, True),
    ],
)
def test_ollama_is_asked_only_for_thinking_that_its_model_has(service, shown, least, usual):
    service.shown = {"capabilities": ["completion", "thinking"], **shown}
    connection = connected("ollama")
    ask(connection, max_tokens=200)
    ask(connection)
    assert [request.body["think"] for request in service.chats] == [least, usual]


@pytest.mark.parametrize(
    "words",
    [
        "the input length exceeds the context length",
        "the prompt is longer than the context length currently available to the model; shorten the prompt",
    ],
)
def test_ollama_reports_a_full_window_and_old_turns_are_left_out(service, words):
    def dense(request):
        """Its tokens are shorter than we reckon. Unless told not to, it cuts the prompt in silence."""
        if len(str(request.body["messages"])) < 2 * request.body["options"]["num_ctx"]:
            return Answer()
        is_told = request.body.get("truncate") is request.body.get("shift") is False
        return Answer(words, status=400) if is_told else Answer("Who are you?")

    service.answers, heard = [dense], Heard()
    history = OPENING + [AIMessage("Knead it well. " * 40), HumanMessage("And then?")] * 14
    assert ask(connected("ollama", window=4096), history, heard).text == "Bread rises slowly."
    assert "smaller window" in heard.notices[0] and service.last.body["options"]["num_ctx"] == 4096


@pytest.mark.parametrize(
    ("model", "options", "sent"),
    [
        ("gemini:gemini-3.5-flash", [], False),
        ("vertex:gemini-flash-latest", [], False),
        ("openai:google/gemini-3.5-flash", [], False),
        ("gemini:gemini-3.5-flash", ["--temperature-for", "assistant=0.4"], True),
        ("vertex:gemini-2.5-flash", [], True),
        ("openai:gpt-6-luna", [], False),
        ("openai:gpt-4o", [], True),
    ],
)
def test_a_model_that_wants_its_own_temperature_keeps_it_unless_the_person_sets_one(
    service, cli, model, options, sent
):
    assert cli("tools", "Hello.", "--tool", "calculator", "--model", model, *options).code == 0
    assert ("temperature" in str(service.last.body)) == sent


@pytest.mark.parametrize(
    ("schema", "strict"),
    [
        (SCHEMA, True),
        (SCHEMA | {"required": []}, False),
        ({"type": "array", "items": SCHEMA}, False),
        (SCHEMA | {"properties": {"choice": {"type": ["object", "null"]}}}, False),
        (SCHEMA | {"properties": {"choice": {"type": "string", "enum": ["rye", "wheat"]}}}, True),
        (SCHEMA | {"properties": {"choice": {"type": "string", "enum": ['a 9" tin']}}}, False),
        (SCHEMA | {"properties": {"choice": {"type": "integer", "enum": list(range(1001))}}}, False),
        (SCHEMA | {"properties": {"choice": {"type": "array", "items": {"type": "object"}}}}, False),
    ],
)
def test_openai_is_told_to_enforce_a_schema_where_it_can(service, schema, strict):
    ask(connected("openai"), schema=schema)
    assert service.last.body["response_format"]["json_schema"].get("strict", False) == strict


@pytest.mark.parametrize(
    ("provider", "failure", "tries"),
    [
        ("anthropic", Answer('{"choi', end="unmatched"), 2),
        ("garden_claude", Answer("", end="unmatched"), 2),
        ("garden_open", Answer("Failed to generate JSON (json_validate_failed)", status=400), 2),
        ("anthropic", Answer("Schema is too complex for compilation.", status=400), 1),
        ("anthropic", Answer("The compiled grammar is too large.", status=400), 1),
        ("gemini", Answer("The schema produces a constraint that has too many states", status=400), 1),
    ],
)
def test_a_schema_that_cannot_be_kept_to_is_left_out_of_that_request_only(service, provider, failure, tries):
    service.answers, connection, heard = (
        [*[failure] * tries, Answer('{"choice": 2}')],
        connected(provider),
        Heard(),
    )
    assert ask(connection, heard=heard, schema=SCHEMA).text == '{"choice": 2}'
    ask(connection, schema=SCHEMA)
    assert ["required" in str(request.body) for request in service.chats] == [*[True] * tries, False, True]
    assert "without the schema" in heard.notices[-1] and not any(one.is_complete for one in heard.partial)


@pytest.mark.parametrize(
    ("shown", "small"),
    [
        ({}, False),
        ({"model_info": {"general.parameter_count": 1_235_814_400}}, True),
        ({"details": {"parameter_size": "751.63M"}}, True),
        ({"details": {"parameter_size": "8.2B"}}, True),
        ({"details": {"parameter_size": "14.8B"}}, False),
    ],
)
def test_ollama_says_whether_its_model_is_small(service, shown, small):
    service.shown |= shown
    assert connected("ollama").is_small == small


def test_gemini_is_asked_at_the_version_that_serves_the_latest_names(service):
    ask(connected("gemini:gemini-flash-latest"))
    assert service.last.path.startswith("/v1beta/models/gemini-flash-latest:")


def test_a_schema_with_more_optional_fields_than_claude_takes_is_left_out(service):
    fields = {f"field{number}": {"type": "string"} for number in range(25)}
    assert ask(connected("anthropic"), schema={"type": "object", "properties": fields}).finish == "stop"
    assert "too many optional" in service.refused.pop() and "output_config" not in service.last.body


@pytest.mark.parametrize(("model", "has_tools"), [("gemma-3-27b-it", False), ("gemma-4-31b-it", True)])
def test_gemma_calls_tools_natively_where_it_can(service, model, has_tools):
    assert connected(f"gemini:{model}").profile.native_tools == has_tools


def test_the_environment_does_not_switch_gemini_to_another_protocol(service, monkeypatch):
    monkeypatch.setenv("LANGCHAIN_GOOGLE_USE_INTERACTIONS_API", "true")
    assert ask(connected("gemini")).text == "Bread rises slowly."
