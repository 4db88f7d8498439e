"""OpenAI, and any server that speaks its chat protocol."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from camel_core.errors import StudioError
from camel_core.models.connection import Connection, Sampling, silence_limit
from camel_core.record.model_choice import ModelChoice
from camel_core.settings import setting

OFFICIAL = "https://api.openai.com/v1"


class ChatCompatible(ChatOpenAI):
    """Keeps the reasoning that vLLM, llama-server and OpenRouter stream in fields of their own."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], *args: Any, **kwargs: Any
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args, **kwargs)
        delta = ((chunk.get("choices") or [{}])[0]).get("delta") or {}
        if converted and isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
            converted.message.additional_kwargs["reasoning_content"] = thought
        return converted


@dataclass
class OpenAIConnection(Connection):
    official: bool = False

    def options(self, sampling: Sampling) -> dict[str, Any]:
        # Compatible servers document only the older name of the cap.
        cap = "max_completion_tokens" if self.official or "max_tokens" in self.unsupported else "max_tokens"
        body: dict[str, Any] = {
            cap: sampling.max_tokens,
            "temperature": sampling.temperature,
            "seed": sampling.seed,
        }
        if sampling.schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": sampling.schema},
            }
        # In `extra_body` the client does not parse the reply itself, which would raise on a cut one.
        return {"extra_body": {name: value for name, value in body.items() if value is not None}}

    def list_models(self) -> list[str]:
        assert isinstance(self.chat, ChatOpenAI)
        return sorted(model.id for model in self.chat.root_client.models.list(timeout=15))


def connect(choice: ModelChoice, key: str) -> Connection:
    own_address = setting("OPENAI_BASE_URL") or setting("OPENAI_API_BASE") or OFFICIAL
    address = choice.base_url or own_address
    official = urlsplit(address).hostname == "api.openai.com"
    key = key or ("" if choice.base_url else setting("OPENAI_API_KEY"))
    if official and not key:
        raise StudioError("OpenAI needs an API key. Set OPENAI_API_KEY, or enter a key under Model.")
    chat = ChatCompatible(
        model=choice.model,
        base_url=address,
        # With no key of its own, the client would send OPENAI_API_KEY to this address.
        api_key=SecretStr(key or "none"),
        max_retries=0,
        timeout=silence_limit(),
        stream_usage=True,
        use_responses_api=False,
        require_finish_signal=True,
    )
    profile = (official and chat.profile) or {}
    return OpenAIConnection(
        chat,
        choice.name,
        window=profile.get("max_input_tokens"),
        max_reply=profile.get("max_output_tokens"),
        native_tools=official,
        priced_as="openai"
        if official
        else "openrouter"
        if urlsplit(address).hostname == "openrouter.ai"
        else "",
        key=key,
        key_cure="Check CAMEL_API_KEY, or the key under Model" if choice.base_url else "Check OPENAI_API_KEY",
        official=official,
    )
