"""Reads tool calls out of a reply, and writes the grammar that holds a local model to valid ones."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from camel_core.log.events import Call
from camel_core.replies.loose_json import objects
from camel_core.tools.tool import Tool

NO_TOOL = "none"
_NAME_FIELDS = ("action", "tool", "name")
_INPUT_FIELDS = ("action_input", "arguments", "args", "parameters", "tool_input", "input")
_LOOKS_LIKE_A_CALL = re.compile(r"""\{\s*["']?action["']?\s*:""")
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}


@dataclass(frozen=True)
class ToolCall:
    """A call that the model asked for. A `broken` one was cut or unreadable, and is never run."""

    name: str = ""
    arguments: Any = None
    broken: bool = False
    id: str = ""


def read_json_call(text: str) -> ToolCall | None:
    """The first call in the text. Any after it were written without knowing its result."""
    for found in objects(text):
        if isinstance(found, str):
            if _LOOKS_LIKE_A_CALL.match(found):
                return ToolCall(broken=True)
            continue
        name = next((found[field] for field in _NAME_FIELDS if field in found), None)
        inputs = [found[field] for field in _INPUT_FIELDS if field in found]
        if isinstance(name, str) and (inputs or found.keys() == {"action"}):
            given = inputs[0] if inputs else None
            # Some models write the arguments' object as a string.
            inner = next(objects(given), None) if isinstance(given, str) and given.startswith("{") else None
            return ToolCall(name, inner if isinstance(inner, dict) else given)
    return None


def read_native_calls(call: Call) -> list[ToolCall]:
    wanted = []
    for request in call.tool_requests:
        arguments = {} if request.arguments.strip() == "{}" else next(objects(request.arguments), None)
        broken = not isinstance(arguments, dict) or (call.finish == "length" and not arguments)
        wanted.append(ToolCall(request.name, arguments, broken, request.id))
    return wanted


def final_words(wanted: ToolCall) -> str | None:
    """The answer, where a model has dressed it up as a call."""
    dressed = re.sub(r"\W|_", "", wanted.name).lower() in ("finalanswer", NO_TOOL)
    return wanted.arguments if dressed and isinstance(wanted.arguments, str) and wanted.arguments else None


def describe(tools: Iterable[Tool]) -> str:
    """Far fewer tokens than the schemas themselves, and easier for a small model to read."""
    lines = []
    for tool in tools:
        lines.append(f"{tool.name}: {' '.join(tool.description.split())}")
        for name, schema in tool.schema.get("properties", {}).items():
            optional = "" if name in tool.schema.get("required", ()) else ", optional"
            lines.append(f"- {name} ({_kind(schema)}{optional}) {schema.get('description', '')}".rstrip())
    return "\n".join(lines)


def _kind(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return " or ".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if isinstance(schema.get("items"), dict):
        return f"list of {_kind(schema['items'])}"
    if schema.get("properties"):
        return (
            "{" + ", ".join(f"{name}: {_kind(inner)}" for name, inner in schema["properties"].items()) + "}"
        )
    return str(schema.get("type", "any"))


def call_grammar(tools: Iterable[Tool], otherwise: str) -> str:
    """A valid call to one of the tools, or `otherwise`, which is a Lark expression."""
    rules, choices = [], [otherwise]
    for index, tool in enumerate(tools):
        schema = _closed(tool.schema)
        opening = json.dumps(f'{{"action": {json.dumps(tool.name)}, "action_input": ')
        choices.append(f'{opening} input_{index} "}}"')
        rules.append(f"input_{index}: %json {json.dumps({**schema, 'x-guidance': _LAYOUT})}")
    return "\n".join([f"start: {' | '.join(choices)}", *rules])


def call_schema(tools: Iterable[Tool]) -> dict[str, Any]:
    """A valid call or "none", for a server that takes a schema and no grammar."""
    calls = [{"action": {"const": tool.name}, "action_input": tool.schema} for tool in tools]
    choices = [*calls, {"action": {"const": NO_TOOL}}]
    return {"anyOf": [_closed({"properties": one, "required": list(one)}) for one in choices]}


def _closed(schema: dict[str, Any]) -> dict[str, Any]:
    """No fields but those declared, and the required ones first, so that the rest can be left off."""
    if isinstance(schema.get("items"), dict):
        return {**schema, "items": _closed(schema["items"])}
    if "properties" not in schema:
        return schema
    required = [name for name in schema.get("required", ()) if name in schema["properties"]]
    properties = {name: _closed(schema["properties"][name]) for name in [*required, *schema["properties"]]}
    return {
        **schema,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
