"""An agent with tools: check each call, run it, give the result back, until there is an answer."""

import json
from collections.abc import Callable
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, any_text, speak
from camel_core.cast.steps import Inspect, Steps, UseTool
from camel_core.cast.tool_protocols import Done, Json, Native, Split
from camel_core.log.events import Answer, Call, Ended, Question, ToolResult, Traits
from camel_core.models.connection import Sampling
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.tool_calls import ToolCall, final_words, read_json_call
from camel_core.text import shorten
from camel_core.tools.tool import Tool

FAILURES_IN_A_ROW = 4


class ToolUser:
    def __init__(self, agent: CAMELAgent, protocol: Json, max_calls: int) -> None:
        self.agent = agent
        self.done: Done = []
        self._protocol = protocol
        self._max_calls = max_calls
        self._heard = ""

    @property
    def unrepaired(self) -> list[str]:
        """The tools whose last call, on the way to the latest answer, failed."""
        last = {wanted.name: result.ok for wanted, result in self.done if wanted.name in self._protocol.tools}
        strays = [result.tool for _, result in self.done[-1:] if not result.ok]
        return list(dict.fromkeys([name for name, ok in last.items() if not ok] + strays))

    def speak(
        self, request: str, sampling: Sampling, read: Callable[[str], GuardResult] = any_text, **options: Any
    ) -> Steps[Drafts | Ended]:
        """Like `speaking.speak`, after any tool calls. Call `remember` with the message that is accepted."""
        protocol, memory = self._protocol, len(self.agent.stored_messages)

        def read_words(text: str) -> GuardResult:
            wanted = read_json_call(text)
            words = final_words(wanted) if wanted else text
            return read(words) if words is not None else GuardResult(text, "empty")

        outcome = yield from self.consult(request, sampling)
        if not isinstance(outcome, Ended):
            sampling = protocol.for_words(sampling)
            speech = yield from speak(
                self.agent, self._heard, protocol.prompts, sampling, read_words, first=outcome, **options
            )
            if speech.drafts:
                return speech
            outcome = speech.ending(self.agent.role)
        del self.agent.stored_messages[memory:]
        return outcome

    def remember(self, said: str) -> None:
        self.agent.remember(self._heard, said)

    def consult(self, request: str, sampling: Sampling) -> Steps[Call | Ended | None]:
        """Runs the calls that the model asks for. Gives its answer too, if it came on the way."""
        protocol, self._heard, self.done = self._protocol, request, []
        while ask := protocol.ask(self.agent, self._heard, sampling, request, self.done):
            call: Call = yield ask
            if not (calls := protocol.read(call)):
                return call if protocol.answers_in_words else None
            for wanted in calls:
                if len(self.done) >= self._max_calls:
                    return Ended(
                        reason="turn_limit",
                        detail=f"The limit of {self._max_calls} tool calls was reached before an answer.",
                    )
                self.done.append((wanted, (yield from self._use(wanted))))
                if protocol.answers_in_words and (ending := self._stuck()):
                    return ending
            self._heard = protocol.tell(self.agent, self._heard, call, self.done, request)
        return None

    def _use(self, wanted: ToolCall) -> Steps[ToolResult]:
        tools = self._protocol.tools
        tool = tools.get(wanted.name)
        arguments = tool.named_arguments(wanted.arguments) if tool else wanted.arguments
        if wanted.broken:
            problem = self._protocol.prompts("tools/broken")
        elif not tool:
            problem = f"There is no such tool. The tools are: {', '.join(tools)}."
        else:
            problem = tool.problem_with(arguments) or (yield from _refusal(tool, arguments))
        shown = (
            arguments if isinstance(arguments, dict) else {} if arguments is None else {"input": arguments}
        )
        refused = ToolResult(
            tool=shorten(wanted.name, 80) or "a tool", arguments=shown, output=problem, ok=False
        )
        result: ToolResult = yield (UseTool(tool, arguments) if tool and not problem else refused)
        return result

    def _stuck(self) -> Ended | None:
        results = [result for _, result in self.done]
        last = results[-1]
        repeats = sum(
            (one.tool, one.arguments, one.output) == (last.tool, last.arguments, last.output)
            for one in results
        )
        failing = len(results) >= FAILURES_IN_A_ROW and not any(
            one.ok for one in results[-FAILURES_IN_A_ROW:]
        )
        if repeats < 3 and not failing:
            return None
        what = (
            "kept making the same call"
            if last.ok
            else f"kept making calls that fail ({shorten(last.output, 160)})"
        )
        return Ended(reason="no_progress", detail=f"The {self.agent.role} {what}.")


def _refusal(tool: Tool, arguments: dict[str, Any]) -> Steps[str]:
    if not tool.needs_approval:
        return ""
    shown = f"```json\n{json.dumps(arguments, ensure_ascii=False, indent=2)}\n```"
    answer: Answer = yield Question(
        prompt=f"May the model run {tool.name}?",
        drafts=[shown],
        titles=["Arguments"],
        options=["Allow", "Decline"],
    )
    return (
        ""
        if answer.picked == 0
        else "The person declined this call, so it was not run. Do not ask for it again."
    )


def tool_user(
    system: str,
    speaker: str,
    role: str,
    tools: dict[str, Tool],
    prompts: Prompts,
    protocol: str = "auto",
    max_calls: int = 8,
) -> Steps[ToolUser]:
    traits: Traits = yield Inspect(speaker)
    native = protocol == "native" or (protocol == "auto" and traits.native_tools)
    chosen = (Native if native else Split if traits.small else Json)(tools, prompts)
    agent = CAMELAgent("\n\n".join(filter(None, [system, chosen.instructions()])), speaker=speaker, role=role)
    return ToolUser(agent, chosen, max_calls)
