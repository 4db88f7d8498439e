"""Evaluates annotations at once. Python 3.14 defers them, which can hide a missing import."""

import ast


def evaluate_annotations(tree: ast.Module) -> None:
    """Rewrites a module to evaluate its annotations, unless it has `from __future__ import annotations`."""
    futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    if not any(alias.name == "annotations" for node in futures for alias in node.names):
        _evaluate_in(tree)


def _evaluate_in(scope: ast.Module | ast.ClassDef) -> None:
    """Inserts each annotation in a module or class as a statement, above what it belongs to."""
    body: list[ast.stmt] = []
    for node in scope.body:
        if getattr(node, "type_params", None):  # A generic's type parameters are undefined outside it.
            pass
        elif isinstance(node, ast.ClassDef):
            _evaluate_in(node)
        else:
            for hint in _annotations(node):
                if hint and not isinstance(hint, ast.Constant):  # A string could be taken for the docstring.
                    body.append(ast.copy_location(ast.Expr(hint), hint))
        body.append(node)
    scope.body = body


def _annotations(node: ast.stmt) -> list[ast.expr | None]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        found = [part.annotation for part in ast.walk(node.args) if isinstance(part, ast.arg)]
        return [hint.value if isinstance(hint, ast.Starred) else hint for hint in [*found, node.returns]]
    return [node.annotation] if isinstance(node, ast.AnnAssign) else []
