"""The values in a JSON or JSON Lines file."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from camel_core.errors import InputError

_NOT_SPACE = re.compile(r"\S")
# A line that starts with a bracket, or the end of the text.
_NEXT_RECORD = re.compile(r"\n(?=[{\[])|\Z")


def json_values(
    text: str, name: str, objects: Callable[[list[tuple[str, Any]]], Any] | None = None
) -> Iterator[tuple[int, Any]]:
    """Yields (line number, value) for each top-level value. `objects` is json's `object_pairs_hook`.

    A broken first value raises InputError. A later one is yielded as that error, and reading goes on.
    """
    decoder = json.JSONDecoder(object_pairs_hook=objects)
    if not (first := _NOT_SPACE.search(text)):
        raise InputError(f"{name} is not valid JSON: it is empty. Save or export it again.")
    try:
        value, start = decoder.raw_decode(text, first.start())
    except (ValueError, RecursionError) as error:
        raise _input_error(error, name, 1) from None
    yield text.count("\n", 0, first.start()) + 1, value
    line = text.count("\n", 0, start) + 1
    # The parser counts lines from the top for each error, so the rest is handed to it in parts.
    for border in _NEXT_RECORD.finditer(text, start):
        part = text[start : border.start()]
        yield from _values_in(part, line, decoder, name)
        start, line = border.end(), line + part.count("\n") + 1


def _values_in(part: str, first_line: int, decoder: json.JSONDecoder, name: str) -> Iterator[tuple[int, Any]]:
    """Yields the values in one part of a file, up to the first broken one."""
    line, start, end = first_line, 0, 0
    while match := _NOT_SPACE.search(part, end):
        line += part.count("\n", start, match.start())
        start = match.start()
        try:
            value, end = decoder.raw_decode(part, start)
        except (ValueError, RecursionError) as error:
            value, end = _input_error(error, name, first_line), len(part)
        yield line, value


def _input_error(error: Exception, name: str, first_line: int) -> InputError:
    """Turns the parser's error, in a part that starts at `first_line`, into advice for a person."""
    if not isinstance(error, json.JSONDecodeError):
        return InputError(f"{name} is not valid JSON: a value is nested too deeply or too long. Repair it.")
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    # Python 3.13 points at a trailing comma, and earlier versions at the bracket after it.
    is_at_a_comma = before.endswith(",") or rest.startswith(",")
    if rest.startswith(("//", "/*", "#")):
        advice = "Remove the comment there."
    elif rest.startswith(tuple("'‘“”„")):
        advice = 'Use straight double quotes (") there.'
    elif is_at_a_comma and rest.removeprefix(",").lstrip().startswith(("]", "}")):
        advice = "Remove the comma before the closing bracket."
    elif not rest or error.msg.startswith("Unterminated"):
        advice = "It ends too early there, so save or export it again."
    else:
        advice = "Check the commas, quotes and brackets there."
    return InputError(f"{name} is not valid JSON at line {first_line + error.lineno - 1}. {advice}")
