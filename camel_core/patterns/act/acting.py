"""One role at work: its actions in order, or each next one by its own choice."""

import json
from typing import Any, NamedTuple

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts, fill
from camel_core.cast.speaking import Drafts, insist
from camel_core.cast.steps import Steps, UseTool
from camel_core.log.events import Ended, Message, ToolResult
from camel_core.log.roles import Action, RoleSpec
from camel_core.models.connection import Sampling
from camel_core.patterns.act.coding import Coder
from camel_core.patterns.listing import SENTENCE
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import numbered
from camel_core.replies.verdicts import read_verdict, verdict_schema
from camel_core.text import shorten
from camel_core.tools.tool import Tool


class Remembered(NamedTuple):
    """A message in a role's memory. `cause_by` is the action's name, or "input"."""

    content: str
    cause_by: str


class Acting:
    def __init__(
        self, role: RoleSpec, given: str, prompts: Prompts, small: bool, code_timeout: float
    ) -> None:
        self.role = role
        self.prompts = prompts
        self.small = small
        self.memory = [Remembered(given, "input")]
        self._coder = Coder(self._agent(), prompts, given, small, code_timeout)

    def _agent(self) -> CAMELAgent:
        role = self.role
        system = self.prompts.system(self.prompts("act/role", profile=role.profile, goal=role.goal))
        return CAMELAgent(system, role=role.profile)

    def work(self) -> Steps[Ended]:
        role, ending = self.role, None
        for step in range(len(role.actions) if role.mode == "by_order" else role.max_steps + 1):
            action = role.actions[step] if role.mode == "by_order" else (yield from self._choose())
            if action is None:
                break
            if role.mode == "react" and step == role.max_steps:
                detail = f"The {role.profile} used its {role.max_steps} steps and wanted more."
                return Ended(reason="turn_limit", detail=detail, result=self.memory[-1].content)
            outcome = yield from self._take(action)
            # What a run of the code showed stands until there is new code.
            ending = outcome or (None if action.writes_code else ending)
            if ending and ending.reason != "done" and role.mode == "by_order":
                return ending
        if ending and ending.reason != "done":
            return ending
        finished = ending or Ended(reason="done", detail=f"The {role.profile} has finished.")
        return finished.model_copy(update={"result": self.memory[-1].content})

    def _choose(self) -> Steps[Action | None]:
        """Finishing is on offer once something has been done."""
        actions = self.role.actions
        options = [
            f"{action.name}: {action.description or shorten(action.prompt, 100)}" for action in actions
        ]
        options += [self.prompts("act/finish")] if len(self.memory) > 1 else []

        def read(text: str) -> GuardResult:
            return GuardResult(text, "empty" if self._picked(text, len(options)) is None else None)

        request = self.prompts("act/choose", memory=self._recalled(400), options=numbered(options))
        speech = yield from insist(
            self._agent(), request, self.prompts, Sampling(0, schema=verdict_schema(len(options))), read
        )
        picked = self._picked(speech.text, len(options))
        return actions[picked] if picked is not None and picked < len(actions) else None

    def _picked(self, text: str, count: int) -> int | None:
        names = [*(action.name for action in self.role.actions), "finish"][:count]
        named = [index for index, name in enumerate(names) if name.casefold() in text.casefold()]
        picked = read_verdict(text, count)[0]
        return named[0] if picked is None and len(named) == 1 else picked

    def _recalled(self, length: int) -> str:
        return "\n\n".join(f"[{one.cause_by}]\n{one.content[:length]}" for one in self.memory)

    def _take(self, action: Action) -> Steps[Ended | None]:
        """An ending where the action has an outcome that can be judged."""
        if action.runs_code:
            ending = yield from self._coder.run_and_repair(action, self.memory[-1].content)
            self.memory.append(Remembered(ending.result or "", action.name))
            return ending
        if action.function:
            result: ToolResult = yield UseTool(self._as_tool(action), {})
            if not result.ok:
                return Ended(reason="no_progress", detail=f"The action {action.name} failed: {result.output}")
            message = Message(speaker="assistant", role=self.role.profile, text=result.output)
        else:
            message = (yield from self._prompted(action)).message(self._agent())
        message = yield message.model_copy(update={"heading": action.name, "action": action.name})
        self.memory.append(Remembered(message.text, action.name))
        return None

    def _as_tool(self, action: Action) -> Tool:
        function: Any = action.function
        return Tool(action.name, action.description, {}, lambda *_: function(list(self.memory)))

    def _prompted(self, action: Action) -> Steps[Drafts]:
        values = {other.name: "" for other in self.role.actions} | {
            one.cause_by: one.content for one in self.memory
        }
        request = fill(
            action.prompt, {**values, "previous": self.memory[-1].content, "memory": self._recalled(20_000)}
        )
        if action.writes_code:
            return (yield from self._coder.write(request))
        headings = [f"## {section}" for section in action.sections]
        sampling = Sampling(0.2, fresh=self.small, wrap_up_after=250 if self.small else None)
        if headings:
            request += "\n\n" + self.prompts("act/sections", headings="\n".join(headings))
        if headings and self.small:
            body = ' BULLETS "\\n\\n" '.join(json.dumps(heading) for heading in headings)
            sampling = Sampling(
                0.3,
                grammar=f'start: {body} BULLETS\nBULLETS: ("\\n- " {SENTENCE}){{2,3}}',
                fresh=True,
                max_tokens=800,
            )

        def read(text: str) -> GuardResult:
            missing = [section for section in action.sections if section.casefold() not in text.casefold()]
            if missing and not self.prompts.language:
                return GuardResult(
                    text, "empty", correction=self.prompts("corrections/sections", missing=", ".join(missing))
                )
            return GuardResult(text, None if text else "empty")

        return (
            yield from insist(self._agent(), request, self.prompts, sampling, read, retry_cut=not self.small)
        )
