"""The pieces of the JSON schemas that a model's reply is held to."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from camel_core.models.connection import Sampling
from camel_core.workspace.words import sentences

Schema = dict[str, Any]
TEXT = {"type": "string"}
# These keep the grammar small, and a quote within the reply's cap.
MOST_SENTENCES = 60
LONGEST_QUOTE = 300
_LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def record(required: Schema, optional: Schema | None = None) -> Schema:
    fields = required | (optional or {})
    return {"type": "object", "properties": fields, "required": list(required), "additionalProperties": False}


def array(element: Schema, **bounds: int) -> Schema:
    return {"type": "array", "items": element, **bounds}


def one_of(words: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(words)}


def a_sentence_of(texts: Iterable[str], may_be_empty: bool = False) -> Schema:
    """Builds the schema of a quote: one of the texts' last sentences, or the start of a long one.

    Left free, a small model gives its own words as the quote.
    """
    found = [sentence for text in texts for sentence in sentences(text) if any(map(str.isalnum, sentence))]
    quotes = [textwrap.wrap(sentence, LONGEST_QUOTE)[0] for sentence in found[-MOST_SENTENCES:]]
    return one_of(list(dict.fromkeys([*quotes, ""] if may_be_empty or not quotes else quotes)))


def json_sampling(
    exact: Schema, max_tokens: int | None, looser: Schema | None = None, temperature: float = 0
) -> Sampling:
    """Returns sampling that holds a local model to the `exact` schema, and a server to any `looser` one."""
    grammar = f"start: %json {json.dumps({**exact, 'x-guidance': _LAYOUT})}"
    return Sampling(temperature, max_tokens, schema=looser or exact, grammar=grammar)
