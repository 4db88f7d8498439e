"""Finds the statements that test something, and wraps each in a `with` that sees how it went."""

import ast
import re
from typing import NamedTuple

WATCH = "__watch__"

_TESTING_FUNCTION = re.compile(r"(?i)^_*test|_tests?$|^main$")
_ASSERTING_CALL = re.compile(r"assert\w*|raises|warns")
_FAILING_CALL = ("AssertionError", "fail")


class Site(NamedTuple):
    """Where a check is: `scope` has the classes and functions around it."""

    line: int
    scope: tuple[str, ...]
    in_branch: bool


class Marker(ast.NodeTransformer):
    """An assert in the code under test is that code's own business, so only a test's are marked."""

    def __init__(self, path: str, only_tests: bool) -> None:
        self.checks: list[ast.stmt] = []
        self.prints: list[ast.Call] = []
        self.sites: list[Site] = []
        self._scope: tuple[str, ...] = ()
        self._in_branch = False
        self._path = path
        self._only_tests = only_tests
        self._testing = True
        # Whether nothing is there to catch a failure, so that the next test can run after it.
        self._outermost = True

    def visit(self, node: ast.AST) -> ast.AST:
        if self._testing and isinstance(node, ast.stmt) and (check := _as_check(node)):
            self.checks.append(check)
            if _can_fail(check):
                self.sites.append(Site(node.lineno, self._scope, self._in_branch))
            facts = self._path, node.lineno, _can_fail(check), self._outermost
            watch = ast.Call(ast.Name(WATCH, ast.Load()), [ast.Constant(fact) for fact in facts], [])
            return ast.fix_missing_locations(
                ast.copy_location(ast.With([ast.withitem(watch)], [check]), node)
            )
        is_in_a_test = self._only_tests or not self._scope or _TESTING_FUNCTION.search(self._scope[-1])
        if is_in_a_test and isinstance(node, ast.Call) and _called(node) in ("print", "pprint"):
            self.prints.append(node)
        outer = self._testing, self._outermost, self._scope, self._in_branch
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            self._scope, self._in_branch = (*self._scope, node.name), False
        elif isinstance(node, ast.If | ast.Match | ast.Try | ast.TryStar):
            self._in_branch = True
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self._testing, self._outermost = self._only_tests or _is_a_test(node), False
        elif isinstance(node, ast.Try | ast.TryStar | ast.With):
            self._outermost = False
        if not isinstance(node, ast.expr):
            self.generic_visit(node)
        self._testing, self._outermost, self._scope, self._in_branch = outer
        return node

    def functions_under_test(self, tree: ast.Module) -> set[str]:
        """The names of the functions and classes with methods that are not themselves tests."""
        tests = {site.scope[0] for site in self.sites if site.scope}
        return {
            node.name
            for node in tree.body
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            and node.name not in tests
            and not any("fixture" in ast.unparse(one) for one in node.decorator_list)
            and any(isinstance(one, ast.FunctionDef | ast.AsyncFunctionDef) for one in ast.walk(node))
        }


def _is_a_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """By its name, or because it gives nothing and either takes nothing or asserts a worked example."""
    gives = any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    takes = any(isinstance(node, ast.arg) for node in ast.walk(function.args))
    return bool(_TESTING_FUNCTION.search(function.name)) or (
        not gives and (not takes or _has_example(function))
    )


def _has_example(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """A guard looks at what the function was given, while a test calls something with values of its own."""
    asserted = {
        part
        for node in ast.walk(function)
        if isinstance(node, ast.Assert)
        for part in (node.test, getattr(node.test, "left", None), getattr(node.test, "operand", None))
    }
    given = {one.arg for one in function.args.args} if asserted else set()
    return any(
        isinstance(call, ast.Call)
        and isinstance(call.func, ast.Name)
        and (call in asserted or call.func.id in given)
        and _has_only_values(call)
        for call in ast.walk(function)
    )


def _has_only_values(call: ast.Call) -> bool:
    parts = [node for one in [*call.args, *call.keywords] for node in ast.walk(one)]
    return bool(parts) and not any(isinstance(node, ast.Name) for node in parts)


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
    """`assert True`, `assert callable(f)` and `self.assertEqual(1, 1)` say nothing about the code."""
    match check:
        case ast.Assert(ast.Call(ast.Name("callable"), [ast.Name()])):
            return False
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
