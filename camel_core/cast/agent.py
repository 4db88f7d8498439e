"""CAMELAgent: a system prompt and a memory, over any LangChain chat model."""

import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, SystemMessage

from camel_core.cast.calling import CallListener, call
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.errors import InputError
from camel_core.models.connect import wrap
from camel_core.models.connection import Sampling


class CAMELAgent:
    """An agent with a system prompt and a memory. `step` and `stream` call its model at once.

    A pattern's agents have no model: they build requests with `ask`, and the engine answers them.
    """

    def __init__(
        self,
        system_message: SystemMessage | str,
        model: BaseChatModel | None = None,
        *,
        speaker: str = "assistant",
        role: str = "Assistant",
        examples: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.system_message = (
            SystemMessage(system_message) if isinstance(system_message, str) else system_message
        )
        self.model = model
        self.speaker = speaker
        self.role = role
        self.examples = examples
        self.init_messages()
        self._connection = wrap(model) if model is not None else None

    def init_messages(self) -> None:
        self.stored_messages: list[BaseMessage] = [self.system_message]
        for cue, reply in self.examples:
            self.remember(cue, reply)

    def reset(self) -> list[BaseMessage]:
        self.init_messages()
        return self.stored_messages

    def update_messages(self, message: BaseMessage) -> list[BaseMessage]:
        self.stored_messages.append(message)
        return self.stored_messages

    def remember(self, cue: str, reply: str) -> None:
        """Adds an exchange to the memory. `cue` is empty where the reply follows a native tool's result."""
        self.stored_messages += _exchange(cue, reply)

    def ask(self, cue: BaseMessage | str | None, sampling: Sampling | None = None, **options: Any) -> Request:
        """Builds a request for the reply to `cue`. Nothing is remembered until a reply is accepted."""
        messages = list(self.stored_messages)
        if cue is not None:
            messages.append(HumanMessage(cue) if isinstance(cue, str) else cue)
        sampling = sampling or Sampling()
        example_messages = 2 * len(self.examples)
        # A pattern's agent has no model. Its system prompt and examples are ours, so may be cached on disk.
        if self.examples and self.model is None:
            sampling = replace(sampling, cacheable_messages=1 + example_messages)
        return Request(self.speaker, self.role, messages, sampling, examples=example_messages, **options)

    def step(self, input_message: HumanMessage | str) -> AIMessage:
        """Replies and remembers both messages. If the call fails, the memory is as it was."""
        return self._reply(input_message, CallListener())

    def stream(self, input_message: HumanMessage | str) -> Iterator[AIMessageChunk]:
        """Like `step`, piece by piece. After a retry, a chunk with `restart` in its metadata begins anew."""
        listener = _QueueListener()
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(self._reply, input_message, listener)
            reply.add_done_callback(lambda _: listener.texts.put(None))
            shown = ""
            try:
                while (text := listener.texts.get()) is not None:
                    if text != shown:
                        yield _chunk(shown, text)
                    shown = text
            finally:
                listener.abandoned = True
        message = reply.result()
        last = _chunk(shown, str(message.text))
        last.usage_metadata = message.usage_metadata
        yield last

    def _reply(self, cue: HumanMessage | str, listener: CallListener) -> AIMessage:
        """Calls the model, and remembers the cue and the reply."""
        if self._connection is None:
            raise InputError("This agent has no model. Pass one, as in CAMELAgent(system_message, model).")
        request = self.ask(cue, never_cut=(cue if isinstance(cue, str) else str(cue.text),))
        result = call(self._connection, request, Prompts(), listener)
        assert result
        logged, usage = result.call, result.call.usage
        reply = AIMessage(
            logged.text, response_metadata={"finish_reason": logged.finish, "thoughts": logged.thoughts}
        )
        if usage.input_tokens is not None:
            reply.usage_metadata = {
                "input_tokens": usage.input_tokens,
                "output_tokens": usage.output_tokens or 0,
                "total_tokens": usage.total,
            }
        self.stored_messages += [request.messages[-1], reply]
        return reply


@lru_cache(maxsize=4096)
def _exchange(cue: str, reply: str) -> tuple[BaseMessage, ...]:
    """Makes the messages of one exchange. Cached, since a pattern rebuilds each memory on every turn."""
    return (HumanMessage(cue), AIMessage(reply)) if cue else (AIMessage(reply),)


def _chunk(shown: str, text: str) -> AIMessageChunk:
    """Returns what `text` adds to what was shown, or all of it if the reply has begun anew."""
    if text.startswith(shown):
        return AIMessageChunk(content=text[len(shown) :])
    return AIMessageChunk(content=text, response_metadata={"restart": True})


class _QueueListener(CallListener):
    """Passes the reply so far to the thread that reads the stream. Thoughts are left out."""

    def __init__(self) -> None:
        self.texts: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.abandoned = False

    def stopped(self) -> bool:
        """Whether the call is to stop, because the caller no longer reads the stream."""
        return self.abandoned

    def text(self, speech: str, thoughts: str) -> None:
        self.texts.put(speech)


def agent_from(prompts: Prompts, name: str, speaker: str, role: str, examples: str = "") -> CAMELAgent:
    """Makes an agent whose system prompt and worked examples are the prompts of these names."""
    return CAMELAgent(
        prompts.system(prompts(name)), speaker=speaker, role=role, examples=prompts.examples(examples)
    )
