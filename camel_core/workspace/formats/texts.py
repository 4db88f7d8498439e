"""The sections of Markdown and of source code. Their words stay exactly as they are."""

from itertools import pairwise

from camel_core.text import shorten
from camel_core.workspace.contents import Section
from camel_core.workspace.draft import MAX_HEADING
from camel_core.workspace.outline import Outline

SECTION_LINES = 40


def markdown_sections(text: str) -> list[Section]:
    """Splits Markdown at its headings."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    outline = Outline()
    headings: tuple[str, ...] = ()
    sections, heading, start = [], "", 0
    for token, inside in pairwise(MarkdownIt().disable("inline").parse(text)):
        if token.type == "heading_open" and token.map and not token.level and "\n" not in inside.content:
            sections.append(_section(heading, headings, lines[start : token.map[0]]))
            heading, start = inside.content, token.map[1]
            headings = outline.enter(heading, level=int(token.tag[1]))
    sections.append(_section(heading, headings, lines[start:]))
    return [section for section in sections if section.text.strip()]


def _section(heading: str, headings: tuple[str, ...], lines: list[str]) -> Section:
    """Makes a section. A heading is also kept as text if it has no other, or is too long to name a place."""
    text = "\n".join(lines)
    if not text.strip() or len(heading) > MAX_HEADING:
        text = f"{heading}\n\n{text}"
    return Section(shorten(heading, MAX_HEADING), text.strip("\n"), headings=headings)


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def source_sections(text: str) -> list[Section]:
    """Splits source code into sections that are named by their line numbers."""
    lines, sections = lines_of(text), []
    for start in range(0, len(lines), SECTION_LINES):
        part = lines[start : start + SECTION_LINES]
        where = f"lines {start + 1}–{start + len(part)}" if len(part) > 1 else f"line {start + 1}"
        sections.append(Section(where, "\n".join(part)))
    return sections
