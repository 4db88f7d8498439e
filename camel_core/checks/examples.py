"""The worked examples in a coding task, which are better evidence than tests that a model writes itself."""

import ast
import re
from collections.abc import Iterator

from camel_core.replies.code import parsed

_GIVES = r"\s*(?:#\s*)?(?:={1,3}>?|-+>|➞|→|should return|returns?|is)\s*:?\s*"
_LITERAL_WORDS = {"true": "True", "false": "False"}


def stub_in(task: str) -> str:
    """The task, if it is Python that ends in a function with only a docstring."""
    tree = parsed(task)
    last = tree.body[-1] if tree and tree.body else None
    return (
        task if isinstance(last, ast.FunctionDef) and len(last.body) == 1 and ast.get_docstring(last) else ""
    )


def example_checks(task: str, code: str) -> str:
    """Python that checks the task's examples against the code's functions; empty if there are none."""
    names = re.findall(r"^def (\w+)\(", code, re.M)
    checks = [
        f"got = {call}\nassert got == {expected}, {f'{call} should give {expected}, but gave '!r} + repr(got)"
        for call, expected in dict.fromkeys(_examples(task, names))
    ]
    return (
        "\n".join(["# The task's examples", *checks, f"print('Examples passed: {len(checks)}')"]) + "\n"
        if checks
        else ""
    )


def _examples(task: str, names: list[str]) -> Iterator[tuple[str, str]]:
    lines = task.split("\n")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        for start in re.finditer(rf"\b(?:{'|'.join(names) or '(?!)'})\(", line):
            ends = (
                end.end()
                for end in re.finditer(r"\)", line)
                if _is_plain_call(line[start.start() : end.end()])
            )
            if not (end := next(ends, 0)):
                continue
            gives = re.match(_GIVES, line[end:])
            after = (
                line[end + gives.end() :]
                if gives
                else below
                if ">>>" in line and not line[end:].strip()
                else ""
            )
            if expected := _leading_literal(after.strip()):
                yield line[start.start() : end], expected


def _is_plain_call(text: str) -> bool:
    tree = parsed(text)
    call = getattr(tree.body[0], "value", None) if tree and tree.body else None
    return isinstance(call, ast.Call) and all(_is_literal(ast.unparse(argument)) for argument in call.args)


def _leading_literal(text: str) -> str:
    ends = [
        len(text.rstrip(".")),
        *(stop.start() for stop in re.finditer(r"\.?\s+[#(A-Za-z]|[.,;]\s*$", text)),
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
