"""The ways in which a model asks for a tool and hears its result.

Each can retell calls that were made in another, since a run may go on with another model.
"""

import json
from dataclasses import replace
from itertools import zip_longest

from langchain_core.messages import HumanMessage, ToolMessage

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.native_names import by_native_name, native_schema, with_real_names
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.cast.tool_formats import describe, reply_grammar
from camel_core.log.events import Call, ToolRequest, ToolResult
from camel_core.models.connection import Sampling
from camel_core.models.reply import assistant_turn
from camel_core.replies import tool_calls
from camel_core.replies.tool_calls import ToolCall
from camel_core.tools.tool import DECLINED, Tool, may_have_happened

# Each reply that asked for tools, with their results.
Rounds = list[tuple[Call, list[ToolResult]]]


class Json:
    """Calls written as JSON, for any model. One that takes a grammar can only finish a call validly."""

    def __init__(self, tools: dict[str, Tool], prompts: Prompts) -> None:
        self.tools = tools
        self.prompts = prompts

    def instructions(self) -> str:
        return self.prompts("tools/json", tools=describe(self.tools.values()))

    def ask(self, agent: CAMELAgent, cue: str, sampling: Sampling, task: str) -> Request:
        """Builds the request for the next call, or for the answer."""
        grammar = reply_grammar(self.tools.values())
        # A call copies names and values exactly, and must not be ended early.
        sampling = replace(sampling, grammar=grammar, prefill="", fresh=False, wrap_up_after=None)
        return agent.ask(cue, sampling, task=task)

    def read(self, reply: Call, task: str) -> list[ToolCall]:
        """Lists the tool calls that a reply asks for."""
        if native := tool_calls.read_native_calls(reply):
            return [with_real_names(call, self.tools) for call in native]
        written = tool_calls.read_call(reply.text, self.tools, task)
        return [written] if written and tool_calls.final_words(written) is None else []

    def remember(self, agent: CAMELAgent, cue: str, rounds: Rounds) -> str:
        """Puts calls and their results into the agent's memory, and returns its next cue."""
        for reply, results in rounds:
            # A reply with more than the call, such as a made-up result, is replaced by the call alone.
            is_only_a_call = reply.text.endswith("}") and reply.text.count('"action"') == 1
            keep_as_written = is_only_a_call and not reply.tool_requests
            for result in results:
                action = {"action": result.tool, "action_input": result.arguments}
                agent.remember(cue, reply.text if keep_as_written else json.dumps(action, ensure_ascii=False))
                cue = self._result_prompt(result)
        return cue

    def _result_prompt(self, result: ToolResult) -> str:
        """Returns the message that tells the model a tool's result."""
        if result.ok:
            name = "tools/result"
        elif may_have_happened(result):
            name = "tools/unknown"
        elif result.output == DECLINED:
            name = "tools/declined"
        else:
            name = "tools/failure"
        return self.prompts(name, tool=result.tool, output=result.output)

    def declare_tools(self, sampling: Sampling) -> Sampling:
        """Adds the tools' definitions to a request's settings. Here the system prompt has them instead."""
        return sampling


class Native(Json):
    """The provider's own tool calling."""

    def instructions(self) -> str:
        """Returns the prompt on using tools. It lists none, since their definitions go with the request."""
        return self.prompts("tools/native")

    def ask(self, agent: CAMELAgent, cue: str, sampling: Sampling, task: str) -> Request:
        """Builds the next request. With no cue it adds no message, as the memory ends with tool results."""
        return agent.ask(cue or None, self.declare_tools(sampling), task=task)

    def remember(self, agent: CAMELAgent, cue: str, rounds: Rounds) -> str:
        """Puts calls and results into the memory as native tool messages, and returns any cue left over."""
        for reply, results in rounds:
            if not reply.tool_requests:
                cue = super().remember(agent, cue, [(reply, results)])
                continue
            if cue:
                agent.update_messages(HumanMessage(cue))
            agent.update_messages(assistant_turn(reply))
            # A provider wants a result for every request, also for one that a limit cut off.
            for request, result in zip_longest(reply.tool_requests, results[: len(reply.tool_requests)]):
                agent.update_messages(self._tool_message(request, result))
            cue = ""
        return cue

    def _tool_message(self, request: ToolRequest, result: ToolResult | None) -> ToolMessage:
        """Returns the message that answers a tool request. With no `result`, it says the call was not run."""
        if result is None:
            output = self.prompts("tools/not_run")
        else:
            needs_advice = may_have_happened(result) or result.output == DECLINED
            output = self._result_prompt(result) if needs_advice else result.output
        status = "success" if result and result.ok else "error"
        return ToolMessage(output, tool_call_id=request.id, name=request.name, status=status)

    def declare_tools(self, sampling: Sampling) -> Sampling:
        """Adds the tools, which a provider wants declared in every request of such a conversation."""
        declared = []
        for name, tool in by_native_name(self.tools).items():
            function = {"name": name, "description": tool.description, "parameters": native_schema(tool)}
            declared.append({"type": "function", "function": function})
        return replace(sampling, tools=declared)
