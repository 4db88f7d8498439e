"""Puts a model's definitions into modules, each in its place. Every other line stays as it is."""

import ast
import textwrap
from collections.abc import Iterator, Mapping

from camel_core.patterns.role_play.guided.modules import body_of, names_of, source_of, span_of
from camel_core.replies.blocks import parsed

_IMPORT = ast.Import | ast.ImportFrom
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef


def merged(module: str, code: str) -> str:
    """Gives the module with the code's imports and definitions, each in place of any of that name."""
    if not parsed(code) or not parsed(module):
        return code
    for node in filter(names_of, body_of(code)):
        module = _with(module, code, node)
    return module


def merged_into_any(modules: Mapping[str, str], code: str) -> dict[str, str]:
    """Gives the modules that change when each definition replaces its first namesake."""
    nodes, changed = list(filter(names_of, body_of(code))), dict[str, str]()
    homes = [next((path for path, text in modules.items() if _namesake(text, node)), "") for node in nodes]
    # What is new, and what is imported, goes where the first thing was replaced.
    first = next(
        (home for node, home in zip(nodes, homes, strict=True) if home and not isinstance(node, _IMPORT)), ""
    )
    for node, home in zip(nodes, homes, strict=True) if first else ():
        path = first if isinstance(node, _IMPORT) else home or first
        if not _imports_what_is_there(node, modules[path]):
            changed[path] = _with(changed.get(path, modules[path]), code, node)
    return {path: text for path, text in changed.items() if text != modules[path]}


def _imports_what_is_there(node: ast.stmt, module: str) -> bool:
    there = {
        alias.asname or alias.name
        for own in body_of(module)
        if isinstance(own, _IMPORT)
        for alias in own.names
    }
    there |= {name for own in body_of(module) for name in names_of(own)}
    return isinstance(node, _IMPORT) and all((alias.asname or alias.name) in there for alias in node.names)


def definitions(module: str) -> Iterator[ast.stmt]:
    """Gives what a module defines, and then the methods of its classes."""
    body = list(body_of(module))
    yield from filter(names_of, body)
    yield from (
        inner for node in body if isinstance(node, ast.ClassDef) for inner in node.body if names_of(inner)
    )


def _namesake(module: str, node: ast.stmt) -> ast.stmt | None:
    """A function is not the namesake of a method, unless it is written as one."""
    first = node.args.args[0].arg if isinstance(node, _FUNCTION) and node.args.args else ""
    is_a_method = first in ("self", "cls")
    alike = [
        old
        for old in definitions(module)
        if names_of(old) == names_of(node) and (old.col_offset > 0) == is_a_method
    ]
    return alike[0] if alike and not (is_a_method and alike[1:]) else None


def _with(module: str, code: str, node: ast.stmt) -> str:
    old, text = _namesake(module, node), source_of(code, node)
    if isinstance(old, ast.ClassDef) and isinstance(node, ast.ClassDef) and _has_fewer_methods(node, old):
        for method in (inner for inner in node.body if isinstance(inner, _FUNCTION)):
            module = _with_method(module, node, method, source_of(code, method))
        return module
    if old:
        return module if ast.dump(old) == ast.dump(node) else _in_place_of(old, module, text)
    lines, body = module.rstrip("\n").split("\n") if module.strip() else [], list(body_of(module))
    if isinstance(node, _IMPORT):
        opening = [
            own
            for at, own in enumerate(body)
            if isinstance(own, _IMPORT) or (at == 0 and isinstance(own, ast.Expr))
        ]
        at = (opening[-1].end_lineno or 0) if opening else 0
        return (
            "\n".join([*lines[:at], text, *(["", ""] if lines and not opening else []), *lines[at:]]) + "\n"
        )
    script = [own for own in body if isinstance(own, ast.If) and "__name__" in ast.unparse(own.test)]
    at = span_of(script[0]).start if script else len(lines)
    parts = ["\n".join(lines[:at]).rstrip("\n"), text, "\n".join(lines[at:])]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def _has_fewer_methods(new: ast.ClassDef, old: ast.ClassDef) -> bool:
    """Whether a class was given with only the methods that change."""
    mine, theirs = ({inner.name for inner in own.body if isinstance(inner, _FUNCTION)} for own in (new, old))
    return bool(theirs - mine)


def _with_method(module: str, holder: ast.ClassDef, method: ast.stmt, text: str) -> str:
    own = next(node for node in body_of(module) if names_of(node) == [holder.name])
    assert isinstance(own, ast.ClassDef)
    if old := next((inner for inner in own.body if names_of(inner) == names_of(method)), None):
        return _in_place_of(old, module, text)
    last = own.body[-1]
    return _in_place_of(
        last, module, f"{textwrap.dedent(source_of(module, last))}\n\n{textwrap.dedent(text)}"
    )


def _in_place_of(old: ast.stmt, module: str, text: str) -> str:
    lines = module.split("\n")
    indent = lines[old.lineno - 1][: old.col_offset]
    lines[span_of(old)] = textwrap.indent(textwrap.dedent(text), indent).split("\n")
    return "\n".join(lines)
