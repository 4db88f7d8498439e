"""Reads tool calls out of a reply, in whichever form the model wrote them."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from camel_core.log.events import Call
from camel_core.replies.fences import without_blocks, without_code
from camel_core.replies.loose_json import objects
from camel_core.replies.mentions import is_mentioned

_NAME_FIELDS = ("action", "tool", "name")
_INPUT_FIELDS = ("action_input", "arguments", "args", "parameters", "tool_input", "input")
_ONLY_AN_OBJECT = re.compile(r"\s*+(?:```\w*|<tool_call>)?\s*\{.*\}\s*+(?:```|</tool_call>)?\s*", re.S)
# Markup that is only ever a call: <tool_call>, <function=search>, <invoke name="search">, [TOOL_CALLS].
_CALL_TAG = re.compile(
    r"<[|｜]?(?:\w+:)?(?:(?:tool|function)[_▁](?:call|use)|python_tag|function(?==)|invoke(?= name=))"
    r"""(?:(?:=| name=)["']?(?P<name>[\w.-]+))?[^<>\n]*>?|\[TOOL_CALLS\]""",
    re.I,
)
# <city>Oslo</city>, <parameter=city>Oslo</parameter> or <parameter name="city">Oslo</parameter>.
_ARGUMENT = re.compile(r"""<(?:[\w:]+(?:=| name=)["']?)?([\w.-]+)["']?>(?!\s*<\w)(.*?)</""", re.S)
# [search(city="Oslo")], or the same call in a tool_code fence.
_PYTHON_CALL = re.compile(r"\s*(?:```tool_code\s*(?:print\()?|\[)(?P<name>[\w.-]+)\(.*\)\W*", re.S)
# ReAct's two lines: "Action: search" and "Action Input: Oslo".
_REACT_CALL = re.compile(
    r"^\W{0,9}action\W{1,9}(?P<name>[\w.-]+)\W{1,9}action[ _]input[*:]+\s*(?P<input>.*)", re.I | re.M
)
# A line that opens with a label, such as "**Observation:** 42", or with <tool_response>.
_LABELLED_LINE = re.compile(r"^\W{0,9}(?P<label>\w+(?: \w+)?)(?:\**:\**|>)(?P<value>.*)", re.M)
_RESULT_LABELS = {"tool result", "tool output", "tool response"}
# Ordinary prose has these labels too.
_OBSERVATION_LABELS = {"observation", "function result", "function output", "function response"}


@dataclass(frozen=True)
class ToolCall:
    """A call that the model asked for. A `broken` one was cut or unreadable, and is never run."""

    name: str = ""
    arguments: Any = None
    broken: bool = False
    # The model wrote a result without asking for the call.
    made_up: bool = False


def read_call(text: str, tools: Collection[str] = (), request: str = "") -> ToolCall | None:
    """Returns the first call in a reply's text. Any after it were written without knowing its result.

    A tag that the `request` itself has is no call.
    """
    python = _PYTHON_CALL.fullmatch(text)
    if python and python["name"] in tools:
        return ToolCall(python["name"], broken=True)
    return _json_call(text, tools) or _tagged_call(text, tools, request) or _react_call(text, tools)


def _json_call(text: str, tools: Collection[str]) -> ToolCall | None:
    """Returns the first JSON object that is a call. One that only opens like a call is broken."""
    for found in objects(text):
        if isinstance(found, str):
            first_field = found.partition(":")[0].strip("{\"' \t\r\n")
            if first_field == "action":
                return ToolCall(broken=True)
            continue
        name = next((found[field] for field in _NAME_FIELDS if field in found), None)
        inputs = [found[field] for field in _INPUT_FIELDS if field in found]
        if not isinstance(name, str) or not (inputs or found.keys() == {"action"}):
            continue
        arguments = inputs[0] if inputs else None
        # An object that names no known tool may be data that the person asked for, unless it stands alone.
        is_bare = len(found) <= 2 and "input" not in found and _ONLY_AN_OBJECT.fullmatch(text)
        is_schema = isinstance(arguments, dict) and arguments.keys() >= {"type", "properties"}
        if name in tools or "action_input" in found or (is_bare and not is_schema):
            return ToolCall(name, _unpacked(arguments))
    return None


def _unpacked(arguments: Any) -> Any:
    """Reads the arguments' object where a model has written it as a string."""
    if not (isinstance(arguments, str) and arguments.startswith("{")):
        return arguments
    inner = next(objects(arguments), None)
    return inner if isinstance(inner, dict) else arguments


def calls_a_tool(reply: str, instruction: str) -> bool:
    """Whether a reply has the markup of a tool call, other than in code, a sentence or the instruction."""
    prose = without_code(reply)
    return any(
        not is_mentioned(prose, tag) and tag[0] not in instruction for tag in _CALL_TAG.finditer(prose)
    )


def _tagged_call(text: str, tools: Collection[str], request: str) -> ToolCall | None:
    """Reads the XML that many models were trained to call tools in.

    An element that is only named like a tool may be a document, so it counts only inside a call's markup.
    """
    prose = without_code(text)
    tags = [tag for tag in _CALL_TAG.finditer(prose) if tag[0] not in request]
    for tag in tags:
        if tag["name"]:
            # "function" in <function=search>, and "invoke" in <invoke name="search">.
            element = tag[0][1:].partition("=")[0].partition(" ")[0]
            return _element_call(tag["name"], element, text[tag.end() :])
    if not calls_a_tool(text, request):
        return None
    start = tags[0].end()
    names = [name for name in tools if f"<{name}>" in prose[start:]]
    if not names:
        return ToolCall(broken=True)
    first = min(names, key=lambda name: prose.index(f"<{name}>", start))
    return _element_call(first, element=first, rest=text[start:].partition(f"<{first}>")[2])


def _element_call(name: str, element: str, rest: str) -> ToolCall:
    """Reads a call's arguments from the text after its opening tag. It is broken if it never ends."""
    body, closing_tag, _ = rest.partition(f"</{element}>")
    arguments: Any = {field: value.strip("\n") for field, value in _ARGUMENT.findall(body)}
    return ToolCall(name, arguments or next(objects(body), body.strip()), broken=not closing_tag)


def _react_call(text: str, tools: Collection[str]) -> ToolCall | None:
    """Reads a call in ReAct's lines. An observation that follows them is the model's own invention."""
    call = _REACT_CALL.search(text)
    if not call:
        return None
    has_a_result = _labelled_lines(text[call.end() :]).keys() & (_RESULT_LABELS | _OBSERVATION_LABELS)
    if call["name"] not in tools and not has_a_result:
        return None
    if not call["input"].startswith("{"):
        return ToolCall(call["name"], call["input"].strip(' "`'))
    arguments = next(objects(text[call.start("input") :]), "")
    return ToolCall(call["name"], arguments, broken=isinstance(arguments, str))


def _labelled_lines(text: str) -> dict[str, str]:
    """Returns the rest of each line that opens with a label, by the label in lower case."""
    lines = _LABELLED_LINE.finditer(text)
    return {line["label"].lower().replace("_", " "): line["value"].strip() for line in lines}


def tool_of_a_written_result(text: str, tools: Collection[str]) -> str | None:
    """Names the tool whose result the model wrote itself: "" if it names none, and None with no such result.

    "Observation:" is also ordinary prose, so it counts only among ReAct's other lines, or if it opens the
    reply with a bare number or object.
    """
    prose = without_blocks(text).replace("`", "")
    lines = _labelled_lines(prose)
    tool = lines["action"] if lines.get("action") in tools else ""
    is_react = tool or lines.keys() & {"final answer", "action input"}
    if lines.keys() & _RESULT_LABELS or (is_react and lines.keys() & _OBSERVATION_LABELS):
        return tool
    first_line = _labelled_lines(prose.partition("\n")[0])
    value = next((value for label, value in first_line.items() if label in _OBSERVATION_LABELS), "")
    is_a_number = value and not value.strip("-0123456789.,")
    return "" if is_a_number or value.startswith("{") else None


def read_native_calls(call: Call) -> list[ToolCall]:
    """Returns the calls that a model made by its provider's own tool calling."""
    calls = []
    for request in call.tool_requests:
        arguments = {} if request.arguments.strip() == "{}" else next(objects(request.arguments), None)
        broken = not isinstance(arguments, dict) or (call.finish == "length" and not arguments)
        calls.append(ToolCall(request.name, arguments, broken))
    return calls


def final_words(call: ToolCall) -> str | None:
    """Returns the answer that a model has dressed up as a call to "Final Answer", or None for a real call."""
    name, answer = "".join(filter(str.isalnum, call.name)).lower(), call.arguments
    if name not in ("finalanswer", "none") or answer in (None, "", {}):
        return None
    if isinstance(answer, dict) and len(answer) == 1:
        [answer] = answer.values()
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
