"""A chat model in this process whose replies a test writes, and a way to run a pattern on it."""

import threading
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from pydantic import Field

from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.log.model_choice import SPEAKERS
from camel_core.log.specs import RolePlaySpec, SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.models.connection import Connection
from camel_core.models.profile import Profile

INSTRUCTION = "Instruction: Work out part {n} of it.\nInput: None"
SOLUTION = "Solution: Part {n} comes to plenty. Next request."
SEATS = "Ann", "Ben", "Cy"
_lock = threading.Lock()


class Cut(str):
    """A reply that the cap cut short."""


class ScriptedChat(BaseChatModel):
    """The last reply repeats. {n} is the request's number; exceptions are raised, functions called."""

    replies: list[Any]
    requests: Any = Field(default_factory=list)
    piece: int = 1000

    @property
    def _llm_type(self):
        return "scripted"

    @property
    def prompts(self):
        return ["\n".join(str(message.text) for message in request) for request in self.requests]

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return generate_from_stream(self._stream(messages))

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        with _lock:
            self.requests.append(messages)
            number = len(self.requests)
        reply = self.replies[min(number, len(self.replies)) - 1]
        reply = reply(messages) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        text = reply.replace("{n}", str(number))
        for at in range(0, len(text), self.piece):
            yield ChatGenerationChunk(message=AIMessageChunk(text[at : at + self.piece]))
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        details = {"finish_reason": "length" if isinstance(reply, Cut) else "stop"}
        yield ChatGenerationChunk(message=AIMessageChunk("", usage_metadata=usage, response_metadata=details))


class _AllFit(dict):
    def get(self, key):
        return ""


class Cast:
    """One scripted model a speaker. A speaker without a script fails the run if it is called."""

    def __init__(self, window=None, piece=1000, small=False, fit=False, **replies):
        self._fit = fit  # whether judges and reviewers count as having passed their tests
        replies = {"user": [INSTRUCTION], "assistant": [SOLUTION], **replies}
        unexpected = [AssertionError("this speaker has no script")]
        self.models = {
            name: ScriptedChat(replies=replies.get(name, unexpected), piece=piece)
            for name in [*SPEAKERS, *SEATS, *replies]
        }
        self.connections = {
            name: Connection(model, name, Profile(window), parameters=1e9 if small else None)
            for name, model in self.models.items()
        }

    def __getitem__(self, speaker):
        return self.models[speaker]

    @property
    def calls(self):
        return sum(len(model.requests) for model in self.models.values())

    @property
    def speakers(self):
        return Connections(given=self.connections)

    def run(self, spec, events=(), inbox=(), then=None, watcher=None, **options):
        log = RunLog(Transcript("0123456789", spec, events), watcher)
        log.inbox = list(inbox)
        if self._fit:
            log.known = _AllFit()
        if then:
            log.append(then)
        return Engine(log, self.speakers, **options).run()


def role_play(**fields):
    usual = {"assistant": "Joiner", "user": "Teacher", "task": "Build a desk.", "specify": False, "turns": 2}
    return RolePlaySpec(**{**usual, **fields})


def scene(*seats, **fields):
    cast = [{"name": seat} if isinstance(seat, str) else seat for seat in seats or SEATS]
    return SceneSpec(**{"cast": cast, "task": "Open a café?", "turns": 2, **fields})


def filler(count):
    """Words that make a reply long without making it a loop."""
    return " ".join(f"w{number}" for number in range(count))


def said(transcript, speaker):
    return [message.text for message in transcript.messages if message.speaker == speaker]


def flags(transcript):
    return [flag for message in transcript.messages for flag in message.flags]
