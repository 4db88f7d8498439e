import asyncio
import contextlib

import pytest

from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import connect
from tests.providers.driving import MODELS, OPENING, ask, connected, every_provider

ENVIRONMENT = {
    "OPENAI_ORG_ID": "env-org",
    "OPENAI_PROJECT_ID": "env-project",
    "OPENAI_ADMIN_KEY": "env-admin",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: env-openai-header\nAuthorization: Bearer env-custom",
    "ANTHROPIC_AUTH_TOKEN": "env-token",
    "ANTHROPIC_CUSTOM_HEADERS": "X-Gateway: env-anthropic-header",
    "GOOGLE_CLOUD_PROJECT": "env-project",
    "GOOGLE_GENAI_USE_VERTEXAI": "true",
}


def key_in(request):
    return request.headers.get("x-goog-api-key") or request.headers["authorization"].removeprefix("Bearer ")


@every_provider
@pytest.mark.parametrize("key", ["", "typed"])
def test_nothing_from_the_environment_goes_to_a_given_address(service, provider, key, monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("google.auth.default", lambda **_: pytest.fail("Credentials were looked up"))
    project = "mine" if provider.startswith("garden") else ""
    connection = connected(provider, key, base_url=f"{service.url}/v1", project=project)
    made = ask(connection)
    connection.list_models()
    assert "env-" not in str(service.requests) and not service.grants
    assert {key_in(request) for request in service.requests} == {key or "none"}
    assert made.cost is None


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_the_chat_models_async_side_keeps_the_rule(service, provider, monkeypatch):
    async def read(chat):
        async with contextlib.aclosing(chat.astream(OPENING)) as chunks:
            return "".join([chunk.text async for chunk in chunks])

    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    assert asyncio.run(read(connected(provider, base_url=service.url).chat)) == "Bread rises slowly."
    assert "env-" not in str(service.requests)


@pytest.mark.parametrize("provider", ["openai", "gemini", "anthropic", "ollama"])
def test_the_providers_own_address_gets_its_key_unless_one_is_typed(service, provider, monkeypatch):
    monkeypatch.setenv("CAMEL_API_KEY", "for-other-addresses")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    ask(connected(provider))
    ask(connected(provider, "typed"))
    assert [key_in(request) for request in service.chats] == [f"env-{provider}-key", "typed"]
    assert "publishers" not in service.last.path


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_environments_headers_go_to_their_own_provider_only(service, provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", "X-Gateway: env-header")
    for name in (provider, "garden_claude", "garden_open"):
        ask(connected(name))
    assert [request.headers.get("x-gateway") for request in service.chats] == ["env-header", None, None]


@pytest.mark.parametrize(("origin", "sent"), [("command", "shared"), ("page", "none"), ("file", "none")])
def test_camel_api_key_goes_only_to_an_address_from_the_command_line(stand_in, origin, sent, monkeypatch):
    monkeypatch.setenv("CAMEL_API_KEY", "shared")
    ask(connect(ModelChoice(name=MODELS["anthropic"], base_url=stand_in.url, origin=origin)))
    assert key_in(stand_in.last) == sent


@pytest.mark.parametrize(
    ("provider", "cure"),
    [
        ("openai", "Set OPENAI_API_KEY"),
        ("gemini", "Set GEMINI_API_KEY"),
        ("anthropic", "Set ANTHROPIC_API_KEY"),
        ("vertex", "gcloud auth application-default login"),
        ("garden_claude", "takes no API key"),
    ],
)
def test_a_missing_key_says_what_to_set(provider, cure):
    with pytest.raises(StudioError, match=cure):
        connected(provider)


@pytest.mark.parametrize(("origin", "is_named"), [("command", True), ("page", False), ("file", False)])
def test_camel_api_key_is_advised_only_where_it_would_be_sent(stand_in, origin, is_named):
    choice = ModelChoice(name=MODELS["anthropic"], base_url=stand_in.url, origin=origin)
    with pytest.raises(StudioError, match="under Model") as failure:
        connect(choice, {(choice.provider, choice.base_url): "garbled…"})
    assert ("CAMEL_API_KEY" in str(failure.value)) == is_named


@pytest.mark.parametrize("key", ["hidden\nline", "hidden…"])
def test_a_garbled_key_is_turned_down_without_being_shown(stand_in, key):
    with pytest.raises(StudioError, match="a character that no key has") as failure:
        connected("openai", key, base_url=stand_in.url)
    assert "hidden" not in str(failure.value)
