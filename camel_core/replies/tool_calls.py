"""Reads tool calls out of a reply, in whichever form the model wrote them."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from camel_core.log.events import Call
from camel_core.replies.fences import without_blocks, without_code
from camel_core.replies.loose_json import objects
from camel_core.replies.mentions import is_mentioned

_NAME_FIELDS = ("action", "tool", "name")
_INPUT_FIELDS = ("action_input", "arguments", "args", "parameters", "tool_input", "input")
_LOOKS_LIKE_A_CALL = re.compile(r"""\{\s*["']?action["']?\s*:""")
_ONLY_AN_OBJECT = re.compile(r"\s*+(?:```\w*|<tool_call>)?\s*\{.*\}\s*+(?:```|</tool_call>)?\s*", re.S)
# Markup that is only ever a call.
_MARKUP = re.compile(
    r"(?i)<[|｜]?(?:\w+:)?(?:(?:tool|function)[_▁](?:call|use)|python_tag|function(?==)|invoke(?= name=))"
    r"""(?:(?:=| name=)["']?(?P<name>[\w.-]+))?[^<>\n]*>?|\[TOOL_CALLS\]"""
)
# An element such as any document may have.
_ELEMENT = re.compile(r"""<(?:(?:\w+:)?(?:tool|function)(?:=| name=)["']?)?(?P<name>[\w.-]+)["']?>""")
_ABOUT_MARKUP = re.compile(r"(?i)(?:tool|function).?(?:call|use)|(?<![a-z])(?:xml|markup|tags?)(?![a-z])")
_ARGUMENT = re.compile(r"""<(?:[\w:]+(?:=| name=)["']?)?([\w.-]+)["']?>(?!\s*<\w)(.*?)</""", re.S)
_LABELLED = re.compile(r"(?im)^\W{0,9}action\W{1,9}([\w.-]+)\W{1,9}action[ _]input[*:]+\s*(.*)")
_CLAIM = (
    r"(?i)\b(?:I(?: have|['’]ve)? (?:used|called|ran|checked|queried) (?:the )?(?:tool )?{0}"
    r"|(?:using|according to) the {0}(?: tool)?, (?:I|we|it|the\w*)|{0}(?: tool)? (?:gave|returned|showed))\b"
)
_ILLUSTRATES = re.compile(r"(?i)[^{<]*\b(?:would look like|would be written|an example of)\b")
_AS_PYTHON = re.compile(r"\s*(?:```tool_code\s*(?:print\()?|\[)([\w.-]+)\(.*\)\W*", re.S)
_RESULT = re.compile(r"(?im)^\W{0,9}(?:tool[ _](?:result|output|response)\**:|tool_re\w+>)")
# Ordinary prose has these labels too.
_OBSERVATION = re.compile(r"(?im)^\W{0,9}(?:observation|function[ _](?:result|output|response))\**:\**(.*)")
_BARE_VALUE = re.compile(r"\s*(?:-?\d[\d.,]*|\{.*\})\s*")
_REACT_STEP = r"(?im)^\W{{0,9}}(?:(?:final answer|action[ _]input)\**:|action\W{{1,9}}(?:{0})\b)"


@dataclass(frozen=True)
class ToolCall:
    """A call that the model asked for. A `broken` one was cut or unreadable, and is never run."""

    name: str = ""
    arguments: Any = None
    broken: bool = False
    # The model wrote a result without asking for the call.
    made_up: bool = False


def read_call(text: str, tools: Collection[str] = (), request: str = "") -> ToolCall | None:
    """The first call in a reply's words. Any after it were written without knowing its result.

    `tools` may map each name to the names of its arguments. Markup that `request` asks for is no call.
    """
    if _ILLUSTRATES.match(text):
        return None
    if (python := _AS_PYTHON.fullmatch(text)) and python[1] in tools:
        return ToolCall(python[1], broken=True)
    return _json_call(text, tools) or _tagged_call(text, tools, request) or _labelled_call(text, tools)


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


def calls_a_tool(reply: str, instruction: str) -> bool:
    """Markup in code or inside a sentence is only shown, and so is markup that was asked for."""
    prose = without_code(reply)
    used = any(not is_mentioned(prose, tag) for tag in _MARKUP.finditer(prose))
    return used and not _ABOUT_MARKUP.search(instruction)


def _tagged_call(text: str, tools: Collection[str], request: str) -> ToolCall | None:
    """The XML that many models were trained to call tools in."""
    prose, asked_for = without_code(text), _ABOUT_MARKUP.search(request)
    for tag in _MARKUP.finditer(text):
        is_in_code = prose[tag.start()] != "<"
        if tag["name"] and (not is_in_code or (tag["name"] in tools and not asked_for)):
            return _call_at(text, tag)
    is_wrapped = calls_a_tool(text, request)
    for tag in _ELEMENT.finditer(prose):
        if tag["name"] not in tools:
            continue
        call = _call_at(text, tag)
        is_shown = asked_for or f"<{call.name}" in request or is_mentioned(prose, tag)
        if is_wrapped or not (is_shown or _is_a_document(prose[: tag.start()], call, tools)):
            return call
    return ToolCall(broken=True) if is_wrapped else None


def _call_at(text: str, tag: re.Match[str]) -> ToolCall:
    element = re.split(r"[= >]", tag[0][1:])[0]
    body, closed, _ = text[tag.end() :].partition(f"</{element}>")
    given: Any = {name: value.strip("\n") for name, value in _ARGUMENT.findall(body)}
    return ToolCall(tag["name"], given or next(objects(body), body.strip()), broken=not closed)


def _is_a_document(before: str, call: ToolCall, tools: Collection[str]) -> bool:
    """It follows a declaration or a parent's tag, or has fields that the tool does not take."""
    if re.search(r"<[^/<>][^<>]*>\Z", before.rstrip()):
        return True
    if not (isinstance(tools, Mapping) and isinstance(call.arguments, dict)):
        return False
    return not call.arguments.keys() <= set(tools[call.name])


def _labelled_call(text: str, tools: Collection[str]) -> ToolCall | None:
    """ReAct's lines. What follows them, such as an observation, is the model's own invention."""
    call = _LABELLED.search(text)
    if not call or not (
        call[1] in tools or _OBSERVATION.search(text, call.end()) or _RESULT.search(text, call.end())
    ):
        return None
    given = next(objects(text[call.start(2) :]), "") if call[2].startswith("{") else call[2].strip(' "`')
    return ToolCall(call[1], given, broken=call[2].startswith("{") and isinstance(given, str))


def shows_a_result(text: str, tools: Collection[str]) -> list[str]:
    """The tools whose result the text claims to have, with "" for one that it does not name."""
    prose = without_blocks(text).replace("`", "")
    named = [name for name in tools if re.search(_CLAIM.format(re.escape(name).replace("_", "[_ ]")), prose)]
    return named or ([""] if _RESULT.search(prose) or _observes_a_tool(prose, tools) else [])


def _observes_a_tool(prose: str, tools: Collection[str]) -> bool:
    """An observation is a tool's only among ReAct's other lines, or as a bare value that opens the reply."""
    if not (label := _OBSERVATION.search(prose)):
        return False
    step = _REACT_STEP.format("|".join(map(re.escape, tools)) or "(?!)")
    return bool(re.search(step, prose) or (label.start() == 0 and _BARE_VALUE.fullmatch(label[1])))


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
    if re.sub(r"\W|_", "", call.name).lower() not in ("finalanswer", "none") or given in (None, "", {}):
        return None
    given = next(iter(given.values())) if isinstance(given, dict) and len(given) == 1 else given
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
