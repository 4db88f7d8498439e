"""Text from people and models as Markdown that can load or run nothing, and that ends where it ends.

A parser says where the prose is. Only the marks that do harm there are changed, so the rest stays as written.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate, product, takewhile
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, link
from markdown_it.token import Token

from camel_core.replies.code import extract_program
from camel_core.text import printable

_LONGEST_FORMATTED = 200_000
_LONGEST_ADDRESS = 2000
_PASSES = 12
_DEEPEST = 40
_SAFE_ADDRESS = re.compile(r"(https?://|mailto:).*|(?!//|/?%)[\w./#%?=-]*", re.I)
_TAG = re.compile(r"\\?<[A-Za-z/!?]")
_DEFINITION = re.compile(r"\[(?:\\.|[^\\\[\]])+\]:", re.S)
_LABEL = re.compile(r"\[(?:\\.|[^\\\[\]])*\]", re.S)
_SPECIAL = re.compile(r"[\\`*_\[\]>&$|~#!@]|^[=+-]|:(?=[\w+-]+:|//)|(?<=www)\.")
_STATEMENT = re.compile(r"^(def|class|import|from|for|while) ", re.M)
_BARE_ADDRESS = re.compile(r"(://|www\.)\S*\Z")


class _Edit(NamedTuple):
    start: int
    end: int
    new: str


class _Mark(NamedTuple):
    """An edit at one character of a block's prose. `before` and `after` say what else it replaces."""

    at: int
    new: str
    before: int = 0
    after: re.Pattern[str] | None = None


def safe_markdown(text: str, keep_lines: bool = False) -> str:
    """The text with its formatting. Raw HTML, images and unsafe links show as they were written.

    With `keep_lines`, a viewer also breaks a paragraph's lines where the text does.
    """
    text = written = printable(text.replace("\r\n", "\n").replace("\r", "\n"))
    if len(text) > _LONGEST_FORMATTED or _is_a_bare_program(text):
        return code_block(written)
    text = _edited(text, _without_references(text))
    text = _edited(text, _line_breaks(text)) if keep_lines else text
    # One change can alter how the rest is read, and viewers differ on tables.
    for _ in range(_PASSES):
        before = text
        for html, tables in product((False, True), (True, False)):
            text = _edited(text, _neutralised(text, _judge(html, tables)))
        if text == before:
            return text and (_closed(text) or code_block(written))
    return code_block(written)


def _closed(text: str) -> str:
    """With its last fence closed. Empty if viewers would differ on that, or it is too deep to read."""
    readings = [_judge(False, tables).parse(f"{text}\n\n.") for tables in (True, False)]
    fence, *others = {blocks[-1].markup if blocks[-1].type == "fence" else "" for blocks in readings}
    if others or any(block.level >= _DEEPEST - 2 for blocks in readings for block in blocks):
        return ""
    return text.rstrip("\n") + f"\n{fence}" if fence else text


def _is_a_bare_program(text: str) -> bool:
    """As Markdown, it would lose its indentation and its underscores."""
    return bool(_STATEMENT.search(text)) and extract_program(text).strip() == text.strip()


