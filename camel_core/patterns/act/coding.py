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
from camel_core.patterns.outdated_examples import outdated_examples
from camel_core.replies.code import extract_files, extract_program
from camel_core.replies.guards.result import GuardResult
from camel_core.text import paragraphs, plural, shorten


@dataclass
class Trial:
    """Running some code until it passes: each version's reply, and the results so far."""

    action: Action
    replies: list[str]
    results: list[ToolResult] = field(default_factory=list)

    @property
    def code(self) -> str:
        return extract_program(self.replies[-1])

    def add(self, event: Message | ToolResult) -> Ended | None:
        """Adds a repair or a run. Returns the verdict once the code has passed or the repairs are used up."""
        if isinstance(event, Message):
            self.replies.append(event.text)
            return None
        self.results.append(event)
        return self.verdict() if event.ok or len(self.results) > self.action.repairs else None

    def verdict(self) -> Ended:
        """Returns `done` if the last run passed. Otherwise the result is the version that did best."""
        latest = self.replies[-1]
        if len(self.results) < len(self.replies):
            detail = "There is no Python code to run."
            return Ended(reason="no_progress", detail=detail, result=latest, checks=[NO_CODE])
        checks = [check_of(result) for result in self.results]
        repairs = plural(len(self.results) - 1, "repair")
        if not self.results[-1].ok:
            best = max(range(len(checks)), key=lambda index: checks[index].score or 0)
            check = checks[best]
            detail = f"The code still fails after {repairs}. {check.lines[0]} {shorten(check.lines[1], 200)}"
            return Ended(reason="no_progress", detail=detail, result=self.replies[best], checks=[check])
        check = checks[-1]
        when = f"after {repairs}" if len(self.results) > 1 else "at the first try"
        detail = f"The code ran {when}. {' '.join(check.lines)}"
        return Ended(reason="done", detail=detail, result=latest, unproven=not check.passed, checks=[check])


@dataclass
class Coder:
    """Writes and repairs a role's code. `request` is what the latest code was written for."""

    agent: CAMELAgent
    prompts: Prompts
    spec: ActSpec
    state: State
    request: str
    # What the person has sent since the task. The code is also tested against any example in these.
    notes: list[str]

    def write(self, request: str) -> Steps[Drafts]:
        """Asks for a reply that has a program in it."""

        def guard(text: str) -> GuardResult:
            correction = self.prompts("corrections/no_code")
            return GuardResult(text, None if extract_program(text) else "empty", correction=correction)

        request = yield from with_material(request, self.spec.files, self.prompts, about=self.request)
        return (yield from speak(self.agent, request, self.prompts, Sampling(0.2), guard))

    def run_or_repair(self, trial: Trial, cause: dict[str, Any]) -> Steps[Message | Ended | None]:
        """Runs the latest version, or repairs it if it has failed. `cause` has the action and the actor."""
        has_unrun_version = len(trial.results) < len(trial.replies)
        if has_unrun_version:
            if not trial.code:
                return trial.verdict()
            spec, reply = self.spec, trial.replies[-1]
            # Code with no file name is a whole program, so it runs without the earlier files.
            has_named_files = any(path for path in extract_files(reply))
            earlier = self.state.files if has_named_files else {}
            outdated = yield from outdated_examples(spec.task, self.notes, self.prompts, self.state)
            task = paragraphs(spec.task, *self.notes)
            yield from check_tests(reply, "", task, spec.code_timeout, cause, spec.files, earlier, outdated)
            return None
        request = self.request
        for reply, result in zip(trial.replies, trial.results, strict=False):
            self.agent.remember(request, reply)
            request = self.prompts("act/repair", output=result.output[-3000:])
        drafts = yield from self.write(request)
        return drafts.message(heading=f"Repair {len(trial.results)}", **cause)
