"""OpenAI, and any server that speaks its chat protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from openai import OpenAI, Stream
from pydantic import SecretStr

from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection, Sampling, silence_limit
from camel_core.models.hosted.base import LISTING_SECONDS, HostedConnection, those_set
from camel_core.models.hosted.keys import NO_KEY, choose_key, forget_environment, require_key, same_host
from camel_core.models.profile import Profile
from camel_core.settings import setting

OFFICIAL = "https://api.openai.com/v1"
OPENROUTER = "https://openrouter.ai"
SIZE_SECONDS = 3


class ChatCompatible(ChatOpenAI):
    """Keeps what LangChain drops: a refusal, and the reasoning of vLLM, llama-server and OpenRouter."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], *args: Any, **kwargs: Any
    ) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args, **kwargs)
        delta = ((chunk.get("choices") or [{}])[0]).get("delta") or {}
        if converted and isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
            converted.message.additional_kwargs["reasoning_content"] = thought
        if converted and isinstance(refusal := delta.get("refusal"), str):
            converted.message.additional_kwargs["refusal"] = refusal
        return converted


class _PlainStreams:
    """Streams completions as dicts. The SDK's typed requests and chunks cost most of a turn's CPU."""

    def __init__(self, client: OpenAI) -> None:
        self._client = client

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copying looks for such names before there is a client
            raise AttributeError(name)
        return getattr(self._client.chat.completions, name)

    def create(self, **payload: Any) -> Any:
        if not payload.get("stream") or payload.keys() & {"extra_headers", "extra_query", "timeout"}:
            return self._client.chat.completions.create(**payload)
        extra = payload.pop("extra_body", None) or {}
        return self._client.post(
            "/chat/completions",
            body=payload | extra,
            cast_to=object,
            options={"security": {"bearer_auth": True}},
            stream=True,
            stream_cls=Stream[object],
        )


@dataclass
class OpenAIConnection(HostedConnection):
    official: bool = False
    lists_models: bool = True

    def options(self, sampling: Sampling) -> dict[str, Any]:
        # Compatible servers document only the older name of the cap.
        renamed = self.official or "max_tokens" in self.profile.unsupported
        cap = "max_completion_tokens" if renamed else "max_tokens"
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
        return {"extra_body": those_set(body)}

    def list_models(self) -> list[str]:
        if not self.lists_models:
            return []
        assert isinstance(self.chat, ChatOpenAI)
        return sorted(model.id for model in self.chat.root_client.models.list(timeout=LISTING_SECONDS))

    def ask_for_size(self) -> float | None:
        """llama-server lists it, and answers with its one model whatever name it is asked for."""
        assert isinstance(self.chat, ChatOpenAI)
        if self.priced_as or not self.lists_models:
            return None
        try:
            listed = self.chat.root_client.models.list(timeout=SIZE_SECONDS).data
            [model] = [one for one in listed if one.id == self.chat.model_name] or listed
            return float((model.model_extra or {})["meta"]["n_params"])
        except Exception:  # other servers answer in any shape, and the first call explains a real fault
            return None


def chat_at(address: str, model: str, key: SecretStr | Callable[[], str], *, own: bool) -> ChatOpenAI:
    """`own` says that the address is OpenAI's or the environment's, and so may have its headers."""
    chat = ChatCompatible(
        model=model,
        base_url=address,
        api_key=key,
        max_retries=0,
        timeout=silence_limit(),
        stream_usage=True,
        use_responses_api=False,
        require_finish_signal=True,
    )
    chat.client = _PlainStreams(chat.root_client)
    if not own:
        forget_environment(chat.root_client, chat.root_async_client)
    return chat


def connect(choice: ModelChoice, key: str) -> Connection:
    address = choice.base_url or setting("OPENAI_BASE_URL") or setting("OPENAI_API_BASE") or OFFICIAL
    official = same_host(address, OFFICIAL)
    chosen = choose_key(choice, key, "OPENAI_API_KEY")
    if official:
        require_key(chosen, choice, "OpenAI", "OPENAI_API_KEY")
    connection = OpenAIConnection(
        chat_at(address, choice.model, SecretStr(chosen.secret or NO_KEY), own=not choice.base_url),
        choice.name,
        Profile(native_tools=official),
        priced_as="openai" if official else "openrouter" if same_host(address, OPENROUTER) else "",
        address=address,
        key=chosen.secret,
        key_cure=chosen.cure,
        official=official,
    )
    if official:
        connection.take_profile()
    return connection
