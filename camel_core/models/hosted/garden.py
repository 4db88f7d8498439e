"""Other makers' models on Vertex AI. Their packages are slow to import, so that waits until use."""

from importlib.util import find_spec
from typing import Any

from camel_core.errors import InputError, StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection
from camel_core.models.hosted.keys import forget_environment
from camel_core.models.hosted.vertex import Account, sign_in
from camel_core.models.profile import Profile
from camel_core.models.silence import silence_limit


def claude(choice: ModelChoice, entered_key: str) -> Connection:
    """Connects to Claude on Vertex AI, through Anthropic's client with Google's credentials."""
    if not find_spec("langchain_anthropic"):
        raise InputError(
            "Claude on Vertex AI needs a package that is not installed. Run pip install langchain-anthropic."
        )
    account = _account(choice, entered_key)
    from anthropic import AnthropicVertex, AsyncAnthropicVertex

    from camel_core.models.hosted.anthropic import ChatOnVertex
    from camel_core.models.hosted.claude import ClaudeConnection

    settings: dict[str, Any] = {
        "base_url": f"{account.address}/v1",
        "project_id": account.project,
        "region": account.location,
        "credentials": account.credentials,
        "access_token": None if account.credentials else account.token(),
        "max_retries": 0,
        "timeout": silence_limit(),
    }
    chat = ChatOnVertex(
        model_name=choice.model.rpartition("/")[2],
        client=AnthropicVertex(**settings),
        async_client=AsyncAnthropicVertex(**settings),
        timeout=None,
        stop=None,
    )
    forget_environment(chat.client, chat.async_client)
    connection = ClaudeConnection(
        chat,
        choice.name,
        Profile(native_tools=True),
        priced_as="" if choice.base_url else "google",
        address=account.address,
        key=account.key.secret,
        key_cure=account.key.cure,
        # The client's own default is a later one, which turns any temperature down.
        api_version="vertex-2023-10-16",
    )
    connection.load_profile()
    return connection


def open_model(choice: ModelChoice, entered_key: str) -> Connection:
    """Connects to an open model through Vertex AI's Chat Completions endpoint.

    The class for these in langchain-google-vertexai knows six names, has no global address and
    never renews its token.
    """
    account = _account(choice, entered_key)
    from camel_core.models.hosted.openai import OpenAIConnection, chat_at

    path = f"v1/projects/{account.project}/locations/{account.location}/endpoints/openapi"
    return OpenAIConnection(
        chat_at(f"{account.address}/{path}", choice.model, account.token, trusted=False),
        choice.name,
        priced_as="" if choice.base_url else "google",
        address=account.address,
        key=account.key.secret,
        key_cure=account.key.cure,
        lists_models=False,
    )


def _account(choice: ModelChoice, entered_key: str) -> Account:
    """Signs in to Google Cloud, and raises StudioError if no project is set."""
    account = sign_in(choice, entered_key, takes_api_key=False)
    if not account.project:
        raise StudioError(
            f"{choice.name} needs a project. Enter one under Model, "
            "or give the address as GOOGLE_VERTEX_BASE_URL beside GOOGLE_CLOUD_PROJECT."
        )
    return account
