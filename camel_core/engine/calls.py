"""Makes a run's model calls, and logs each as it ends together with what it was sent."""

import json
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from langchain_core.messages import BaseMessage

from camel_core.cast.calling import CallListener, CallResult
from camel_core.cast.prompts import prompts_for
from camel_core.cast.request import Request
from camel_core.cast.steps import AskBot
from camel_core.cast.window import reply_cap
from camel_core.engine.budget import Budget, tokens_for
from camel_core.engine.connections import Connections, tuned
from camel_core.engine.run_log import RunLog
from camel_core.errors import Stopped
from camel_core.log.events import Call, Notice, ProfileUsed, TooLong
from camel_core.log.sent import SentMessages, SentWriter, key_of
from camel_core.log.transcript import Transcript
from camel_core.models.connection import LOCAL_ONLY, Connection, Sampling
from camel_core.models.profile import Profile
from camel_core.text import plural

_ROLES = {"human": "user", "ai": "assistant"}


def key_for(request: Request) -> str:
    """Returns a hash of a request's words alone, so that a logged reply stands under any model."""
    return key_of(request.speaker, _as_sent(request.messages))


class Caller:
    def __init__(self, log: RunLog, connections: Connections) -> None:
        self.log = log
        self._models = log.state.spec.models
        self._connections = connections
        self.budget = Budget(log.state, self._notify_once)
        self._prompts = prompts_for(log.state.spec)
        self._sent = SentWriter(log.state.events)
        self._seed = random.getrandbits(30) if self._models.seed is None else self._models.seed
        self._notices = {event.text for event in log.state.events if isinstance(event, Notice)}
        self._left_out: dict[str, int] = {}
        self._profiles: dict[str, Profile] = {}

    def _connection(self, speaker: str) -> Connection:
        """Returns a speaker's connection, and logs any warnings about it and the prompts, once each."""
        connection = self._connections.of(self._models, speaker, self.log.progress)
        for name in self._prompts.unused:
            self._notify_once(f"This version has no prompt called {name}, so your text for it is not used.")
        if connection.caveat:
            self._notify_once(connection.caveat)
        return connection

    def profile(self, speaker: str) -> Profile:
        """Returns what a speaker's model can do under this run's settings, and logs any change in that."""
        if speaker in self._profiles:
            return self._profiles[speaker]
        connection = self._connection(speaker)
        setting = self._models.small_steps
        small = connection.is_small if setting == "auto" else setting == "on"
        blank_request = Request(speaker, "", [])
        cap = reply_cap(tuned(blank_request, self._models, connection), connection.profile)
        affordable = tokens_for(self.budget.total, connection, written=False)
        profile = replace(connection.profile, small_steps=small, max_reply=cap, count=connection.count)
        profile.budget = None if affordable == inf else int(affordable)
        self._profiles[speaker] = profile
        used = ProfileUsed(
            speaker=speaker, small=small, local=connection.local, native_tools=profile.native_tools
        )
        earlier = self.log.state.profiles.get(speaker)
        if not earlier or earlier.but(seq=0) != used:
            self.log.append(used)
        return profile

    def model_of(self, speaker: str) -> tuple[str, str]:
        """Returns the name of the model that really answers, and where it is served."""
        return self._connection(speaker).name, self._models.choice(speaker).base_url

    def _notify_once(self, text: str) -> None:
        if text not in self._notices:
            self._notices.add(text)
            self.log.append(Notice(text=text))

    def make(self, requests: dict[int, tuple[Request, str]], calls_before: int) -> dict[int, Call | TooLong]:
        """Makes the calls side by side. `requests` has each request with its key, by slot."""
        calls = {}
        for slot, (request, key) in requests.items():
            # A seed follows from a call's place in the run, so resuming keeps it.
            prepared = self._prepare(request, self._seed + calls_before + slot, len(requests))
            calls[slot] = partial(self._call, prepared, key, slot)
        if len(calls) == 1:
            return {slot: call() for slot, call in calls.items()}
        with ThreadPoolExecutor(len(calls)) as pool:
            futures = {slot: pool.submit(call) for slot, call in calls.items()}
            try:
                return {slot: future.result() for slot, future in futures.items()}
            except KeyboardInterrupt:
                self.log.signalled = "stop"
                raise Stopped from None

    def ask_bot(self, step: AskBot, key: str) -> Call:
        """Asks the person's own bot for its next message, and logs that as a call."""
        from camel_core.cast import bots

        name, messages = step.member.name, [{"role": role, "content": text} for role, text in step.messages]
        self.log.watcher.text(speaker=name, role=name, slot=0, speech="", thoughts="")
        call = bots.ask(step.member, messages, self._connections.keys, self.log.stopped)
        return self.log.append(call.but(sent=self._sent.write(name, step.messages, {}), key=key))

    def _prepare(self, request: Request, seed: int, calls_at_once: int) -> Request:
        """Adds the run's settings to a request, with its share of what may still be spent."""
        connection = self._connection(request.speaker)
        limits = self.budget.remaining, self.log.watcher.remaining_funds()
        affordable = min(tokens_for(funds, connection, written=True) for funds in limits)
        request = tuned(request, self._models, connection, affordable / calls_at_once)
        # Some servers reject a seed.
        is_seeded = connection.local or request.varied or self._models.seed is not None
        sampling = replace(
            request.sampling,
            seed=seed % 2**31 if is_seeded else None,
            background=self._connections.background,
        )
        return replace(request, sampling=sampling, never_cut=_protected_texts(self.log.state))

    def _call(self, request: Request, key: str, slot: int) -> Call | TooLong:
        """Makes one model call and logs it. Logs TooLong instead if the request does not fit the window.

        `key` is the request's hash, by which a resumed run finds the reply in the log.
        `slot` is its position among the calls that are made side by side, and 0 for a single one.
        """
        connection = self._connections.of(self._models, request.speaker, self.log.progress)
        log_call = partial(self._log_call, connection, key, slot)
        reporter = _Reporter(self.log, request, slot, log_call)
        result = self._connections.call(connection, request, self._prompts, reporter)
        return log_call(result) if result else self.log.append(TooLong(key=key))

    def _log_call(self, connection: Connection, key: str, slot: int, result: CallResult) -> Call:
        """Logs a call with what it was sent, after a notice of anything that did not fit its window."""
        call, fitted = result.call, result.fitted
        lead = f"To fit its window, the {call.role}"
        with self.log.lock:
            if fitted.left_out > self._left_out.get(call.speaker, 0):
                self._left_out[call.speaker] = fitted.left_out
                oldest = plural(fitted.left_out, "oldest message")
                self.log.append(Notice(text=f"{lead} now gets a short recap in place of its {oldest}."))
            if fitted.shortened:
                self.log.append(Notice(text=f"{lead} got a long message without its middle."))
            sent = self._sent.write(
                call.speaker, _as_sent(fitted.messages), _options(result.sampling, connection)
            )
            return self.log.append(call.but(slot=slot, sent=sent, key=key))


