"""Reads tool calls out of a reply, in whichever form the model wrote them."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from camel_core.log.events import Call
from camel_core.replies.fences import without_blocks, without_code
from camel_core.replies.loose_json import objects

NO_TOOL = "none"
_NAME_FIELDS = ("action", "tool", "name")
_INPUT_FIELDS = ("action_input", "arguments", "args", "parameters", "tool_input", "input")
_LOOKS_LIKE_A_CALL = re.compile(r"""\{\s*["']?action["']?\s*:""")
_ONLY_AN_OBJECT = re.compile(r"\s*+(?:```\w*|<tool_call>)?\s*\{.*\}\s*+(?:```|</tool_call>)?\s*", re.S)
_OPENS_A_CALL = r"""<(?:\w+:)?(?:function|invoke|tool|tool_call)(?:=| name=)["']?([\w.-]+)["']?>"""
_ARGUMENT = re.compile(r"""<(?:[\w:]+(?:=| name=)["']?)?([\w.-]+)["']?>(?!\s*<\w)(.*?)</""", re.S)
_WRAPS_A_CALL = re.compile(
    r"^[ \t]*(?:<\|?(?:tool_calls?|tool_use|function_calls?|python_tag)\b|\[TOOL_CALLS\])", re.M
)
_LABELLED = re.compile(r"(?im)^\W{0,9}action\W{1,9}([\w.-]+)\W{1,9}action[ _]input[*:]+\s*(.*)")
_CLAIM = (
    r"(?i)\b(?:I(?: have|['’]ve)? (?:used|called|ran|checked|queried) (?:the )?(?:tool )?{0}"
    r"|(?:using|according to) the {0}(?: tool)?, (?:I|we|it|the\w*)|{0}(?: tool)? (?:gave|returned|showed))\b"
)
_ILLUSTRATES = re.compile(r"(?i)[^{<]*\b(?:would look like|would be written|an example of)\b")
_AS_PYTHON = re.compile(r"\s*(?:```tool_code\s*(?:print\()?|\[)([\w.-]+)\(.*\)\W*", re.S)
_RESULT = re.compile(
    r"(?im)^\W{0,9}(?:(?:observation|(?:tool|function)[ _](?:result|output|response))\**:|tool_re\w+>)"
)


@dataclass(frozen=True)
class ToolCall:
    """A call that the model asked for. A `broken` one was cut or unreadable, and is never run."""

    name: str = ""
    arguments: Any = None
    broken: bool = False
    # The model wrote a result without asking for the call.
    made_up: bool = False


def read_call(text: str, tools: Collection[str] = ()) -> ToolCall | None:
    """The first call in a reply's words. Any after it were written without knowing its result."""
    if _ILLUSTRATES.match(text):
        return None
    if (python := _AS_PYTHON.fullmatch(text)) and python[1] in tools:
        return ToolCall(python[1], broken=True)
    return _json_call(text, tools) or _tagged_call(text, tools) or _labelled_call(text, tools)


def _json_call(text: str, tools: Collection[str]) -> ToolCall | None:
    for found in objects(text):
        if isinstance(found, str):
            if _LOOKS_LIKE_A_CALL.match(found):
                return ToolCall(broken=True)
            continue
        name = next((found[field] for field in _NAME_FIELDS if field in found), None)
        inputs = [found[field] for field in _INPUT_FIELDS if field in found]
        if not (isinstance(name, str) and (inputs or found.keys() == {"action"})):
            continue
        # Other JSON with such fields is what the person asked for, unless the reply is nothing else.
        is_bare = len(found) <= 2 and "input" not in found and _ONLY_AN_OBJECT.fullmatch(text)
        given = inputs[0] if inputs else None
        is_schema = isinstance(given, dict) and given.keys() >= {"type", "properties"}
        if name in tools or "action_input" in found or (is_bare and not is_schema):
            # Some models write the arguments' object as a string.
            inner = next(objects(given), None) if isinstance(given, str) and given.startswith("{") else None
            return ToolCall(name, inner if isinstance(inner, dict) else given)
    return None


def _tagged_call(text: str, tools: Collection[str]) -> ToolCall | None:
    """The XML that many models were trained to call tools in. In a code block, it must name a real tool."""
    if "<" not in text and "[" not in text:
        return None
    prose, own = without_code(text), "|".join(map(re.escape, tools)) or "(?!)"
    for call in re.finditer(rf"{_OPENS_A_CALL}|<({own})>", text):
        name = call[1] or call[2]
        if name in tools or prose[call.start()] == "<":
            tag = re.split(r"[= >]", call[0][1:])[0]
            body, closed, _ = text[call.end() :].partition(f"</{tag}>")
            given: Any = {name: value.strip("\n") for name, value in _ARGUMENT.findall(body)}
            return ToolCall(name, given or next(objects(body), body.strip()), broken=not closed)
    return ToolCall(broken=True) if _WRAPS_A_CALL.search(prose) else None


def _labelled_call(text: str, tools: Collection[str]) -> ToolCall | None:
    """ReAct's lines. What follows them, such as an observation, is the model's own invention."""
    call = _LABELLED.search(text)
    if not call or not (call[1] in tools or _RESULT.search(text, call.end())):
        return None
    given = next(objects(text[call.start(2) :]), "") if call[2].startswith("{") else call[2].strip(' "`')
    return ToolCall(call[1], given, broken=call[2].startswith("{") and isinstance(given, str))


def shows_a_result(text: str, tools: Collection[str]) -> list[str]:
    """The tools whose result the text claims to have, with "" for one that it does not name."""
    prose = without_blocks(text).replace("`", "")
    named = [name for name in tools if re.search(_CLAIM.format(re.escape(name).replace("_", "[_ ]")), prose)]
    return named or ([""] if _RESULT.search(prose) else [])


def read_native_calls(call: Call) -> list[ToolCall]:
    calls = []
    for request in call.tool_requests:
        arguments = {} if request.arguments.strip() == "{}" else next(objects(request.arguments), None)
        broken = not isinstance(arguments, dict) or (call.finish == "length" and not arguments)
        calls.append(ToolCall(request.name, arguments, broken))
    return calls


def final_words(call: ToolCall) -> str | None:
    """The answer, where a model has dressed it up as a call."""
    given = call.arguments
    if re.sub(r"\W|_", "", call.name).lower() not in ("finalanswer", NO_TOOL) or given in (None, "", {}):
        return None
    given = next(iter(given.values())) if isinstance(given, dict) and len(given) == 1 else given
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
