import re
import time

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_openai import ChatOpenAI

from camel_core.engine.probe import probe
from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import wrap
from camel_core.models.faults import diagnose
from tests.providers.driving import MODELS, OPENING, Heard, ask, connected, every_provider
from tests.providers.protocols import Answer

CURES = {
    401: {"openai": "Check OPENAI_API_KEY", "gemini": "Check GEMINI_API_KEY", "": "Check "},
    403: {"vertex": "Vertex AI User role", "": "Check that"},
    404: {"ollama": "ollama pull qwen3", "vertex": "in this location", "": "Check its name"},
}


@every_provider
@pytest.mark.parametrize("status", CURES)
def test_a_lasting_fault_fails_at_once_with_cause_and_cure(service, provider, status):
    def echoing(request):
        secret = request.headers.get("x-goog-api-key") or request.headers["authorization"]
        return Answer(f"Not for {secret}", status=status)

    service.answers = [echoing]
    with pytest.raises(StudioError) as failure:
        ask(connected(provider))
    said = str(failure.value)
    assert MODELS[provider] in said and f"({status}: Not for" in said
    assert CURES[status].get(provider, CURES[status][""]) in said
    assert "-key" not in said and "ya29" not in said
    assert len(service.chats) == 1


def test_geminis_400_for_a_bad_key_is_known_for_what_it_is(service):
    service.answers = [Answer("API key not valid. Please pass a valid API key.", status=400)]
    with pytest.raises(StudioError, match=r"was rejected.*Check GEMINI_API_KEY"):
        ask(connected("gemini"))


@every_provider
def test_temporary_faults_are_tried_again_by_us_alone(service, provider):
    service.answers = [
        Answer("Over the token limit for this minute.", status=429, headers={"Retry-After": "0.05"}),
        Answer("Busy.", status=503),
        Answer("Half a rep", end="dropped"),
        Answer(),
    ]
    heard = Heard()
    assert ask(connected(provider), heard=heard).text == "Bread rises slowly."
    assert len(service.chats) == 4 and heard.pauses == [0.05]
    for notice, cause in zip(
        heard.notices, ["(429: Over the token", "(503: Busy)", "broke off"], strict=True
    ):
        assert cause in notice
    assert [(half.text, half.finish) for half in heard.partial] == [("Half a rep", "dropped")]


@pytest.mark.parametrize(
    ("provider", "event"),
    [
        ("openai", {"error": {"message": "Overloaded"}}),
        ("gemini", {"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}}),
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        ("ollama", {"error": "Overloaded"}),
    ],
)
def test_an_error_inside_a_stream_is_tried_again(service, provider, event):
    service.answers = [Answer(end="dropped", edit=lambda events: [*events, event]), Answer()]
    heard = Heard()
    assert ask(connected(provider), heard=heard).finish == "stop"
    assert len(heard.notices) == 1 and "Overloaded" in heard.notices[0]


@every_provider
def test_a_stalled_stream_times_out(service, provider, monkeypatch):
    monkeypatch.setenv("CAMEL_TIMEOUT", "0.3")
    service.answers = [Answer(end="stalled"), Answer()]
    connection, heard, started = connected(provider), Heard(), time.monotonic()
    assert ask(connection, heard=heard).finish == "stop"
    assert "did not answer in time" in heard.notices[0] and time.monotonic() - started < 15


@every_provider
def test_a_server_that_is_down_is_named_as_such(service, provider):
    service.shutdown()
    service.server_close()
    with pytest.raises(StudioError, match=f"{MODELS[provider]} at {service.url} could not be reached"):
        ask(connected(provider, base_url=service.url, project="p"))


@pytest.mark.parametrize(
    ("provider", "words"),
    [
        ("openai", "This model's maximum context length is 2048 tokens. However, you requested 9000."),
        ("openai", "request (9000 tokens) exceeds the available context size (2048 tokens)"),
        ("gemini", "The input token count (9000) exceeds the maximum number of tokens allowed (2048)."),
        ("vertex", "The input token count is 9000 but model only supports up to 2048."),
        ("anthropic", "prompt is too long: 9000 tokens > 2048 maximum"),
        ("garden_claude", "input length and `max_tokens` exceed context limit: 1900 + 8192 > 2048"),
    ],
)
def test_a_smaller_window_is_learned(service, provider, words):
    service.answers = [Answer(words, status=400), Answer()]
    turn = [AIMessage("Knead it well. " * 40), HumanMessage("And then?")]
    connection = connected(provider)
    assert ask(connection, OPENING + turn * 40).finish == "stop"
    first, second = (str(request.body) for request in service.chats)
    assert connection.profile.window == 2048 and len(second) < len(first) / 3 and "You are a baker." in second


@every_provider
@pytest.mark.parametrize(
    ("status", "words"),
    [
        *((status, "No.") for status in (400, 401, 402, 403, 404, 429, 500)),
        (400, "Stopped by the content filter."),
        (400, "The prompt is too long."),
    ],
)
def test_every_fault_names_the_model_and_the_address(service, provider, status, words):
    service.answers = [Answer(words, status=status, headers={"Retry-After": "0"})]
    with pytest.raises(StudioError) as failure:
        ask(connected(provider))
    assert re.search(rf"{MODELS[provider]} at http://[\w.]+:{service.server_port}\b", str(failure.value))


@pytest.mark.parametrize("words", ["Stopped by the content filter.", "Bad seed."])
def test_a_connection_test_names_them_too(service, words):
    service.answers = [Answer(words, status=400)]
    with pytest.raises(StudioError, match=f"openai:main at {service.url}/v1 .*{words[:-1]}"):
        probe(ModelChoice(name="openai:main", base_url=f"{service.url}/v1"), {}, ask=True)


def test_an_address_from_the_environment_is_named_without_its_secrets(service, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", service.url.replace("//", "//me:hunter2@") + "/env-openai-key/v1")
    fault = diagnose(TimeoutError(), connected("openai:main"))
    assert fault.cause == f"openai:main at {service.url}/[key]/v1 did not answer in time"


def test_a_callers_own_model_is_named_with_its_address_and_without_its_key(service):
    service.answers = [Answer("Not for sk-mine", status=401)]
    chat = ChatOpenAI(model="main", base_url=f"{service.url}/v1", api_key="sk-mine")
    with pytest.raises(StudioError, match=rf"main at {service.url}/v1 was rejected \(401: Not for \[key\]"):
        ask(wrap(chat))


def test_a_fault_on_connecting_names_the_model():
    with pytest.raises(StudioError, match=r"^anthropic:claude-x: Anthropic needs an API key"):
        connected("anthropic:claude-x")
