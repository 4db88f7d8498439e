"""Whoever holds a seat: a model, the person, or their own bot."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, Guard, any_text, check_reply, speak
from camel_core.cast.steps import AskBot, Steps
from camel_core.cast.tool_loop import ToolLoop
from camel_core.log.events import (
    HAND_BACK,
    Answer,
    Call,
    Choice,
    Message,
    Question,
    Rejected,
    Takeover,
    ToolRequest,
    ToolResult,
)
from camel_core.log.members import Member
from camel_core.log.sent import SentMessages
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.replies.loose_json import objects


class Participant(Protocol):
    def speak(self, state: State) -> Steps[Message | Takeover]:
        """Returns the seat's next message, or the event by which the participant gives the seat up."""


@dataclass
class Person:
    """The person at the page or the terminal. The run waits for their message."""

    speaker: str
    role: str
    # Replaces the default question. Picking its option gives the seat up.
    question: Question | None = None
    # Words that they sent before they could be asked, and that are their message.
    already_said: str = ""

    def speak(self, state: State) -> Steps[Message | Takeover]:
        """Asks the person for their message. An answer with no text hands the seat back."""
        prompt = f"Your turn as the {self.role}."
        question = self.question or Question(prompt=prompt, text="", options=[HAND_BACK])
        answer: Answer
        if state.answered and state.is_decided:
            _, answer = state.answered  # it is in the log already
        elif self.already_said:
            answer = Answer(text=self.already_said)
        else:
            answer = yield question
        if not answer.text:
            return Takeover(speaker=self.speaker, taken=False)
        return Message(speaker=self.speaker, role=self.role, text=answer.text, by_person=True)


@dataclass
class Bot:
    """The person's own bot. No guard reads its reply, and it has no second try."""

    member: Member
    conversation: SentMessages

    def speak(self, state: State) -> Steps[Message]:
        """Asks the bot for its message and logs its tool calls. No reply gives a flagged placeholder."""
        call: Call = yield AskBot(self.member, self.conversation)
        message = Message(speaker=call.speaker, role=call.role, text=call.text)
        already_logged = sum(isinstance(step, ToolResult) for step in state.steps)
        for request in call.tool_requests[already_logged:]:
            yield _bots_tool_call(call, request)
        if call.text.strip():
            return message
        if call.tool_requests:
            return message.but(text="[No words, only a tool call]", flags=["empty"])
        cause = call.error or "Its reply was empty."
        if not self.conversation:
            cause += " It spoke first, and so was given no messages."
        flags = ["no_answer"] if call.error else ["no_answer", "empty"]
        return message.but(text=f"[No answer] {cause}", flags=flags)


def _bots_tool_call(call: Call, request: ToolRequest) -> ToolResult:
    """Records a call that a bot made or asked for. We run none of them."""
    arguments = next(objects(request.arguments), None)
    if not isinstance(arguments, dict):
        arguments = {"arguments": request.arguments} if request.arguments else {}
    output, details = call.carry.get(request.id, ""), {"called_by": call.speaker}
    return ToolResult(tool=request.name, arguments=arguments, output=output, ok=True, details=details)


@dataclass
class Model:
    """A model in a seat: its agent, and the cue to answer. `options` are passed on to `try_to_speak`."""

    agent: CAMELAgent
    cue: str
    prompts: Prompts
    sampling: Sampling
    guard: Guard = any_text
    options: dict[str, Any] = field(default_factory=dict)
    tools: ToolLoop | None = None
    # Has a critic or the person go over the drafts, by logging a Choice or asking a Question.
    review: Callable[[Drafts], Steps[None]] | None = None

    def speak(self, state: State) -> Steps[Message | Takeover]:
        """Returns the model's message: its first draft, or the one that a critic or the person chose."""
        if not state.is_decided:
            write = self.tools.speak if self.tools else partial(speak, self.agent)
            drafts = yield from write(self.cue, self.prompts, self.sampling, self.guard, **self.options)
            if self.review:
                yield from self.review(drafts)
            if not state.is_decided:  # the review may have logged a decision
                return drafts.message()
        return (yield from self._chosen_message(state))

    def _chosen_message(self, state: State) -> Steps[Message]:
        """Makes the message that the critic or the person chose.

        The drafts are rebuilt from the log, so that no change of model or prompt can undo a decision.
        """
        drafts = Drafts(self.agent, faults=[step.fault for step in state.steps if isinstance(step, Rejected)])
        for call in state.work.calls:
            if call.speaker == self.agent.speaker:
                drafts.add(call, check_reply(call, self.guard, self.cue, self.prompts))
        if not (choice := state.work.choice):
            assert state.answered
            question, answer = state.answered
            if answer.picked is None:
                text = answer.text or question.text or ""
                is_persons_own = text not in (question.text, *question.drafts)
                return drafts.message(text, by_person=is_persons_own)
            choice = yield Choice(critic="You", drafts=question.drafts, picked=answer.picked)
        if choice.fallback:
            drafts.faults.append("critic_fallback")
        return drafts.message(choice.drafts[choice.picked])
