"""Ollama. It drops what does not fit without a word, so its window is set and never left to it."""

from dataclasses import dataclass
from typing import Any

import httpx
from langchain_ollama import ChatOllama
from ollama import Client, ResponseError, ShowResponse

from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection, Sampling
from camel_core.models.hosted.base import LISTING_SECONDS, HostedConnection, must_think_briefly, those_set
from camel_core.models.hosted.keys import NO_KEY, choose_key, without_version
from camel_core.models.profile import Profile, parameters_in
from camel_core.models.silence import longest_wait, silence_limit
from camel_core.settings import number_setting, setting

# Ollama takes the memory for a whole window when it loads a model.
USUAL_WINDOW = 8192
USUAL_ADDRESS = "http://127.0.0.1:11434"


@dataclass(kw_only=True)
class OllamaConnection(HostedConnection):
    # For questions about the server, with a shorter timeout than a reply has.
    catalog: Client

    def options(self, sampling: Sampling) -> dict[str, Any]:
        assert isinstance(self.chat, ChatOllama)
        options = {
            "num_ctx": self.chat.num_ctx,
            "num_predict": sampling.max_tokens,
            "temperature": sampling.temperature,
            "seed": sampling.seed,
        }
        # A cap also shrinks as the window fills, down to a quarter of it. That one leaves thinking on.
        brief = must_think_briefly(sampling) and (sampling.max_tokens or 0) < (self.profile.window or 0) // 4
        thinks = self.chat.reasoning and not brief
        return {"options": those_set(options), "format": sampling.schema, "reasoning": thinks}

    def list_models(self) -> list[str]:
        return sorted(entry.model for entry in self.catalog.list().models if entry.model)


def connect(choice: ModelChoice, key: str) -> Connection:
    chosen = choose_key(choice, key, "OLLAMA_API_KEY")
    # With no address the client reads OLLAMA_HOST.
    address = without_version(choice.base_url) or None
    secret = chosen.secret or (NO_KEY if address else "")
    headers = {"authorization": f"Bearer {secret}"} if secret else {}
    catalog = Client(address, headers=headers, timeout=min(LISTING_SECONDS, silence_limit()))
    shown = _show(catalog, choice.model)
    abilities = shown.capabilities or []
    window = _window(choice, shown)
    chat = ChatOllama(
        model=choice.model,
        base_url=address,
        num_ctx=window,
        reasoning="thinking" in abilities or None,
        client_kwargs={"headers": headers, "timeout": longest_wait()},
    )
    return OllamaConnection(
        chat,
        choice.name,
        Profile(window, native_tools="tools" in abilities),
        parameters=_parameters(shown),
        address=address or setting("OLLAMA_HOST") or USUAL_ADDRESS,
        key=chosen.secret,
        key_cure=chosen.cure,
        catalog=catalog,
    )


def _show(catalog: Client, model: str) -> ShowResponse:
    try:
        return catalog.show(model)
    except (ResponseError, httpx.HTTPError, OSError, ValueError):
        # The first call meets the same fault, and that one is explained and tried again.
        return ShowResponse(model_info={})


def _parameters(shown: ShowResponse) -> float | None:
    count = (shown.modelinfo or {}).get("general.parameter_count")
    rounded = shown.details and shown.details.parameter_size
    return count if isinstance(count, int) else parameters_in(rounded or "")


def _window(choice: ModelChoice, shown: ShowResponse) -> int:
    wanted = choice.window or int(number_setting("OLLAMA_CONTEXT_LENGTH", USUAL_WINDOW)) or USUAL_WINDOW
    facts = shown.modelinfo or {}
    trained = facts.get(f"{facts.get('general.architecture')}.context_length")
    return min(wanted, trained) if isinstance(trained, int) and trained > 0 else wanted
