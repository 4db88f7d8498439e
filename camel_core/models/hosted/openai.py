"""OpenAI, and any server that speaks its chat protocol."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_openai import ChatOpenAI
from openai import Timeout
from pydantic import SecretStr

from camel_core.log.model_choice import ModelChoice
from camel_core.models.addresses import address_from_settings
from camel_core.models.connection import Connection, Sampling
from camel_core.models.hosted.base import (
    LISTING_SECONDS,
    HostedConnection,
    gemini_version,
    must_think_briefly,
    without_none,
)
from camel_core.models.hosted.keys import NO_KEY, choose_key, forget_environment, require_key, same_host
from camel_core.models.hosted.openai_streams import PlainStreams, watched_client
from camel_core.models.hosted.schemas import can_be_strict, with_plain_tools
from camel_core.models.profile import Profile
from camel_core.models.reply import without_foreign_blocks
from camel_core.models.silence import longest_wait, silence_limit

OFFICIAL = "https://api.openai.com/v1"
OPENROUTER = "https://openrouter.ai"
SIZE_SECONDS = 3
# The Responses API takes no lower cap.
LEAST_RESPONSE = 16


@dataclass
class OpenAIConnection(HostedConnection):
    chat: ChatOpenAI
    official: bool = False
    lists_models: bool = True

    def patience(self) -> float:
        """Returns the seconds of silence to allow. OpenAI sends nothing while its model thinks."""
        return longest_wait() if self.official and self.profile.thinks else silence_limit()

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams a reply through Chat Completions, or through the Responses API where that is needed."""
        messages = [without_foreign_blocks(message, self.name) for message in messages]
        streams = PlainStreams(self.chat.root_client, messages)
        # OpenAI's newer models take tools only in the Responses API. Other servers get it if they insist.
        if (self.official and sampling.tools) or "chat_completions" in self.profile.unsupported:
            chat = self.chat.model_copy(update={"use_responses_api": True, "store": False})
        else:
            asks_for_usage = "stream_options" not in self.profile.unsupported
            chat = self.chat.model_copy(update={"client": streams, "stream_usage": asks_for_usage})
        connection = replace(self, chat=chat)
        for chunk in HostedConnection.stream(connection, messages, with_plain_tools(sampling), cancelled):
            chunk.additional_kwargs |= streams.take_extras()
            yield chunk
        yield AIMessageChunk(content="", additional_kwargs=streams.to_send_back())

    def options(self, sampling: Sampling) -> dict[str, Any]:
        """Returns a call's arguments, for the Responses API or for Chat Completions, whichever is in use."""
        cap, schema, effort = sampling.max_tokens, self._reply_format(sampling), self._effort(sampling)
        # OpenAI counts a cap against the tokens of a minute. With none, the model's own limit holds.
        if self.official and cap == self.profile.max_reply:
            cap = None
        body: dict[str, Any] = {"temperature": sampling.temperature}
        if self.chat.use_responses_api:
            body["max_output_tokens"] = cap and max(cap, LEAST_RESPONSE)
            if effort:
                body["reasoning"] = {"effort": effort}
            if schema:
                body["text"] = {"format": {"type": "json_schema", "strict": False, **schema}}
            # Nothing is stored at OpenAI, so the reasoning has to come back with the tools' results.
            if (self.chat.profile or {}).get("reasoning_output") is not False:
                body["include"] = ["reasoning.encrypted_content"]
        else:
            # Compatible servers document only the older name of the cap.
            has_new_name = self.official or "max_tokens" in self.profile.unsupported
            body["max_completion_tokens" if has_new_name else "max_tokens"] = cap
            body |= {"reasoning_effort": effort, "seed": sampling.seed}
            if schema:
                body["response_format"] = {"type": "json_schema", "json_schema": schema}
        # In `extra_body` the client does not parse the reply itself, which would raise on a cut one.
        return {"extra_body": without_none(body)}

    def _reply_format(self, sampling: Sampling) -> dict[str, Any]:
        """Returns the reply's schema as both APIs describe it, or nothing for a free reply."""
        if not sampling.schema:
            return {}
        strictness = {"strict": can_be_strict(sampling.schema)} if self.official else {}
        return {"name": "reply", "schema": sampling.schema, **strictness}

    def _effort(self, sampling: Sampling) -> str | None:
        """Returns the model's least reasoning effort under a small cap, and otherwise None for its usual."""
        takes_effort = self.official and "reasoning_effort" not in self.profile.unsupported
        if takes_effort and must_think_briefly(sampling):
            return next(iter(self.effort_levels()), None)
        return None

    def list_models(self) -> list[str]:
        if not self.lists_models:
            return []
        return sorted(model.id for model in self.chat.root_client.models.list(timeout=LISTING_SECONDS))

    def ask_for_size(self) -> float | None:
        """Reads the number of parameters from llama-server's list of models."""
        is_known_provider = bool(self.priced_as)
        if is_known_provider or not self.lists_models:
            return None
        try:
            listed = self.chat.root_client.models.list(timeout=SIZE_SECONDS).data
            # llama-server answers with its one model whatever name it is asked for.
            [model] = [entry for entry in listed if entry.id == self.chat.model_name] or listed
            return float((model.model_extra or {})["meta"]["n_params"])
        except Exception:  # other servers answer in any shape, and the first call explains a real fault
            return None


def chat_at(address: str, model: str, key: SecretStr | Callable[[], str], *, trusted: bool) -> ChatOpenAI:
    """Makes the chat model for an address. Only a `trusted` one gets headers from the environment."""
    chat = ChatOpenAI(
        model=model,
        base_url=address,
        api_key=key,
        max_retries=0,
        timeout=Timeout(longest_wait(), connect=silence_limit()),
        http_client=watched_client(),
        stream_usage=True,
        use_responses_api=False,
        require_finish_signal=True,
    )
    if not trusted:
        forget_environment(chat.root_client, chat.root_async_client)
    return chat


def connect(choice: ModelChoice, key: str) -> Connection:
    """Connects to OpenAI, which needs a key, or to the address in the choice or the environment."""
    address = choice.base_url or address_from_settings("openai") or OFFICIAL
    official = same_host(address, OFFICIAL)
    chosen = choose_key(choice, key, "OPENAI_API_KEY")
    if official:
        require_key(chosen, choice, "OpenAI", "OPENAI_API_KEY")
    connection = OpenAIConnection(
        chat_at(address, choice.model, SecretStr(chosen.secret or NO_KEY), trusted=not choice.base_url),
        choice.name,
        Profile(native_tools=official, keeps_temperature=gemini_version(choice.model) >= 3),
        address=address,
        key=chosen.secret,
        key_cure=chosen.cure,
        official=official,
    )
    if official:
        connection.priced_as = "openai"
        connection.load_profile()
        # While a model reasons, OpenAI turns down any temperature but the default.
        # If LangChain does not know the default effort, assume that models with a "max" level reason.
        likely_effort = "medium" if "max" in connection.effort_levels() else "none"
        usual_effort = (connection.chat.profile or {}).get("reasoning_effort_default", likely_effort)
        connection.profile.keeps_temperature |= usual_effort != "none"
    elif same_host(address, OPENROUTER):
        connection.priced_as = "openrouter"
    return connection