def inert_markdown(text: str) -> str:
    """One line that any viewer shows as this very text."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split())).replace("<", "&lt;")


def code_block(code: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}\n{code}\n{ticks}"


def _parser(**options: Any) -> MarkdownIt:
    # Prose is parsed block by block, in `_in_prose`, where positions are still known.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST, **options})
    return parser.disable(["inline", "image", "html_inline"])


@cache
def _judge(html: bool, tables: bool) -> MarkdownIt:
    parser: Any = _parser(html=html).disable("reference").enable(["table"] if tables else [])
    parser.validateLink = _SAFE_ADDRESS.fullmatch
    parser.inline.ruler.before("escape", "before_any_rule", _mark_first)
    parser.inline.ruler.push("left_over", _mark_left_over)
    return parser  # type: ignore[no-any-return]


def _mark_first(state: StateInline, silent: bool) -> bool:
    """Reached before the rules for escapes, code and links."""
    text, at = state.src, state.pos
    if text.startswith("![", at):
        mark = _Mark(at + 1, r"\[")
    elif text[at] == "\\" and _TAG.match(text, at):  # not every viewer knows this escape
        mark = _Mark(at + 1, "&lt;", before=1)
    else:
        # GitHub would take the backtick into a bare address, and then read the code as prose.
        if text[at] == "`" and not silent and _BARE_ADDRESS.search(_words_before(state)):
            state.env["marks"].append(_Mark(at, " `"))
        return False
    if not silent:
        state.env["marks"].append(mark)
        state.pending += text[at : mark.at + 1]
    state.pos = mark.at + 1
    return True


def _words_before(state: StateInline) -> str:
    plain = takewhile(lambda token: token.type.startswith("text"), reversed(state.tokens))
    return ("".join(reversed([token.content for token in plain])) + state.pending)[-_LONGEST_ADDRESS:]


def _mark_left_over(state: StateInline, silent: bool) -> bool:
    """Reached by what is neither code nor a safe link."""
    text, at = state.src, state.pos
    if silent:
        return False
    if _TAG.match(text, at):
        state.env["marks"].append(_Mark(at, "&lt;"))
    elif text.startswith("](", at):
        state.env["marks"].append(_Mark(at, r"\]"))
    elif text[at - 1 : at] in ("", "\n", " ") and not state.pending and _DEFINITION.match(text, at):
        state.env["marks"].append(_Mark(at, r"\["))
    return False


def _neutralised(text: str, parser: MarkdownIt) -> Iterator[_Edit]:
    if re.search(r"[<\[\]]", text):
        blocks, starts = parser.parse(text), _line_starts(text)
        yield from _in_prose(text, blocks, parser, {})
        for block in blocks:
            if block.type == "html_block" and block.map:
                at = text.index("<", starts[block.map[0]])
                yield _Edit(at, at + 1, "&lt;")


@cache
def _reference_reader() -> MarkdownIt:
    parser: Any = _parser(html=False, inline_definitions=True, store_labels=True).enable("table")
    parser.validateLink = lambda address: len(address) <= _LONGEST_ADDRESS
    parser.inline.ruler.at("link", _mark_reference)
    return parser  # type: ignore[no-any-return]


def _mark_reference(state: StateInline, silent: bool) -> bool:
    start, count = state.pos, len(state.tokens)
    if not link(state, silent):
        return False
    for opening in [token for token in state.tokens[count:] if token.meta.get("label")][:1]:
        state.env["used"].add(opening.meta["label"])
        address = re.sub(r"[()]", r"\\\g<0>", str(opening.attrs["href"]))
        title = re.sub(r'["\\|]', r"\\\g<0>", " ".join(str(opening.attrs.get("title", "")).split()))
        end = state.md.helpers.parseLinkLabel(state, start, True)
        target = f'{address} "{title}"' if title else address
        state.env["marks"].append(_Mark(end, f"]({target})", after=_LABEL if end + 1 < state.pos else None))
    return True


def _without_references(text: str) -> Iterator[_Edit]:
    """A label holds for a whole file, so one message's [1] would lead to the source of another's."""
    parser, starts = _reference_reader(), _line_starts(text)
    known: dict[str, Any] = {"used": set()}
    blocks = parser.parse(text, known)
    if "references" in known:
        yield from _in_prose(text, blocks, parser, known)
        for block in blocks:
            if block.type == "definition" and block.map and block.meta["id"] in known["used"]:
                yield _Edit(text.index("[", starts[block.map[0]]), starts[block.map[1]] - 1, "")


def _line_breaks(text: str) -> Iterator[_Edit]:
    starts = _line_starts(text)
    for block in _judge(False, True).parse(text):
        if block.type == "paragraph_open" and block.map:
            ends = (start - 1 for start in starts[block.map[0] + 1 : block.map[1]])
            yield from (_Edit(end, end, "  ") for end in ends if not text.endswith(("\\", "  "), 0, end))


def _in_prose(text: str, blocks: list[Token], parser: MarkdownIt, known: dict[str, Any]) -> Iterator[_Edit]:
    """Prose lacks its lines' list and quote marks, so a character is found again by counting its like."""
    starts = _line_starts(text)
    places: Callable[[str, int, int], list[int]] = cache(partial(_places, text))
    earlier_cells: Counter[tuple[int, str]] = Counter()
    for block in blocks:
        if block.type != "inline" or not block.map:
            continue
        prose, (first, last) = block.content, block.map
        known["marks"] = []
        parser.inline.parse(prose, parser, known, [])
        for sign in "<[]`":
            ranks = {at: rank for rank, at in enumerate(_places(prose, sign, 0, len(prose)))}
            for mark in (mark for mark in known["marks"] if mark.at in ranks):
                at = places(sign, starts[first], starts[last])[earlier_cells[first, sign] + ranks[mark.at]]
                more = mark.after and mark.after.match(text, at + 1)
                yield _Edit(at - mark.before, more.end() if more else at + 1, mark.new)
            earlier_cells[first, sign] += len(ranks)


def _places(text: str, sign: str, start: int, end: int) -> list[int]:
    return [found.start() for found in re.compile(re.escape(sign)).finditer(text, start, end)]


def _line_starts(text: str) -> list[int]:
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def _edited(text: str, edits: Iterator[_Edit]) -> str:
    parts, done = [], 0
    for edit in sorted(edits):
        if edit.start >= done:
            parts += [text[done : edit.start], edit.new]
            done = edit.end
    return "".join([*parts, text[done:]])
