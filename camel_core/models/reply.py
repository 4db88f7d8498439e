"""Gathers a stream of LangChain chunks, from any provider, into one plain reply."""

import json
import re
from functools import reduce
from secrets import token_hex
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.ai import UsageMetadata, add_usage

from camel_core.log.events import Call, Finish, ToolRequest, Usage
from camel_core.models.connection import LONGEST_REPLY
from camel_core.text import shorten, well_formed

_FINISH_FIELDS = ("finish_reason", "stop_reason", "done_reason", "stopReason")
# A reply that ends in any other way than these, or those below, is broken.
_COMPLETE = frozenset(
    "stop end_turn stop_sequence eos eos_token complete completed finish finished "
    "tool_calls tool_call tool_use function_call".split()
)
_CUT = set(
    "length max_tokens max_output_tokens model_length model_context_window_exceeded continuation".split()
)
_BLOCKED = set(
    "content_filter content_filtered refusal safety recitation blocklist prohibited_content spii "
    "model_armor escalation pup_limited_disabled guardrail_intervened".split()
)
# Each match takes at least one token in any tokenizer.
_AT_LEAST_A_TOKEN = re.compile(r"[\u3000-\u9fff]{1,4}|\w{1,16}|[^\w\s]{32}|\s{64}")
# Which model wrote a turn that was rebuilt from the log.
_WRITER = "camel_model"


class Reply:
    """A reply so far: its text and thoughts, how it ended, its usage and its tool calls."""

    def __init__(self) -> None:
        self.text = ""
        self.reasoning = ""
        self.refusal = ""
        self.bad_ending = ""
        self.cut = False
        self._chunks: list[BaseMessage] = []
        self._arguments = ""
        self._next_count_at = 0
        self._phase = ""

    def add(self, chunk: BaseMessage) -> None:
        """Adds a chunk's text, reasoning and tool arguments, and notes a cut, a refusal or an odd ending."""
        self._chunks.append(chunk)
        if self._is_commentary(chunk):
            self.reasoning += chunk.text
        else:
            self.text += chunk.text
        self.reasoning += _reasoning_in(chunk)
        self._arguments += "".join(part["args"] or "" for part in getattr(chunk, "tool_call_chunks", ()))
        self.refusal += chunk.additional_kwargs.get("refusal") or ""
        reason = finish_reason(chunk)
        self.cut |= reason in _CUT
        if reason and reason not in _COMPLETE | _CUT | _BLOCKED:
            parts = [_in_words(reason), chunk.response_metadata.get("finish_message")]
            self.bad_ending = shorten(": ".join(filter(None, parts)), 200)
        if not self.refusal:
            self.refusal = _why_blocked(chunk.response_metadata, reason) or _refusal_in(chunk)

    def _is_commentary(self, chunk: BaseMessage) -> bool:
        """Whether a chunk is in OpenAI's "commentary" phase. Only a phase's first chunk is labelled."""
        for block in chunk.content if isinstance(chunk.content, list) else ():
            if isinstance(block, dict) and block.get("phase"):
                self._phase = block["phase"]
        return self._phase == "commentary"

    def exceeds(self, cap: int) -> bool:
        """Tells whether the reply surely has more tokens than the cap.

        Thoughts have a far higher limit, since some providers do not count them against the cap.
        """
        length = len(self.text) + len(self._arguments)
        if length > max(cap, self._next_count_at):
            tokens_left = cap - len(_AT_LEAST_A_TOKEN.findall(self.text + self._arguments))
            # A character adds at most one token, so there is no need to count again before this length.
            self._next_count_at = length + tokens_left
            if tokens_left < 0:
                return True
        return len(self.reasoning) > 5 * max(cap, LONGEST_REPLY)

    @property
    def finish(self) -> Finish:
        if self.refusal:
            return "refused"
        return "length" if self.cut else "stop"

    @property
    def usage(self) -> Usage:
        if not (counts := self._counts()):
            return Usage()
        return Usage(
            input_tokens=max(0, counts["input_tokens"]),
            output_tokens=max(0, counts["output_tokens"]),
            cached_tokens=counts.get("input_token_details", {}).get("cache_read"),
        )

    @property
    def cache_written(self) -> int:
        """How much of the input the provider put in its cache, where it charges for that."""
        counts = self._counts()
        details: dict[str, Any] = dict(counts.get("input_token_details", {})) if counts else {}
        return details.get("cache_creation") or details.get("ephemeral_5m_input_tokens") or 0

    def _counts(self) -> UsageMetadata | None:
        """Adds up the chunks' usage. Gemini corrects its first count of the input with a negative one."""
        counts = [getattr(chunk, "usage_metadata", None) for chunk in self._chunks]
        return reduce(add_usage, filter(None, counts), None)

    def tool_requests(self) -> tuple[list[ToolRequest], dict[str, Any]]:
        """Returns the native tool calls, and the provider's fields that must be sent back with them."""
        if not any(map(_has_tool_calls, self._chunks)):
            return [], {}
        first, *rest = self._chunks
        whole = first + rest if isinstance(first, AIMessageChunk) and rest else first
        assert isinstance(whole, AIMessage)
        # LangChain's parsed arguments would complete a cut call, so the raw text is kept.
        calls: Any = getattr(whole, "tool_call_chunks", None)
        if not calls:
            calls = [{**call, "args": json.dumps(call["args"])} for call in whole.tool_calls]
        requests = []
        for call in calls:
            call_id, arguments = call["id"] or f"call_{token_hex(6)}", well_formed(call["args"] or "{}")
            requests.append(ToolRequest(id=call_id, name=call["name"] or "", arguments=arguments))
        carry = whole.model_dump(mode="json", include={"content", "additional_kwargs"})
        carry["response_metadata"] = {"model_provider": whole.response_metadata.get("model_provider")}
        return requests, json.loads(well_formed(json.dumps(carry, ensure_ascii=False)))


