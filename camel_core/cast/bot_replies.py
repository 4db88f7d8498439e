"""Reads what the person's bot gives back: its words, and the tools that it called."""

import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from langchain_core.messages import BaseMessage, BaseMessageChunk, convert_to_openai_messages
from pydantic import BaseModel

from camel_core.text import paragraphs, shorten


class BadAnswer(Exception):
    """A bot gave something other than a reply. The text says what."""


@dataclass
class ToolCall:
    """A bot's call. `arguments` is JSON text, perhaps broken. `output` is None unless it showed one."""

    id: str = ""
    name: str = ""
    arguments: str = ""
    output: str | None = None


@dataclass
class BotReply:
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    # Whether it came as bare text, and not as a message in which tool calls would show.
    is_bare_text: bool = False


def read_reply(reply: Any) -> BotReply:
    """Reads a text, a message, a stream of pieces of one, or an agent's list of messages."""
    if isinstance(reply, Iterator):
        return _read_stream(list(reply))
    if isinstance(reply, Mapping) and "messages" in reply:
        reply = reply["messages"]
    parts = reply if isinstance(reply, list) else [reply]
    messages = [_as_dict(part) for part in parts]
    # An agent may hand back the whole conversation, with its new messages at the end.
    last_user = max((at for at, message in enumerate(messages) if message.get("role") == "user"), default=-1)
    texts: list[str] = []
    calls: list[ToolCall] = []
    for message in messages[last_user + 1 :]:
        if message.get("role") == "tool":
            _attach_output(calls, message)
        elif message.get("role") != "system":
            texts.append(_text_of(message))
            calls += map(_tool_call, message.get("tool_calls") or [])
    return BotReply(paragraphs(*texts), calls, _are_all_text(parts))


def _read_stream(pieces: list[Any]) -> BotReply:
    """Joins the pieces of a streamed reply."""
    if pieces and all(isinstance(piece, BaseMessageChunk) for piece in pieces):
        return read_reply(reduce(operator.add, pieces))
    deltas = [_as_dict(piece) for piece in pieces]
    calls: dict[object, ToolCall] = {}
    for part in (part for delta in deltas for part in delta.get("tool_calls") or []):
        # The parts of one streamed call share an index. A part without one is a whole call.
        call = calls.setdefault(part.get("index", object()), ToolCall())
        piece = _tool_call(part)
        call.id, call.name = call.id or piece.id, call.name or piece.name
        call.arguments += piece.arguments
    for delta in deltas:
        if delta.get("role") == "tool":
            _attach_output(calls.values(), delta)
    text = "".join(_text_of(delta) for delta in deltas if delta.get("role") != "tool")
    return BotReply(text, list(calls.values()), _are_all_text(pieces))


def _are_all_text(parts: list[Any]) -> bool:
    return bool(parts) and all(isinstance(part, str) for part in parts)


def _as_dict(message: Any) -> Mapping[str, Any]:
    """Converts a message to a dict in OpenAI's form."""
    if isinstance(message, str | None):
        return {"content": message}
    if isinstance(message, BaseMessage):
        return convert_to_openai_messages([message])[0]
    fields = message.model_dump() if isinstance(message, BaseModel) else message
    if isinstance(fields, Mapping) and fields.keys() & {"content", "tool_calls", "role"}:
        return fields
    raise BadAnswer(f"It returned {shorten(repr(message), 200)}, which is not text.")


def _text_of(message: Mapping[str, Any]) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part if isinstance(part, str) else part.get("text", "") for part in content)
    if not isinstance(content, str):
        raise BadAnswer(f"It returned {shorten(repr(content), 200)}, which is not text.")
    return content


def _tool_call(call: Any) -> ToolCall:
    """Reads a tool call in OpenAI's form, or with its `name` beside its `arguments` or `args`."""
    if not isinstance(call, Mapping):
        raise BadAnswer(f"It returned the tool call {shorten(repr(call), 200)}. Give its name and arguments.")
    function = call.get("function") or call
    arguments = function.get("arguments", function.get("args")) or ""
    return ToolCall(str(call.get("id") or ""), str(function.get("name") or ""), _as_text(arguments))


def _attach_output(calls: Iterable[ToolCall], result: Mapping[str, Any]) -> None:
    """Stores a tool's result on the call with its id. With no id, the first unanswered call gets it."""
    for call in calls:
        if call.output is None and result.get("tool_call_id") in (call.id, None):
            call.output = _as_text(result.get("content", ""))
            return


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
