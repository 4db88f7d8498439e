"""What each service turns down with 400, after its docs. Each rule gives the service's words, or nothing."""

import json
import re
from hashlib import sha256

from tests.providers import protocols
from tests.providers.protocols import REDACTED

THOUGHTS = ("thinking", "redacted_thinking")


def blocks_of(content):
    """Text alone is one block, and a mark for the cache is no part of one."""
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [{name: value for name, value in one.items() if name != "cache_control"} for one in blocks]


def signature_for(body, messages, answer_is_redacted=False):
    """Claude binds its thinking to the system prompt, the tools and the messages before it."""
    said = [[one for one in blocks_of(m["content"]) if one["type"] not in THOUGHTS] for m in messages]
    prefix = json.dumps([blocks_of(body.get("system", [])), body.get("tools"), said], sort_keys=True)
    return f"{protocols.SIGNATURE}{sha256(prefix.encode()).hexdigest()[:8]}{'r' * answer_is_redacted}"


def anthropic(request):
    body = request.body
    version = body.get("anthropic_version") or request.headers["anthropic-version"]
    if "temperature" in body and version not in ("2023-06-01", "vertex-2023-10-16"):
        return "temperature: Extra inputs are not permitted"
    for index, tool in enumerate(body.get("tools", [])):
        if not all(re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", key) for key in tool["input_schema"]["properties"]):
            return f"tools.{index}.input_schema.properties: Property keys should match the pattern"
        if any(isinstance(part.get("items"), list) for part in parts_of(tool)):
            return f"tools.{index}.input_schema: JSON schema is invalid. It must match draft 2020-12."
        if tool["input_schema"].keys() & {"oneOf", "allOf", "anyOf"}:
            return f"tools.{index}.input_schema does not support oneOf, allOf, or anyOf at the top level"
    schema = body.get("output_config", {}).get("format", {}).get("schema")
    optional = sum(
        len(part.get("properties", {}).keys() - part.get("required", [])) for part in parts_of(schema)
    )
    if optional > 24:
        return f"Schemas contains too many optional parameters ({optional}) (limit: 24)."
    for index, message in enumerate(body["messages"]):
        blocks = blocks_of(message["content"])
        has_redacted = {"type": "redacted_thinking", "data": REDACTED} in blocks
        for signature in (one.get("signature", "") for one in blocks if one["type"] == "thinking"):
            where = f"messages.{index}.content.0"
            if signature.endswith("r") and not has_redacted:
                return (
                    f"{where}: `thinking` or `redacted_thinking` blocks in the latest assistant message "
                    "cannot be modified."
                )
            if signature != signature_for(body, body["messages"][:index], has_redacted):
                return (
                    f"{where}: Invalid `signature` in `thinking` block. The block is bound to a different "
                    "conversation. The `system` prompt does not match."
                )
    return ""


def gemini(request):
    if "candidateCount" in request.body.get("generationConfig", {}):
        return "candidate_count is not supported by this model."
    for tool in request.body.get("tools", []):
        for function in tool["functionDeclarations"]:
            if not (function["name"][0].isalpha() or function["name"][0] == "_"):
                return "Invalid function name. Must start with a letter or an underscore."
            # `parameters` takes a part of OpenAPI, in which a list must say what it holds.
            if any(
                part.get("type") == "ARRAY" and not part.get("items")
                for part in parts_of(function.get("parameters"))
            ):
                return "function_declarations[0].parameters: items: missing field."
    if "/gemini-2" in request.path:
        return ""
    for turn in reversed(request.body["contents"]):
        calls = [part for part in turn["parts"] if "functionCall" in part]
        if calls and "thoughtSignature" not in calls[0]:
            return "Function call is missing a thought_signature in functionCall parts."
        if turn["role"] == "user" and "text" in turn["parts"][0]:
            break
    return ""


def parts_of(value):
    """Every object within a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from parts_of(inner)


def openai(request):
    """For both of its APIs."""
    body = request.body
    for tool in body.get("tools", []):
        schema = tool.get("function", tool)["parameters"]
        if schema.keys() & {"oneOf", "anyOf", "allOf", "enum", "const", "not"}:
            return (
                "Invalid schema for function: schema must not have 'oneOf'/'anyOf'/'allOf' at the top level."
            )
        if any(part.get("type") == "array" and "items" not in part for part in parts_of(schema)):
            return "Invalid schema for function: array schema missing items."
    effort = body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")
    if body["model"].startswith("gpt-6") and effort != "none" and body.get("temperature", 1) != 1:
        return "Unsupported value: 'temperature'. Only the default (1) value is supported."
    wanted = body.get("response_format", {}).get("json_schema") or body.get("text", {}).get("format", {})
    fault = _fault_for_strict(wanted["schema"]) if wanted.get("strict") else ""
    return fault and f"Invalid schema for response_format: {fault}"


def _fault_for_strict(schema):
    if schema.get("type") != "object":
        return "schema must be a JSON Schema of 'type: \"object\"'."
    for part in parts_of(schema):
        fields, values = part.get("properties", {}), part.get("enum", [])
        if "object" in part.get("type", ""):
            if part.get("additionalProperties") is not False:
                return "'additionalProperties' is required to be supplied and to be false."
            if set(part.get("required", [])) != set(fields):
                return "'required' is required to include every key."
        if len(values) > 1000:
            return "Expected at most 1000 enum values in total."
        if set("".join(map(str, [*fields, *values]))) & set('"\n'):
            return '" is not allowed in string literals for structured outputs (strict=true).'
    return ""


RULES = {
    protocols.anthropic: anthropic,
    protocols.gemini: gemini,
    protocols.openai: openai,
    protocols.responses: openai,
}
