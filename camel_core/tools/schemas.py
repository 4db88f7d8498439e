"""Checks a tool's arguments against its JSON schema, and writes that schema out in full."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from camel_core.text import shorten

# References are written out to this depth, or until the schema is this long.
MAX_DEPTH, MAX_CHARACTERS = 8, 20_000
# The keywords that hold a schema or a list of them, and those that hold them by name.
_BRANCHES = ("allOf", "anyOf", "oneOf", "if", "then", "else")
_SUBSCHEMA_KEYS = {*_BRANCHES, "not", "items", "prefixItems", "additionalItems", "unevaluatedItems"}
_SUBSCHEMA_KEYS |= {"contains", "additionalProperties", "unevaluatedProperties", "propertyNames"}
_PROPERTIES, _DEPENDENCIES = ("properties", "patternProperties"), ("dependentSchemas", "dependencies")
_REFERENCE_KEYS = {"$ref", "$defs", "definitions", "$id", "$anchor"}


def _types(schema: Any) -> set[str]:
    """Returns the JSON types that a schema allows. One that does not say allows text."""
    if not isinstance(schema, dict):
        return {"string"}
    if kind := schema.get("type"):
        return {kind} if isinstance(kind, str) else set(kind)
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return set().union(*map(_types, branches))
    allowed_values = schema.get("enum") or [schema.get("const", "")]
    return {"string" if isinstance(value, str) else "other" for value in allowed_values}


def as_typed(value: Any, schema: Any) -> Any:
    """Parses a string as JSON, such as "3" as 3, if the schema does not allow a string."""
    if not isinstance(value, str):
        return value
    types = _types(schema)
    if "string" in types:
        return value
    try:
        parsed = json.loads(value.lower() if "boolean" in types else value)
        json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()  # raises for what cannot be logged
    except (ValueError, RecursionError):
        return value
    return parsed


def _validator_class(schema: dict[str, Any]) -> Any:
    """Returns the validator class for the schema's draft, whether `$schema` has http or https."""
    from jsonschema.validators import Draft202012Validator, extend, validator_for

    address = str(schema.get("$schema", "")).partition("//")[2]
    over_https = validator_for({"$schema": f"https://{address}"}, default=Draft202012Validator)
    validator = validator_for({"$schema": f"http://{address}"}, default=over_https)
    keywords = {"multipleOf": _check_multiple, "pattern": _check_pattern}
    return extend(validator, keywords)  # type: ignore[no-untyped-call]


def _check_pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[Exception]:
    """Checks a text against a pattern. One that only JavaScript can read is left to the tool."""
    from jsonschema import Draft202012Validator

    with suppress(re.error):
        yield from Draft202012Validator.VALIDATORS["pattern"](validator, pattern, value, schema)


def _check_multiple(validator: Any, step: float, value: Any, schema: Any) -> Iterator[Exception]:
    """Checks `multipleOf` in decimals. In floats, 19.99 is no multiple of 0.01."""
    from jsonschema import ValidationError

    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


