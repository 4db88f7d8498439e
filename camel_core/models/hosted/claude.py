"""Requests to Claude, which are the same at Anthropic and on Vertex AI."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from anthropic import transform_schema
from langchain_core.messages import AIMessageChunk, BaseMessage, SystemMessage

from camel_core.models.connection import Sampling
from camel_core.models.hosted.base import HostedConnection, must_think_briefly, without_none
from camel_core.models.hosted.schemas import with_plain_tools
from camel_core.models.silence import longest_wait

CACHED = {"type": "ephemeral"}
HIGHEST_TEMPERATURE = 1.0
# The key under which a reply keeps the hash of the request that led to it.
_PREFIX = "camel_prefix"


@dataclass
class ClaudeConnection(HostedConnection):
    # Vertex AI takes the API's version in the body.
    api_version: str | None = None

    def patience(self) -> float:
        """Returns a long timeout, as the client hides Claude's pings. The client itself detects silence."""
        return longest_wait()

    def options(self, sampling: Sampling) -> dict[str, Any]:
        """Returns a call's arguments in Claude's terms, with prompt caching on."""
        output: dict[str, Any] = {}
        if sampling.schema:
            output["format"] = {"type": "json_schema", "schema": transform_schema(sampling.schema)}
        # The models that offer "xhigh" are those that may think without being asked.
        if must_think_briefly(sampling) and "xhigh" in self.effort_levels():
            output["effort"] = "low"
        temperature = sampling.temperature and min(sampling.temperature, HIGHEST_TEMPERATURE)
        return without_none(
            {
                "max_tokens": sampling.max_tokens,
                "output_config": output or None,
                # This breakpoint moves with the last message, so earlier turns come from the cache.
                "cache_control": CACHED,
                # The client has no argument for a temperature.
                "extra_body": without_none(
                    {"temperature": temperature, "anthropic_version": self.api_version}
                ),
            }
        )

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        """Streams a reply, and ends it with the hash of the request that its thinking is bound to."""
        # Its own breakpoint keeps the system prompt cached when old turns leave the window.
        if messages and messages[0].type == "system" and (prompt := str(messages[0].text)):
            marked = SystemMessage([{"type": "text", "text": prompt, "cache_control": CACHED}])
            messages = [marked, *messages[1:]]
        messages, prefix = self._with_valid_thinking(messages, sampling)
        yield from super().stream(messages, with_plain_tools(sampling), cancelled)
        yield AIMessageChunk(content="", additional_kwargs={_PREFIX: prefix})

    def _with_valid_thinking(
        self, messages: list[BaseMessage], sampling: Sampling
    ) -> tuple[list[BaseMessage], str]:
        """Drops the thinking blocks whose signatures no longer hold. Returns the messages and their hash.

        A signature holds only while the tools and all earlier messages are unchanged.
        """
        prefix = sha256(json.dumps(list(sampling.tools)).encode())
        takes_thinking = "signed_thinking" not in self.profile.unsupported
        valid = []
        for message in messages:
            is_unchanged = message.additional_kwargs.get(_PREFIX) == prefix.hexdigest()
            if isinstance(message.content, list) and not (takes_thinking and is_unchanged):
                blocks = [block for block in message.content if not _is_thinking(block)]
                message = message.model_copy(update={"content": blocks})
            valid.append(message)
            prefix.update(json.dumps([message.type, message.content], sort_keys=True).encode())
        return valid, prefix.hexdigest()


def _is_thinking(block: str | dict[str, Any]) -> bool:
    return isinstance(block, dict) and block.get("type") in ("thinking", "redacted_thinking")
