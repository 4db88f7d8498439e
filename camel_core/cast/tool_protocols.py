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
from camel_core.cast.tool_formats import call_grammar, call_schema, describe
from camel_core.log.events import Call, ToolResult
from camel_core.models.connection import Sampling
from camel_core.models.profile import Profile
from camel_core.models.reply import assistant_turn
from camel_core.replies import tool_calls
from camel_core.replies.guards.grounding import grounded, shortlist
from camel_core.replies.tool_calls import NO_TOOL, ToolCall
from camel_core.text import shorten
from camel_core.tools.tool import INTERRUPTED, Tool

# Each reply that asked for tools, with their results.
Rounds = list[tuple[Call, list[ToolResult]]]
CHOOSER_TOKENS = 200
_REFERS_BACK = re.compile(r"(?i)^(and|now|then|what about|how about)\b|\b(instead|again|same)\b")


class Json:
    """For any model. One that takes a grammar is held to a valid call, or to words with no call in them."""

    # Whether a reply that asks for no tool is itself the answer.
    answers_in_words = True

    def __init__(self, tools: dict[str, Tool], prompts: Prompts, profile: Profile) -> None:
        self.tools = tools
        self.prompts = prompts
        self.profile = profile
        # Providers allow only these characters in a name.
        self.native_names = {re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]: name for name in tools}

    def instructions(self) -> str:
        return self.prompts("tools/json", tools=describe(self.tools.values()))

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, task: str, done: Rounds
    ) -> Request | None:
        """The request for the next call, or None if there are to be no more."""
        words = '\nWORDS: /[^\\s{](?s:.*)/ & ~/(?s:.*)"action_input"(?s:.*)/'
        grammar = call_grammar(self.tools.values(), "WORDS") + words
        return agent.ask(heard, replace(sampling, grammar=grammar, prefill=""), task=task)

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
                name = "tools/result" if result.ok else "tools/failure"
                heard = self.prompts(name, tool=result.tool, output=result.output)
        return heard

    def unanswered(self, agent: CAMELAgent, task: str, done: Rounds) -> None:
        """Remembers a request that the next one overtook, with the calls that it had come to."""
        agent.remember(self.tell(agent, task, done), self.prompts("tools/unanswered"))

    def for_words(self, sampling: Sampling) -> Sampling:
        return sampling


class Native(Json):
    """The provider's own tool calling."""

    def instructions(self) -> str:
        return self.prompts("tools/native")

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, task: str, done: Rounds
    ) -> Request | None:
        return agent.ask(heard or None, self.for_words(sampling), task=task)

    def tell(self, agent: CAMELAgent, heard: str, done: Rounds) -> str:
        for call, results in done:
            if not call.tool_requests:
                heard = super().tell(agent, heard, [(call, results)])
                continue
            agent.stored_messages += [*([HumanMessage(heard)] if heard else []), assistant_turn(call)]
            # A provider wants a result for every request, also for one that a limit cut off.
            outcomes = [(result.output, result.ok) for result in results]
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


class Split(Json):
    """JSON in small steps, for models that do two simple jobs better than one mixed one.

    A chooser with worked examples writes a call or "none". The agent itself only ever writes words.
    """

    answers_in_words = False

    def instructions(self) -> str:
        return ""

    def _in_context(self, agent: CAMELAgent, task: str) -> str:
        asked = [str(message.text) for message in agent.stored_messages if isinstance(message, HumanMessage)]
        if asked and _REFERS_BACK.search(task):
            return f"{shorten(asked[-1].partition(chr(10))[0], 200)} And now: {task}"
        return task

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, task: str, done: Rounds
    ) -> Request | None:
        results = [result for _, some in done for result in some]
        if any(result.ok or result.output == INTERRUPTED for result in results) or len(results) > 1:
            return None
        prompts, task = self.prompts, self._in_context(agent, task)
        tools = [tool.narrowed(task) for tool in self.tools.values()]
        # Words in another language have nothing in common with a tool's description.
        if not (tools := shortlist(task, tools) or (tools if prompts.language else [])):
            return None
        text = prompts("tools/chooser_request", tools=describe(tools), request=task)
        text += "".join(f"\n({result.output})" for result in results)
        sampling = Sampling(temperature=0, schema=call_schema(tools))
        if self.profile.grammar:
            grammar = call_grammar(tools, json.dumps(json.dumps({"action": NO_TOOL})))
            sampling = Sampling(
                temperature=0, grammar=grammar, max_tokens=CHOOSER_TOKENS, reluctant_word=NO_TOOL
            )
        examples = prompts.examples("tools/chooser_examples", in_any_language=True)
        system = prompts("tools/chooser")
        return CAMELAgent(system, speaker=agent.speaker, role=agent.role, examples=examples).ask(
            text, sampling
        )

    def read(self, agent: CAMELAgent, call: Call, task: str) -> list[ToolCall]:
        """A call that nothing in the request supports counts as none."""
        found = tool_calls.read_call(call.text, self.tools)
        if not found or found.name == NO_TOOL:
            return []
        tool, task = self.tools.get(found.name), self._in_context(agent, task)
        if not tool or not isinstance(found.arguments, dict) or self.prompts.language:
            return [found]
        arguments = grounded(task, tool.narrowed(task), found.arguments)
        return [] if arguments is None else [replace(found, arguments=arguments)]

    def tell(self, agent: CAMELAgent, heard: str, done: Rounds) -> str:
        if not (results := [result for _, some in done for result in some]):
            return heard
        worked = [shorten(result.output, 600) for result in results if result.ok]
        output = "\n".join(worked) or shorten(results[-1].output, 600)
        name = "tools/report" if worked else "tools/report_failure"
        return self.prompts(name, request=heard, output=output)

    def unanswered(self, agent: CAMELAgent, task: str, done: Rounds) -> None:
        """Only by its results: a small model would copy any stand-in for an answer."""
        if outputs := [shorten(result.output, 600) for _, some in done for result in some]:
            agent.remember(task, "\n".join(outputs))
