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

from camel_core.log.result import fenced
from camel_core.replies.code import extract_program
from camel_core.text import printable

_LONGEST_FORMATTED = 200_000
_LONGEST_ADDRESS = 2000
_MAX_PASSES = 12
_MAX_NESTING = 40
# A web or mail address, or a relative one such as a/b.md or #top.
_SAFE_ADDRESS = re.compile(r"(https?://|mailto:).*|(?!//|/?%)[\w./#%?=-]*", re.I)
# The start of an HTML tag or comment, perhaps after a backslash.
_TAG = re.compile(r"\\?<[A-Za-z/!?]")
# The start of a reference's definition, "[label]:", and a reference's "[label]".
_DEFINITION = re.compile(r"\[(?:\\.|[^\\\[\]])+\]:", re.S)
_LABEL = re.compile(r"\[(?:\\.|[^\\\[\]])*\]", re.S)
# What some viewer takes for formatting, a list's mark, an :emoji: or an address.
_SPECIAL = re.compile(r"[\\`*_\[\]>&$|~#!@]|^[=+-]|:(?=[\w+-]+:|//)|(?<=www)\.")
# One of the run's charts, such as ![Sales](sales.vl.json). It captures the title.
_CHART = re.compile(r"!\[([^][\n]*)\]\([\w%.-][\w%./-]*\.vl\.json\)")
_STATEMENT_STARTS = "def ", "class ", "import ", "from ", "for ", "while "
_BARE_ADDRESS = re.compile(r"(://|www\.)\S*\Z")


class _Edit(NamedTuple):
    start: int
    end: int
    new: str


class _Mark(NamedTuple):
    """A replacement for the character at index `at` of a block's inline text.

    It also replaces `before` characters in front of that one, and what the pattern `after` matches next.
    """

    at: int
    new: str
    before: int = 0
    after: re.Pattern[str] | None = None


def safe_markdown(text: str, keep_lines: bool = False) -> str:
    """Returns a text with its formatting, but with raw HTML, images and unsafe links shown as written.

    A chart becomes a link to its file. With `keep_lines`, a viewer breaks lines where the text does.
    """
    text = written = printable(text.replace("\r\n", "\n").replace("\r", "\n"))
    if len(text) > _LONGEST_FORMATTED or _is_a_bare_program(text):
        return fenced(written)
    text = _edited(text, _inlining_edits(text))
    if keep_lines:
        text = _edited(text, _line_break_edits(text))
    # Repeat until stable: one edit can alter how the rest is parsed, and viewers differ on HTML and tables.
    for _ in range(_MAX_PASSES):
        before = text
        for html, tables in product((False, True), (True, False)):
            text = _edited(text, _escaping_edits(text, _safety_parser(html=html, tables=tables)))
        if text == before:
            return (_with_fence_closed(text) or fenced(written)) if text else ""
    return fenced(written)


def _with_fence_closed(text: str) -> str:
    """Closes a code fence that is left open. Returns "" if viewers would disagree, or nesting is too deep."""
    probe = f"{text}\n\n."  # an open fence would swallow this added paragraph
    readings = [_safety_parser(html=False, tables=tables).parse(probe) for tables in (True, False)]
    open_fences = {blocks[-1].markup if blocks[-1].type == "fence" else "" for blocks in readings}
    is_too_deep = any(block.level >= _MAX_NESTING - 2 for blocks in readings for block in blocks)
    if len(open_fences) > 1 or is_too_deep:
        return ""
    fence = open_fences.pop()
    return text.rstrip("\n") + f"\n{fence}" if fence else text


def _is_a_bare_program(text: str) -> bool:
    """Whether the text is Python with no fence, which as Markdown would lose indentation and underscores."""
    has_a_statement = any(line.startswith(_STATEMENT_STARTS) for line in text.split("\n"))
    return has_a_statement and extract_program(text).strip() == text.strip()


def inert_markdown(text: str) -> str:
    """Returns a text as one line that any viewer shows literally."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split())).replace("<", "&lt;")


def _parser(**options: Any) -> MarkdownIt:
    # Prose is parsed block by block, in `_marked_edits`, where positions are still known.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING, **options})
    return parser.disable(["inline", "image", "html_inline"])


@cache
def _safety_parser(html: bool, tables: bool) -> MarkdownIt:
    """Returns a parser that adds a `_Mark` to env["marks"] for anything that could load or run something."""
    parser: Any = _parser(html=html).disable("reference").enable(["table"] if tables else [])
    parser.validateLink = _SAFE_ADDRESS.fullmatch
    parser.inline.ruler.before("escape", "before_any_rule", _mark_before_rules)
    parser.inline.ruler.push("left_over", _mark_after_rules)
    return parser  # type: ignore[no-any-return]


def _mark_before_rules(state: StateInline, silent: bool) -> bool:
    """Marks an image, an escaped tag, or a backtick after an address, for replacement.

    It is a markdown-it inline rule that runs before the others. It returns whether it has consumed any text,
    and records nothing when `silent`, which is when the parser only looks ahead.
    """
    text, at = state.src, state.pos
    if chart := _CHART.match(text, at):  # no viewer can draw it
        mark = _Mark(at + 1, "[Chart: " if chart[1] else "[Chart", before=1)
    elif text.startswith("![", at):
        mark = _Mark(at + 1, r"\[")
    elif text[at] == "\\" and _TAG.match(text, at):  # not every viewer knows this escape
        mark = _Mark(at + 1, "&lt;", before=1)
    else:
        # GitHub would take the backtick into a bare address, and then read the code as prose.
        if text[at] == "`" and not silent and _BARE_ADDRESS.search(_text_before(state)):
            state.env["marks"].append(_Mark(at, " `"))
        return False
    if not silent:
        state.env["marks"].append(mark)
        state.pending += text[at : mark.at + 1]
    state.pos = chart.end() if chart else mark.at + 1  # the next pass reads a chart's title
    return True


def _text_before(state: StateInline) -> str:
    """Returns the plain text that leads up to the parser's position."""
    plain = takewhile(lambda token: token.type.startswith("text"), reversed(state.tokens))
    return ("".join(reversed([token.content for token in plain])) + state.pending)[-_LONGEST_ADDRESS:]


