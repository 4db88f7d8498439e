"""Tools as a model is told of them, and the grammar or schema that holds it to valid calls."""

import json
from collections.abc import Iterable
from typing import Any

from camel_core.replies.tool_calls import NO_TOOL
from camel_core.tools.tool import Tool

_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}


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
