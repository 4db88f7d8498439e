"""Finds the Python program in a reply."""

import ast
import re
import textwrap
import warnings
from itertools import combinations
from typing import NamedTuple

from camel_core.replies.blocks import Block, blocks_in, body_of, does_something
from camel_core.replies.file_names import PYTHON
from camel_core.replies.literals import is_literal
from camel_core.workspace.paths import name_problem

_NOT_CODE = set("text txt plaintext output console bash sh shell zsh cmd powershell json yaml log".split())
# A test, an import or a definition with its body. Code that has one is meant to run.
_MEANT_TO_RUN = re.compile(r"^[ \t]*(?:assert|import|from)\b|\.assert|^[ \t]*(?:def|class) .*\n", re.M)
# What lines from inside a function may need around them to compile: a body, an `if` before an `elif`, both.
_SURROUNDINGS = ("{}", "{}\n        pass", "if _: pass\n{}", "if _: pass\n{}\n        pass")


class _Code(NamedTuple):
    path: str
    text: str


def extract_program(reply: str) -> str:
    """Returns all of the reply's Python blocks as one program, or "" if it has none."""
    return _join_blocks([block.text for block in _python_blocks(reply)])


def extract_files(reply: str) -> dict[str, str]:
    """Returns the reply's Python code by the paths that it gives. Code with no valid path is under ""."""
    files: dict[str, list[str]] = {}
    for path, text in _python_blocks(reply):
        files.setdefault("" if name_problem(path) else path, []).append(text)
    return {path: _join_blocks(texts) for path, texts in files.items()}


def whole_modules(reply: str) -> dict[str, str]:
    """Returns the named Python files. A later block adds to its file, or replaces it if it redefines all."""
    modules: dict[str, str] = {}
    for path, text in _python_blocks(reply):
        if not path or _is_fragment(text):
            continue
        earlier_names = _top_level_names(modules.get(path, ""))
        is_new_version = bool(earlier_names) and earlier_names <= _top_level_names(text)
        adds_to_it = path in modules and not is_new_version
        modules[path] = _join_blocks([modules[path], text] if adds_to_it else [text])
    return modules


def rival_definitions(reply: str, paths: set[str], tests: str) -> list[str]:
    """Lists the names that blocks of these files define differently, so that it is unclear which is meant.

    Two named files may each have their own, unless the `tests` use the bare name.
    """
    blocks = [(path, _definitions(text)) for path, text in _python_blocks(reply) if path in paths]
    tested_names = set(re.findall(r"\w+", tests))
    rivals = set()
    for (path, definitions), (other_path, other_definitions) in combinations(blocks, 2):
        are_separate_files = path and other_path and path != other_path
        for name in definitions.keys() & other_definitions.keys():
            differs = definitions[name] != other_definitions[name]
            if differs and (name in tested_names or not are_separate_files):
                rivals.add(name)
    return sorted(rivals - {"main"})


def _join_blocks(texts: list[str]) -> str:
    return "\n\n".join(text.strip("\n") for text in texts) + "\n" if texts else ""


def _python_blocks(reply: str) -> list[_Code]:
    """Returns the reply's Python blocks. Beside a definition, lines quoted from a function are left out."""
    blocks = [
        _Code(block.path if block.path.endswith(".py") else "", block.text)
        for block in blocks_in(reply)
        if _is_python(block)
    ]
    if not blocks or ("```" not in reply and "~~~" not in reply):
        # A reply with no fence may be nothing but code, whose bodies look like indented blocks.
        whole = textwrap.dedent(reply)
        return [_Code("", whole)] if does_something(whole) else blocks
    if any(_definitions(block.text) for block in blocks):
        runnable = [block for block in blocks if _definitions(block.text) or not _is_fragment(block.text)]
        return _in_running_order(runnable)
    return blocks


def _in_running_order(blocks: list[_Code]) -> list[_Code]:
    """Moves to the end each block that defines nothing and uses what only a later one defines."""
    undefined = {name for block in blocks for name in _definitions(block.text)}
    ready, waiting = [], []
    for block in blocks:
        defined = _definitions(block.text).keys()
        nodes = (node for statement in body_of(block.text) for node in ast.walk(statement))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        if not defined and used & undefined:
            waiting.append(block)
        else:
            ready.append(block)
        undefined -= defined
    return ready + waiting


def _is_python(block: Block) -> bool:
    """Whether a block is Python to run, and no console session, printed output or other kind of file."""
    text = block.text.strip()
    if not text or text.startswith(">>>"):
        return False
    if block.language in PYTHON:
        is_labelled_output = block.before.lower().rstrip(":* ").endswith("output")
        may_be_output = is_labelled_output or (not block.path and is_literal(text))
        return not may_be_output or does_something(block.text)
    is_another_file = block.path and not block.path.endswith(".py")
    return not is_another_file and block.language not in _NOT_CODE and does_something(block.text)


def _definitions(code: str) -> dict[str, str]:
    """Returns the syntax tree of each top-level function and class as text, by its name."""
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    return {node.name: ast.dump(node) for node in body_of(code) if isinstance(node, kinds)}


def _top_level_names(code: str) -> set[str]:
    """Returns the names that the code defines, assigns or imports at its top level."""
    names = set(_definitions(code))
    for node in body_of(code):
        if isinstance(node, ast.Assign):
            names.update(map(ast.unparse, node.targets))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names.update(map(ast.unparse, node.names))
    return names


def _is_fragment(code: str) -> bool:
    """Whether the code can stand only inside a function, as `return x` can. Broken code is no fragment."""
    code = code.strip()
    if _MEANT_TO_RUN.search(code) or _compiles(code):
        return False
    # Inside a loop in an async function, `return`, `await`, `break` and `continue` all compile.
    bodies = (textwrap.indent(surrounding.format(code), "  ") for surrounding in _SURROUNDINGS)
    return any(_compiles(f"async def _():\n while _:\n{body}") for body in bodies)


def _compiles(code: str) -> bool:
    """Whether the code compiles. Unlike parsing, that refuses a `return` outside a function."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
