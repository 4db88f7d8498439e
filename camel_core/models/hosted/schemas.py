"""The parts of JSON Schema that OpenAI and Claude take."""

import json
from dataclasses import replace
from typing import Any

from camel_core.models.connection import Sampling

_STRICT_KEYWORDS = set("type enum title description items properties required additionalProperties".split())
# OpenAI limits the total length of a longer enum.
_LONGEST_STRICT_ENUM = 250
_BRANCHES = ("allOf", "anyOf", "oneOf")
_REFUSED_AT_THE_TOP = {*_BRANCHES, "enum", "const", "not"}


def can_be_strict(schema: dict[str, Any]) -> bool:
    """Tells whether OpenAI can enforce a schema: an object of plain types, with every field required."""
    return schema.get("type") == "object" and _is_strict(schema)


def _is_strict(schema: Any) -> bool:
    """Whether a schema and all its parts keep to what OpenAI's strict mode can enforce."""
    if not isinstance(schema, dict) or not isinstance(schema.get("type"), str):
        return False
    fields, values = schema.get("properties", {}), schema.get("enum", [])
    if schema.keys() - _STRICT_KEYWORDS or len(values) > _LONGEST_STRICT_ENUM:
        return False
    # OpenAI's grammar has no way to escape these in a name or a fixed value.
    if any('"' in str(literal) or "\n" in str(literal) for literal in [*fields, *values]):
        return False
    if schema["type"] == "array":
        return _is_strict(schema.get("items"))
    if schema["type"] == "object":
        requires_all = set(schema.get("required", ())) == set(fields)
        return (
            requires_all
            and schema.get("additionalProperties") is False
            and all(map(_is_strict, fields.values()))
        )
    return True


def with_plain_tools(sampling: Sampling) -> Sampling:
    """Loosens the tools' schemas, since one that a provider turns down fails the whole request.

    A call's arguments are still checked against the tool's own schema before it runs.
    """
    tools = json.loads(json.dumps(list(sampling.tools)), object_hook=_with_items)
    for tool in tools:
        tool["function"]["parameters"] = _merge_branches(tool["function"]["parameters"])
    return replace(sampling, tools=tools)


def _with_items(schema: dict[str, Any]) -> dict[str, Any]:
    """Gives an array's schema a single schema under `items`, which OpenAI and Claude both require."""
    kind = schema.get("type")
    if kind == "array" or (isinstance(kind, list) and "array" in kind):
        if isinstance(schema.get("items"), list):  # a tuple, as drafts before 2020 write it
            schema["prefixItems"] = schema.pop("items")
        schema.setdefault("items", {})
    return schema


def _merge_branches(schema: dict[str, Any]) -> dict[str, Any]:
    """Replaces the schema's top-level alternatives by one object that has the properties of them all."""
    properties = dict(schema.get("properties", {}))
    for keyword in _BRANCHES:
        for branch in schema.get(keyword, ()):
            if not isinstance(branch, dict):
                continue
            for name, option in _merge_branches(branch)["properties"].items():
                if properties.setdefault(name, option) != option:
                    properties[name] = {"anyOf": [properties[name], option]}
    kept = {keyword: value for keyword, value in schema.items() if keyword not in _REFUSED_AT_THE_TOP}
    return kept | {"properties": properties}
