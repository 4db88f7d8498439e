"""Finds JSON objects in a model's prose. It forgives quoting and commas, and accepts no unfinished one."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

# A brace, any comments, and the first field's name with its colon.
_OBJECT_START = re.compile(r"""\{\s*(?:(?://[^\n]*\n|/\*.*?\*/)\s*)*(?:"[^"\n]*"|'[^'\n]*'|\w+)\s*:""")
# A string, a comment, a brace, or a quotation mark that is never closed.
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|//[^\n]*|/\*.*?\*/|["'{}]""", re.S)
# A field's text, up to the quotation mark that the next field or the end of an object follows.
_TEXT_OF_A_FIELD = re.compile(
    r"""("\s*+:\s*+")((?:\\.|[^\\])*?)(?="\s*+(?:,\s*+"\w++"\s*+:|\}\s*+(?:[,\]}]|\Z))|\\?\Z)""", re.S
)
# json5 is written in Python and slow, and a reply with more candidates than this is noise.
_MAX_LENIENT_CHARACTERS = 20_000
_MAX_CANDIDATES = 50

Model = TypeVar("Model", bound=BaseModel)


def objects(text: str, bare_quotes: bool = False) -> Iterator[dict[str, Any] | str]:
    """Yields each outermost object, or its source text where it is cut or cannot be read.

    `bare_quotes` also forgives quotation marks inside a text. That is a guess, so it is not for tool calls.
    """
    position = 0
    for _ in range(_MAX_CANDIDATES):
        opening = _OBJECT_START.search(text, position)
        if not opening:
            return
        start = opening.start()
        end = _end_of_object(text, start)
        source = text[start:end]
        value = _parse(source) if end else None
        if value is None and bare_quotes:
            value = _with_bare_quotes(text[start:])
        yield source if value is None else value
        if not end:
            return
        position = end


def _end_of_object(text: str, start: int) -> int | None:
    """Returns the position after the brace that closes the one at `start`, or None if none does."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] in ('"', "'"):  # a string that is never closed
            return None
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None


def _parse(source: str) -> dict[str, Any] | None:
    """Reads an object as JSON, JSON5 or a Python literal, whichever works first."""
    for parser in (lambda text: json.loads(text, strict=False), _json5, _python_literal):
        try:
            # The round trip leaves only what JSON and UTF-8 can hold.
            value = json.loads(json.dumps(parser(source), allow_nan=False, ensure_ascii=False).encode())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
        return value if isinstance(value, dict) else None
    return None


def _with_bare_quotes(text: str) -> dict[str, Any] | None:
    """Reads an object whose texts have unescaped quotation marks.

    It reads up to the last brace and takes no field twice, so that quoted words cannot pass for fields.
    """

    def escaped(field: re.Match[str]) -> str:
        """Escapes each quotation mark in the field's text that is not escaped yet."""
        opening, value = field.groups()
        return opening + re.sub(r'(\\.)|"', lambda found: found[1] or r"\"", value, flags=re.S)

    def refuse_duplicates(fields: list[tuple[str, Any]]) -> None:
        if len(dict(fields)) < len(fields):
            raise ValueError

    up_to_last_brace = text[: text.rfind("}") + 1]
    source = _TEXT_OF_A_FIELD.sub(escaped, up_to_last_brace[:_MAX_LENIENT_CHARACTERS])
    try:
        json.loads(source, strict=False, object_pairs_hook=refuse_duplicates)
    except (ValueError, RecursionError):
        return None
    return _parse(source)


def _json5(source: str) -> Any:
    import json5

    return json5.loads(source[:_MAX_LENIENT_CHARACTERS])


def _python_literal(source: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(source)


# For a field with fixed values. Claude keeps to a schema's values, but not always to their case.
ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def structured(text: str, kind: type[Model]) -> Model | None:
    """Returns the first object in the text that is a valid `kind`."""
    for found in objects(text, bare_quotes=True):
        try:
            return kind.model_validate(found)
        except ValidationError:
            continue
    return None


def fields_so_far(reply: str) -> dict[str, Any]:
    """Reads a JSON object that is still being written, for a preview. Empty if it cannot be read yet."""
    from langchain_core.utils.json import parse_partial_json

    try:
        return dict(parse_partial_json(reply[reply.index("{") :]))
    except (ValueError, TypeError, RecursionError):
        return {}
