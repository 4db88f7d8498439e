"""A reply's code blocks, found with a real Markdown parser, and the file that each one is."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from camel_core.replies.file_names import PYTHON, file_of

_FENCE = re.compile(r"(?P<indent> *)(?P<ticks>`{3,})(?P<info>[^`]*)")
# A fence that is opened at the end of a sentence, as in "Solution: ```python".
_FENCE_AFTER_A_SENTENCE = re.compile(r"^([^`\n\"'#]*[:.]) *(```(?:python3?|py)) *$", re.I | re.M)
_FIRST_WORD = re.compile(r"[\w+#./\\-]*\w[+#]*")


class Block(NamedTuple):
    language: str
    text: str
    # The paragraph above it, or the heading with its "# ".
    before: str
    # As the reply spells it, which may be a name that no file can have. Empty if it gives none.
    path: str


def parsed(code: str) -> ast.Module | None:
    """Parses Python code. Returns None if it is not valid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def body_of(code: str) -> list[ast.stmt]:
    """Returns the code's statements, or none if it is not valid Python."""
    tree = parsed(code)
    return tree.body if tree else []


def does_something(code: str) -> bool:
    """Whether it is Python that defines, imports, calls, asserts or assigns. Output such as `42` is not."""
    tree = parsed(code)
    if not tree:
        return False
    actions = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Call | ast.Assert
    assigns = any(isinstance(node, ast.Assign) for node in tree.body)
    return assigns or any(isinstance(node, actions) for node in ast.walk(tree))


def blocks_in(reply: str) -> Iterator[Block]:
    """Yields the reply's fenced and indented code blocks, in order."""
    lines = _FENCE_AFTER_A_SENTENCE.sub(r"\1\n\2", reply).split("\n")
    _lengthen_outer_fences(lines)
    before, next_line = "", 0
    for token in MarkdownIt("commonmark", {"html": False}).parse("\n".join(lines)):
        if token.type in ("heading_open", "paragraph_open"):
            before = "# " if token.type == "heading_open" else ""
        elif token.type == "inline":
            before += token.content
        if token.type not in ("fence", "code_block") or not token.map or token.map[0] < next_line:
            continue
        language, text = _language(token.info), textwrap.dedent(token.content)
        if token.type == "code_block" and text.startswith(("```", "~~~")):
            yield from blocks_in(text)
            continue
        if language in PYTHON and not parsed(text):
            text, next_line = _repaired(text, lines, *token.map)
        is_python = language in PYTHON or does_something(text)
        yield Block(language, text, before, file_of(token.info, language, text, before, is_python))
        before = ""


def _language(info: str) -> str:
    """Returns the language that a fence's first line names. A file's name gives its extension."""
    word = _FIRST_WORD.search(info[:200].lower())
    return word[0].rpartition(".")[2] if word else ""


def _repaired(code: str, lines: list[str], start: int, end: int) -> tuple[str, int]:
    """Repairs a Python block that was closed on a line of code, or too early by backticks in a string.

    The block is `lines[start:end]`. Returns its code, and the number of the line after it.
    """
    trimmed = code.rpartition("```")[0]
    if trimmed and parsed(trimmed):
        return trimmed, end
    for later in range(end, min(len(lines), end + 200)):
        if lines[later].strip() == "```":
            longer = textwrap.dedent("\n".join(lines[start + 1 : later]))
            if parsed(longer):
                return longer, later + 1
    return code, end


def _lengthen_outer_fences(lines: list[str]) -> None:
    """Triples, in place, the backticks around each block that is a Markdown file.

    Models make them no longer than the fences inside the file, so a parser would end the block too early.
    """
    fences = {number: _FENCE.fullmatch(line) for number, line in enumerate(lines)}
    end = -1
    for start, fence in fences.items():
        if not fence or start <= end:
            continue
        indent, ticks, info = fence.groups()
        above = next((line for line in reversed(lines[max(start - 3, 0) : start]) if line.strip()), "")
        first_line = "".join(lines[start + 1 : start + 2])
        path = file_of(info, _language(info), first_line, above, is_python=False)
        is_markdown = path.lower().endswith((".md", ".markdown", ".mdx"))
        end = _closing_line(lines, start, len(ticks), is_markdown)
        if is_markdown and end < len(lines):
            lines[start], lines[end] = indent + ticks * 3 + info, indent + ticks * 3


def _closing_line(lines: list[str], start: int, ticks: int, is_markdown: bool) -> int:
    """Returns the number of the line that closes the block at `start`, or the number of lines."""
    in_inner_block = False
    for number in range(start + 1, len(lines)):
        fence = _FENCE.fullmatch(lines[number])
        if not fence or len(fence["ticks"]) < ticks:
            continue
        is_bare = not fence["info"].strip()
        if in_inner_block:
            in_inner_block = not is_bare
        elif is_markdown and (not is_bare or _opens_a_block(lines, number)):
            in_inner_block = True
        elif is_bare:
            return number
    return len(lines)


def _opens_a_block(lines: list[str], number: int) -> bool:
    """Whether a bare fence in a Markdown file opens an inner block, and does not close the file.

    It does under an empty line, a colon or a heading, if text follows at once and two more fences are left.
    """
    above = lines[number - 1].strip()
    is_introduced = not above or above.endswith(":") or above.startswith("#")
    later_fences = [later for later in range(number + 1, len(lines)) if _FENCE.fullmatch(lines[later])]
    if not is_introduced or len(later_fences) < 2 or not lines[number + 1].strip():
        return False
    # The next fence must close that block, so it has no language and no file name above it.
    fence, line_above = lines[later_fences[0]], lines[later_fences[0] - 1]
    is_one_word = len(line_above.strip("#*` ").split()) == 1
    names_the_next_file = is_one_word and file_of(
        info="", language="", text="x", before=line_above, is_python=False
    )
    has_a_language = bool(fence.strip(" `"))
    return not has_a_language and not names_the_next_file