def fault_in(arguments: Any, declared: dict[str, Any], flat: dict[str, Any]) -> str:
    """Returns what is wrong with the arguments, or "". `flat` is the `declared` schema, flattened."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # The default registry would fetch what a reference names.
    validators = [_validator_class(declared)(declared, registry=Registry())]
    try:
        # A bare {"type": "object"} takes any name.
        if any(part.keys() & set(_PROPERTIES) for part in _parts(flattened(declared))):
            validators.append(Draft202012Validator(_only_known_names(flat)))
        error = best_match(error for validator in validators for error in validator.iter_errors(arguments))
    except re.error:  # JavaScript's syntax in `patternProperties` leaves all the checking to the tool
        return ""
    except Unresolvable as missing:
        return f"the tool: its schema refers to {shorten(missing.ref, 100)}, which is outside itself"
    except Exception as failure:  # jsonschema raises all kinds for a wrong schema
        return f"the tool: its schema is not valid ({shorten(str(failure), 100)})"
    if not error:
        return ""
    return f"{'.'.join(map(str, error.absolute_path)) or 'the input'}: {shorten(error.message, 300)}"


def _only_known_names(schema: dict[str, Any]) -> dict[str, Any]:
    """Returns a schema that rejects undeclared property names, unless `schema` has a rule for those."""
    parts = list(_parts(schema))
    if any(part.keys() & {"additionalProperties", "unevaluatedProperties"} for part in parts):
        return {"type": "object"}
    names = {key: {name: True for part in parts for name in part.get(key, {})} for key in _PROPERTIES}
    names["properties"] |= {name: True for part in parts for name in part.get("required", ())}
    # With an empty patternProperties, the error message would mention regexes.
    declared = {key: found for key, found in names.items() if found}
    return {"type": "object", **declared, "additionalProperties": False}


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    """Yields the schema and its branches (allOf, if, and so on), which all describe the same object."""
    if isinstance(schema, list):
        for branch in schema:
            yield from _parts(branch)
    elif isinstance(schema, dict):
        yield schema
        for key in _BRANCHES:
            yield from _parts(schema.get(key))
        for key in _DEPENDENCIES:
            yield from _parts(list(schema.get(key, {}).values()))


def flattened(schema: dict[str, Any]) -> dict[str, Any]:
    """Inlines each $ref and merges each allOf, so that prompts and grammars see the whole schema.

    A reference that is recursive, too deep or external becomes a looser schema.
    """
    flat = _Flattener(schema, depth=1).flatten()
    if '"$ref"' in json.dumps(schema, default=str):
        for depth in range(2, MAX_DEPTH + 1):
            deeper = _Flattener(schema, depth).flatten()
            if len(json.dumps(deeper, default=str)) > MAX_CHARACTERS:
                break
            flat = deeper
    return flat


class _Flattener:
    """Inlines one schema's references, following at most `depth` of them in a row."""

    def __init__(self, schema: dict[str, Any], depth: int) -> None:
        from referencing.jsonschema import specification_with

        self._schema, self._depth = schema, depth
        validator = _validator_class(schema)
        self._address = validator.ID_OF(validator.META_SCHEMA)
        self._draft = specification_with(self._address)
        self._allows_ref_siblings = "$vocabulary" in validator.META_SCHEMA  # from draft 2019-09 on

    def flatten(self) -> dict[str, Any]:
        from referencing import Registry

        resolver = Registry().resolver_with_root(self._draft.create_resource(self._schema))
        flat: dict[str, Any] = self._visit(self._schema, resolver, (id(self._schema),))
        # The grammars know each draft only by its exact address.
        return flat | {"$schema": self._address} if "$schema" in self._schema else flat

    def _visit(self, part: Any, resolver: Any, chain: tuple[int, ...]) -> Any:
        """Flattens one part. `chain` has the ids of the schemas whose references led here."""
        if isinstance(part, list):
            return [self._visit(inner, resolver, chain) for inner in part]
        if not isinstance(part, dict):
            return {} if part is True else part
        resolver = resolver.in_subresource(self._draft.create_resource(part))
        ref_targets = []
        if isinstance(part.get("$ref"), str):
            ref_targets.append(self._follow(part["$ref"], resolver, chain))
            if not self._allows_ref_siblings:
                part = _only(part, "description", "default")
        flat = {key: value for key, value in part.items() if key not in _REFERENCE_KEYS}
        for key in flat.keys() & _SUBSCHEMA_KEYS:
            flat[key] = self._visit(flat[key], resolver, chain)
        for key in flat.keys() & {*_PROPERTIES, *_DEPENDENCIES}:
            named = flat[key].items() if isinstance(flat[key], dict) else ()
            flat[key] = {
                name: self._visit(inner, resolver, chain) for name, inner in named if inner is not False
            }
        return _merge_all(flat, [*ref_targets, *flat.pop("allOf", ())])

    def _follow(self, reference: str, resolver: Any, chain: tuple[int, ...]) -> Any:
        """Flattens a reference's target. A recursive or too deep one keeps only its type and description."""
        from referencing.exceptions import Unresolvable

        try:
            found = resolver.lookup(reference)
        except Unresolvable:
            return {}
        target = found.contents
        if isinstance(target, dict) and (id(target) in chain or len(chain) > self._depth):
            target = _only(target, "type", "enum", "description")
        return self._visit(target, found.resolver, (*chain, id(target)))


def _only(schema: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: schema[key] for key in keys if key in schema}


def _merge_all(flat: dict[str, Any], parts: list[Any]) -> dict[str, Any]:
    """Merges the parts into `flat`, and returns it. A part that conflicts is also kept in an allOf."""
    for part in parts:
        if not isinstance(part, dict) or not _merge(flat, part):
            flat["allOf"] = [*flat.get("allOf", ()), part]
    return flat


def _merge(flat: dict[str, Any], part: dict[str, Any]) -> bool:
    """Adds a part's keywords to `flat`, and returns False if any of them conflicts."""
    agrees = True
    for key, value in part.items():
        if key == "required" and isinstance(value, list):
            flat[key] = list(dict.fromkeys([*flat.get(key, ()), *value]))
        elif key == "properties":
            earlier = flat.get(key, {})
            shared = {name: _merge_all({}, [earlier[name], value[name]]) for name in earlier if name in value}
            flat[key] = earlier | value | shared
        elif flat.setdefault(key, value) != value and key not in ("title", "description", "default"):
            agrees = False
    return agrees
