"""Any other provider that LangChain knows, set up by its own environment variables."""

from typing import Any, cast

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from camel_core.errors import InputError, StudioError
from camel_core.log.model_choice import PROVIDERS, ModelChoice
from camel_core.models.connection import Connection
from camel_core.models.foreign import ForeignConnection
from camel_core.text import shorten

_ALIASES = {"azure": "azure_openai", "mistral": "mistralai"}


def check(choice: ModelChoice) -> None:
    """Raises InputError for an unknown provider or a missing package, by trying to make the model."""
    try:
        _make_chat(choice, "")
    except InputError:
        raise
    except StudioError:  # such as a missing key, which fails the run and can be put right
        pass
    if choice.base_url:
        raise InputError(
            f"{choice.provider}: takes its address from its own environment variable, as its keys would "
            "go there. Set that, or use openai:NAME with this address."
        )


def _make_chat(choice: ModelChoice, key: str) -> BaseChatModel:
    """Makes the chat model with `init_chat_model`, and rewords its errors without the key."""
    provider = _ALIASES.get(choice.provider, choice.provider)
    options: dict[str, Any] = {"api_key": key} if key else {}
    try:
        chat = init_chat_model(choice.model, model_provider=provider, **options)
    except ImportError as error:
        raise InputError(f"{provider}: models need a package that is not installed. {error}") from None
    except Exception as error:
        if str(error).startswith("Unsupported"):
            raise InputError(
                f"There is no provider {choice.provider!r}. Write PROVIDER:NAME, with one of "
                f"{', '.join(PROVIDERS)}, or another of LangChain's, such as azure, bedrock or groq."
            ) from None
        # Its full text quotes the settings, and so the key.
        why = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        if key:
            why = why.replace(key, "[key]")
        raise StudioError(f"It could not be set up: {shorten(why, 400)}") from None
    return cast(BaseChatModel, chat)


def connect(choice: ModelChoice, key: str) -> Connection:
    """Connects to a model through its own LangChain package, and notes what that knows of it."""
    connection = ForeignConnection.from_chat(_make_chat(choice, key))
    connection.name = choice.name
    connection.settings_per_request = {"temperature", "max_tokens"}
    known = connection.chat.profile or {}
    connection.profile.max_reply = known.get("max_output_tokens")
    connection.profile.thinks = bool(known.get("reasoning_output"))
    return connection
