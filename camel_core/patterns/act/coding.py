"""Writing code, running it in the sandbox, and repairing it from what failed."""

from dataclasses import dataclass, field
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, speak
from camel_core.cast.steps import Steps
from camel_core.checks.tests import NO_CODE, check_of, check_tests
from camel_core.log.events import Ended, Message, ToolResult
from camel_core.log.roles import Action
from camel_core.log.specs import ActSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.replies.code import extract_files, extract_program
from camel_core.replies.guards.result import GuardResult
from camel_core.text import plural, shorten


@dataclass
class Trial:
    """Running some code until it passes: each version's reply, and the results so far."""

    action: Action
    replies: list[str]
    results: list[ToolResult] = field(default_factory=list)

    @property
    def code(self) -> str:
        return extract_program(self.replies[-1])

    def add(self, deed: Message | ToolResult) -> Ended | None:
        """Gives the verdict, once there is one."""
        if isinstance(deed, Message):
            self.replies.append(deed.text)
            return None
        self.results.append(deed)
        return self.verdict() if deed.ok or len(self.results) > self.action.repairs else None

    def verdict(self) -> Ended:
        """`done` only if the last run had no failure. Otherwise the result is the version that did best."""
        latest = self.replies[-1]
        if len(self.results) < len(self.replies):
            detail = "There is no Python code to run."
            return Ended(reason="no_progress", detail=detail, result=latest, checks=[NO_CODE])
        checks, repairs = (
            [check_of(result) for result in self.results],
            plural(len(self.results) - 1, "repair"),
        )
        if not self.results[-1].ok:
            reply, check = max(zip(self.replies, checks, strict=True), key=lambda pair: pair[1].score or 0)
            failure = shorten(check.lines[1], 200)
            detail = f"The code still fails after {repairs}. {check.lines[0]} {failure}"
            return Ended(reason="no_progress", detail=detail, result=reply, checks=[check])
        check, when = checks[-1], f"after {repairs}" if self.results[1:] else "at the first try"
        detail = f"The code ran {when}. {' '.join(check.lines)}"
        return Ended(reason="done", detail=detail, result=latest, unproven=not check.passed, checks=[check])


class Coder:
    def __init__(self, agent: CAMELAgent, prompts: Prompts, spec: ActSpec, state: State) -> None:
        # What the latest code was written for.
        self.request = spec.task
        self._agent = agent
        self._prompts = prompts
        self._spec = spec
        self._state = state

    def write(self, request: str) -> Steps[Drafts]:
        def guard(text: str) -> GuardResult:
            correction = self._prompts("corrections/no_code")
            return GuardResult(text, None if extract_program(text) else "empty", correction=correction)

        request = yield from with_material(request, self._spec.files, self._prompts, about=self.request)
        return (yield from speak(self._agent, request, self._prompts, Sampling(0.2), guard))

    def go_on(self, trial: Trial, cause: dict[str, Any]) -> Steps[Message | Ended | None]:
        """Runs the latest version, or repairs it if it has failed."""
        if len(trial.results) < len(trial.replies):
            if not trial.code:
                return trial.verdict()
            spec, reply = self._spec, trial.replies[-1]
            # Code with no name is a whole version, which an earlier one's files have no part in.
            earlier = self._state.files if any(extract_files(reply)) else {}
            yield from check_tests(reply, "", spec.task, spec.code_timeout, cause, spec.files, earlier)
            return None
        request = self.request
        for reply, result in zip(trial.replies, trial.results, strict=False):
            self._agent.remember(request, reply)
            request = self._prompts("act/repair", output=result.output[-3000:])
        drafts = yield from self.write(request)
        return drafts.message(heading=f"Repair {len(trial.results)}", **cause)
