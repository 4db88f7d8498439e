"""Text from people and models as HTML that shows what they wrote, and can load or run nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from camel_core.replies.code import extract_files, extract_program, rival_definitions

# **Bold**, but only where it cannot be arithmetic (2**3**2) or Python (**kwargs).
_BOLD = re.compile(r"(?<![\w*)\]])\*\*(?=[^\s*,)])([^*\n<]+?)(?<=[^\s*(,])\*\*(?![A-Za-z0-9*])")
_LONGEST_FORMATTED = 200_000
# Stand-ins for backslash-escaped signs, so that the parser passes over them. They are Unicode noncharacters.
_HIDDEN = {sign: chr(0xFDD0 + index) for index, sign in enumerate("\\`*<[|_")}
# An escaped sign such as \*, or else a code block or span, in which a backslash escapes nothing.
_ESCAPE_OR_CODE = re.compile(r"\\([\\`*<\[|_])|(?<!`)(`{3,}+).*?\2|`[^`\n]*`", re.S)


@cache
def _parser() -> MarkdownIt:
    """Builds the Markdown parser, with only the rules that keep the text as it was written."""
    # Links, images, HTML, escapes, entities and emphasis stay off: each hides or changes characters.
    rules = ["fence", "list", "heading", "table", "hr", "backticks", "newline"]
    parser = MarkdownIt("zero", {"breaks": True}).enable(rules)
    parser.add_render_rule("text", _render_text)
    parser.add_render_rule("list_item_open", _render_list_item)
    parser.add_render_rule("fence", _render_fence)
    for name in ("heading_open", "heading_close"):
        parser.add_render_rule(name, _render_heading)
    for name in ("softbreak", "hardbreak"):
        parser.add_render_rule(name, lambda *_: "<br>")
    return parser


def _render_text(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Renders a text token for markdown-it: escaped, and with any **bold** that the parser has left."""
    return _BOLD.sub(r"<strong>\1</strong>", escape(tokens[index].content, quote=False))


def _render_list_item(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    number = tokens[index].info
    return f'<li value="{int(number)}">' if number else "<li>"


def _render_fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    label = f'<span class="language">{escape(token.info)}</span>' if token.info.strip() else ""
    return f'<pre tabindex="0">{label}<code>{escape(token.content)}</code></pre>'


def _render_heading(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return '<p class="title">' if tokens[index].nesting == 1 else "</p>"


def as_html(text: str) -> str:
    """Returns a text as HTML. It is formatted as Markdown unless that would lose some of it."""
    if len(text) > _LONGEST_FORMATTED:
        return plain_html(text)
    html: str = _parser().render(text)
    # Markdown drops some things, such as a table row's extra cells.
    loses_letters = _letters(unescape(re.sub("<[^<>]*>", "", html))) != _letters(text)
    return plain_html(text) if loses_letters or _is_unfenced_code(text, html) else html


def assembled_html(result: str, finish: Callable[[str], str] = str) -> str:
    """Returns HTML for a result that code put together. Unlike `as_html`, it reads escapes and *remarks*.

    `finish` may change the HTML before the escaped signs are put back.
    """
    # Each escaped sign outside code becomes a stand-in character, so that the parser passes over it.
    with_stand_ins = _ESCAPE_OR_CODE.sub(lambda found: _HIDDEN.get(found[1], found[0]), result)
    html = as_html(with_stand_ins)
    html = finish(re.sub(r"<p>\*([^*<]+)\*</p>", r"<p><em>\1</em></p>", html))
    return html.translate({ord(hidden): escape(sign) for sign, hidden in _HIDDEN.items()})


def plain_html(text: str) -> str:
    return f'<p class="plain">{escape(text)}</p>'


def code_html(text: str) -> str:
    return f'<pre tabindex="0"><code>{escape(text)}</code></pre>'


def folded_html(title: str, html: str) -> str:
    return f"<details><summary>{escape(title)}</summary><div>{html}</div></details>"


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text)


def _is_unfenced_code(text: str, html: str) -> bool:
    """Whether the text has indented lines and no list or fence, so that they would lose their indentation."""
    return bool(re.search(r"^(?: {2,}|\t)\S", text, re.M)) and "<li" not in html and "<pre" not in html


@dataclass(frozen=True)
class CodeFile:
    name: str
    code: str


_EXTENSIONS = {
    "python": "py", "python3": "py", "javascript": "js", "typescript": "ts", "bash": "sh", "shell": "sh",
    "rust": "rs", "ruby": "rb", "c++": "cpp", "c#": "cs", "csharp": "cs", "kotlin": "kt", "markdown": "md",
    **{name: name for name in "py js ts sh c cpp java go sql html css json yaml toml xml r php".split()},
}  # fmt: skip


def code_files(text: str) -> Iterator[CodeFile]:
    """Yields a text's code as files. The names are ours, so a model cannot choose where a file lands.

    Python is joined into one program, unless its blocks define one name in two ways. Those, and several
    blocks of another language, may be a bug and its fix, so each gets a name such as block-1-of-2.py.
    """
    blocks: dict[str, list[str]] = {}
    for token in _parser().parse(text):
        if token.type == "fence" and token.content.strip():
            language = "".join(token.info.lower().split()[:1])
            blocks.setdefault(_EXTENSIONS.get(language, "txt"), []).append(token.content)
    program = extract_program(text) if "py" in blocks else ""
    if program and not rival_definitions(text, {"", *extract_files(text)}, tests=""):
        blocks["py"] = [program]
    for number, (extension, codes) in enumerate(blocks.items(), 1):
        for position, code in enumerate(codes, 1):
            stem = f"block-{position}-of-{len(codes)}" if len(codes) > 1 else f"code-{number}"
            yield CodeFile(f"{stem}.{extension}", code)