def _mark_after_rules(state: StateInline, silent: bool) -> bool:
    """Marks an HTML tag, an unsafe link or a link's definition, to be escaped.

    It is markdown-it's last inline rule, so it sees only what is neither code nor a safe link.
    It consumes no text, and so always returns False.
    """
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


def _escaping_edits(text: str, parser: MarkdownIt) -> Iterator[_Edit]:
    """Yields the edits that escape the HTML, images and unsafe links which this parser finds."""
    if not any(sign in text for sign in "<[]"):
        return
    blocks, starts = parser.parse(text), _line_starts(text)
    yield from _marked_edits(text, blocks, parser, {})
    for block in blocks:
        if block.type == "html_block" and block.map:
            at = text.index("<", starts[block.map[0]])
            yield _Edit(at, at + 1, "&lt;")


@cache
def _reference_parser() -> MarkdownIt:
    """Returns a parser that marks each reference link, such as [text][1], with its inline form."""
    parser: Any = _parser(html=False, inline_definitions=True, store_labels=True).enable("table")
    parser.validateLink = lambda address: len(address) <= _LONGEST_ADDRESS
    parser.inline.ruler.at("link", _mark_reference)
    return parser  # type: ignore[no-any-return]


def _mark_reference(state: StateInline, silent: bool) -> bool:
    """Parses a link as markdown-it does, and marks a reference's label to be replaced by its address."""
    start, token_count = state.pos, len(state.tokens)
    if not link(state, silent):
        return False
    opening = next((token for token in state.tokens[token_count:] if token.meta.get("label")), None)
    if opening:
        state.env["used"].add(opening.meta["label"])
        address = str(opening.attrs["href"]).replace("(", r"\(").replace(")", r"\)")
        title = re.sub(r'["\\|]', r"\\\g<0>", " ".join(str(opening.attrs.get("title", "")).split()))
        target = f'{address} "{title}"' if title else address
        text_end = state.md.helpers.parseLinkLabel(state, start, disableNested=True)
        has_label = text_end + 1 < state.pos  # as [text][1] has, and [text] has not
        state.env["marks"].append(_Mark(text_end, f"]({target})", after=_LABEL if has_label else None))
    return True


def _inlining_edits(text: str) -> Iterator[_Edit]:
    """Yields the edits that turn reference links into inline ones, and drop their definitions.

    A label holds for a whole file, so one message's [1] would lead to the source of another's.
    """
    parser, starts = _reference_parser(), _line_starts(text)
    env: dict[str, Any] = {"used": set()}
    blocks = parser.parse(text, env)
    if "references" in env:
        yield from _marked_edits(text, blocks, parser, env)
        for block in blocks:
            if block.type == "definition" and block.map and block.meta["id"] in env["used"]:
                yield _Edit(text.index("[", starts[block.map[0]]), starts[block.map[1]] - 1, "")


def _line_break_edits(text: str) -> Iterator[_Edit]:
    """Yields the edits that end each inner line of a paragraph with two spaces, which is a line break."""
    starts = _line_starts(text)
    for block in _safety_parser(html=False, tables=True).parse(text):
        if block.type == "paragraph_open" and block.map:
            ends = (start - 1 for start in starts[block.map[0] + 1 : block.map[1]])
            yield from (_Edit(end, end, "  ") for end in ends if not text.endswith(("\\", "  "), 0, end))


def _marked_edits(text: str, blocks: list[Token], parser: MarkdownIt, env: dict[str, Any]) -> Iterator[_Edit]:
    """Parses each block's inline text, and turns the parser's marks into edits of the whole `text`.

    Inline text lacks the "- " or "> " that begins its lines, so an index into it does not fit `text`.
    A marked sign is found by counting instead: the third "<" in the inline text is the third in the
    block's lines, after those in earlier cells of the same table row.
    """
    starts = _line_starts(text)
    positions_in_text: Callable[[str, int, int], list[int]] = cache(partial(_positions, text))
    in_earlier_cells: Counter[tuple[int, str]] = Counter()
    for block in blocks:
        if block.type != "inline" or not block.map:
            continue
        prose, (first_line, end_line) = block.content, block.map
        env["marks"] = []
        parser.inline.parse(prose, parser, env, [])
        for sign in "<[]`":
            ranks = {at: rank for rank, at in enumerate(_positions(prose, sign, 0, len(prose)))}
            for mark in env["marks"]:
                if mark.at in ranks:
                    positions = positions_in_text(sign, starts[first_line], starts[end_line])
                    at = positions[in_earlier_cells[first_line, sign] + ranks[mark.at]]
                    following = mark.after.match(text, at + 1) if mark.after else None
                    yield _Edit(at - mark.before, following.end() if following else at + 1, mark.new)
            in_earlier_cells[first_line, sign] += len(ranks)


def _positions(text: str, sign: str, start: int, end: int) -> list[int]:
    return [at for at, char in enumerate(text[start:end], start) if char == sign]


def _line_starts(text: str) -> list[int]:
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def _edited(text: str, edits: Iterator[_Edit]) -> str:
    """Applies the edits to the text. Of two that overlap, only the first is applied."""
    parts, done = [], 0
    for edit in sorted(edits):
        if edit.start >= done:
            parts += [text[done : edit.start], edit.new]
            done = edit.end
    return "".join([*parts, text[done:]])
