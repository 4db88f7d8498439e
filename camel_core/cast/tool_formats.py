"""Tools as a model is told of them, and the grammar that holds it to valid calls."""

import json
from collections.abc import Iterable
from typing import Any

from camel_core.tools.tool import Tool

_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}
# What stands before and after a call's arguments: bare, in a fence, and as many models were trained.
_CALL_FORMS = [
    ('{"action": NAME, "action_input": ', "}"),
    ('```json\n{"action": NAME, "action_input": ', "}\n```"),
    ('<tool_call>\n{"name": NAME, "arguments": ', "}\n</tool_call>"),
]
# Any text that does not open as a call.
_WORDS = r'/\S(?s:.*)/ & ~/((```json\n)?\{"action":|<tool_call>)(?s:.*)/'


def describe(tools: Iterable[Tool]) -> str:
    """Lists the tools and their arguments, in far fewer tokens than their schemas take."""
    lines = []
    for tool in tools:
        lines.append(f"{tool.name}: {' '.join(tool.description.split())}")
        for name, schema in tool.schema.get("properties", {}).items():
            optional = "" if name in tool.schema.get("required", ()) else ", optional"
            lines.append(
                f"- {name} ({_type_name(schema)}{optional}) {schema.get('description', '')}".rstrip()
            )
    return "\n".join(lines)


def _type_name(schema: dict[str, Any]) -> str:
    """Names an argument's type in a few words, such as "list of string"."""
    if "enum" in schema:
        return " or ".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(map(_type_name, filter(None, branches)))
    if isinstance(schema.get("items"), dict):
        return f"list of {_type_name(schema['items'])}"
    if schema.get("properties"):
        fields = [f"{name}: {_type_name(field)}" for name, field in schema["properties"].items()]
        return "{" + ", ".join(fields) + "}"
    return str(schema.get("type", "any"))


def reply_grammar(tools: Iterable[Tool]) -> str:
    """Builds a Lark grammar for any reply, in which one that opens as a call must be a valid call."""
    choices, rules = ["WORDS"], [f"WORDS: {_WORDS}"]
    for index, tool in enumerate(tools):
        schema = {**_closed(tool.schema), "x-guidance": _LAYOUT}
        rules.append(f"input_{index}: %json {json.dumps(schema)}")
        for opening, closing in _CALL_FORMS:
            named = opening.replace("NAME", json.dumps(tool.name))
            choices.append(f"{json.dumps(named)} input_{index} {json.dumps(closing)}")
    return "\n".join([f"start: {' | '.join(choices)}", *rules])


def _closed(schema: dict[str, Any]) -> dict[str, Any]:
    """Returns a copy of a JSON schema that forbids undeclared fields, at every depth.

    The fields stay in the order that the model is shown, since a grammar accepts them only in schema order.
    """
    if isinstance(schema.get("items"), dict):
        return {**schema, "items": _closed(schema["items"])}
    if "properties" not in schema:
        return schema
    required = [name for name in schema.get("required", ()) if name in schema["properties"]]
    properties = {name: _closed(field) for name, field in schema["properties"].items()}
    return {
        **schema,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
