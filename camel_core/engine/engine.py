"""Drives a run: asks its pattern for the next turn, performs that turn's steps, and logs what comes of it."""

import logging
import threading
from collections import defaultdict
from typing import Any

from camel_core import patterns
from camel_core.cast.calling import Refused
from camel_core.cast.request import Request
from camel_core.cast.steps import (
    AskBot,
    EndRun,
    GetProfile,
    Once,
    Outcome,
    Step,
    Steps,
    Together,
    UseTool,
)
from camel_core.engine.calls import Caller, key_for
from camel_core.engine.connections import Connections
from camel_core.engine.replay import Replay
from camel_core.engine.run_log import RunLog
from camel_core.engine.tool_runs import settle_interrupted, use_tool
from camel_core.engine.watcher import Watcher
from camel_core.errors import OverBudget, Stopped, StoreError, StudioError, bug_message
from camel_core.log.events import (
    Answer,
    Call,
    Ended,
    Event,
    Halted,
    Message,
    Question,
    Rejected,
    TooLong,
    ToolResult,
)
from camel_core.log.sent import key_of
from camel_core.log.specs import Spec, ToolsSpec
from camel_core.log.transcript import Transcript
from camel_core.tools.catalog import is_named
from camel_core.tools.tool import DECLINED, approval_question

_PAUSED = "Paused between two messages."
_once_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class Engine:
    def __init__(self, log: RunLog, connections: Connections, one_message: bool = False) -> None:
        self.log = log
        self.state = log.state
        self._caller = Caller(log, connections)
        self._replay = Replay(self.state)
        self._pause_after = len(self.state.history) + 1 if one_message else float("inf")
        # The number of messages at the last call. Until it grows, a message is half made.
        self._messages_at_last_call = -1

    def run(self) -> Transcript:
        """Takes turns until the run ends or halts."""
        while not isinstance(self.take_turn(), Ended | Halted):
            pass
        return self.state

    def take_turn(self) -> Event | None:
        """Takes one turn, and logs and returns its event. Any error but the store's becomes an ending."""
        try:
            settle_interrupted(self.log)
            if not self.state.is_decided:
                self.log.take_inbox()
            event = self.perform(patterns.next_turn(self.state.spec, self.state))
            # A pause normally comes before a call, but some messages, such as scripted ones, need none.
            if isinstance(event, Message) and len(self.state.history) >= self._pause_after:
                raise Stopped(_PAUSED)
            if isinstance(event, Ended) and self.log.has_a_message():
                return None  # the person wrote during this turn, and is answered before the run ends
        except StoreError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            event = _ending_for(error)
        return self.log.append(event) if event else None

    def perform(self, steps: Steps[Outcome]) -> Outcome:
        """Takes each step that a pattern yields, sends it the result, and returns what it returns."""
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            outcome = self._perform_step(step)

    def _perform_step(self, step: Step) -> Any:
        """Performs one step and returns its result. A step that is just an event is logged."""
        match step:
            case Request():
                return self._call([step])[0]
            case Together():
                return self._call(step.requests)
            case GetProfile():
                return self._caller.profile(step.speaker)
            case Once():
                return self._once(step)
            case AskBot():
                return self._ask_bot(step)
            case UseTool():
                is_for_an_agent = bool(step.cause)
                return use_tool(step, self.log) if is_for_an_agent else self._use_tool_for_check(step)
            case Question():
                return self._ask(step)
            case Rejected():
                return self._replay.take(Rejected, call=step.call) or self.log.append(step)
            case _:
                return self.log.append(step)

    def _use_tool_for_check(self, step: UseTool) -> ToolResult:
        """Runs a tool call that no model asked for. It waits for approval as a model's would."""
        tool, spec = step.tool, self.state.spec
        fields: dict[str, Any] = {"tool": tool.name, "arguments": step.arguments}
        logged: ToolResult | None = self._replay.take(ToolResult, **fields)
        if logged:
            return logged
        if tool.needs_approval or (isinstance(spec, ToolsSpec) and is_named(tool, spec.approve)):
            answer = self._ask(approval_question(tool, step.arguments, who="a check"))
            is_allowed = answer.picked == 0  # the first option is "Allow"
            if not is_allowed:
                declined = ToolResult(**fields, output=DECLINED, ok=False, details={"not_run": "declined"})
                return self.log.append(declined)
        return use_tool(step, self.log)

    def _once(self, step: Once) -> str:
        """Returns a fact about a speaker's model. Its steps are performed only if it is not stored yet."""
        key = key_of(step.name, [self._caller.model_of(step.speaker)])
        with _once_locks[key]:  # so that only one of a batch's threads performs the steps
            fact = self.log.known.get(key)
            if fact is None:
                fact = self.log.known[key] = self.perform(step.steps)
        return fact

    def _ask(self, question: Question) -> Answer:
        """Returns the person's answer if the log has it. Otherwise it logs the question and halts the run."""
        if self.state.answered:
            asked, answer = self.state.answered
            if asked.but(seq=0) == question:
                return answer
        if not self.state.question or self.state.question.but(seq=0) != question:
            self.log.append(question)
        raise EndRun(Halted(reason="waiting", detail=question.prompt))

    def _ask_bot(self, step: AskBot) -> Call:
        """Returns the bot's reply from the log, or calls the bot if the log lacks it."""
        key = key_of(step.member.name, step.messages)
        logged: Call | None = self._replay.take(Call, key=key)
        if logged:
            return logged
        self._check_signals()
        self._messages_at_last_call = len(self.state.history)
        return self._caller.ask_bot(step, key)

    def _call(self, requests: list[Request]) -> list[Call | TooLong]:
        """Answers each request from the log, and calls the models for those that it lacks."""
        results, missing = {}, {}
        for slot, request in enumerate(requests):
            key = key_for(request)
            if logged := self._replay.take(Call, key=key, slot=slot) or self._replay.take(TooLong, key=key):
                results[slot] = logged
            else:
                missing[slot] = request, key
        if missing:
            self._check_signals()
            self._caller.budget.check()
            self._messages_at_last_call = len(self.state.history)
            replayed = len(results)
            calls_before = self.state.complete_calls - replayed
            results |= self._caller.make(missing, calls_before)
        return [results[slot] for slot in range(len(requests))]

    def _check_signals(self) -> None:
        """Raises Stopped on a stop, or on a pause unless a message is half made."""
        signal, messages = self.log.signal(), len(self.state.history)
        if signal == "stop":
            raise Stopped
        is_between_messages = messages != self._messages_at_last_call
        if is_between_messages and (signal == "pause" or messages >= self._pause_after):
            raise Stopped(_PAUSED)


def _ending_for(error: BaseException) -> Ended | Halted:
    """Returns the event that ends a run after this exception. An unexpected one is reported as a bug."""
    match error:
        case EndRun():
            return error.ending
        case Stopped() | KeyboardInterrupt():
            by_you = "You stopped the run. Everything said so far is kept."
            return Halted(reason="stopped", detail=str(error) or by_you)
        case OverBudget():
            return Halted(reason="budget", detail=str(error))
        case StudioError():
            return Halted(reason="refused" if isinstance(error, Refused) else "failed", detail=str(error))
    logging.getLogger(__name__).debug("The run failed", exc_info=error)
    return Halted(reason="failed", detail=bug_message(error))


def run_unstored(
    spec: Spec, connections: Connections, steps: Steps[Outcome], watcher: Watcher | None = None
) -> Outcome:
    """Performs the steps of a small job that is no run of its own, such as suggesting roles."""
    return Engine(RunLog(Transcript("", spec), watcher), connections).perform(steps)
