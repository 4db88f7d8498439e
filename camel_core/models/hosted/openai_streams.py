"""Keeps the parts of an OpenAI-style stream that LangChain would drop or trip over."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx2
from langchain_core.messages import AIMessage, BaseMessage
from openai import APIError, DefaultHttpxClient, OpenAI, Stream

from camel_core.models.silence import current_watch

_SEND_BACK = "camel_send_back"


class PlainStreams:
    """Replaces the SDK's `completions` for one request, and yields dicts, as typed chunks are slow."""

    def __init__(self, client: OpenAI, messages: list[BaseMessage]) -> None:
        self._client = client
        self._turns = [message for message in messages if isinstance(message, AIMessage)]
        self._kept: dict[str, Any] = {}
        self._extras: dict[str, str] = {}
        self._calls_begun = 0

    def take_extras(self) -> dict[str, str]:
        """Returns the latest chunk's refusal and reasoning, and forgets them."""
        extras, self._extras = self._extras, {}
        return extras

    def to_send_back(self) -> dict[str, str]:
        """Returns what DeepSeek, OpenRouter or Gemini sent beside a tool call, and must get back."""
        return {_SEND_BACK: json.dumps(self._kept)} if self._kept else {}

    @contextmanager
    def create(self, **payload: Any) -> Iterator[Iterator[dict[str, Any]]]:
        """Sends a request that LangChain has built, and yields its chunks as plain dictionaries."""
        extra = payload.pop("extra_body", None) or {}
        turns = (message for message in payload["messages"] if message["role"] == "assistant")
        for sent, turn in zip(turns, self._turns, strict=True):
            _restore_extras(sent, turn.additional_kwargs)
        with self._client.post(
            "/chat/completions",
            body=payload | extra,
            cast_to=object,
            options={"security": {"bearer_auth": True}},
            stream=True,
            stream_cls=Stream[object],
        ) as chunks:
            yield map(self._normalise, _with_usage_last(_with_cap_error_as_finish(chunks)))

    def _normalise(self, chunk: dict[str, Any]) -> dict[str, Any]:
        """Notes a chunk's extra fields, and gives each choice a delta, which Azure's filter leaves out."""
        choices = [choice | {"delta": choice.get("delta") or {}} for choice in chunk.get("choices") or []]
        if choices:
            delta = choices[0]["delta"]
            self._keep(delta)
            self._number_calls(delta)
            thought = _take_thinking(delta) or delta.get("reasoning_content") or delta.get("reasoning")
            extras = {"reasoning_content": thought, "refusal": delta.get("refusal")}
            self._extras = {name: text for name, text in extras.items() if isinstance(text, str)}
        return {**chunk, "choices": choices}

    def _number_calls(self, delta: dict[str, Any]) -> None:
        """Gives each tool call the index that Gemini leaves out. LangChain drops a call that has none."""
        for call in delta.get("tool_calls") or ():
            if (call.get("function") or {}).get("name"):
                self._calls_begun += 1
            if call.get("index") is None:
                call["index"] = self._calls_begun - 1

    def _keep(self, delta: dict[str, Any]) -> None:
        """Collects the fields of a delta that must go back with the next request."""
        for name in filter(delta.get, ("reasoning_content", "reasoning")):
            self._kept.setdefault("thought_field", name)
        for call in delta.get("tool_calls") or ():
            if call.get("extra_content") and call.get("id"):
                self._kept.setdefault("extra_content", {})[call["id"]] = call["extra_content"]
        for piece in delta.get("reasoning_details") or ():
            _add_detail(self._kept.setdefault("reasoning_details", []), piece)


def _with_cap_error_as_finish(chunks: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """Turns OpenRouter's max_tokens_exceeded error into a last chunk with the finish reason "length"."""
    try:
        yield from chunks
    except APIError as error:
        if "max_tokens_exceeded" not in str(error.body):
            raise
        yield {"choices": [{"index": 0, "finish_reason": "length"}]}


def _with_usage_last(chunks: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """Reports usage once, at the end. Some servers put a running total in every chunk."""
    usage = None
    for chunk in chunks:
        usage = chunk.pop("usage", None) or usage
        yield chunk
    if usage:
        yield {"usage": usage}


def _take_thinking(delta: dict[str, Any]) -> str:
    """Turns Mistral's list of blocks into plain content, and returns the thinking that was among them."""
    blocks = delta.get("content")
    if not isinstance(blocks, list):
        return ""
    delta["content"] = "".join(block.get("text", "") for block in blocks)
    return "".join(part.get("text", "") for block in blocks for part in block.get("thinking", ()))


def _add_detail(details: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """Appends a piece of OpenRouter's reasoning, or merges it into the last one if it continues that."""
    last = details[-1] if details else {}
    is_same_thought = all(last.get(name) == piece.get(name) for name in ("type", "index"))
    if not last or not is_same_thought or "data" in piece:
        details.append(piece)
        return
    for name, value in piece.items():
        if value and name in ("text", "summary"):
            last[name] = (last.get(name) or "") + value
        elif value:
            last[name] = value


def _restore_extras(sent: dict[str, Any], extras: dict[str, Any]) -> None:
    """Adds to an assistant's turn the fields that came with it, under the names that the server used."""
    kept = json.loads(extras.get(_SEND_BACK, "{}"))
    if "thought_field" in kept:
        sent[kept["thought_field"]] = extras.get("reasoning_content", "")
    if "reasoning_details" in kept:
        sent["reasoning_details"] = kept["reasoning_details"]
    for call in sent.get("tool_calls", ()):
        if extra := kept.get("extra_content", {}).get(call["id"]):
            call["extra_content"] = extra


class _Watched(httpx2.SyncByteStream):
    def __init__(self, inner: Any) -> None:
        self._inner = inner

    def __iter__(self) -> Iterator[bytes]:
        for piece in self._inner:
            if watch := current_watch.get():
                watch.got_bytes()
            yield piece

    def close(self) -> None:
        self._inner.close()


@cache
def watched_client() -> httpx2.Client:
    """Returns an HTTP client that reports every byte, so that a keep-alive comment is a sign of life."""

    def watch(response: httpx2.Response) -> None:
        response.stream = _Watched(response.stream)

    return DefaultHttpxClient(event_hooks={"response": [watch]})
