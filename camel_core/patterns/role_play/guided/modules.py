"""Reads Python modules: their stubs and definitions, and which tests are about a function."""

import ast
import re

from camel_core.replies.blocks import blocks_in, body_of, parsed


def stubs_in(text: str) -> dict[str, str]:
    """Returns by name the source of each function that has no body yet.

    Each comes after the imports and finished definitions of its code block.
    """
    stubs = {}
    unfenced = re.findall(r"(?ms)^(?:def|from|import) .*", text)
    for code in [block.text for block in blocks_in(text)] or unfenced:
        body = body_of(code) or body_of(f"{code.rstrip()}\n    pass")
        empty = [
            node for node in body if isinstance(node, ast.FunctionDef) and all(map(_is_filler, node.body))
        ]
        preamble = [source_of(code, node) for node in body if node not in empty and names_of(node)]
        for node in empty:
            stubs[node.name] = "\n\n".join([*preamble, source_of(code, node)])
    return stubs


def _is_filler(statement: ast.stmt) -> bool:
    """Whether it is a docstring, `...`, `pass` or a `raise`."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass | ast.Raise)


def defined(code: str) -> set[str]:
    return {name for node in body_of(code) for name in names_of(node)}


def without_doctests(module: str, functions: set[str]) -> str:
    """Turns off the doctests of these functions. Every line keeps its number."""
    lines = module.split("\n")
    for node in body_of(module):
        if isinstance(node, ast.FunctionDef) and node.name in functions and ast.get_docstring(node):
            first, end = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            lines[first:end] = [line.replace(">>>", "") for line in lines[first:end]]
    return "\n".join(lines)


def tests_about(tests: str, function: str, unwritten: set[str]) -> str:
    """Gives the person's tests of one function, without those that need functions which are still to come.

    Every line keeps its number, so that a failure names the right one.
    """
    if not (tree := parsed(tests)):
        return tests
    lines, has_a_test = tests.split("\n"), False

    def replace_lines(node: ast.stmt, text: str) -> None:
        span = span_of(node)
        lines[span] = [" " * node.col_offset + text, *[""] * (span.stop - span.start - 1)]

    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and any(alias.name in unwritten for alias in node.names):
            node.names = [alias for alias in node.names if alias.name not in unwritten]
            replace_lines(node, ast.unparse(node) if node.names else "pass")
        elif isinstance(node, ast.Module | ast.ClassDef):
            for test in filter(_is_a_test, node.body):
                used = names_used(test)
                if function in used and not used & unwritten:
                    has_a_test = True
                else:
                    replace_lines(test, "pass")
    return "\n".join(lines) if has_a_test else ""


def _is_a_test(node: ast.AST) -> bool:
    is_named_so = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")
    return is_named_so or isinstance(node, ast.Assert)


def names_used(node: ast.AST) -> set[str]:
    """Returns every name and attribute that a node mentions."""
    return {getattr(inner, "id", None) or getattr(inner, "attr", "") for inner in ast.walk(node)} - {""}


def names_of(node: ast.stmt) -> list[str]:
    """Lists the name of a function, class or constant, or an import's text. Other statements have none."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Import() | ast.ImportFrom():
            return [ast.unparse(node)]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if (
            name.isupper()
        ):
            return [name]
    return []


def span_of(node: ast.stmt) -> slice:
    """Gives a statement's lines, with its decorators."""
    first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return slice(first_line - 1, node.end_lineno)


def source_of(code: str, node: ast.stmt) -> str:
    return "\n".join(code.split("\n")[span_of(node)])
