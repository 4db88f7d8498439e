"""Finds Python literals, and calls with literal arguments, in the midst of prose."""

import ast
import re
import warnings

from camel_core.replies.blocks import parsed

MAX_CHARACTERS = 1000
# A whole name, but for an attribute such as the "sqrt" of "math.sqrt".
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
# Where a literal may end: before a word, a comment or a bracket, or at punctuation.
_END_OF_A_VALUE = re.compile(r"[.,;!]?\s+[#(A-Za-z—–]|[.,;?!)]")
_JSON_WORDS = {"true": "True", "false": "False"}


def is_literal(text: str) -> bool:
    """Whether the text is a Python literal, such as 42 or ["a", "b"]."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    return True


def call_at(text: str, start: int) -> str:
    """Returns the call with literal arguments that begins at `start`, or ""."""
    name = NAME.match(text, start)
    if not name or not text.startswith("(", name.end()) or text.endswith("def ", 0, start):
        return ""
    line = text[start : start + MAX_CHARACTERS].partition("\n")[0]
    candidates = (line[: end + 1] for end, character in enumerate(line) if character == ")")
    return next(filter(_is_a_literal_call, candidates), "")


def _is_a_literal_call(text: str) -> bool:
    match parsed(text):
        case ast.Module(body=[ast.Expr(value=ast.Call(func=ast.Name(), args=arguments, keywords=keywords))]):
            values = [*arguments, *(keyword.value for keyword in keywords)]
            return all(is_literal(ast.unparse(value)) for value in values)
    return False


def leading_value(text: str, is_assert: bool = False) -> tuple[str, str]:
    """Splits a text into its leading literal, or "", and the rest. `is_assert` drops an assert's message."""
    line = text[:MAX_CHARACTERS].partition("\n")[0].rstrip()
    if is_assert:
        match parsed(f"assert {line}"):
            case ast.Module(body=[ast.Assert(test=value, msg=ast.expr())]):  # without its message
                line = ast.unparse(value)
    ends = {stop.start() for stop in _END_OF_A_VALUE.finditer(line)} | {len(line.rstrip("."))}
    # The longest candidate is tried first. Those with a "#" come last, since a comment would parse too.
    for end in sorted(ends, key=lambda end: ("#" in line[:end], -end)):
        literal = _JSON_WORDS.get(line[:end], line[:end])
        if is_literal(literal) and not literal.endswith((",", ".")):
            return _exact_value(literal), text[end:]
    return "", ""


def _exact_value(literal: str) -> str:
    """Returns a literal as Python writes it, or "" for a figure that may be rounded or read in two ways."""
    value = ast.literal_eval(literal)
    # In "1,5" and "1,200" the comma may mark decimals, thousands or a tuple.
    is_ambiguous = isinstance(value, tuple) and not literal.strip("-0123456789.,")
    is_rounded = isinstance(value, float) and len(literal) > 6
    is_round_thousands = is_ambiguous and set(literal.split(",")[1:]) == {"000"}  # "2,000,000"
    if is_round_thousands:
        return literal.replace(",", "")
    return "" if is_ambiguous or is_rounded else repr(value)
