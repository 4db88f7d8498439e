"""Finds code that the person has begun, for the model to go on with."""

import ast

from camel_core.replies.blocks import parsed
from camel_core.replies.code import extract_program


def unfinished_code(request: str) -> str:
    """The request's code up to the head of its last function, if that has no real body yet."""
    for text in (request, extract_program(request)):
        code = text.rstrip() + ("\n    pass" if text.rstrip().endswith(":") else "")
        last = tree.body[-1] if (tree := parsed(code)) and tree.body else None
        if isinstance(last, ast.FunctionDef) and all(map(stands_in, last.body)):
            *above, line = code.split("\n")[: last.body[0].lineno]
            return "\n".join([*above, line.encode()[: last.body[0].col_offset].decode()]).strip()
    return ""


def stands_in(statement: ast.stmt) -> bool:
    """A docstring, `...`, `pass` or `raise NotImplementedError`."""
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass | ast.Raise)
