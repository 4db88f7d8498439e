"""Makes a run's model calls, and logs each as it ends together with what it was sent."""

import json
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from langchain_core.messages import BaseMessage

from camel_core.cast.calling import CallListener, CallResult
from camel_core.cast.request import Request
from camel_core.cast.window import Fitted
from camel_core.engine.connections import Connections
from camel_core.engine.recorder import Recorder
from camel_core.errors import Stopped
from camel_core.log.events import Call, Notice, TooLong
from camel_core.log.sent import SentWriter
from camel_core.log.specs import Spec
from camel_core.models.connection import LOCAL_ONLY, Connection, Sampling
from camel_core.patterns import prompts_for
from camel_core.text import plural

_ROLES = {"human": "user", "ai": "assistant"}


class Calls:
    def __init__(self, spec: Spec, speakers: Connections, recorder: Recorder) -> None:
        self.recorder = recorder
        self._models = spec.models
        self._speakers = speakers
        self._prompts = prompts_for(spec)
        self._sent = SentWriter(recorder.journal.events)
        self._seed = random.getrandbits(30) if spec.models.seed is None else spec.models.seed
        self._told: set[str] = set()
        self._left_out: dict[str, int] = {}

    def connection(self, speaker: str) -> Connection:
        connection = self._speakers.connection(self._models, speaker, self.recorder.progress)
        if connection.caveat:
            self.tell_once(connection.caveat)
        if connection.small and self._prompts.language:
            self.tell_once("A model this small may ignore the output language. If so, choose a larger one.")
        return connection

    def tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            if not any(
                isinstance(event, Notice) and event.text == text for event in self.recorder.journal.events
            ):
                self.recorder.log(Notice(text=text))

    def make(self, asks: dict[int, Request], calls_before: int) -> dict[int, Call | TooLong]:
        """The outcomes by slot. A call's seed follows from its place in the run, so resuming keeps it."""
        jobs = {slot: self._job(ask, slot, self._seed + calls_before + slot) for slot, ask in asks.items()}
        if len(jobs) == 1:
            return {slot: job() for slot, job in jobs.items()}
        with ThreadPoolExecutor(len(jobs)) as pool:
            futures = {slot: pool.submit(job) for slot, job in jobs.items()}
            try:
                return {slot: future.result() for slot, future in futures.items()}
            except KeyboardInterrupt:
                self.recorder.journal.signalled = "stop"
                raise Stopped from None

    def _job(self, ask: Request, slot: int, seed: int) -> Callable[[], Call | TooLong]:
        connection = self.connection(ask.speaker)
        ask = self._speakers.tuned(ask, self._models, connection, seed)

        def job() -> Call | TooLong:
            attempt = self._speakers.call(
                connection, ask, self._prompts, _Reporter(self, ask, slot, connection)
            )
            return self.log(attempt, slot, connection) if attempt else self.recorder.log(TooLong())

        return job

    def log(self, attempt: CallResult, slot: int, connection: Connection) -> Call:
        made, fitted = attempt.call, attempt.fitted
        request = [(_ROLES.get(message.type, message.type), _shown(message)) for message in fitted.messages]
        with self.recorder.lock:
            for words in self._what_was_left_out(made.speaker, fitted):
                self.recorder.log(Notice(text=f"To fit its window, the {made.role} {words}."))
            sent = self._sent.write(made.speaker, request, _options(attempt.sampling, connection))
            return self.recorder.log(made.model_copy(update={"slot": slot, "sent": sent}))

    def _what_was_left_out(self, speaker: str, fitted: Fitted) -> Iterator[str]:
        if fitted.left_out > self._left_out.get(speaker, 0):
            self._left_out[speaker] = fitted.left_out
            yield f"now gets a short recap in place of its {plural(fitted.left_out, 'oldest message')}"
        if fitted.shortened:
            yield "got a long message without its middle"


def _options(sampling: Sampling, connection: Connection) -> dict[str, Any]:
    """The settings that were set and had an effect."""
    unset = vars(Sampling(background=sampling.background))
    return {
        name: value
        for name, value in vars(sampling).items()
        if value != unset[name] and (connection.local or name not in LOCAL_ONLY)
    }


def _shown(message: BaseMessage) -> str:
    text = message.content if isinstance(message.content, str) else str(message.text)
    calls = getattr(message, "tool_calls", None)
    return f"{text}\n{json.dumps(calls, ensure_ascii=False)}".strip() if calls else text


class _Reporter(CallListener):
    def __init__(self, calls: Calls, ask: Request, slot: int, connection: Connection) -> None:
        self._calls = calls
        self._recorder = calls.recorder
        self._ask = ask
        self._slot = slot
        self._connection = connection

    def stopped(self) -> bool:
        return self._recorder.journal.signal() == "stop"

    def before_request(self) -> None:
        self._recorder.watcher.before_request()

    def text(self, speech: str, thoughts: str) -> None:
        self._recorder.watcher.text(self._ask.speaker, self._ask.role, self._slot, speech, thoughts)

    def unfinished(self, attempt: CallResult) -> None:
        self._calls.log(attempt, self._slot, self._connection)

    def notice(self, text: str) -> None:
        self._recorder.log(Notice(text=text))

    def rate_limited(self, seconds: float) -> None:
        self._recorder.watcher.rate_limited(seconds)
