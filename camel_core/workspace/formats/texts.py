"""The sections of Markdown and of source code. Their words stay exactly as they are."""

from collections.abc import Iterable
from itertools import pairwise

from camel_core.text import shorten
from camel_core.workspace.contents import Section
from camel_core.workspace.draft import MAX_HEADING

SECTION_LINES = 40


def _under_headings(parts: Iterable[tuple[str, str]]) -> list[Section]:
    """A heading is also kept as text where it has no other, or is too long to name a place."""
    sections = []
    for heading, text in parts:
        if not text.strip() or len(heading) > MAX_HEADING:
            text = f"{heading}\n\n{text}"
        if text.strip():
            sections.append(Section(shorten(heading, MAX_HEADING), text.strip("\n")))
    return sections


def markdown_sections(text: str) -> list[Section]:
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    # Each heading with its first line and the line after it.
    marks = [("", 0, 0)]
    for token, inside in pairwise(MarkdownIt().disable("inline").parse(text)):
        if token.type == "heading_open" and token.map and not token.level and "\n" not in inside.content:
            marks.append((inside.content, token.map[0], token.map[1]))
    return _under_headings(
        (heading, "\n".join(lines[start:end]))
        for (heading, _, start), (_, end, _) in pairwise([*marks, ("", len(lines), 0)])
    )


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def source_sections(text: str) -> list[Section]:
    lines = lines_of(text)
    parts = {at: lines[at : at + SECTION_LINES] for at in range(0, len(lines), SECTION_LINES)}
    return [
        Section(f"lines {at + 1}–{at + len(part)}" if len(part) > 1 else f"line {at + 1}", "\n".join(part))
        for at, part in parts.items()
    ]
