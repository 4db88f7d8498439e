"""The worked examples in a coding task, which are better evidence than tests that a model writes itself."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple

from camel_core.replies.code import parsed

MAX_EXAMPLE_CHARACTERS = 1000
_CALL = re.compile(r"(?<![\w.])(?<!def )([^\W\d]\w*)\(")
_GIVES = (
    r"\s*(?:#\s*)?(?:={1,3}>?|-+>|[➞→⇒]|is|(?:(?:should|must|will|would|to) )?"
    r"(?:be|(?:return|give|equal|yield|produce|output)s?|evaluates? to))\s*:?\s*"
)
_LITERAL_WORDS = {"true": "True", "false": "False"}


class Example(NamedTuple):
    function: str
    call: str
    expected: str


def examples_in(task: str, code: str = "") -> list[Example]:
    """Whatever the code calls its functions. Python's own, such as `len`, count if the code has its own."""
    return [
        example
        for example in dict.fromkeys(_examples(task))
        if not hasattr(builtins, example.function) or re.search(rf"(?m)^def {example.function}\(", code)
    ]


def example_checks(task: str, code: str) -> str:
    """Python that checks the task's examples; empty if there are none."""
    return "".join(
        f"assert (got := {call}) == {expected}, {f'{call} should give {expected}, but gave '!r} + repr(got)\n"
        for _, call, expected in examples_in(task, code)
    )


def _examples(task: str) -> Iterator[Example]:
    # Backticks that mark code go, and those inside a string stay.
    lines = [re.sub(r"""("[^"]*"|(?<!\w)'[^']*')|`""", r"\1", line) for line in task.split("\n")]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        for start in _CALL.finditer(line):
            rest = line[start.start() : start.start() + MAX_EXAMPLE_CHARACTERS]
            calls = (rest[: end.end()] for end in re.finditer(r"\)", rest))
            if not (call := next(filter(_is_plain_call, calls), "")):
                continue
            after = rest[len(call) :]
            if gives := re.match(_GIVES, after):
                after = after[gives.end() :]
            else:
                after = below if line.split() == [">>>", *call.split()] else ""
            if expected := _leading_literal(after.strip()):
                yield Example(start[1], call, expected)


def _is_plain_call(text: str) -> bool:
    tree = parsed(text)
    call = getattr(tree.body[0], "value", None) if tree and tree.body else None
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        return False
    return all(
        _is_literal(ast.unparse(one)) for one in [*call.args, *(named.value for named in call.keywords)]
    )


def _leading_literal(text: str) -> str:
    ends = [
        len(text.rstrip(".")),
        *(stop.start() for stop in re.finditer(r"[.,;]?\s+[#(A-Za-z]|[.,;?]\s*$", text)),
    ]
    candidates = (_LITERAL_WORDS.get(text[:end], text[:end]) for end in ends)
    found = next((one for one in candidates if _is_literal(one) and not one.endswith(",")), "")
    value = ast.literal_eval(found) if found else 0.5
    # A printed float is usually rounded, so it proves nothing.
    return "" if not found or (isinstance(value, float) and len(found) > 6) else repr(value)


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    return True
