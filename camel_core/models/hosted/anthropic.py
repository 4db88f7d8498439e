"""Anthropic, and any server that speaks its Messages protocol."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from langchain_anthropic import ChatAnthropic
from langchain_anthropic.chat_models import _create_usage_metadata, _get_default_model_profile
from langchain_core.language_models import ModelProfile
from langchain_core.messages import AIMessageChunk
from langchain_core.messages.ai import add_usage
from langchain_core.outputs import ChatGenerationChunk
from pydantic import SecretStr

from camel_core.log.model_choice import ModelChoice
from camel_core.models.addresses import address_from_settings
from camel_core.models.connection import Connection
from camel_core.models.hosted.base import LISTING_SECONDS
from camel_core.models.hosted.claude import ClaudeConnection
from camel_core.models.hosted.keys import (
    NO_KEY,
    choose_key,
    forget_environment,
    require_key,
    same_host,
    without_version,
)
from camel_core.models.profile import Profile
from camel_core.models.silence import silence_limit

OFFICIAL = "https://api.anthropic.com"


class ChatMessages(ChatAnthropic):
    """Keeps the input counts of a stream's first event, which its last event need not repeat."""

    def _make_message_chunk_from_anthropic_event(self, event: Any, **kwargs: Any) -> Any:
        """Converts an event as LangChain does, and notes the first event's token counts for `_stream`."""
        chunk, block_start = super()._make_message_chunk_from_anthropic_event(event, **kwargs)
        if chunk is not None and event.type == "message_start" and event.message.usage:
            chunk.response_metadata["opening_usage"] = _create_usage_metadata(event.message.usage)
        return chunk, block_start

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        """Streams the reply, and fills in the input counts from the first event if the last has none."""
        opening = None
        for chunk in super()._stream(*args, **kwargs):
            message = chunk.message
            assert isinstance(message, AIMessageChunk)
            opening = message.response_metadata.pop("opening_usage", opening)
            closing = message.usage_metadata
            if opening and closing and not closing["input_tokens"]:
                opening.update(output_tokens=0, total_tokens=opening["input_tokens"])
                message.usage_metadata = add_usage(opening, closing)
            yield chunk


class ChatOnVertex(ChatMessages):
    @property
    def _llm_type(self) -> str:
        """A type unknown to LangChain, which then puts the cache breakpoint on the last block."""
        return "anthropic-chat-vertexai"

    def _resolve_model_profile(self) -> ModelProfile | None:
        """Looks the model up without the date that Vertex AI writes after an @."""
        return _get_default_model_profile(self.model.partition("@")[0]) or None


@dataclass
class AnthropicConnection(ClaudeConnection):
    chat: ChatAnthropic

    def list_models(self) -> list[str]:
        listed = self.chat._client.models.list(limit=1000, timeout=LISTING_SECONDS)
        return sorted(model.id for model in listed.data)


def connect(choice: ModelChoice, key: str) -> Connection:
    """Connects to Anthropic, which needs a key, or to the address in the choice or the environment."""
    address = choice.base_url or address_from_settings("anthropic") or OFFICIAL
    official = same_host(address, OFFICIAL)
    chosen = choose_key(choice, key, "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
    if official:
        require_key(chosen, choice, "Anthropic", "ANTHROPIC_API_KEY")
    chat = ChatMessages(
        model_name=choice.model,
        base_url=without_version(address),
        api_key=SecretStr(chosen.secret or NO_KEY),
        max_retries=0,
        timeout=silence_limit(),
        stop=None,
        require_finish_signal=True,
    )
    if choice.base_url:
        forget_environment(chat._client, chat._async_client)
    connection = AnthropicConnection(
        chat,
        choice.name,
        Profile(native_tools=official or choice.model.startswith("claude")),
        priced_as="anthropic" if official or not choice.base_url else "",
        address=without_version(address),
        key=chosen.secret,
        key_cure=chosen.cure,
    )
    connection.load_profile()
    return connection
