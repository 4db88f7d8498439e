"""Whoever holds a seat: a model, or the person."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, Guard, any_text, judged, speak
from camel_core.cast.steps import Steps
from camel_core.cast.tool_loop import ToolLoop
from camel_core.log.events import Answer, Choice, Message, Question, Rejected, Takeover
from camel_core.log.state import State
from camel_core.models.connection import Sampling


class Participant(Protocol):
    def speak(self, state: State) -> Steps[Message | Takeover]:
        """The seat's next message, or the event by which the participant gives the seat up."""


@dataclass
class Person:
    speaker: str
    role: str

    def speak(self, state: State) -> Steps[Message | Takeover]:
        prompt = f"Your turn as the {self.role}."
        question = Question(prompt=prompt, text="", options=["Hand back to the model"])
        answer: Answer = state.answered[1] if state.answered and state.is_decided else (yield question)
        if not answer.text:
            return Takeover(speaker=self.speaker, taken=False)
        return Message(speaker=self.speaker, role=self.role, text=answer.text, by_person=True)


@dataclass
class Model:
    """An agent with its memory, and what it is to answer. `options` are those of `speak`."""

    agent: CAMELAgent
    heard: str
    prompts: Prompts
    sampling: Sampling
    guard: Guard = any_text
    options: dict[str, Any] = field(default_factory=dict)
    tools: ToolLoop | None = None
    # Has a critic or the person go over the drafts, by logging a Choice or asking a Question.
    review: Callable[[Drafts], Steps[None]] | None = None

    def speak(self, state: State) -> Steps[Message | Takeover]:
        if not state.is_decided:
            answer = self.tools.speak if self.tools else partial(speak, self.agent)
            drafts = yield from answer(self.heard, self.prompts, self.sampling, self.guard, **self.options)
            yield from self.review(drafts) if self.review else ()
            if not state.is_decided:
                return drafts.message()
        return (yield from self._as_decided(state))

    def _as_decided(self, state: State) -> Steps[Message]:
        """Goes by the log alone, so that no change of model or prompt can undo a decision."""
        drafts = Drafts(self.agent, faults=[step.fault for step in state.steps if isinstance(step, Rejected)])
        for call in state.work.calls:
            if call.speaker == self.agent.speaker:
                drafts.add(call, judged(call, self.guard, self.heard, self.prompts))
        if not (choice := state.work.choice):
            assert state.answered
            question, answer = state.answered
            if answer.picked is None:
                text = answer.text or question.text or ""
                return drafts.message(text, by_person=text not in (question.text, *question.drafts))
            choice = yield Choice(critic="You", drafts=question.drafts, picked=answer.picked)
        drafts.faults += ["critic_fallback"] if choice.fallback else []
        return drafts.message(choice.drafts[choice.picked])


def next_speaker(cast: list[str], last: str | None) -> str:
    """Round the cast, as it is listed."""
    return cast[(cast.index(last) + 1) % len(cast)] if last in cast else cast[0]
