"""Puts a module together one function at a time, and picks out each function's tests."""

import ast
import re
from collections.abc import Iterator

from camel_core.replies.blocks import blocks_in, parsed


def stubs_in(text: str) -> dict[str, str]:
    """Finds a text's functions that have no body yet, each with its block's imports and constants."""
    stubs = {}
    unfenced = re.findall(r"(?ms)^(?:def|from|import) .*", text)
    for code in [block.text for block in blocks_in(text)] or unfenced:
        body = list(_body(code)) or list(_body(f"{code.rstrip()}\n    pass"))
        empty = [
            node for node in body if isinstance(node, ast.FunctionDef) and all(map(_stands_in, node.body))
        ]
        given = [source_of(code, node) for node in body if node not in empty and names_of(node)]
        for node in empty:
            stubs[node.name] = "\n\n".join([*given, source_of(code, node)])
    return stubs


def _stands_in(statement: ast.stmt) -> bool:
    """Whether it is a docstring, `...`, `pass` or a `raise`."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass | ast.Raise)


def defined(code: str) -> set[str]:
    return {name for node in _body(code) for name in names_of(node)}


def merged(module: str, code: str) -> str:
    """The module with the code's imports and definitions, each in place of any of that name."""
    if not parsed(code) or not parsed(module):
        return code
    new = {_key(node): source_of(code, node) for node in _body(code) if names_of(node)}
    parts = {_key(node): source_of(module, node) for node in _body(module)} | new
    imports = [text for text in parts.values() if text.startswith(("import ", "from "))]
    last = [text for text in parts.values() if text.startswith("if __name__")]
    rest = [text for text in parts.values() if text not in imports + last]
    return "\n\n\n".join(filter(None, ["\n".join(imports), *rest, *last])) + "\n"


def without_doctests(module: str, functions: set[str]) -> str:
    """Every line keeps its number."""
    lines = module.split("\n")
    for node in _body(module):
        if isinstance(node, ast.FunctionDef) and node.name in functions and ast.get_docstring(node):
            first, end = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            lines[first:end] = [line.replace(">>>", "") for line in lines[first:end]]
    return "\n".join(lines)


def tests_about(tests: str, function: str, unwritten: set[str]) -> str:
    """The person's tests of one function, without those that need functions which are still to come."""
    if not (tree := parsed(tests)):
        return tests
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            node.names = [one for one in node.names if one.name not in unwritten] or [ast.alias("*")]
        elif isinstance(node, ast.Module | ast.ClassDef):
            kept = [one for one in node.body if not _is_a_test(one) or _is_about(one, function, unwritten)]
            node.body = kept or [ast.Pass()]
    return ast.unparse(tree) if any(map(_is_a_test, ast.walk(tree))) else ""


def _is_a_test(node: ast.AST) -> bool:
    is_named_so = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")
    return is_named_so or isinstance(node, ast.Assert)


def _is_about(test: ast.stmt, function: str, unwritten: set[str]) -> bool:
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(test)}
    return function in used and not used & unwritten


def _body(code: str) -> Iterator[ast.stmt]:
    yield from tree.body if (tree := parsed(code)) else ()


def names_of(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Import() | ast.ImportFrom():
            return [ast.unparse(node)]
        case ast.Assign(targets=[ast.Name(id=name)]) if name.isupper():
            return [name]
    return []


def _key(node: ast.stmt) -> str:
    return next(iter(names_of(node)), f"line {node.lineno}")


def source_of(code: str, node: ast.stmt) -> str:
    first = min(one.lineno for one in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(code.split("\n")[first - 1 : node.end_lineno])