def _has_tool_calls(chunk: BaseMessage) -> bool:
    return bool(getattr(chunk, "tool_call_chunks", None) or getattr(chunk, "tool_calls", None))


def finish_reason(chunk: BaseMessage) -> str:
    """Returns why the reply ended, in lower case, or "" if this chunk does not end it."""
    details = chunk.response_metadata
    # vLLM puts the token or the text that it stopped at in a second field, so only the first counts.
    value = next(filter(None, map(details.get, _FINISH_FIELDS)), None)
    if details.get("object") == "response":
        value = (details.get("incomplete_details") or {}).get("reason") or details.get("status")
    reason = str(value).lower()
    return "" if reason in ("finish_reason_unspecified", "none", "null") else reason


def assistant_turn(call: Call) -> AIMessage:
    """Rebuilds the turn in which a model asked for tools, to be sent back ahead of their results."""
    # The call's text is used, since the raw content may still hold <think> tags.
    content: Any = call.text
    if isinstance(blocks := call.carry.get("content"), list):
        content = [block if isinstance(block, dict) else str(block) for block in blocks if block]
    # An imported run's `carry` may hold anything.
    fields = {name: value for name, value in call.carry.items() if isinstance(value, dict)}
    return AIMessage(
        content,
        additional_kwargs=fields.get("additional_kwargs", {}),
        response_metadata=fields.get("response_metadata", {}) | {_WRITER: call.model},
        tool_calls=[
            {"id": request.id, "name": request.name, "args": _arguments(request.arguments)}
            for request in call.tool_requests
        ],
    )


def without_foreign_blocks(message: BaseMessage, model: str) -> BaseMessage:
    """Keeps only the text and tool calls of a turn that `model` did not write, as it rejects the rest."""
    if isinstance(message, AIMessage) and message.response_metadata.get(_WRITER, model) != model:
        # Claude turns down a text that is only white space.
        return AIMessage(str(message.text).strip(), tool_calls=message.tool_calls)
    return message


def _arguments(text: str) -> dict[str, Any]:
    """Parses a call's arguments. Anything but an object becomes an empty one, as providers take no other."""
    try:
        arguments = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def _blocks(chunk: BaseMessage, kind: str) -> list[dict[str, Any]]:
    if isinstance(chunk.content, str):
        return []
    return [dict(block) for block in chunk.content_blocks if block["type"] == kind]


def _reasoning_in(chunk: BaseMessage) -> str:
    if isinstance(chunk.content, str):
        return chunk.additional_kwargs.get("reasoning_content") or ""
    return "".join(block.get("reasoning") or "" for block in _blocks(chunk, "reasoning"))


def _refusal_in(chunk: BaseMessage) -> str:
    """Returns the text of a chunk's refusal blocks. A block with no text gives the word "refusal"."""
    return "".join(block.get("refusal") or "refusal" for block in _blocks(chunk, "refusal"))


def _why_blocked(details: dict[str, Any], finish: str) -> str:
    """Returns the provider's reason for a block, with any category and explanation. Empty if none."""
    feedback, stop = details.get("prompt_feedback") or {}, details.get("stop_details") or {}
    reason = feedback.get("block_reason") or (finish if finish in _BLOCKED else "")
    if not reason:
        return ""
    ratings = feedback.get("safety_ratings") or details.get("safety_ratings") or []
    labels = [reason, stop.get("category"), *(rated["category"] for rated in ratings if rated.get("blocked"))]
    why = ": ".join(_in_words(label) for label in labels if label)
    explanation = (
        feedback.get("block_reason_message") or details.get("finish_message") or stop.get("explanation")
    )
    return f"{why}; {shorten(str(explanation), 200).rstrip('.')}" if explanation else why


def _in_words(label: object) -> str:
    """Turns a label such as HARM_CATEGORY_HATE_SPEECH into "hate speech"."""
    return str(getattr(label, "value", label)).lower().removeprefix("harm_category_").replace("_", " ")
