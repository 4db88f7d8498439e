"""Writing code, running it in the sandbox, and repairing it from the error."""

from dataclasses import dataclass, field, replace
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import VARIED_TEMPERATURE, Drafts, speak
from camel_core.cast.steps import Steps, UseTool, needs_small_steps
from camel_core.checks.examples import example_checks, stub_in
from camel_core.log.events import Ended, Message, ToolResult
from camel_core.log.roles import Action
from camel_core.models.connection import Sampling
from camel_core.replies.code import extract_program
from camel_core.replies.guards.result import GuardResult
from camel_core.text import plural, shorten
from camel_core.tools.python import python_tool

_A_BODY = r"start: /\n+ {4}(?s:.*)/"
_AFTER_A_BODY = ("\n```", "\nassert", "\nprint", "\n#", "\nif ", "\ndef test", "\ndef main")
_FUNCTION = r"(\n(import|from) [^\n]+)*\n{1,3}def [^\n]+(\n{1,2} {4}[^\n]+)+"
# Left free after a function, a small model writes wrong tests until the cap.
A_FUNCTION = Sampling(prefill="```python", grammar=f"start: /{_FUNCTION}(?s:.*)/", stop=_AFTER_A_BODY)
_A_TESTED_FUNCTION = replace(
    A_FUNCTION, grammar=rf'start: /{_FUNCTION}\n{{1,2}}(\nassert [^\n]+){{2}}\n/ "```"', stop=()
)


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
        """`done` only if the last run passed. Otherwise the result is the first draft: nothing beat it."""
        latest = self.replies[-1]
        if len(self.results) < len(self.replies):
            return Ended(reason="no_progress", detail="There is no Python code to run.", result=latest)
        last, repairs = self.results[-1], plural(len(self.results) - 1, "repair")
        if not last.ok:
            detail = f"The code still fails after {repairs}: {shorten(_cause(last.output), 200)}"
            return Ended(reason="no_progress", detail=detail, result=self.replies[0])
        if not any(word in last.arguments["code"] for word in ("assert", "doctest")):
            detail = "The code ran without an error, but it has no tests."
            return Ended(reason="done", detail=detail, result=latest, unproven=True)
        when = f"after {repairs}" if self.results[1:] else "at the first try"
        return Ended(reason="done", detail=f"The code ran and its tests passed, {when}.", result=latest)


class Coder:
    def __init__(self, agent: CAMELAgent, prompts: Prompts, task: str, timeout: float) -> None:
        # What the latest code was written for.
        self.request = task
        self._agent = agent
        self._prompts = prompts
        self._task = task
        self._tool = python_tool(timeout)

    def write(self, request: str, temperature: float = 0.2) -> Steps[Drafts]:
        def guard(text: str) -> GuardResult:
            correction = self._prompts("corrections/no_code")
            return GuardResult(text, None if extract_program(text) else "empty", correction=correction)

        sampling = Sampling(temperature)
        if (yield from needs_small_steps("assistant")):
            # Started inside a code block, a small model spends nothing on talk or on copying the task.
            sampling = replace(_A_TESTED_FUNCTION, temperature=temperature)
            if stub := stub_in(self._task):  # its examples are the tests, so only the body is wanted
                sampling = Sampling(
                    temperature, 200, prefill=f"```python\n{stub}", grammar=_A_BODY, stop=_AFTER_A_BODY
                )
        return (yield from speak(self._agent, request, self._prompts, sampling, guard))

    def go_on(self, trial: Trial, cause: dict[str, Any]) -> Steps[Message | Ended | None]:
        """Runs the latest version, or repairs it if it has failed."""
        if len(trial.results) < len(trial.replies):
            if not (code := trial.code):
                return trial.verdict()
            program = f"{code}\n\n{example_checks(self._task, code)}".rstrip() + "\n"
            yield UseTool(self._tool, {"code": program}, cause)
            return None
        request, temperature = self.request, 0.2
        if (yield from needs_small_steps("assistant")):
            # Shown its own faulty code, a small model copies it. So it gets the error and starts afresh.
            retry = self._prompts("act/retry", error=shorten(_cause(trial.results[-1].output), 200))
            request, temperature = f"{request}\n\n{retry}", VARIED_TEMPERATURE
        else:
            for reply, result in zip(trial.replies, trial.results, strict=False):
                self._agent.remember(request, reply)
                request = self._prompts("act/repair", output=result.output[-3000:])
        drafts = yield from self.write(request, temperature)
        return drafts.message(heading=f"Repair {len(trial.results)}", **cause)


def _cause(output: str) -> str:
    lines = output.splitlines() or [""]
    return lines[-2] if len(lines) > 1 and lines[-1].startswith("Exit status") else lines[-1]
