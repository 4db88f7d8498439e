"""Finds the statements that test something, and wraps each in a `with` that sees how it went."""

import ast
import re

WATCH = "__watch__"

_TESTING_FUNCTION = re.compile(r"(?i)^_*test|_tests?$|^main$")
_ASSERTING_CALL = re.compile(r"assert\w*|raises|warns")
_FAILING_CALL = ("AssertionError", "fail")


class Marker(ast.NodeTransformer):
    """An assert in the code under test is that code's own business, so only a test's are marked."""

    def __init__(self, path: str, only_tests: bool) -> None:
        self.found = False
        self._path = path
        self._only_tests = only_tests
        self._testing = True
        # Whether nothing is there to catch a failure, so that the next test can run after it.
        self._outermost = True

    def visit(self, node: ast.AST) -> ast.AST:
        if self._testing and isinstance(node, ast.stmt) and (check := _as_check(node)):
            self.found = True
            facts = self._path, node.lineno, _can_fail(check), self._outermost
            watch = ast.Call(ast.Name(WATCH, ast.Load()), [ast.Constant(fact) for fact in facts], [])
            return ast.fix_missing_locations(
                ast.copy_location(ast.With([ast.withitem(watch)], [check]), node)
            )
        outer = self._testing, self._outermost
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self._testing, self._outermost = self._only_tests or _is_a_test(node), False
        elif isinstance(node, ast.Try | ast.TryStar | ast.With):
            self._outermost = False
        if not isinstance(node, ast.expr):
            self.generic_visit(node)
        self._testing, self._outermost = outer
        return node


def _is_a_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """By its name, or because it takes nothing and gives nothing."""
    gives = any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    takes = any(isinstance(node, ast.arg) for node in ast.walk(function.args))
    return bool(_TESTING_FUNCTION.search(function.name)) or not (gives or takes)


def _as_check(node: ast.stmt) -> ast.stmt | None:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()]) as comparison):
            return ast.copy_location(ast.Assert(comparison), node)
        case ast.Assert(ast.Tuple([condition, ast.Constant(str()) | ast.JoinedStr() as message])):
            return ast.copy_location(ast.Assert(condition, message), node)  # As written, it is always true.
        case ast.Assert():
            return node
        case ast.Expr(call) | ast.With([ast.withitem(call), *_]) if _ASSERTING_CALL.fullmatch(_called(call)):
            return node
        case ast.If(body=[ast.Raise(call) | ast.Expr(call)]) if _called(call) in _FAILING_CALL:
            return node
    return None


def _called(node: ast.expr | None) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def _can_fail(check: ast.stmt) -> bool:
    """`assert True` and `self.assertEqual(1, 1)` say nothing about the code."""
    match check:
        case ast.Assert(test):
            return any(isinstance(node, ast.Name) for node in ast.walk(test))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self")), arguments)):
            return any(isinstance(node, ast.Name) for one in arguments for node in ast.walk(one))
    return True


def main_blocks(tree: ast.Module) -> list[ast.stmt]:
    """What runs only when the file is started as a script."""
    return [
        ast.copy_location(ast.If(node.test, node.body, []), node)
        for node in tree.body
        if isinstance(node, ast.If) and "'__main__'" in ast.unparse(node.test)
    ]
