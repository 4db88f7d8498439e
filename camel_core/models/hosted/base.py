"""What every model behind a server has in common."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from langchain_core.exceptions import IncompleteStreamError
from langchain_core.messages import BaseMessage

from camel_core.models.connection import Connection, Sampling
from camel_core.models.reply import finish_reason, without_foreign_blocks

LISTING_SECONDS = 15
# Thoughts count against a reply's cap. Below this one they could use all of it.
ROOM_TO_THINK = 4096


@dataclass
class HostedConnection(Connection):
    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams a reply, and raises if the server stops sending before it says that the reply is over."""
        messages = [without_foreign_blocks(message, self.name) for message in messages]
        finished = False
        for chunk in super().stream(messages, sampling, cancelled):
            finished = finished or bool(finish_reason(chunk))
            yield chunk
        # LangChain's own check mistakes every complete reply from Ollama for a cut one.
        if not finished:
            raise IncompleteStreamError("The stream ended without a finish signal.")

    def load_profile(self) -> None:
        """Copies the model's limits from its LangChain package. An unlisted model keeps the defaults."""
        known = self.chat.profile or {}
        self.profile.window = known.get("max_input_tokens")
        self.profile.max_reply = known.get("max_output_tokens")
        self.profile.thinks = bool(known.get("reasoning_output") or self.effort_levels())
        if known.get("temperature") is False:
            self.profile.unsupported = {"temperature"}

    def effort_levels(self) -> list[str]:
        """Returns the levels of thinking that the model can be asked for, least first."""
        return list((self.chat.profile or {}).get("reasoning_effort_levels") or [])


def must_think_briefly(sampling: Sampling) -> bool:
    """Tells whether the reply cap is so low that thoughts could use all of it."""
    return (sampling.max_tokens or ROOM_TO_THINK) < ROOM_TO_THINK


def gemini_version(name: str) -> float:
    """Returns the version in a Gemini model's name, 3 for a "-latest" name, and 0 for any other model."""
    match = re.search(r"gemini-(?:(\d+(?:\.\d+)?)|.*-latest)", name)
    return float(match[1] or 3) if match else 0


def without_none(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
