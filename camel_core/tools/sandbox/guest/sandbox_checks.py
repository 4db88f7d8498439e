"""Finds the statements that test something, and wraps each in a `with` that sees how it went."""

import ast
from typing import NamedTuple

WATCH = "__watch__"

_FAILING_CALL = ("AssertionError", "fail")
Function = ast.FunctionDef | ast.AsyncFunctionDef


class Site(NamedTuple):
    """Where a check is: `scope` has the classes and functions around it."""

    line: int
    scope: tuple[str, ...]
    in_branch: bool


class Marker(ast.NodeTransformer):
    """Wraps each check in test code in `with __watch__(...)`, and leaves other asserts as they are."""

    def __init__(self, path: str, only_tests: bool) -> None:
        self.checks: list[ast.stmt] = []
        self.prints: list[ast.Call] = []
        self.sites: list[Site] = []
        self._scope: tuple[str, ...] = ()
        self._in_branch = False
        self._path = path
        self._only_tests = only_tests
        self._in_test_code = True
        # Outside any function, `try` or `with`. A failure there is swallowed, so that later checks still run.
        self._outermost = True

    def visit(self, node: ast.AST) -> ast.AST:
        """Wraps the node if it is a check, records it if it is a test's `print`, and else visits its body."""
        check = _as_check(node) if self._in_test_code and isinstance(node, ast.stmt) else None
        if check:
            return self._watched(check)
        watches_prints = self._only_tests or not self._scope or _is_named_as_a_test(self._scope[-1])
        if watches_prints and isinstance(node, ast.Call) and _called(node) in ("print", "pprint"):
            self.prints.append(node)
        if isinstance(node, ast.expr):
            return node
        outer_state = self._in_test_code, self._outermost, self._scope, self._in_branch
        if isinstance(node, Function | ast.ClassDef):
            self._scope, self._in_branch = (*self._scope, node.name), False
        elif isinstance(node, ast.If | ast.Match | ast.Try | ast.TryStar):
            self._in_branch = True
        if isinstance(node, Function):
            self._in_test_code, self._outermost = self._only_tests or _is_a_test(node), False
        elif isinstance(node, ast.Try | ast.TryStar | ast.With):
            self._outermost = False
        self.generic_visit(node)
        self._in_test_code, self._outermost, self._scope, self._in_branch = outer_state
        return node

    def _watched(self, check: ast.stmt) -> ast.stmt:
        """Notes a check, and returns it inside a `with` that calls `Tally.watch`."""
        self.checks.append(check)
        if _can_fail(check):
            self.sites.append(Site(check.lineno, self._scope, self._in_branch))
        arguments = self._path, check.lineno, _can_fail(check), self._outermost
        watch = ast.Call(ast.Name(WATCH, ast.Load()), [ast.Constant(value) for value in arguments], [])
        return ast.fix_missing_locations(ast.copy_location(ast.With([ast.withitem(watch)], [check]), check))

    def functions_under_test(self, tree: ast.Module) -> set[str]:
        """Returns the names of the functions, and classes with methods, that are no tests or fixtures."""
        tests = {site.scope[0] for site in self.sites if site.scope}
        names = set()
        for node in tree.body:
            if isinstance(node, Function | ast.ClassDef):
                is_a_fixture = any("fixture" in ast.unparse(decorator) for decorator in node.decorator_list)
                if not is_a_fixture and any(isinstance(part, Function) for part in ast.walk(node)):
                    names.add(node.name)
        return names - tests


def _is_named_as_a_test(name: str) -> bool:
    name = name.lower()
    return name == "main" or name.lstrip("_").startswith("test") or name.endswith(("_test", "_tests"))


def _is_a_test(function: Function) -> bool:
    """Whether a function is a test: by its name, or because it returns nothing and needs no input.

    A function with parameters also counts if it asserts on an example.
    """
    if _is_named_as_a_test(function.name):
        return True
    returns = any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    has_parameters = any(isinstance(node, ast.arg) for node in ast.walk(function.args))
    return not returns and (not has_parameters or _has_example(function))


def _has_example(function: Function) -> bool:
    """Whether a function asserts on a call with literal arguments, as in `assert add(1, 2) == 3`."""
    asserted = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Assert):
            # The call may be the whole test, the left side of a comparison, or follow a `not`.
            asserted |= {node.test, getattr(node.test, "left", None), getattr(node.test, "operand", None)}
    if not asserted:
        return False
    # The function under test may be passed in, as in check(candidate).
    parameters = {parameter.arg for parameter in function.args.args}
    for call in ast.walk(function):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            arguments = [*call.args, *call.keywords]
            if (call in asserted or call.func.id in parameters) and arguments and not has_a_name(*arguments):
                return True
    return False


def has_a_name(*trees: ast.AST) -> bool:
    """Whether any of these expressions uses a variable or a function, and not only literals."""
    return any(isinstance(node, ast.Name) for tree in trees for node in ast.walk(tree))


def _as_check(node: ast.stmt) -> ast.stmt | None:
    """Returns the statement if it is a check, else None. A bare `a == b` becomes `assert a == b`."""
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()]) as comparison):
            return ast.copy_location(ast.Assert(comparison), node)
        case ast.Assert(ast.Tuple([condition, ast.Constant(str()) | ast.JoinedStr() as message])):
            return ast.copy_location(ast.Assert(condition, message), node)  # As written, it is always true.
        case ast.Assert():
            return node
        case ast.Expr(call) | ast.With([ast.withitem(call), *_]) if _is_assertion(call):
            return node
        case ast.If(body=[ast.Raise(call) | ast.Expr(call)]) if _called(call) in _FAILING_CALL:
            return node
    return None


def _is_assertion(call: ast.expr) -> bool:
    function = _called(call)
    return function.startswith("assert") or function in ("raises", "warns")


def _called(node: ast.expr | None) -> str:
    """Returns the name of the function or method that a node calls, or nothing if it is no call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def _can_fail(check: ast.stmt) -> bool:
    """Tells a real check from one like `assert True`, `assert callable(f)` or `self.assertEqual(1, 1)`."""
    match check:
        case ast.Assert(ast.Call(ast.Name("callable"), [ast.Name()])):
            return False
        case ast.Assert(test):
            return has_a_name(test)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self")), arguments, keywords)):
            return has_a_name(*arguments, *(keyword.value for keyword in keywords if keyword.arg != "msg"))
    return True


def main_blocks(tree: ast.Module) -> list[ast.stmt]:
    """Returns the blocks that run only when the file is started as a script."""
    return [
        ast.copy_location(ast.If(node.test, node.body, []), node)
        for node in tree.body
        if isinstance(node, ast.If) and "'__main__'" in ast.unparse(node.test)
    ]
