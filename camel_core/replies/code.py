"""Finds the Python program in a reply, with a real Markdown parser."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator

from markdown_it import MarkdownIt

_PYTHON = {"python", "py", "python3", "py3", "python2", "ipython", "pycon"}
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
_PATH = re.compile(r"(?<![\w/.-])(?:\./)?((?:\w[\w-]{0,60}/){0,5}\w[\w-]{0,60}\.py)\b")


def parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def extract_program(reply: str) -> str:
    """All of the reply's Python blocks as one program; empty if it has none."""
    return _joined([code for _, code in _blocks(reply)])


def extract_files(reply: str) -> dict[str, str]:
    """The same blocks by the paths that the reply gives them. Those with none are under ""."""
    blocks = _blocks(reply)
    return {path: _joined([code for other, code in blocks if other == path]) for path, _ in blocks}


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks) + "\n" if blocks else ""


def _blocks(reply: str) -> list[tuple[str, str]]:
    blocks = [(path, code) for path, code in _python_blocks(reply) if code.strip()]
    if not blocks or ("```" not in reply and "~~~" not in reply):
        # A reply with no fence may be nothing but code, whose bodies look like indented blocks.
        whole = textwrap.dedent(reply)
        return [("", whole)] if _does_something(whole) else blocks
    return blocks


def _path_of(code: str, info: str, before: str) -> str:
    """From the fence's first line, an opening comment, or the line above if that names one file."""
    opening = code.lstrip().partition("\n")[0]
    for place in (info, opening if opening.startswith("#") else "", before.rpartition("\n")[2]):
        if len(paths := set(_PATH.findall(place))) == 1:
            return str(paths.pop())
    return ""


def _python_blocks(reply: str) -> Iterator[tuple[str, str]]:
    # Models also open a fence at the end of a sentence, and close one at the end of a line of code.
    reply = re.sub(r"(?im)^([^`\n\"'#]*[:.]) *(```(?:python3?|py)) *$", r"\1\n\2", reply)
    tokens = MarkdownIt("commonmark", {"html": False}).parse(reply)
    lines, before, consumed = reply.split("\n"), "", 0
    for token in tokens:
        if token.type == "inline":
            before = token.content
        if token.type not in ("fence", "code_block") or not token.map or token.map[0] < consumed:
            continue
        language = "".join(re.findall(r"[\w+#]+", token.info.lower())[:1])
        code = textwrap.dedent(token.content)
        if token.type == "code_block" and code.startswith(("```", "~~~")):
            yield from _python_blocks(code)
            continue
        if language in _PYTHON and not parsed(code):
            code, consumed = _mended(code, lines, token.map)
        if code.lstrip().startswith(">>>"):
            continue
        if (language in _PYTHON and (_does_something(code) or not _INTRODUCES_OUTPUT.search(before))) or (
            language not in _NOT_CODE | _PYTHON and _does_something(code)
        ):
            yield _path_of(code, token.info, before), code
        before = ""


def _mended(code: str, lines: list[str], span: list[int]) -> tuple[str, int]:
    """For a fence closed on a line of code, or by backticks inside a string. Also gives where it ends."""
    if parsed(trimmed := code.rpartition("```")[0]) and trimmed:
        return trimmed, 0
    for end in range(span[1], min(len(lines), span[1] + 200)):
        if lines[end].strip() == "```" and parsed(
            longer := textwrap.dedent("\n".join(lines[span[0] + 1 : end]))
        ):
            return longer, end + 1
    return code, 0


def _does_something(code: str) -> bool:
    """Printed output, such as `42` or `sum: 3`, often parses as Python too."""
    tree = parsed(code)
    doing = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Call | ast.Assert
    assigns = tree and any(isinstance(node, ast.Assign) for node in tree.body)
    return bool(tree and (assigns or any(isinstance(node, doing) for node in ast.walk(tree))))
