"""The pieces of the JSON schemas that a model's reply is held to."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from camel_core.models.connection import Sampling
from camel_core.workspace.words import sentences

Schema = dict[str, Any]
TEXT = {"type": "string"}
# More would make the grammar too large to enforce.
MOST_SENTENCES = 60
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def record(required: Schema, optional: Schema | None = None) -> Schema:
    fields = required | (optional or {})
    return {"type": "object", "properties": fields, "required": list(required), "additionalProperties": False}


def array(element: Schema, **bounds: int) -> Schema:
    return {"type": "array", "items": element, **bounds}


def one_of(words: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def a_sentence_of(texts: Iterable[str]) -> Schema:
    """Builds the schema of a quote: one of the texts' last sentences, or nothing if they have none.

    Left free, a small model gives its own words as the quote.
    """
    found = list(dict.fromkeys(sentence for text in texts for sentence in sentences(text)))
    return one_of(found[-MOST_SENTENCES:] or [""])


def json_sampling(
    exact: Schema, max_tokens: int | None, looser: Schema | None = None, temperature: float = 0
) -> Sampling:
    """Returns sampling that holds a local model to the `exact` schema, and a server to any `looser` one."""
    grammar = f"start: %json {json.dumps({**exact, 'x-guidance': _LAYOUT})}"
    return Sampling(temperature, max_tokens, schema=looser or exact, grammar=grammar)
