"""The turns of a role-play, and the person's ways into them."""

from functools import partial
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import speak
from camel_core.cast.steps import Listen, Steps, UseTool, at_limit
from camel_core.cast.tool_loop import ToolUser
from camel_core.log.events import Answer, Ended, Message, Note, Question, Takeover, ToolResult
from camel_core.log.specs import RolePlaySpec
from camel_core.patterns.role_play.critic import choose_draft
from camel_core.patterns.role_play.styles import Classic
from camel_core.replies.code import extract_program
from camel_core.replies.guards.labels import Labels
from camel_core.text import plural
from camel_core.tools.python import python_tool


class Conversation:
    def __init__(
        self, spec: RolePlaySpec, prompts: Prompts, style: Classic, tool_user: ToolUser | None = None
    ) -> None:
        self.spec = spec
        self.prompts = prompts
        self.style = style
        self.agents = {speaker: style.agent(speaker) for speaker in style.roles}
        self._tool_user = tool_user
        if tool_user:
            self.agents["assistant"] = tool_user.agent
        self.turns: list[tuple[Message, Message]] = []
        self._code_fails = False
        self._working_code = ""
        self._instruction: Message | None = None
        self._heard = ""
        self._notes: dict[str, list[str]] = {speaker: [] for speaker in self.agents}
        self._taken_over: set[str] = set()

    def go_on(self) -> Steps[Ended]:
        """Takes turns until there is a reason to end. It can be called again after that."""
        spec, style = self.spec, self.style
        while True:
            if self._instruction is None:
                if (yield from at_limit(len(self.turns), spec.turns)):
                    detail = (
                        f"The run stopped after {plural(len(self.turns), 'turn')}. "
                        "The task may not be finished."
                    )
                    return Ended(reason="turn_limit", detail=detail)
                if ending := (yield from style.before_turn()):
                    return ending
                said = yield from self._say("user")
                if isinstance(said, Ended):
                    return said
                if style.guards.is_done(said.text):
                    self._heard = self.prompts("role_play/reopening")
                    return self._verdict()
                self._instruction = said
            said = yield from self._say("assistant")
            if isinstance(said, Ended):
                return said
            self.turns.append((self._instruction, said))
            yield from style.after_turn(self._instruction)
            if spec.run_code:
                yield from self._run_code(said)
            self._instruction = None

    def _verdict(self) -> Ended:
        doubt = " But the last code that was run failed." if self._code_fails else ""
        detail = f"The {self.spec.user} says that the task is done.{doubt}"
        return Ended(reason="done", detail=detail, unproven=self._code_fails or not self.turns)

    def _run_code(self, solution: Message) -> Steps[None]:
        """A solution's code builds on that of the earlier ones which worked."""
        if code := extract_program(Labels().body(solution.text)):
            result: ToolResult = yield UseTool(
                python_tool(self.spec.code_timeout), {"code": self._working_code + code}
            )
            self._code_fails = not result.ok
            self._working_code += f"{code}\n" if result.ok else ""
            outcome = "worked" if result.ok else "failed"
            self._heard += "\n\n" + self.prompts(
                "role_play/code_outcome", outcome=outcome, output=result.output[-1500:]
            )

    def _say(self, speaker: str) -> Steps[Message | Ended]:
        yield from self._listen()
        agent, style = self.agents[speaker], self.style
        cue = style.cue(speaker, self._heard, self._notes[speaker])
        by_person = yield from self._from_person(agent)
        draft = by_person or (yield from self._from_model(agent, cue))
        if isinstance(draft, Ended):
            return draft
        is_verdict = speaker == "user" and style.guards.is_done(draft.text)
        message: Message = yield draft.model_copy(update={"turn": 0 if is_verdict else len(self.turns) + 1})
        if self._tool_user and speaker == "assistant" and not by_person:
            self._tool_user.remember(message.text)
        else:
            agent.remember(cue, message.text)
        style.guards.accept(speaker, message.text)
        self._heard, self._notes[speaker] = message.text, []
        return message

    def _listen(self) -> Steps[None]:
        for event in (yield Listen()):
            if isinstance(event, Note):
                for speaker in self._notes.keys() & event.to:
                    self._notes[speaker].append(event.text)
            elif isinstance(event, Takeover):
                (self._taken_over.add if event.taken else self._taken_over.discard)(event.speaker)

    def _from_person(self, agent: CAMELAgent) -> Steps[Message | None]:
        if agent.speaker not in self._taken_over:
            return None
        answer: Answer = yield Question(
            prompt=f"Your turn as the {agent.role}.", text="", options=["Hand back to the model"]
        )
        if answer.text:
            return Message(speaker=agent.speaker, role=agent.role, text=answer.text, by_person=True)
        self._taken_over.discard(agent.speaker)
        yield Takeover(speaker=agent.speaker, taken=False)
        return None

    def _from_model(self, agent: CAMELAgent, cue: str) -> Steps[Message | Ended]:
        spec, style, speaker = self.spec, self.style, agent.speaker
        drafts = spec.drafts if spec.critic_for in (speaker, "both") else 1
        sampling, read = style.sampling(speaker), partial(style.guards.read, speaker)
        options: dict[str, Any] = {
            "drafts": drafts,
            "retry_cut": style.retry_cut,
            "recap_of": "ai" if speaker == "user" else "human",
        }
        if self._tool_user and speaker == "assistant":
            speech = yield from self._tool_user.speak(cue, sampling, read, **options)
        else:
            speech = yield from speak(agent, cue, self.prompts, sampling, read, **options)
        if isinstance(speech, Ended):
            return speech
        if not speech.drafts:
            return speech.ending(agent.role)
        text = speech.text
        if drafts > 1:
            text = yield from choose_draft(spec, self.prompts, style.task, self._heard, agent.role, speech)
        return speech.message(agent, text=text, by_person=text not in speech.drafts)
