"""Puts a model's definitions into modules, each in its place. Every other line stays as it is."""

import ast
import textwrap
from collections.abc import Iterator, Mapping

from camel_core.patterns.role_play.guided.modules import names_of, source_of, span_of
from camel_core.replies.blocks import body_of, parsed

_IMPORT = ast.Import | ast.ImportFrom
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef


def merged(module: str, code: str) -> str:
    """Gives the module with the code's imports and definitions, each in place of any of that name."""
    if not parsed(code) or not parsed(module):
        return code
    for node in filter(names_of, body_of(code)):
        module = _with_statement(module, code, node)
    return module


def merged_into_any(modules: Mapping[str, str], code: str) -> dict[str, str]:
    """Puts each of the code's definitions into the first module that has its name. Returns those changed."""
    nodes = list(filter(names_of, body_of(code)))
    owner_paths = [
        next((path for path, text in modules.items() if _namesake(text, node)), "") for node in nodes
    ]
    replaced_in = [
        owner
        for node, owner in zip(nodes, owner_paths, strict=True)
        if owner and not isinstance(node, _IMPORT)
    ]
    if not replaced_in:
        return {}
    changed: dict[str, str] = {}
    for node, owner in zip(nodes, owner_paths, strict=True):
        # What is new, and what is imported, goes where the first thing was replaced.
        path = owner if owner and not isinstance(node, _IMPORT) else replaced_in[0]
        if not _imports_what_is_there(node, modules[path]):
            changed[path] = _with_statement(changed.get(path, modules[path]), code, node)
    return {path: text for path, text in changed.items() if text != modules[path]}


def _imports_what_is_there(node: ast.stmt, module: str) -> bool:
    """Tells whether a statement only imports names that the module already has."""
    if not isinstance(node, _IMPORT):
        return False
    known = set()
    for statement in body_of(module):
        known.update(names_of(statement))
        if isinstance(statement, _IMPORT):
            known.update(alias.asname or alias.name for alias in statement.names)
    return all((alias.asname or alias.name) in known for alias in node.names)


def definitions(module: str) -> Iterator[ast.stmt]:
    """Gives what a module defines, and then the methods of its classes."""
    body = body_of(module)
    yield from filter(names_of, body)
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from filter(names_of, node.body)


def _namesake(module: str, node: ast.stmt) -> ast.stmt | None:
    """Finds the definition that a new one replaces. A method must be the only one of its name."""
    first = node.args.args[0].arg if isinstance(node, _FUNCTION) and node.args.args else ""
    is_a_method = first in ("self", "cls")
    alike = [
        old
        for old in definitions(module)
        if names_of(old) == names_of(node) and (old.col_offset > 0) == is_a_method
    ]
    return alike[0] if alike and not (is_a_method and len(alike) > 1) else None


def _with_statement(module: str, code: str, node: ast.stmt) -> str:
    """Returns the module with one statement of `code`, in place of its namesake or else added."""
    old, text = _namesake(module, node), source_of(code, node)
    if isinstance(old, ast.ClassDef) and isinstance(node, ast.ClassDef) and _has_fewer_methods(node, old):
        for method in (inner for inner in node.body if isinstance(inner, _FUNCTION)):
            module = _with_method(module, node, method, source_of(code, method))
        return module
    if old:
        return module if ast.dump(old) == ast.dump(node) else _in_place_of(old, module, text)
    return _with_import(module, text) if isinstance(node, _IMPORT) else _with_definition(module, text)


def _with_import(module: str, text: str) -> str:
    """Adds an import after the module's docstring and its other imports."""
    lines, body = _lines_of(module), body_of(module)
    opening = [
        node for node in body if isinstance(node, _IMPORT) or (node is body[0] and isinstance(node, ast.Expr))
    ]
    if not opening:
        return "\n".join([text, "", "", *lines] if lines else [text]) + "\n"
    lines.insert(opening[-1].end_lineno or 0, text)
    return "\n".join(lines) + "\n"


def _with_definition(module: str, text: str) -> str:
    """Adds a definition at the module's end, but before an `if __name__ == "__main__"` block."""
    lines = _lines_of(module)
    scripts = [
        node for node in body_of(module) if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
    ]
    end = span_of(scripts[0]).start if scripts else len(lines)
    parts = ["\n".join(lines[:end]).rstrip("\n"), text, "\n".join(lines[end:])]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def _lines_of(module: str) -> list[str]:
    return module.rstrip("\n").split("\n") if module.strip() else []


def _has_fewer_methods(new: ast.ClassDef, old: ast.ClassDef) -> bool:
    """Whether a class was given with only the methods that change."""
    old_methods = {node.name for node in old.body if isinstance(node, _FUNCTION)}
    new_methods = {node.name for node in new.body if isinstance(node, _FUNCTION)}
    return bool(old_methods - new_methods)


def _with_method(module: str, holder: ast.ClassDef, method: ast.stmt, text: str) -> str:
    """Returns the module with a method put into the class of the holder's name."""
    old_class = next(node for node in body_of(module) if names_of(node) == [holder.name])
    assert isinstance(old_class, ast.ClassDef)
    if old := next((inner for inner in old_class.body if names_of(inner) == names_of(method)), None):
        return _in_place_of(old, module, text)
    last = old_class.body[-1]
    last_then_new = f"{textwrap.dedent(source_of(module, last))}\n\n{textwrap.dedent(text)}"
    return _in_place_of(last, module, last_then_new)


def _in_place_of(old: ast.stmt, module: str, text: str) -> str:
    """Returns the module with a text in place of a statement, at its indentation."""
    lines = module.split("\n")
    indent = lines[old.lineno - 1][: old.col_offset]
    lines[span_of(old)] = textwrap.indent(textwrap.dedent(text), indent).split("\n")
    return "\n".join(lines)
