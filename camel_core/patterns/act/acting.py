"""One role at work: its actions in order, or each next one by its own choice."""

import re
from typing import NamedTuple

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import Drafts, speak
from camel_core.cast.steps import Steps, UseTool
from camel_core.log.events import Ended, Message, ToolResult
from camel_core.log.roles import Action, RoleSpec
from camel_core.log.specs import ActSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.patterns.act.coding import Coder, Trial
from camel_core.replies.code import extract_program
from camel_core.replies.guards.likeness import same
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import numbered
from camel_core.replies.verdicts import read_verdict, verdict_schema
from camel_core.text import paragraphs, shorten
from camel_core.tools.tool import Tool

# An action's name may be several words, as in {Write the plan}.
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class Remembered(NamedTuple):
    """A message in a role's memory. `cause_by` is the action's name, or "input"."""

    content: str
    cause_by: str


class Memory(list[Remembered]):
    """What a function action is given. `request` is the person's own, wherever the role is in its chain."""

    request = ""


class FollowUp(NamedTuple):
    """The notes that the person has sent since the task, and the messages from before the last one."""

    notes: list[str]
    earlier: list[Message]


class Acting:
    """One role, as its logged messages and runs of code have left it. `actor` is its place in the chain."""

    def __init__(
        self, spec: ActSpec, state: State, role: RoleSpec, actor: int, role_input: str, follow_up: FollowUp
    ) -> None:
        self.role = role
        self.prompts = prompts_for(spec)
        self.memory = [Remembered(role_input, "input")]
        self._spec = spec
        self._actor = actor
        self._follow_up = follow_up
        request = self._with_notes(self._with_task(role_input))
        self._coder = Coder(self._agent(), self.prompts, spec, state, request, follow_up.notes)
        self._last_action: Action | None = None
        # The latest run of the role's code.
        self._trial: Trial | None = None
        # How the whole run would end by that code's result. It stands until there is new code.
        self._verdict: Ended | None = None

    def replay(self, events: list[Message | ToolResult]) -> None:
        """Rebuilds the role's memory from its logged events."""
        actions = {action.name: action for action in self.role.actions}
        for event in events:
            if event.action in actions:
                self._replay(event, actions[event.action])

    def _replay(self, event: Message | ToolResult, action: Action) -> None:
        """Brings the memory and the trial of the code up to date with a logged event."""
        self._last_action = action
        if action.runs_code:
            self._trial = self._trial or Trial(action, [self.memory[-1].content])
            if verdict := self._trial.add(event):
                self._trial, self._verdict = None, verdict
                self.memory.append(Remembered(verdict.result or "", action.name))
        elif isinstance(event, Message):
            if action.writes_code:
                self._coder.agent, self._coder.request = self._agent_and_cue(action)
                self._verdict = None
            self.memory.append(Remembered(event.text, action.name))

    def _agent(self) -> CAMELAgent:
        system = self.prompts.system(self.prompts("act/role", profile=self.role.profile, goal=self.role.goal))
        return CAMELAgent(system, role=self.role.profile)

    def next_action(self) -> Steps[Message | Ended | None]:
        """Takes the role's next action, or ends its work. Returns None after a run of code."""
        role, trial = self.role, self._trial
        while not trial:
            action = (yield from self._choose()) if role.mode == "react" else self._next_in_order()
            if action is None:
                return self._ending()
            latest = self.memory[-1].content
            if role.mode == "react" and len(self.memory) > role.max_steps:
                detail = f"The {role.profile} used its {role.max_steps} steps and wanted more."
                return Ended(reason="turn_limit", detail=detail, result=latest)
            if not action.runs_code:
                return (yield from self._take(action))
            trial = Trial(action, [latest])
            if not trial.code:
                self._verdict, trial = trial.verdict(), None
                self.memory.append(Remembered(latest, action.name))
        cause = {"action": trial.action.name, "actor": self._actor}
        return (yield from self._coder.run_or_repair(trial, cause))

    def _next_in_order(self) -> Action | None:
        """Returns the action after the last one, or None at the end of the list or after failed code."""
        if self._verdict and self._verdict.reason != "done":
            return None
        actions = self.role.actions
        position = actions.index(self._last_action) + 1 if self._last_action else 0
        return actions[position] if position < len(actions) else None

    def _choose(self) -> Steps[Action | None]:
        """Has the model pick the next action. Returns None for "finish", once something has been done."""
        actions = self.role.actions
        names = [action.name for action in actions]
        options = [
            f"{action.name}: {action.description or shorten(action.prompt, 100)}" for action in actions
        ]
        if len(self.memory) > 1:
            names.append("finish")
            options.append(self.prompts("act/finish"))

        def guard(text: str) -> GuardResult:
            is_unreadable = _read_choice(text, names) is None
            correction = self.prompts("corrections/not_json", fields="reason, choice")
            return GuardResult(text, "empty" if is_unreadable else None, correction=correction)

        memory = self._with_notes(self._with_task(self._memory_text(max_characters=400)))
        request = self.prompts("act/choose", memory=memory, options=numbered(options))
        sampling = Sampling(0, schema=verdict_schema(len(options)))
        drafts = yield from speak(self._agent(), request, self.prompts, sampling, guard)
        picked = _read_choice(drafts.text, names)
        return actions[picked] if picked is not None and picked < len(actions) else None

    def _ending(self) -> Ended:
        """Ends the role's work, with the verdict on its code if that still applies."""
        verdict, result = self._verdict, self.memory[-1].content
        if verdict and verdict.reason != "done":
            return verdict
        # A later action may have written other code than that which was run.
        if verdict and extract_program(result) in ("", extract_program(verdict.result or "")):
            return verdict.but(result=result)
        detail = f"The {self.role.profile} has finished. Nothing has checked the result."
        return Ended(reason="done", detail=detail, result=result, unproven=True)

    def _take(self, action: Action) -> Steps[Message | Ended]:
        """Takes an action that calls a function, writes code or writes text."""
        if function := action.function:
            memory = Memory(self.memory)
            memory.request = self._with_notes(self._spec.task)
            tool = Tool(action.name, action.description, {}, lambda *_: function(memory))
            result: ToolResult = yield UseTool(tool, {})
            if not result.ok:
                return Ended(reason="no_progress", detail=f"The action {action.name} failed: {result.output}")
            message = Message(speaker="assistant", role=self.role.profile, text=result.output)
        elif action.writes_code:
            self._coder.agent, cue = self._agent_and_cue(action)
            message = (yield from self._coder.write(cue)).message()
        else:
            message = (yield from self._write_text(action)).message()
        return message.but(heading=action.name, action=action.name, actor=self._actor)

    def _write_text(self, action: Action) -> Steps[Drafts]:
        """Asks for an action's text, and again if it lacks one of the action's sections."""
        agent, cue = self._agent_and_cue(action)
        subject = self._with_notes(self._request(action))
        request = yield from with_material(cue, self._spec.files, self.prompts, about=subject)
        if action.sections:
            headings = "\n".join(f"## {section}" for section in action.sections)
            request += "\n\n" + self.prompts("act/sections", headings=headings)

        def guard(text: str) -> GuardResult:
            missing = [section for section in action.sections if section.casefold() not in text.casefold()]
            if missing and not self.prompts.language:
                correction = self.prompts("corrections/sections", missing=", ".join(missing))
                return GuardResult(text, "empty", correction=correction)
            return GuardResult(text, None if text else "empty")

        return (yield from speak(agent, request, self.prompts, Sampling(0.2), guard))

    def _request(self, action: Action) -> str:
        """Fills in an action's prompt from the memory. An action that has not been taken stands for ""."""
        values = {other.name: "" for other in self.role.actions}
        values |= {entry.cause_by: entry.content for entry in self.memory}
        values |= {"previous": self.memory[-1].content, "memory": self._memory_text(max_characters=20_000)}
        return self._with_task(_fill_in(action.prompt, values))

    def _agent_and_cue(self, action: Action) -> tuple[CAMELAgent, str]:
        """Sets up an action's request. After a note, the agent is asked to change the reply that it gave."""
        agent, request = self._agent(), self._request(action)
        if not (earlier := self._earlier_text(action)):
            return agent, self._with_notes(request)
        agent.remember(request, earlier)
        return agent, self.prompts("act/follow_up", notes=paragraphs(*self._follow_up.notes))

    def _earlier_text(self, action: Action) -> str:
        """Returns what an action gave before the person's last note. For code, that includes its repairs."""
        names = {action.name}
        if action.writes_code:
            names |= {other.name for other in self.role.actions if other.runs_code}
        for message in reversed(self._follow_up.earlier):
            if message.actor == self._actor and message.action in names:
                return message.text
        return ""

    def _with_notes(self, request: str) -> str:
        return self.prompts.with_notes(request, self._follow_up.notes)

    def _memory_text(self, max_characters: int) -> str:
        """Writes the memory out, with each entry but the role's input cut to `max_characters`."""
        parts = [f"[input]\n{self.memory[0].content}"]
        parts += [f"[{entry.cause_by}]\n{entry.content[:max_characters]}" for entry in self.memory[1:]]
        return "\n\n".join(parts)

    def _with_task(self, request: str) -> str:
        """Adds the person's task to a later role's request, since an earlier role may have left part out."""
        if self._actor == 0 or self._spec.task in request:
            return request
        return f"{request.rstrip()}\n\n{self.prompts('act/request', request=self._spec.task)}"


def _read_choice(reply: str, names: list[str]) -> int | None:
    """Returns the index of the option that a reply gives by its number, or as its bare name."""
    for index, name in enumerate(names):
        if same(reply, name):
            return index
    picked, _ = read_verdict(reply, len(names))
    return picked


def _fill_in(prompt: str, values: dict[str, str]) -> str:
    """Fills a prompt's placeholders, however they are spaced. An unknown one stays as it is."""
    unspaced = {"".join(name.split()): value for name, value in values.items()}

    def value_of(match: re.Match[str]) -> str:
        name = match[1]
        return values[name] if name in values else unspaced.get("".join(name.split()), match[0])

    return _PLACEHOLDER.sub(value_of, prompt)
