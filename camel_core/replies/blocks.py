"""A reply's code blocks, found with a real Markdown parser, and the file that each one is."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from camel_core.replies.file_names import PYTHON, file_of

_FENCE = re.compile(r"( *)(`{3,})([^`]*)")


class Block(NamedTuple):
    language: str
    text: str
    # The paragraph above it.
    before: str
    # As the reply spells it, which may be a name that no file can have. Empty if it gives none.
    path: str


def parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def does_something(code: str) -> bool:
    """Printed output, such as `42` or `sum: 3`, often parses as Python too."""
    tree = parsed(code)
    doing = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Call | ast.Assert
    assigns = tree and any(isinstance(node, ast.Assign) for node in tree.body)
    return bool(tree and (assigns or any(isinstance(node, doing) for node in ast.walk(tree))))


def blocks_in(reply: str) -> Iterator[Block]:
    # Models also open a fence at the end of a sentence, and close one at the end of a line of code.
    reply = re.sub(r"(?im)^([^`\n\"'#]*[:.]) *(```(?:python3?|py)) *$", r"\1\n\2", reply)
    lines, before, consumed = _nested(reply.split("\n")), "", 0
    modules: set[str] = set()
    for token in MarkdownIt("commonmark", {"html": False}).parse("\n".join(lines)):
        if token.type == "inline":
            before = token.content
        if token.type not in ("fence", "code_block") or not token.map or token.map[0] < consumed:
            continue
        language, text = _language(token.info), textwrap.dedent(token.content)
        if token.type == "code_block" and text.startswith(("```", "~~~")):
            yield from blocks_in(text)
            continue
        if language in PYTHON and not parsed(text):
            text, consumed = _mended(text, lines, token.map)
        is_python = language in PYTHON or does_something(text)
        path = file_of(token.info, language, text, before, is_python, modules)
        modules |= {path} if path.endswith(".py") else set()
        yield Block(language, text, before, path)
        before = ""


def _language(info: str) -> str:
    """A first line that is only a file's name gives its extension."""
    first = re.match(r"\W*([\w+#./\\-]*)", info.lower())
    return first[1].rstrip(".").rpartition(".")[2] if first else ""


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


def _nested(lines: list[str]) -> list[str]:
    """Lengthens the fences around a Markdown file, which models make no longer than those inside it."""
    fences = {at: found for at, line in enumerate(lines) if (found := _FENCE.fullmatch(line))}
    places, index = list(fences), 0
    while index < len(places):
        start = places[index]
        indent, ticks, info = fences[start].groups()
        later = (at for at in range(index + 1, len(places)) if len(fences[places[at]][2]) >= len(ticks))
        above = next((line for line in reversed(lines[max(start - 3, 0) : start]) if line.strip()), "")
        path = file_of(info, _language(info), "".join(lines[start + 1 : start + 2]), above, False)
        is_markdown, inside, index = path.lower().endswith((".md", ".markdown", ".mdx")), False, len(places)
        for at in later:
            end, is_bare = places[at], not fences[places[at]][3].strip()
            if inside:
                inside = not is_bare
            elif is_markdown and (not is_bare or _opens(lines, places, at)):
                inside = True
            elif is_bare:
                if is_markdown:
                    lines[start], lines[end] = f"{indent}{ticks * 3}{info}", indent + ticks * 3
                index = at + 1
                break
    return lines


def _opens(lines: list[str], places: list[int], at: int) -> bool:
    """A bare fence opens a block if text follows at once, and two more are left to close it and the file."""
    following = [lines[place].strip(" `") for place in places[at + 1 : at + 3]]
    above = lines[places[at] - 1].strip()
    is_led_in = not above or above.endswith(":") or above.startswith("#")
    if len(following) < 2 or following[0] or not is_led_in:
        return False
    last = lines[places[at + 1] - 1]
    names_the_next = re.fullmatch(r"[#*` ]*\w\S*", last) and file_of("", "", "x", last, False)
    return bool(lines[places[at] + 1].strip()) and not names_the_next
