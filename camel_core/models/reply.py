"""Gathers a stream of LangChain chunks, from any provider, into one plain reply."""

import json
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage

from camel_core.record.events import Finish, ToolRequest, Usage
from camel_core.text import well_formed

_FINISH_FIELDS = ("finish_reason", "stop_reason", "done_reason")
_CUT = {"length", "max_tokens", "model_context_window_exceeded"}
_BLOCKED = {
    "content_filter",
    "refusal",
    "safety",
    "recitation",
    "blocklist",
    "prohibited_content",
    "spii",
    "model_armor",
}


class Reply:
    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self.refusal = ""
        self.cut = False
        self._chunks: list[BaseMessage] = []

    def add(self, chunk: BaseMessage) -> None:
        self._chunks.append(chunk)
        self.text += chunk.text
        if isinstance(chunk.content, str):
            self.reasoning += chunk.additional_kwargs.get("reasoning_content") or ""
        else:
            self._add_blocks([dict(block) for block in chunk.content_blocks])
        self.refusal += chunk.additional_kwargs.get("refusal") or ""
        details = chunk.response_metadata
        reasons = {str(details[name]).lower() for name in _FINISH_FIELDS if details.get(name)}
        self.cut |= bool(reasons & _CUT)
        blocked = (details.get("prompt_feedback") or {}).get("block_reason") or " ".join(reasons & _BLOCKED)
        if blocked and not self.refusal:
            self.refusal = str(blocked).lower().replace("_", " ")

    def _add_blocks(self, blocks: list[dict[str, Any]]) -> None:
        for block in blocks:
            if block["type"] == "reasoning":
                self.reasoning += block.get("reasoning") or ""
            elif block["type"] == "refusal":
                self.refusal += block.get("refusal") or "refusal"

    @property
    def finish(self) -> Finish:
        return "refused" if self.refusal else "length" if self.cut else "stop"

    @property
    def usage(self) -> Usage:
        total = Usage()
        for chunk in self._chunks:
            if counts := getattr(chunk, "usage_metadata", None):
                total += Usage(
                    input_tokens=max(0, counts["input_tokens"]),
                    output_tokens=max(0, counts["output_tokens"]),
                    cached_tokens=(counts.get("input_token_details") or {}).get("cache_read"),
                )
        return total

    def tool_requests(self) -> tuple[list[ToolRequest], dict[str, Any]]:
        """Native tool calls with their arguments as sent, and what must go back beside them."""
        if not any(
            getattr(chunk, "tool_call_chunks", None) or getattr(chunk, "tool_calls", None)
            for chunk in self._chunks
        ):
            return [], {}
        first, *rest = self._chunks
        whole = first + rest if isinstance(first, AIMessageChunk) and rest else first  # type: ignore[operator]
        assert isinstance(whole, AIMessage)
        # LangChain's parsed arguments would complete a cut call, so the raw text is kept.
        raw: list[Any] = getattr(whole, "tool_call_chunks", None) or [
            {**call, "args": json.dumps(call["args"])} for call in whole.tool_calls
        ]
        requests = [
            ToolRequest(
                id=call["id"] or f"call_{index}",
                name=call["name"] or "",
                arguments=well_formed(call["args"] or "{}"),
            )
            for index, call in enumerate(raw)
        ]
        carry = whole.model_dump(mode="json", include={"content", "additional_kwargs"})
        carry["response_metadata"] = {"model_provider": whole.response_metadata.get("model_provider")}
        return requests, carry
