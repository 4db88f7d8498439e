"""Arithmetic within bounds, so that no expression can hold the app up."""

import ast
import math
import operator
import re
import warnings
from typing import Any

from camel_core.tools.tool import Tool, ToolContext, ToolFailure, arguments_of

MAX_CHARACTERS = 500
MAX_DIGITS = 1000
_TOO_LARGE = f"The result is too large: the calculator stops at {MAX_DIGITS:,} digits."


def _bounded(value: Any) -> Any:
    """Returns a value if it is a real number within the limit, and otherwise raises ToolFailure."""
    if not isinstance(value, int | float) or isinstance(value, bool):
        raise ToolFailure("The calculator takes and gives only real numbers.")
    if (isinstance(value, float) and not math.isfinite(value)) or abs(value) >= 10**MAX_DIGITS:
        raise ToolFailure(_TOO_LARGE)
    return value


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and exponent * math.log10(abs(base)) > MAX_DIGITS:
        raise ToolFailure(_TOO_LARGE)
    return base**exponent


def _factorial(number: Any) -> int:
    if number > MAX_DIGITS:
        raise ToolFailure(_TOO_LARGE)
    return math.factorial(number)


def _round(number: Any, places: int = 0) -> Any:
    return round(number, max(-MAX_DIGITS, min(places, MAX_DIGITS)))


_OPERATORS: dict[Any, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: _power,
    ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
_FUNCTIONS: dict[str, Any] = {
    name: getattr(math, name) for name in "sqrt sin cos tan log log10 log2 exp floor ceil gcd".split()
} | {"abs": abs, "min": min, "max": max, "round": _round, "pow": _power, "factorial": _factorial}
_WITH_SEVERAL_ARGUMENTS = "min", "max", "gcd", "round", "pow", "log"
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
# The comma in 1,000.
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def calculate(expression: str) -> int | float:
    """Works out an expression. Raises ToolFailure if it is not arithmetic, or its numbers grow too large."""
    from simpleeval import InvalidExpression, SimpleEval

    def checked(function: Any) -> Any:
        return lambda *operands: _bounded(function(*map(_bounded, operands)))

    text = expression.strip().rstrip("=").translate(_SIGNS)
    if len(text) > MAX_CHARACTERS * 2:  # each ^ has become **
        raise ToolFailure("That expression is too long.")
    if not any(f"{name}(" in text for name in _WITH_SEVERAL_ARGUMENTS):
        text = _THOUSANDS.sub("", text)
    evaluator = SimpleEval(
        {kind: checked(function) for kind, function in _OPERATORS.items()},
        {name: checked(function) for name, function in _FUNCTIONS.items()},
        {"pi": math.pi, "e": math.e},
    )
    allowed = (ast.Constant, ast.Name, ast.UnaryOp, ast.BinOp, ast.Call)
    evaluator.nodes = {kind: handler for kind, handler in evaluator.nodes.items() if kind in allowed}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
        value: int | float = _bounded(evaluator.eval(text, previously_parsed=tree))
    except ZeroDivisionError:
        raise ToolFailure("Division by zero has no result.") from None
    except OverflowError:
        raise ToolFailure(_TOO_LARGE) from None
    except (InvalidExpression, SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ToolFailure(
            "That is not arithmetic. Use numbers, + - * / % ** and functions such as sqrt."
        ) from None
    return value


def format_number(value: int | float) -> str:
    """Writes a number without the noise in a float's last digits."""
    return str(value) if isinstance(value, int) else f"{value:.14g}"


def _run(arguments: dict[str, Any], _: ToolContext) -> str:
    return format_number(calculate(str(arguments["expression"])))


TOOL = Tool(
    "calculator",
    "Do arithmetic: plus, minus, times, divided by, powers and square roots.",
    arguments_of(
        expression={"type": "string", "maxLength": MAX_CHARACTERS, "description": "Numbers and + - * / **"}
    ),
    _run,
    repeatable=True,
)
