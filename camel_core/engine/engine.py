"""Drives a pattern: from the log as far as it goes, and then for real."""

import logging
from collections.abc import Iterator
from typing import Any

from camel_core import patterns
from camel_core.cast.calling import Refused
from camel_core.cast.request import Request
from camel_core.cast.steps import Decide, Inspect, Listen, Pattern, Step, Together, UseTool
from camel_core.engine.calls import Calls
from camel_core.engine.connections import Connections
from camel_core.engine.recorder import Recorder
from camel_core.engine.replay import Replay
from camel_core.engine.run_log import RunLog
from camel_core.engine.tool_runs import use_tool
from camel_core.engine.watcher import Watcher
from camel_core.errors import OverBudget, Stopped, StoreError, StudioError
from camel_core.log.events import (
    Answer,
    Call,
    Ended,
    Halted,
    Message,
    Notice,
    Question,
    Steering,
    StopReason,
    TooLong,
    Traits,
)  # fmt: skip
from camel_core.log.sent import what_was_sent
from camel_core.log.specs import Spec
from camel_core.log.wording import money
from camel_core.models.connection import estimate_tokens


class Halt(Exception):
    def __init__(self, reason: StopReason, detail: str) -> None:
        self.event = Halted(reason=reason, detail=detail)


class Engine:
    def __init__(
        self,
        spec: Spec,
        journal: RunLog,
        speakers: Connections,
        watcher: Watcher | None = None,
        *,
        one_message: bool = False,
        pattern: Pattern | None = None,
    ) -> None:
        self.spec = spec
        self.journal = journal
        self.recorder = Recorder(journal, watcher or Watcher())
        self._calls = Calls(spec, speakers, self.recorder)
        self._replay = Replay(journal.events)
        self._one_message = one_message
        self._pattern = pattern or patterns.start(spec)
        self._spoke = False
        self._mid_message = False
        self._calls_made = 0
        self._counted = 0
        self._tokens = 0
        self._cost = 0.0

    def run(self) -> None:
        for _ in self.messages():
            pass

    def messages(self) -> Iterator[Message]:
        """Runs to the next ending, giving each new message. Every way out but a broken store is logged."""
        try:
            yield from self._drive()
            return
        except Halt as halt:
            ending = halt.event
        except (Stopped, KeyboardInterrupt):
            ending = Halted(reason="stopped", detail="You stopped the run. Everything said so far is kept.")
        except StoreError:
            raise
        except OverBudget as error:
            ending = Halted(reason="budget", detail=str(error))
        except StudioError as error:
            ending = Halted(reason="refused" if isinstance(error, Refused) else "failed", detail=str(error))
        except Exception as error:
            logging.getLogger(__name__).debug("The run failed", exc_info=True)
            detail = (
                f"CAMEL Studio met an error of its own ({type(error).__name__}: {error}). Please report it."
            )
            ending = Halted(reason="failed", detail=detail)
        self.recorder.log(ending)

    def _drive(self) -> Iterator[Message]:
        outcome = None
        while True:
            step = self._pattern.send(outcome)
            is_new = not self._replay
            outcome = self._perform(step)
            if is_new and isinstance(outcome, Message):
                self._spoke, self._mid_message = True, False
                yield outcome
            if is_new and isinstance(outcome, Ended):
                return

    def _perform(self, step: Step) -> Any:
        replay, log = self._replay, self.recorder.log
        match step:
            case Request():
                return self._ask([step])[0]
            case Together():
                return self._ask(step.asks)
            case Decide(event=event):
                if replay:
                    return replay.take_if(type(event), call=getattr(event, "call", None))
                return log(event) if step.applies else None
            case Listen():
                heard = list(iter(lambda: replay.take_if(Steering), None))
                if not replay:
                    self._check_signals()
                    heard += self.recorder.take_inbox()
                return heard
            case UseTool():
                return use_tool(step, replay, self.recorder)
            case Inspect():
                return replay.take(Traits) or log(self._traits(step.speaker))
            case Question():
                replay.take(Question) or log(step)
                if answer := replay.take(Answer):
                    return answer
                raise Halt("waiting", step.prompt)
            case Notice():
                return step if replay else log(step)
            case _:
                return replay.take(type(step), speaker=getattr(step, "speaker", None)) or log(step)

    def _traits(self, speaker: str) -> Traits:
        connection = self._calls.connection(speaker)
        return Traits(small=connection.small, local=connection.local, native_tools=connection.native_tools)

    def _ask(self, asks: list[Request]) -> list[Call | TooLong]:
        outcomes: dict[int, Call | TooLong] = {}
        while self._replay and len(outcomes) < len(asks):
            logged = self._replay.take(Call | TooLong, speaker=asks[0].speaker)
            outcomes[getattr(logged, "slot", 0)] = logged
        if missing := {slot: ask for slot, ask in enumerate(asks) if slot not in outcomes}:
            self._check_signals()
            self._check_budget()
            self._mid_message = True
            outcomes |= self._calls.make(missing, self._calls_made)
        self._calls_made += len(asks)
        return [outcomes[slot] for slot in range(len(asks))]

    def _check_signals(self) -> None:
        signal = self.journal.signal()
        if signal == "stop":
            raise Stopped
        if not self._mid_message and (signal == "pause" or (self._one_message and self._spoke)):
            raise Halt("stopped", "Paused between two messages.")

    def _check_budget(self) -> None:
        spec, events = self.spec, self.journal.events
        if not (spec.token_budget or spec.cost_budget):
            return
        for event in events[self._counted :]:
            if isinstance(event, Call):
                self._count(event)
        self._counted = len(events)
        if spec.token_budget and self._tokens >= spec.token_budget:
            raise Halt(
                "budget",
                f"The run has used {self._tokens:,} tokens of its {spec.token_budget:,}. "
                "Raise the budget to go on.",
            )
        if spec.cost_budget and self._cost >= spec.cost_budget:
            raise Halt(
                "budget",
                f"The run has cost {money(self._cost)} of its {money(spec.cost_budget)}. "
                "Raise the budget to go on.",
            )

    def _count(self, call: Call) -> None:
        # A server that reports no usage must not escape the budget.
        self._tokens += call.usage.total or estimate_tokens(
            f"{what_was_sent(self.journal.events, call)}{call.text}"
        )
        self._cost += call.cost or 0
        if self.spec.cost_budget and call.whole and call.cost is None:
            self._calls.tell_once(
                f"The price of {call.model} is unknown, so the cost budget cannot count it. "
                "Set a token budget."
            )
