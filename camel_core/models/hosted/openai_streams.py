"""What is in a server's stream that LangChain would drop or trip over."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx2
from openai import DefaultHttpxClient, OpenAI, Stream

from camel_core.models.silence import current_watch


class PlainStreams:
    """Stands in for the SDK's completions for one call. Typed chunks would cost most of a turn's CPU."""

    def __init__(self, client: OpenAI) -> None:
        self._client = client
        self._extras: dict[str, str] = {}

    def take_extras(self) -> dict[str, str]:
        """Of the latest chunk: a refusal, and the reasoning of vLLM, llama-server and OpenRouter."""
        extras, self._extras = self._extras, {}
        return extras

    @contextmanager
    def create(self, **payload: Any) -> Iterator[Iterator[dict[str, Any]]]:
        extra = payload.pop("extra_body", None) or {}
        with self._client.post(
            "/chat/completions",
            body=payload | extra,
            cast_to=object,
            options={"security": {"bearer_auth": True}},
            stream=True,
            stream_cls=Stream[object],
        ) as chunks:
            yield map(self._tidied, chunks)

    def _tidied(self, chunk: Any) -> dict[str, Any]:
        """Azure's filter sends its findings as choices with no delta."""
        choices = [one | {"delta": one.get("delta") or {}} for one in chunk.get("choices") or []]
        for delta in (one["delta"] for one in choices[:1]):
            thought = delta.get("reasoning_content") or delta.get("reasoning")
            extras = {"reasoning_content": thought, "refusal": delta.get("refusal")}
            self._extras = {name: text for name, text in extras.items() if isinstance(text, str)}
        return {**chunk, "choices": choices}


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
    """It reports every byte, so that a keep-alive comment counts as a sign of life."""

    def watch(response: httpx2.Response) -> None:
        response.stream = _Watched(response.stream)

    return DefaultHttpxClient(event_hooks={"response": [watch]})
