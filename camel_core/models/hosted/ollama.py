"""Ollama. Left alone it drops what does not fit, so it is told its window and to report an overflow."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx
from langchain_core.messages import BaseMessage
from langchain_ollama import ChatOllama
from ollama import Client, ResponseError

from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection, Sampling
from camel_core.models.hosted.base import LISTING_SECONDS, HostedConnection, must_think_briefly, without_none
from camel_core.models.hosted.keys import NO_KEY, choose_key, without_version
from camel_core.models.profile import Profile, parameters_in
from camel_core.models.silence import longest_wait, silence_limit
from camel_core.settings import number_setting, setting

# Ollama takes the memory for a whole window when it loads a model.
USUAL_WINDOW, THINKING_WINDOW = 8192, 16_384
USUAL_ADDRESS = "http://127.0.0.1:11434"
# The variable by which a template turns thinking off, in Go and in Jinja.
_THINKING_SWITCH = re.compile(r"\.Think\b|enable_thinking")

# Off, on, or a level's name.
Think = bool | str | None
# Least first. A model lists its own values in any order.
_THINK_ORDER = (False, "minimal", "low", "medium", True, "high", "xhigh", "max")


class ChatUntruncated(ChatOllama):
    """Sends the request itself, since the client's types drop nested schemas and know no `truncate`."""

    def _create_chat_stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, **kwargs: Any
    ) -> Iterator[dict[str, Any]]:
        """Yields the parts of a reply from /api/chat, with Ollama's truncation and context shift off."""
        body = without_none(self._chat_params(messages, stop, **kwargs))
        body |= {"stream": True, "truncate": False, "shift": False}
        _name_tool_results(body["messages"])
        client: Any = self._client
        for part in client._request(dict, "POST", "/api/chat", json=body, stream=True):
            for call in part.get("message", {}).get("tool_calls") or ():
                # In an object, LangChain would turn each text that looks like JSON into a value.
                call["function"]["arguments"] = json.dumps(call["function"].get("arguments") or {})
            yield part


def _name_tool_results(messages: list[dict[str, Any]]) -> None:
    """Adds its tool's name to each result, since Ollama's templates go by that and not by the id."""
    names: dict[str, str] = {}
    for message in messages:
        names |= {call["id"]: call["function"]["name"] for call in message.get("tool_calls", ())}
        if message["role"] == "tool":
            message["tool_name"] = names.get(message.get("tool_call_id", ""), "")


@dataclass(kw_only=True)
class OllamaConnection(HostedConnection):
    chat: ChatOllama
    # For questions about the server, with a shorter timeout than a reply has.
    catalog: Client
    least_thinking: Think

    def options(self, sampling: Sampling) -> dict[str, Any]:
        """Returns a call's arguments in Ollama's terms. A short cap on the reply turns thinking down."""
        options = {
            "num_ctx": self.chat.num_ctx,
            "num_predict": sampling.max_tokens,
            "temperature": sampling.temperature,
            "seed": sampling.seed,
        }
        # A nearly full window shrinks the cap to a quarter of the window, which is no reason to stop
        # thinking. Only a cap below that was asked for.
        is_chosen_cap = (sampling.max_tokens or 0) < (self.profile.window or 0) // 4
        thinks = self.chat.reasoning
        if is_chosen_cap and must_think_briefly(sampling):
            thinks = self.least_thinking
        return {"options": without_none(options), "format": sampling.schema, "reasoning": thinks}

    def list_models(self) -> list[str]:
        return sorted(entry.model for entry in self.catalog.list().models if entry.model)


def connect(choice: ModelChoice, key: str) -> Connection:
    """Connects to Ollama, and asks it for the model's window, size and support for tools and thinking."""
    chosen = choose_key(choice, key, "OLLAMA_API_KEY")
    # With no address the client reads OLLAMA_HOST.
    address = without_version(choice.base_url) or None
    secret = chosen.secret or (NO_KEY if address else "")
    headers = {"authorization": f"Bearer {secret}"} if secret else {}
    catalog = Client(address, headers=headers, timeout=min(LISTING_SECONDS, silence_limit()))
    details = _show(catalog, choice.model)
    least, usual = _thinking(details)
    window = _window(choice, details, THINKING_WINDOW if usual else USUAL_WINDOW)
    chat = ChatUntruncated(
        model=choice.model,
        base_url=address,
        num_ctx=window,
        reasoning=usual,
        client_kwargs={"headers": headers, "timeout": longest_wait()},
    )
    return OllamaConnection(
        chat=chat,
        name=choice.name,
        profile=Profile(
            window, native_tools="tools" in (details.get("capabilities") or ()), thinks=bool(usual)
        ),
        parameters=_parameters(details),
        address=address or setting("OLLAMA_HOST") or USUAL_ADDRESS,
        key=chosen.secret,
        key_cure=chosen.cure,
        catalog=catalog,
        least_thinking=least,
    )


def _show(catalog: Any, model: str) -> dict[str, Any]:
    """Fetches the model's details from /api/show. The client's own `show` drops the thinking levels."""
    try:
        return dict(catalog._request(dict, "POST", "/api/show", json={"model": model}))
    except (ResponseError, httpx.HTTPError, OSError, ValueError, TypeError):
        # The first chat request will hit the same error, and explain or retry it.
        return {}


def _model_info(details: dict[str, Any], name: str) -> Any:
    return (details.get("model_info") or {}).get(name)


def _thinking(details: dict[str, Any]) -> tuple[Think, Think]:
    """Returns the model's lowest thinking level and its default one. Both are None if it cannot think.

    A model that cannot turn thinking off is never asked to, as its thoughts would become its reply.
    """
    if values := (details.get("thinking") or {}).get("values"):
        usual = details["thinking"].get("default")
        return next((value for value in _THINK_ORDER if value in values), usual), usual
    if "thinking" not in (details.get("capabilities") or ()):
        return None, None
    if _model_info(details, "general.architecture") == "gptoss":
        return "low", "medium"
    can_turn_off = _THINKING_SWITCH.search(details.get("template") or "")
    least = not can_turn_off  # False is off, and True is on
    return least, True


def _parameters(details: dict[str, Any]) -> float | None:
    """Returns the model's number of parameters: the exact count, else one read from a size such as "8B"."""
    count = _model_info(details, "general.parameter_count")
    rounded = (details.get("details") or {}).get("parameter_size")
    return count if isinstance(count, int) else parameters_in(rounded or "")


def _window(choice: ModelChoice, details: dict[str, Any], usual: int) -> int:
    """Returns the chosen window, else the environment's, else the usual one, within the model's own."""
    wanted = choice.window or int(number_setting("OLLAMA_CONTEXT_LENGTH", usual)) or usual
    trained = _model_info(details, f"{_model_info(details, 'general.architecture')}.context_length")
    return min(wanted, trained) if isinstance(trained, int) and trained > 0 else wanted