def _protected_texts(state: Transcript) -> tuple[str, ...]:
    """Returns the texts that must never be shortened: the task, its rewrite, and the latest request."""
    task, messages = state.spec.task, state.messages
    typed = [message.text for message in messages if message.speaker == "human"]
    # In a chat, the task is only the person's first message.
    texts = [] if typed and typed[0].startswith(task) else [task]
    if messages and messages[0].speaker == "specifier":
        texts.append(messages[0].text)
    return *texts, *typed[-1:]


def _options(sampling: Sampling, connection: Connection) -> dict[str, Any]:
    """Returns the sampling settings to log: those that differ from the defaults and apply to this model."""
    defaults = vars(Sampling(background=sampling.background))
    changed = {name: value for name, value in vars(sampling).items() if value != defaults[name]}
    return {name: value for name, value in changed.items() if connection.local or name not in LOCAL_ONLY}


def _as_sent(messages: list[BaseMessage]) -> SentMessages:
    """Returns each message's role and text, with any tool calls written out after the text."""
    sent = []
    for message in messages:
        text = message.content if isinstance(message.content, str) else str(message.text)
        if message.type == "ai" and (calls := getattr(message, "tool_calls", None)):
            text = f"{text}\n{json.dumps(calls, ensure_ascii=False)}".strip()
        sent.append((_ROLES.get(message.type, message.type), text))
    return sent


@dataclass
class _Reporter(CallListener):
    """Passes the news of one call on to the run's log and its watcher."""

    log: RunLog
    request: Request
    slot: int
    log_call: Callable[[CallResult], Call]

    def stopped(self) -> bool:
        return self.log.stopped()

    def before_request(self) -> None:
        self.log.watcher.before_request()

    def reading(self, share: float) -> None:
        """Shows how much of a long prompt a local model has read, except in a batch."""
        if not self.request.sampling.background:  # in a batch, many read at once
            self.log.watcher.status(f"{self.request.role} is reading: {share:.0%}", share)

    def text(self, speech: str, thoughts: str) -> None:
        """Shows the reply so far. Of an `unseen` request, only its preview and its thoughts are shown."""
        if self.request.preview:
            self.log.watcher.preview(self.request.speaker, self.request.preview(speech))
        if self.request.unseen:
            speech = ""
        label = f"{self.request.role}:"
        if self.request.sampling.prefill == label:  # the bubble has it already
            speech = speech.removeprefix(label).lstrip()
        self.log.watcher.text(self.request.speaker, self.request.role, self.slot, speech, thoughts)

    def unfinished(self, result: CallResult) -> None:
        self.log_call(result)

    def notice(self, text: str) -> None:
        self.log.append(Notice(text=text))

    def rate_limited(self, seconds: float) -> None:
        self.log.watcher.rate_limited(seconds)
