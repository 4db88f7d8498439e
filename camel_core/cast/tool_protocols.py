"""The ways in which a model asks for a tool and hears its result."""

import json
import re
from dataclasses import replace

from langchain_core.messages import HumanMessage, ToolMessage

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.log.events import Call, ToolResult
from camel_core.models.connection import Sampling
from camel_core.models.reply import assistant_turn
from camel_core.replies.guards.grounding import grounded, shortlist
from camel_core.replies.tool_calls import (
    NO_TOOL,
    ToolCall,
    call_grammar,
    describe,
    final_words,
    read_json_call,
    read_native_calls,
)
from camel_core.text import shorten
from camel_core.tools.tool import Tool

Done = list[tuple[ToolCall, ToolResult]]


class Json:
    """For any model. A local one is held to a valid call, or to words with no call in them."""

    # Whether a reply that asks for no tool is itself the answer.
    answers_in_words = True

    def __init__(self, tools: dict[str, Tool], prompts: Prompts) -> None:
        self.tools = tools
        self.prompts = prompts

    def instructions(self) -> str:
        return self.prompts("tools/json", tools=describe(self.tools.values()))

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, request: str, done: Done
    ) -> Request | None:
        """The request for the next call, or None if there are to be no more."""
        grammar = (
            call_grammar(self.tools.values(), "WORDS")
            + '\nWORDS: /[^\\s{](?s:.*)/ & ~/(?s:.*)"action_input"(?s:.*)/'
        )
        return agent.ask(heard, replace(sampling, grammar=grammar, prefill=""), task=request)

    def read(self, call: Call) -> list[ToolCall]:
        wanted = read_json_call(call.text)
        return [wanted] if wanted and final_words(wanted) is None else []

    def tell(self, agent: CAMELAgent, heard: str, call: Call, done: Done, request: str) -> str:
        """Puts the exchange into the agent's memory, and gives what it is to hear next."""
        agent.remember(heard, call.text)
        return self._outcome(done[-1][1])

    def _outcome(self, result: ToolResult) -> str:
        return self.prompts(
            "tools/result" if result.ok else "tools/failure", tool=result.tool, output=result.output
        )

    def for_words(self, sampling: Sampling) -> Sampling:
        return sampling


class Native(Json):
    """The provider's own tool calling."""

    def __init__(self, tools: dict[str, Tool], prompts: Prompts) -> None:
        super().__init__(tools, prompts)
        # Providers allow only these characters in a name.
        self._names = {re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]: name for name in tools}

    def instructions(self) -> str:
        return self.prompts("tools/native")

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, request: str, done: Done
    ) -> Request | None:
        return agent.ask(heard or None, self.for_words(sampling), task=request)

    def read(self, call: Call) -> list[ToolCall]:
        return [
            replace(wanted, name=self._names.get(wanted.name, wanted.name))
            for wanted in read_native_calls(call)
        ]

    def tell(self, agent: CAMELAgent, heard: str, call: Call, done: Done, request: str) -> str:
        agent.stored_messages += [*([HumanMessage(heard)] if heard else []), assistant_turn(call)]
        for wanted, result in done[-len(call.tool_requests) :]:
            status = "success" if result.ok else "error"
            agent.update_messages(
                ToolMessage(result.output, tool_call_id=wanted.id, name=wanted.name, status=status)
            )
        return ""

    def for_words(self, sampling: Sampling) -> Sampling:
        tools = [(name, self.tools[own]) for name, own in self._names.items()]
        functions = [
            {"name": name, "description": tool.description, "parameters": tool.schema} for name, tool in tools
        ]
        return replace(sampling, tools=[{"type": "function", "function": function} for function in functions])


class Split(Json):
    """JSON for small local models, which do two simple jobs better than one mixed one.

    A chooser with worked examples writes a call or "none". The agent itself only ever writes words.
    """

    answers_in_words = False
    _request = ""

    def instructions(self) -> str:
        return ""

    def ask(
        self, agent: CAMELAgent, heard: str, sampling: Sampling, request: str, done: Done
    ) -> Request | None:
        if any(result.ok for _, result in done) or len(done) > 1:
            return None
        prompts = self.prompts
        examples = prompts.examples("tools/chooser_examples", in_any_language=True)
        chooser = CAMELAgent(
            prompts("tools/chooser"), speaker=agent.speaker, role=agent.role, examples=examples
        )
        asked = [str(message.text) for message in agent.stored_messages if isinstance(message, HumanMessage)]
        if asked and _REFERS_BACK.search(request):
            request = f"{shorten(asked[-1].partition(chr(10))[0], 200)} And now: {request}"
        self._request, tools = request, [tool.narrowed(request) for tool in self.tools.values()]
        # Words in another language have nothing in common with a tool's description.
        if not (tools := shortlist(request, tools) or (tools if prompts.language else [])):
            return None
        text = prompts("tools/chooser_request", tools=describe(tools), request=request)
        if done:
            text += f"\n({done[-1][1].output})"
        grammar = call_grammar(tools, json.dumps(json.dumps({"action": NO_TOOL})))
        return chooser.ask(
            text, Sampling(temperature=0, grammar=grammar, max_tokens=200, reluctant_word=NO_TOOL)
        )

    def read(self, call: Call) -> list[ToolCall]:
        """A call that nothing in the request supports counts as none."""
        wanted = read_json_call(call.text)
        if not wanted or wanted.name == NO_TOOL:
            return []
        tool = self.tools.get(wanted.name)
        if not tool or not isinstance(wanted.arguments, dict) or self.prompts.language:
            return [wanted]
        arguments = grounded(self._request, tool.narrowed(self._request), wanted.arguments)
        return [] if arguments is None else [replace(wanted, arguments=arguments)]

    def tell(self, agent: CAMELAgent, heard: str, call: Call, done: Done, request: str) -> str:
        result = done[-1][1]
        name = "tools/report" if result.ok else "tools/report_failure"
        return self.prompts(name, request=request, output=shorten(result.output, 600))


_REFERS_BACK = re.compile(r"(?i)^(and|now|then|what about|how about)\b|\b(instead|again|same)\b")
