"""Writing code, running it in the sandbox, and repairing it from what failed."""

from dataclasses import dataclass, field, replace
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.material import with_material
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import VARIED_TEMPERATURE, Drafts, speak
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.checks.examples import examples_in
from camel_core.checks.tests import NO_CODE, check_of, check_tests
from camel_core.log.events import Check, Ended, Message, ToolResult
from camel_core.log.roles import Action
from camel_core.log.specs import ActSpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.patterns.act.unfinished import unfinished_code
from camel_core.replies.code import extract_files, extract_program
from camel_core.replies.guards.result import GuardResult
from camel_core.text import plural, shorten

_AFTER_A_BODY = ("\n```", "\nassert", "\nprint", "\n#", "\nif ", "\ndef test", "\ndef main")
A_BODY = r"start: /\n {4}[a-z#](?s:.*)/"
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
            detail = f"The code still fails after {repairs}. {check.lines[0]} {_first_failure(check)}"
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
        # The person's own request, wherever the role is in its chain.
        self._task = spec.task
        self._spec = spec
        self._state = state

    def write(self, request: str, temperature: float = 0.2) -> Steps[Drafts]:
        def guard(text: str) -> GuardResult:
            correction = self._prompts("corrections/no_code")
            return GuardResult(text, None if extract_program(text) else "empty", correction=correction)

        sampling = Sampling(temperature)
        if (yield from needs_small_steps("assistant")):
            # Started inside a code block, a small model spends nothing on talk or on copying the task.
            sampling = _A_TESTED_FUNCTION
            if begun := unfinished_code(self._task):
                # Left to itself, it forgets the person's imports and copies their docstring.
                sampling = replace(A_FUNCTION, prefill=f"```python\n{begun}", grammar=A_BODY)
            elif len(names := {example.function for example in examples_in(self._task)}) == 1:
                # The examples are the tests, so all that is wanted is the function that they call.
                function = _FUNCTION.replace("def ", rf"def {names.pop()}\(")
                sampling = replace(A_FUNCTION, grammar=f"start: /{function}(?s:.*)/")
            sampling = replace(sampling, temperature=temperature)
        request = yield from with_material(request, self._spec.files, self._prompts, about=self.request)
        return (yield from speak(self._agent, request, self._prompts, sampling, guard))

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
        request, temperature = self.request, 0.2
        if (yield from needs_small_steps("assistant")):
            # Shown its own faulty code, a small model copies it. So it gets the error and starts afresh.
            retry = self._prompts("act/retry", error=_first_failure(check_of(trial.results[-1])))
            request, temperature = f"{request}\n\n{retry}", VARIED_TEMPERATURE
        else:
            for reply, result in zip(trial.replies, trial.results, strict=False):
                self._agent.remember(request, reply)
                request = self._prompts("act/repair", output=result.output[-3000:])
        drafts = yield from self.write(request, temperature)
        return drafts.message(heading=f"Repair {len(trial.results)}", **cause)


def _first_failure(check: Check) -> str:
    return shorten(check.lines[1], 200)
