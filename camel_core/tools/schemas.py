"""Reading the JSON schema of a tool's arguments."""

import json
from typing import Any


def _types(schema: Any) -> set[str]:
    """The JSON types that a schema allows. One that does not say allows text."""
    if not isinstance(schema, dict):
        return {"string"}
    if kind := schema.get("type"):
        return {kind} if isinstance(kind, str) else set(kind)
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return set().union(*map(_types, branches))
    fixed = schema.get("enum") or [schema.get("const", "")]
    return {"string" if isinstance(value, str) else "other" for value in fixed}


def as_typed(value: Any, schema: Any) -> Any:
    """Text that may not be text is read as the value that it spells."""
    if not isinstance(value, str) or "string" in (types := _types(schema)):
        return value
    try:
        spelled = json.loads(value.lower() if "boolean" in types else value)
        return json.loads(json.dumps(spelled, allow_nan=False, ensure_ascii=False).encode())
    except (ValueError, RecursionError):
        return value


def flattened(schema: Any) -> Any:
    """With the parts of each allOf merged in, so that prompts and grammars see what they declare."""
    if not isinstance(schema, dict):
        return schema
    flat = {key: value for key, value in schema.items() if key != "allOf"}
    if "properties" in flat:
        flat["properties"] = {name: flattened(inner) for name, inner in flat["properties"].items()}
    if "items" in flat:
        flat["items"] = flattened(flat["items"])
    for part in map(flattened, schema.get("allOf", ())):
        clashes = not isinstance(part, dict)
        for key, value in {} if clashes else part.items():
            if key == "required":
                flat[key] = list(dict.fromkeys([*flat.get(key, ()), *value]))
            elif key == "properties":
                own = flat.get(key, {})
                both = {name: flattened({"allOf": [own[name], value[name]]}) for name in own if name in value}
                flat[key] = own | value | both
            elif flat.setdefault(key, value) != value and key not in ("title", "description"):
                clashes = True
        if clashes:
            flat["allOf"] = [*flat.get("allOf", ()), part]
    return flat
