"""Finds the Python program in a reply."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from camel_core.replies.blocks import blocks_in, does_something, parsed
from camel_core.replies.file_names import PYTHON
from camel_core.workspace.paths import name_problem

_NOT_CODE = {
    "text",
    "txt",
    "plaintext",
    "output",
    "console",
    "bash",
    "sh",
    "shell",
    "zsh",
    "cmd",
    "powershell",
    "json",
    "yaml",
    "log",
}
_INTRODUCES_OUTPUT = re.compile(r"(?i)\b(outputs?|prints?|results?|shows?|you (will|should) (see|get))\W*$")
_OLD = re.compile(
    r"(?i)\b(old|original(ly)?|previous(ly)?|buggy|broken|faulty|wrong|incorrect|you had|instead of"
    r"|(bug|problem|mistake|error) (is|was)|before\W*$)"
)
_NEW = re.compile(r"(?i)\b(fix(e[ds])?|correct(ed|ion)?|new|updated|improved|revised|final|after\W*$)\b")


class _Block(NamedTuple):
    path: str
    code: str
    # The words that lead up to it.
    caption: str = ""


def extract_program(reply: str) -> str:
    """All of the reply's Python blocks as one program; empty if it has none."""
    return _joined([block.code for block in _blocks(reply)])


def extract_files(reply: str) -> dict[str, str]:
    """The same blocks by the paths that the reply gives them. Those with none are under ""."""
    return _by_path([one._replace(path="") if name_problem(one.path) else one for one in _blocks(reply)])


def whole_modules(reply: str) -> dict[str, str]:
    """The named ones that can stand as files, unlike a faulty version or a few lines that are quoted."""
    named = [block for block in _blocks(reply) if block.path and not _is_fragment(block)]
    # "The bug is in calc.py" marks a quotation, but "calc.py, which refuses wrong input" does not.
    leads = [block._replace(caption=block.caption.partition(block.path)[0] or ".") for block in named]
    kept: dict[str, list[_Block]] = {}
    for block in (block for block in leads if _age(block) != "old"):
        earlier = kept.get(block.path, [])
        is_new_version = set() < _names(_joined([one.code for one in earlier])) <= _names(block.code)
        kept[block.path] = [block] if is_new_version else [*earlier, block]
    return _by_path([block for blocks in kept.values() for block in blocks])


def _names(code: str) -> set[str]:
    """Those that it defines, assigns or imports at its top level."""
    body = tree.body if (tree := parsed(code)) else []
    parts = (part for node in body for part in getattr(node, "targets", getattr(node, "names", [])))
    return {*_definitions(code), *(ast.unparse(part) for part in parts if isinstance(part, ast.AST))}


def _by_path(blocks: list[_Block]) -> dict[str, str]:
    return {path: _joined([block.code for block in blocks if block.path == path]) for path, _, _ in blocks}


def rival_definitions(reply: str, paths: set[str], used: str) -> list[str]:
    """The names that blocks of these files define differently, so that it is unclear which is meant.

    Two named files may each have their own, unless the text `used` calls for it by its bare name.
    """
    blocks = [(block.path, _definitions(block.code)) for block in _blocks(reply) if block.path in paths]
    words = set(re.findall(r"\w+", used))
    rivals = {
        name
        for (path, ours), (other, theirs) in combinations(blocks, 2)
        for name in ours.keys() & theirs.keys()
        if ours[name] != theirs[name] and (path == other or not (path and other) or name in words)
    }
    return sorted(rivals - {"main"})


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks) + "\n" if blocks else ""


def _blocks(reply: str) -> list[_Block]:
    blocks = [block for block in _python_blocks(reply) if block.code.strip()]
    if not blocks or ("```" not in reply and "~~~" not in reply):
        # A reply with no fence may be nothing but code, whose bodies look like indented blocks.
        whole = textwrap.dedent(reply)
        return [_Block("", whole)] if does_something(whole) else blocks
    return [block for block in blocks if not _is_quoted(block, blocks)] or blocks


def _is_quoted(block: _Block, blocks: list[_Block]) -> bool:
    """Whether it is there to be talked about: a few lines out of a function, or a version since replaced."""
    if not (names := set(_definitions(block.code))):
        return any(_definitions(other.code) for other in blocks) and _is_fragment(block)
    if _age(block) == "new":
        return False
    later = blocks[blocks.index(block) + 1 :]
    # An old version yields to any other, and one with no label only to a later one that is called its fix.
    heirs = [
        other
        for other in blocks
        if (_age(other) != "old" if _age(block) == "old" else other in later and _age(other) == "new")
        and (other.path == block.path or not block.path)
        and not re.search(r"(?i)test", other.path + other.caption)
    ]
    replaced = any(names <= set(_definitions(heir.code)) for heir in heirs)
    return replaced and (_age(block) == "old" or _only_defines(block.code))


def _age(block: _Block) -> str:
    opening = block.code.lstrip().partition("\n")[0]
    words = opening if opening.startswith("#") and not block.caption else block.caption
    old, new = _OLD.search(words), _NEW.search(words)
    return "" if bool(old) == bool(new) else "old" if old else "new"


def _definitions(code: str) -> dict[str, str]:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    body = tree.body if (tree := parsed(code)) else []
    return {node.name: ast.dump(node) for node in body if isinstance(node, kinds)}


def _only_defines(code: str) -> bool:
    """Otherwise what replaces it may still need its imports and constants, or have to pass its tests."""
    return bool(tree := parsed(code)) and len(tree.body if tree else []) == len(_definitions(code))


def _is_fragment(block: _Block) -> bool:
    """Broken code is not one: it is a fault, and broken tests must not vanish."""
    code = block.code.strip()
    if re.search(r"(?m)^[ \t]*(assert|import|from)\b|\.assert|^[ \t]*(def|class) .*\n", code):
        return False
    if _compiles(code):
        return _age(block) == "old" and "\n" not in code and "==" not in code
    settings = ("{}", "{}\n        pass", "if _: pass\n{}", "if _: pass\n{}\n        pass")
    inner = (textwrap.indent(setting.format(code), "  ") for setting in settings)
    return any(_compiles(f"async def _():\n while _:\n{lines}") for lines in inner)


def _compiles(code: str) -> bool:
    """Unlike parsing, this refuses a `return` outside a function."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _python_blocks(reply: str) -> Iterator[_Block]:
    for language, code, before, path in blocks_in(reply):
        if code.lstrip().startswith(">>>") or (path and not path.endswith(".py") and language not in PYTHON):
            continue
        if (language in PYTHON and (does_something(code) or not _INTRODUCES_OUTPUT.search(before))) or (
            language not in _NOT_CODE | PYTHON and does_something(code)
        ):
            yield _Block(path if path.endswith(".py") else "", code, re.split(r"\n|[.!?] ", before)[-1])
