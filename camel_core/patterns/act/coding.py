"""Writing code, running it in the sandbox, and repairing it from the error."""

from dataclasses import replace

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import VARIED_TEMPERATURE, Drafts, insist
from camel_core.cast.steps import Steps, UseTool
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


class Coder:
    def __init__(self, agent: CAMELAgent, prompts: Prompts, task: str, small: bool, timeout: float) -> None:
        self._agent = agent
        self._prompts = prompts
        self._task = task
        self._small = small
        self._tool = python_tool(timeout)
        self._request = task

    def write(self, request: str) -> Steps[Drafts]:
        self._request = request
        return (yield from self._ask(request, 0.2))

    def _ask(self, request: str, temperature: float) -> Steps[Drafts]:
        def read(text: str) -> GuardResult:
            correction = self._prompts("corrections/no_code")
            return (
                GuardResult(text)
                if extract_program(text)
                else GuardResult(text, "empty", correction=correction)
            )

        sampling = Sampling(temperature)
        if self._small:
            # Started inside a code block, a small model spends nothing on talk or on copying the task.
            sampling = replace(_A_TESTED_FUNCTION, temperature=temperature)
        if self._small and (stub := stub_in(self._task)):
            # The docstring's examples are the tests, so only the body is wanted.
            sampling = Sampling(
                temperature, 200, prefill=f"```python\n{stub}", grammar=_A_BODY, stop=_AFTER_A_BODY
            )
        return (
            yield from insist(self._agent, request, self._prompts, sampling, read, retry_cut=not self._small)
        )

    def run_and_repair(self, action: Action, reply: str) -> Steps[Ended]:
        """`done` only if the last run passed. Otherwise the result is the first draft: nothing beat it."""
        first, request = reply, self._request
        for repairs in range(action.repairs + 1):
            if not (code := extract_program(reply)):
                return Ended(reason="no_progress", detail="There is no Python code to run.", result=reply)
            program = f"{code}\n\n{example_checks(self._task, code)}".rstrip() + "\n"
            result: ToolResult = yield UseTool(self._tool, {"code": program})
            if result.ok:
                tested = any(word in program for word in ("assert", "doctest"))
                when = f"after {plural(repairs, 'repair')}" if repairs else "at the first try"
                detail = f"The code ran and its tests passed, {when}."
                untested = "The code ran without an error, but it has no tests."
                return Ended(
                    reason="done", detail=detail if tested else untested, result=reply, unproven=not tested
                )
            if repairs < action.repairs:
                request, speech = yield from self._repair(request, reply, result.output)
                message: Message = yield speech.message(
                    self._agent, heading=f"Repair {repairs + 1}", action=action.name
                )
                reply = message.text
        detail = (
            f"The code still fails after {plural(action.repairs, 'repair')}: "
            f"{shorten(_cause(result.output), 200)}"
        )
        return Ended(reason="no_progress", detail=detail, result=first)

    def _repair(self, request: str, reply: str, output: str) -> Steps[tuple[str, Drafts]]:
        if self._small:
            # Shown its own faulty code, a small model copies it. So it gets the error and starts afresh.
            request = f"{self._request}\n\n{self._prompts('act/retry', error=shorten(_cause(output), 200))}"
            return request, (yield from self._ask(request, VARIED_TEMPERATURE))
        self._agent.remember(request, reply)
        request = self._prompts("act/repair", output=output[-3000:])
        return request, (yield from self._ask(request, 0.2))


def _cause(output: str) -> str:
    lines = output.splitlines() or [""]
    return lines[-2] if len(lines) > 1 and lines[-1].startswith("Exit status") else lines[-1]
