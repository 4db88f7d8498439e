"""Watches the tests that only print, and so leave the verdict to whoever reads the output."""

import ast
import re
from contextlib import suppress
from typing import NamedTuple

from sandbox_checks import has_a_name

SHOW = "__show__"

# A number, a word or a bracket. Quotes, commas and spacing are not compared.
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|[][{}()]")
# Output that reports on a test, such as "expected 12" or "FAILED", but not "0 failed".
_VERDICT = re.compile(r"(?i)\b(?:expect(?:ed|ing)?|should)\b|(?<!\b0 )\bfail(?:s|ed|ures?)?\b(?!\W*0)|[✗✘❌]")


class Print(NamedTuple):
    """What the source code shows about one `print` call in a test."""

    path: str
    line: int
    # The output that its comment promises.
    expected: str
    # Whether it prints more than literals, the result of an ==, or a variable that a check also uses.
    has_value: bool
    compares: bool
    is_checked: bool

    def doubt(self, printed: str) -> str:
        """Returns why the printed text looks like a failed test, or "" if it does not."""
        if self.expected:
            # The comment may end with a remark in brackets.
            readings = _tokens(self.expected), _tokens(self.expected.partition(" (")[0])
            agrees = any(_tokens(printed)[-len(tokens) :] == tokens for tokens in readings if tokens)
            return "" if agrees else f"where its comment says {self.expected[:100]}"
        has_verdict = _VERDICT.search(printed) or (self.compares and "False" in printed)
        return "and no check compares that" if has_verdict and not self.is_checked else ""


def _tokens(text: str) -> list[str]:
    return [token.removesuffix(".0") for token in _TOKEN.findall(text)]


def watch_prints(path: str, text: str, prints: list[ast.Call], checks: list[ast.stmt]) -> None:
    """Rewrites each `print(...)` as `SHOW(print, *fields of a Print)(...)`, so that its output is seen."""
    lines = [*text.encode().splitlines(), b""]  # as bytes, which is how ast counts columns
    checked = {name for check in checks for name in _variables(check)}
    for call in prints:
        end, has_value = call.end_lineno or 0, has_a_name(*call.args)
        expected = _expected_output(lines[end - 1][call.end_col_offset :].decode(), lines[end].decode())
        compares = any(
            isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq) for node in ast.walk(call)
        )
        is_checked = bool(checked & _variables(call))
        facts = Print(path, call.lineno, expected if has_value else "", has_value, compares, is_checked)
        fields = [ast.Constant(getattr(facts, name)) for name in Print._fields]
        call.func = ast.Call(ast.Name(SHOW, ast.Load()), [call.func, *fields], [])
        ast.fix_missing_locations(call)


def _variables(tree: ast.AST) -> set[str]:
    """Returns the names that are used other than by calling them."""
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in called}


def _expected_output(rest_of_line: str, next_line: str) -> str:
    """Returns the output that a print's comment gives: what follows a colon, or the literal that ends it.

    A comment on the next line may be about other code, so it counts only with a colon and then a literal.
    """
    comment = rest_of_line.partition("#")[2].strip()
    if not comment:
        value = next_line.partition(":")[2].strip()
        return value if next_line.lstrip().startswith("#") and _is_literal(value) else ""
    if ": " in comment and not _is_literal(comment):
        return comment.partition(": ")[2]
    words = comment.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    return next(filter(_is_literal, endings), "")


def _is_literal(text: str) -> bool:
    """Tells whether a text is a Python literal, apart from any remark in brackets after it."""
    for reading in (text, text.partition(" (")[0]):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            ast.literal_eval(reading)
            return True
    return False
