"""Spells the names of tools and their arguments as every provider allows, and reads them back."""

import re
from dataclasses import replace
from typing import Any

from camel_core.replies.tool_calls import ToolCall
from camel_core.tools.tool import Tool

LONGEST_NAME = 64


def _native_name(name: str) -> str:
    """Spells a name with plain characters only, and with a letter or "_" first."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if not plain or plain[0] in "-0123456789":
        plain = f"_{plain}"
    return plain[:LONGEST_NAME]


def by_native_name(tools: dict[str, Tool]) -> dict[str, Tool]:
    return {_native_name(name): tool for name, tool in tools.items()}


def _renamed_arguments(tool: Tool) -> dict[str, str]:
    """Maps each argument name that a provider would reject to a valid one, numbered to be unique."""
    return {
        name: f"{_native_name(name)[: LONGEST_NAME - 4]}_{number}"
        for number, name in enumerate(tool.schema["properties"], 1)
        if _native_name(name) != name
    }


def native_schema(tool: Tool) -> dict[str, Any]:
    """Returns a tool's schema with valid argument names. A renamed one keeps its real name as its title."""
    renamed = _renamed_arguments(tool)
    if not renamed:
        return tool.schema
    properties = {}
    for name, field in tool.schema["properties"].items():
        is_titled = name in renamed and isinstance(field, dict)
        properties[renamed.get(name, name)] = field | {"title": name} if is_titled else field
    required = [renamed.get(name, name) for name in tool.schema.get("required", ())]
    return tool.schema | {"properties": properties, "required": required}


def with_real_names(call: ToolCall, tools: dict[str, Tool]) -> ToolCall:
    """Restores the real names of the tool and its arguments in a native call."""
    tool = by_native_name(tools).get(call.name) or tools.get(call.name)
    if not tool:
        return call
    if not isinstance(call.arguments, dict):
        return replace(call, name=tool.name)
    real = {new: old for old, new in _renamed_arguments(tool).items()}
    arguments = {real.get(key, key): value for key, value in call.arguments.items()}
    return replace(call, name=tool.name, arguments=arguments)
