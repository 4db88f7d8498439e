"""The pieces of the JSON schemas that a model's reply is held to."""

import json
from collections.abc import Sequence
from typing import Any

from camel_core.models.connection import Sampling

Schema = dict[str, Any]
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def record(required: Schema, optional: Schema | None = None) -> Schema:
    fields = required | (optional or {})
    return {"type": "object", "properties": fields, "required": list(required), "additionalProperties": False}


def array(element: Schema, **bounds: int) -> Schema:
    return {"type": "array", "items": element, **bounds}


def one_of(words: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def json_sampling(exact: Schema, max_tokens: int, looser: Schema | None = None) -> Sampling:
    """Returns sampling that holds a local model to the `exact` schema, and a server to any `looser` one."""
    grammar = f"start: %json {json.dumps({**exact, 'x-guidance': _LAYOUT})}"
    return Sampling(0, max_tokens, schema=looser or exact, grammar=grammar)
