"""The ways in which a model asks for a tool and hears its result.

Each can retell calls that were made in another, since a run may go on with another model.
"""

import json
import re
from dataclasses import replace

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.cast.tool_formats import describe, reply_grammar
from camel_core.log.events import Call, ToolResult
from camel_core.models.connection import Sampling
from camel_core.models.reply import assistant_turn
from camel_core.replies import tool_calls
from camel_core.replies.tool_calls import ToolCall
from camel_core.tools.tool import Tool, may_have_happened

# Each reply that asked for tools, with their results.
Rounds = list[tuple[Call, list[ToolResult]]]


class Json:
    """Calls written as JSON, for any model. One that takes a grammar can only finish a call validly."""

    def __init__(self, tools: dict[str, Tool], prompts: Prompts) -> None:
        self.tools = tools
        self.prompts = prompts
        # Providers allow only these characters in a name.
        self.native_names = {re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]: name for name in tools}

    def instructions(self) -> str:
        return self.prompts("tools/json", tools=describe(self.tools.values()))

    def ask(self, agent: CAMELAgent, heard: str, sampling: Sampling, task: str) -> Request:
        """The request for the next call, or for the answer."""
        grammar = reply_grammar(self.tools.values())
        # A call copies names and values exactly, and must not be ended early.
        sampling = replace(sampling, grammar=grammar, prefill="", fresh=False, wrap_up_after=None)
        return agent.ask(heard, sampling, task=task)

    def read(self, agent: CAMELAgent, call: Call, task: str) -> list[ToolCall]:
        if native := tool_calls.read_native_calls(call):
            return [replace(one, name=self.native_names.get(one.name, one.name)) for one in native]
        found = self.written_call(agent, call.text, task)
        return [found] if found and tool_calls.final_words(found) is None else []

    def written_call(self, agent: CAMELAgent, text: str, task: str) -> ToolCall | None:
        # An element of an earlier answer is still asked for when the person wants it changed.
        said = " ".join(str(one.text) for one in agent.stored_messages if isinstance(one, AIMessage))
        request = " ".join([task, *(f"<{name}>" for name in self.tools if f"</{name}>" in said)])
        arguments = {name: tool.schema.get("properties", {}) for name, tool in self.tools.items()}
        return tool_calls.read_call(text, arguments, request)

    def tell(self, agent: CAMELAgent, heard: str, done: Rounds) -> str:
        """Puts the calls into the agent's memory, and gives what it is to hear next."""
        for call, results in done:
            # Whatever came after a call, such as a result of the model's own, is not sent back.
            is_plain = call.text.endswith("}") and call.text.count('"action"') == 1 and not call.tool_requests
            for result in results:
                as_json = json.dumps(
                    {"action": result.tool, "action_input": result.arguments}, ensure_ascii=False
                )
                agent.remember(heard, call.text if is_plain else as_json)
                heard = self._told(result)
        return heard

    def _told(self, result: ToolResult) -> str:
        name = (
            "tools/result" if result.ok else "tools/unknown" if may_have_happened(result) else "tools/failure"
        )
        return self.prompts(name, tool=result.tool, output=result.output)

    def for_words(self, sampling: Sampling) -> Sampling:
        return sampling


class Native(Json):
    """The provider's own tool calling."""

    def instructions(self) -> str:
        return self.prompts("tools/native")

    def ask(self, agent: CAMELAgent, heard: str, sampling: Sampling, task: str) -> Request:
        return agent.ask(heard or None, self.for_words(sampling), task=task)

    def tell(self, agent: CAMELAgent, heard: str, done: Rounds) -> str:
        for call, results in done:
            if not call.tool_requests:
                heard = super().tell(agent, heard, [(call, results)])
                continue
            agent.stored_messages += [*([HumanMessage(heard)] if heard else []), assistant_turn(call)]
            # A provider wants a result for every request, also for one that a limit cut off.
            outcomes = [
                (self._told(result) if may_have_happened(result) else result.output, result.ok)
                for result in results
            ]
            outcomes += [(self.prompts("tools/not_run"), False)] * len(call.tool_requests)
            for asked, (output, ok) in zip(call.tool_requests, outcomes, strict=False):
                status = "success" if ok else "error"
                told = ToolMessage(output, tool_call_id=asked.id, name=asked.name, status=status)
                agent.update_messages(told)
            heard = ""
        return heard

    def for_words(self, sampling: Sampling) -> Sampling:
        tools = [(name, self.tools[own]) for name, own in self.native_names.items()]
        functions = [
            {"name": name, "description": tool.description, "parameters": tool.schema} for name, tool in tools
        ]
        return replace(sampling, tools=[{"type": "function", "function": function} for function in functions])
