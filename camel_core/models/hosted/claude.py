"""Requests to Claude, which are the same at Anthropic and on Vertex AI."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from anthropic import transform_schema
from langchain_core.messages import BaseMessage, SystemMessage

from camel_core.models.connection import Sampling
from camel_core.models.hosted.base import HostedConnection, must_think_briefly, those_set
from camel_core.models.silence import longest_wait

CACHED = {"type": "ephemeral"}
HIGHEST_TEMPERATURE = 1.0


@dataclass
class ClaudeConnection(HostedConnection):
    def patience(self) -> float:
        """The client hides the pings that come while Claude thinks. Its own timeout sees true silence."""
        return longest_wait()

    def options(self, sampling: Sampling) -> dict[str, Any]:
        output: dict[str, Any] = {}
        if sampling.schema:
            output["format"] = {"type": "json_schema", "schema": transform_schema(sampling.schema)}
        # The models with this level are those that may think without being asked.
        if must_think_briefly(sampling) and "xhigh" in self.effort_levels():
            output["effort"] = "low"
        temperature = sampling.temperature and min(sampling.temperature, HIGHEST_TEMPERATURE)
        return those_set(
            {
                "max_tokens": sampling.max_tokens,
                "output_config": output or None,
                # This mark moves with the last message, so each turn reads the one before from the cache.
                "cache_control": CACHED,
                # The client has no argument for a temperature.
                "extra_body": those_set({"temperature": temperature}),
            }
        )

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        # A mark of its own keeps the system prompt cached when old turns leave the window.
        if messages and messages[0].type == "system" and (prompt := str(messages[0].text)):
            marked = SystemMessage([{"type": "text", "text": prompt, "cache_control": CACHED}])
            messages = [marked, *messages[1:]]
        return super().stream(messages, sampling, cancelled)
