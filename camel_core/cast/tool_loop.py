"""An agent with tools: check each call, run it, give the result back, until there is an answer.

The calls so far are read from the state, so one that took effect is never forgotten or made again.
"""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import Drafts, Guard, any_text, speak
from camel_core.cast.steps import EndRun, GetProfile, Steps, UseTool
from camel_core.cast.tool_guidance import next_step
from camel_core.cast.tool_protocols import Json, Native, Rounds
from camel_core.log.events import Call, Ended, ToolResult
from camel_core.log.state import State, Work
from camel_core.models.connection import Sampling
from camel_core.models.profile import Profile
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.tool_calls import ToolCall, final_words, read_call, tool_of_a_written_result
from camel_core.text import paragraphs, shorten
from camel_core.tools.tool import DECLINED, FILE_TOOLS, Tool, approval_question, may_have_happened

FAILURES_IN_A_ROW = 4
SAME_CALLS = 3
# An answer may take one call for so many tokens of the window, between these bounds.
TOKENS_A_CALL, FEWEST_CALLS, MOST_CALLS = 4000, 8, 50


class ToolLoop:
    def __init__(
        self, state: State, agent: CAMELAgent, protocol: Json, profile: Profile, max_calls: int | None
    ) -> None:
        self.agent = agent
        # Whether a small model is told its next step after each result.
        self.is_directed = False
        self._state = state
        self._protocol = protocol
        self._profile = profile
        allowance = min(max(profile.likely_window // TOKENS_A_CALL, FEWEST_CALLS), MOST_CALLS)
        # Unless the person set a limit, a resumed run gets a new allowance on top of its earlier calls.
        self._max_calls = max_calls or state.work.results_before_ending + allowance

    def retell(self, cue: str, work: Work) -> str:
        """Puts the tool calls that followed a cue into the memory, and returns the agent's next cue."""
        rounds: Rounds = []
        for call in work.calls:
            results = [result for result in work.results if result.call == call.seq]
            if results and call.speaker == self.agent.speaker:
                rounds.append((call, results))
        return self._protocol.remember(self.agent, cue, rounds)

    def remember_unanswered(self, task: str, work: Work) -> None:
        """Puts into the memory a request that got no answer before the next, and the calls made for it."""
        self.agent.remember(self.retell(task, work), self._protocol.prompts("tools/unanswered"))

    def speak(
        self,
        task: str,
        prompts: Prompts,
        sampling: Sampling,
        guard: Guard = any_text,
        speak: Callable[..., Steps[Drafts]] = speak,
        **options: Any,
    ) -> Steps[Drafts]:
        """Runs the calls that the model asks for, and then gets an answer that the guard accepts."""

        def guard_answer(text: str) -> GuardResult:
            """Unwraps an answer that is written as a "Final Answer" call, and rejects any other call."""
            tool_call = read_call(text, self._protocol.tools, task)
            words = final_words(tool_call) if tool_call else text
            return GuardResult(text, "empty") if words is None else guard(words)

        cue, answer = yield from self.consult(task, sampling)
        sampling = self._protocol.declare_tools(sampling)
        return (yield from speak(self.agent, cue, prompts, sampling, guard_answer, first=answer, **options))

    def consult(self, task: str, sampling: Sampling) -> Steps[tuple[str, Call]]:
        """Runs the calls that the model asks for. Returns its last cue, and its answer in words."""
        agent, work = self.agent, self._state.work
        memory_size = len(agent.stored_messages)
        while True:
            del agent.stored_messages[memory_size:]
            cue = self.retell(task, work)
            self._check_progress(work.results[work.results_before_ending :])
            # The last reply may have calls that a stop, a limit or a question has held up.
            pending = []
            if work.calls and work.calls[-1].speaker == agent.speaker:
                reply = work.calls[-1]
                pending = self._pending_calls(reply, task)
            if not pending:
                cue = yield from self._with_next_step(cue, task)
                reply = yield self._protocol.ask(agent, cue, sampling, task)
                pending = self._pending_calls(reply, task)
            if not pending:
                return cue, reply
            if len(work.results) >= self._max_calls:
                detail = f"The limit of {self._max_calls} tool calls was reached before an answer."
                raise EndRun(Ended(reason="turn_limit", detail=detail))
            yield from self._run(pending[0], reply)

    def _with_next_step(self, cue: str, task: str) -> Steps[str]:
        """Adds the planner's direction to a tool's result, unless the person declined or must check it."""
        work, tools = self._state.work, self._protocol.tools.values()
        if not (self.is_directed and work.results):
            return cue
        if work.results[-1].output == DECLINED or may_have_happened(work.results[-1]):
            return cue
        direction = yield from next_step(task, tools, work, self._protocol.prompts)
        return paragraphs(cue, direction)

    def _pending_calls(self, reply: Call, task: str) -> list[ToolCall]:
        """Lists the tool calls of a reply that have no result yet."""
        results = self._state.work.results
        tool_calls = self._protocol.read(reply, task)
        # A made-up result counts once as a failed call, so that the model is told and can make the real one.
        if not (tool_calls or results):
            tool_calls = self._made_up_calls(reply.text)
        answered = sum(result.call == reply.seq for result in results)
        return tool_calls[answered:]

    def _made_up_calls(self, text: str) -> list[ToolCall]:
        """Lists the calls whose result the text shows, although their tool has never run."""
        ran = {result.tool for result in _calls_that_ran(self._state)}
        name = tool_of_a_written_result(text, self._protocol.tools)
        if name is None:  # the text shows no result
            return []
        # A result that names no tool may be that of any tool that ran.
        if name in ran or (ran and name == ""):
            return []
        return [ToolCall(name or "a tool", made_up=True)]

    def _run(self, tool_call: ToolCall, reply: Call) -> Steps[None]:
        """Runs a call, or logs a failed result that says why it was not run."""
        tools, prompts = self._protocol.tools, self._protocol.prompts
        tool = tools.get(tool_call.name)
        arguments = tool.named_arguments(tool_call.arguments) if tool else tool_call.arguments
        if tool_call.broken or tool_call.made_up:
            arguments = arguments if tool_call.arguments else None
            problem = prompts("tools/made_up" if tool_call.made_up else "tools/broken")
        elif not tool:
            problem = f"There is no such tool. The tools are: {', '.join(tools)}."
        else:
            problem = tool.problem_with(arguments) or (yield from self._ask_approval(tool, arguments))
            if not problem:
                yield UseTool(tool, arguments, {"call": reply.seq}, self._profile.room)
                return
        if not isinstance(arguments, dict):
            arguments = {} if arguments is None else {"input": arguments}
        yield ToolResult(
            tool=shorten(tool_call.name, 80) or "a tool",
            arguments=arguments,
            output=problem,
            ok=False,
            call=reply.seq,
            details={"not_run": "declined" if problem == DECLINED else "invalid"},
        )

    def _ask_approval(self, tool: Tool, arguments: dict[str, Any]) -> Steps[str]:
        """Asks the person about a call that needs approval or may be a repeat. Returns DECLINED or ""."""
        warning = "" if tool.repeatable else self._repeat_warning(tool, arguments)
        if not (tool.needs_approval or warning):
            return ""
        answer = yield approval_question(tool, arguments, warning)
        return "" if answer.picked == 0 else DECLINED

    def _repeat_warning(self, tool: Tool, arguments: dict[str, Any]) -> str:
        """Returns a warning if the call may have been made already, and otherwise an empty text."""
        earlier = [result for result in _calls_that_ran(self._state) if result.tool == tool.name]
        # The model may word the same act differently the second time, so the arguments do not count.
        if earlier and may_have_happened(earlier[-1]):
            return "This call may have been made before: it is unknown whether the last one took effect."
        latest_first = reversed(self._state.history)
        turns_since_last_answer = takewhile(lambda turn: turn.message.speaker == "human", latest_first)
        succeeded = (result for turn in turns_since_last_answer for result in turn.work.results if result.ok)
        if any((result.tool, result.arguments) == (tool.name, arguments) for result in succeeded):
            return "This call has been made before."
        return ""

    def _check_progress(self, results: list[ToolResult]) -> None:
        """Ends the run if the calls keep failing, or one keeps giving the same result."""
        if not results:
            return
        last, recent = results[-1], results[-FAILURES_IN_A_ROW:]
        keeps_failing = len(recent) == FAILURES_IN_A_ROW and not any(result.ok for result in recent)
        outcomes = [(result.tool, result.arguments, result.output) for result in results]
        if keeps_failing or outcomes.count(outcomes[-1]) >= SAME_CALLS:
            what = "the same call" if last.ok else f"calls that fail ({shorten(last.output, 160)})"
            raise EndRun(Ended(reason="no_progress", detail=f"The {self.agent.role} kept making {what}."))


def _calls_that_ran(state: State) -> list[ToolResult]:
    works = [*(turn.work for turn in state.history), state.work]
    return [result for work in works for result in work.results if "not_run" not in result.details]


def outstanding_failures(results: list[ToolResult], tools: Mapping[str, Tool]) -> list[ToolResult]:
    """Lists the calls that failed or were declined, and that no later one made up for."""

    def makes_up_for(later: ToolResult, failed: ToolResult) -> bool:
        """Whether the later call replaces the failed one. If that tool does not exist, any call does."""
        tool = tools.get(failed.tool)
        if not tool:
            return True
        if later.output == DECLINED:
            return False
        # A mail to Ann does not replace one to Bob. A corrected sum or a mistyped call is another matter.
        is_another_try = failed.output != DECLINED and (tool.repeatable or "not_run" in failed.details)
        return later.tool == failed.tool and (is_another_try or later.arguments == failed.arguments)

    return [
        result
        for index, result in enumerate(results)
        if not result.ok and not any(makes_up_for(later, result) for later in results[index + 1 :])
    ]


def with_tools(
    state: State,
    agent: CAMELAgent,
    tools: dict[str, Tool],
    prompts: Prompts,
    protocol: str = "auto",
    max_calls: int | None = None,
) -> Steps[ToolLoop]:
    """Makes a tool loop around a copy of the agent, whose system prompt also describes the tools."""
    profile: Profile = yield GetProfile(agent.speaker)
    is_native = protocol == "native" or (protocol == "auto" and profile.native_tools)
    calling = Native(tools, prompts) if is_native else Json(tools, prompts)
    system = paragraphs(str(agent.system_message.text), calling.instructions(), _paths_note(tools, prompts))
    agent = CAMELAgent(system, speaker=agent.speaker, role=agent.role)
    return ToolLoop(state, agent, calling, profile, max_calls)


def _paths_note(tools: Mapping[str, Tool], prompts: Prompts) -> str:
    """Returns the system prompt's note on which folder the MCP tools work in. Empty if none takes a path.

    Without it, a model makes an absolute path up, or saves a file where the person will not find it.
    """
    mcp_tools = [tool for tool in tools.values() if tool.full_name]  # only MCP tools have one
    if not any("path" in argument for tool in mcp_tools for argument in tool.schema["properties"]):
        return ""
    built_in = [name for name in ("run_python", *FILE_TOOLS) if name in tools and not tools[name].full_name]
    exception = prompts("tools/own_files", tools=", ".join(built_in)) if built_in else ""
    return f"{prompts('tools/relative_paths')} {exception}".strip()
