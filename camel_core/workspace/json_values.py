"""The values in a JSON or JSON Lines file."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from camel_core.errors import InputError

_NOT_SPACE = re.compile(r"\S")
_NEXT_RECORD = re.compile(r"\n(?=[{\[])|\Z")


def json_values(
    text: str, name: str, objects: Callable[[list[tuple[str, Any]]], Any] | None = None
) -> Iterator[tuple[int, Any]]:
    """Each value with its line, one at a time. `objects` makes an object from its pairs.

    A broken first value is raised. A later one is given as an InputError, and reading goes on below it.
    """
    decoder = json.JSONDecoder(object_pairs_hook=objects)
    if not (first := _NOT_SPACE.search(text)):
        raise InputError(f"{name} is not valid JSON: it is empty. Save or export it again.")
    try:
        value, start = decoder.raw_decode(text, first.start())
    except (ValueError, RecursionError) as error:
        raise _fault(error, name, 1) from None
    yield text.count("\n", 0, first.start()) + 1, value
    line = text.count("\n", 0, start) + 1
    # The parser counts lines from the top for each error, so the rest is handed to it in parts.
    for border in _NEXT_RECORD.finditer(text, start):
        part, top, at, start = text[start : border.start()], line, 0, border.end()
        counted = 0
        while found := _NOT_SPACE.search(part, at):
            line, counted = line + part.count("\n", counted, found.start()), found.start()
            try:
                value, at = decoder.raw_decode(part, found.start())
            except (ValueError, RecursionError) as error:
                value, at = _fault(error, name, top), len(part)
            yield line, value
        line = top + part.count("\n") + 1


def _fault(error: Exception, name: str, top: int) -> InputError:
    if not isinstance(error, json.JSONDecodeError):
        return InputError(f"{name} is not valid JSON: a value is nested too deeply or too long. Repair it.")
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if rest.startswith(("//", "/*", "#")):
        advice = "Remove the comment there."
    elif rest.startswith(tuple("'‘“”„")):
        advice = 'Use straight double quotes (") there.'
    elif re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*[]}]", rest):
        advice = "Remove the comma before the closing bracket."
    elif not rest or error.msg.startswith("Unterminated"):
        advice = "It ends too early there, so save or export it again."
    else:
        advice = "Check the commas, quotes and brackets there."
    return InputError(f"{name} is not valid JSON at line {top + error.lineno - 1}. {advice}")
