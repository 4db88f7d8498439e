"""Markdown as a Word document, with real headings, lists, tables, links and footnotes. It fetches nothing."""

import io
import re
from collections.abc import Callable, Mapping
from string import ascii_letters, digits
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Mm, Pt
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from camel_core.exchange import word_parts
from camel_core.text import for_xml, shorten
from camel_core.workspace.tables.numbers import number_in

_CODE_FONT = "Courier New"
_OPERAND_ENDS = (*ascii_letters, *digits, ")")
# A footnote's definition, such as "[^a]: The text."
_NOTE = re.compile(r"(?m)^\[(\^[^\]\s]+)\]:[ \t]*(.*)\n?")
# A footnote's mark, such as [^a] or [2]. Straight after a name, as in rows[2], it is an index.
_NOTE_MARK = re.compile(r"( ?\[\^[^\]\s]+\]| ?(?<![A-Za-z_])\[\d{1,4}\])")
# In inches. Two charts and a few paragraphs then fit on a page.
CHART_WIDTH, CHART_HEIGHT = 6.0, 2.1
# Returns the PNG of the chart that an address names, if it does.
Pictures = Callable[[str], bytes | None]


def word_file(markdown: str, title: str, pictures: Pictures, sources: Mapping[str, str]) -> bytes:
    """Returns Markdown as a DOCX file. `sources` maps a mark's label, such as "2" for [2], to a footnote."""
    document = _blank_document(title)
    # A note's definition is one mention of its label. A note with no other stays where it is.
    notes = {label: text for label, text in _NOTE.findall(markdown) if markdown.count(f"[{label}]") > 1}
    markdown = _NOTE.sub(lambda note: "" if note[1] in notes else note[0], markdown)
    writer = _Writer(document, pictures, {**sources, **notes})
    for block in _parsed(markdown).children:
        writer.add(block)
    writer.footnotes.put_into(document)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _blank_document(title: str) -> Any:
    """Returns an empty A4 document with our styles."""
    document: Any = Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(0.9)
    body = document.styles["Normal"]
    body.font.name, body.font.size = "Calibri", Pt(11)
    body.paragraph_format.line_spacing, body.paragraph_format.space_after = 1, Pt(7)
    document.styles["Heading 3"].font.color.rgb = None  # it also serves as a letter's subject line
    code = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.font.name, code.font.size, code.paragraph_format.space_after = _CODE_FONT, Pt(9), Pt(10)
    properties = document.core_properties
    properties.title, properties.author, properties.comments = for_xml(shorten(title, 200)), "", ""
    return document


def _parsed(markdown: str) -> SyntaxTreeNode:
    """Parses Markdown with its tables, unless a table would drop a row's extra cells."""

    def letters(tokens: list[Token]) -> str:
        return "".join(char for token in tokens for char in token.content if char.isalnum())

    # Without text_join an escaped bracket stays a token of its own, and so opens no footnote's mark.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable(["reference", "text_join"])
    plain, with_tables = parser.parse(markdown), parser.enable("table").parse(markdown)
    return SyntaxTreeNode(with_tables if letters(with_tables) == letters(plain) else plain)


def _is_only_bold(line: SyntaxTreeNode) -> bool:
    """Whether a paragraph is a short line in bold, which is how many models write a heading."""
    parts = [node for node in line.children if node.type != "text" or node.content]
    return [node.markup for node in parts] == ["**"] and len(line.content) < 120


class _Writer:
    """Adds the blocks of a Markdown tree to a document."""

    def __init__(self, document: Any, pictures: Pictures, notes: Mapping[str, str]) -> None:
        self._document, self._pictures, self._notes = document, pictures, notes
        self.footnotes = word_parts.Footnotes()

    def add(self, block: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        """Adds one block. `style` is for its paragraphs, and `depth` counts the lists around it."""
        match block.type:
            case "heading":
                self._write(self._document.add_heading(level=int(block.tag[1])), block.children[0])
            case "paragraph" if not style and _is_only_bold(block.children[0]):
                self._write(self._document.add_heading(level=3), block.children[0])
            case "paragraph":
                self._write(self._document.add_paragraph(style=style), block.children[0])
            case "fence" | "code_block":
                self._document.add_paragraph(for_xml(block.content.rstrip("\n")), "Code")
            case "blockquote":
                for child in block.children:
                    self.add(child, "Quote", depth)
            case "bullet_list" | "ordered_list":
                self._add_list(block, depth)
            case "table":
                self._add_table([row.children for part in block.children for row in part.children])

    def _add_list(self, block: SyntaxTreeNode, depth: int) -> None:
        """Adds a list's items. A new numbering begins wherever the written numbers jump."""
        level = f" {min(depth + 1, 3)}" if depth else ""
        style = f"List {'Number' if block.type == 'ordered_list' else 'Bullet'}{level}"
        numbering, expected = 0, None
        for item in block.children:
            paragraph = self._document.add_paragraph(style=style)
            if written_number := item.info:
                # Markdown lets every item be "1.". Any other number is meant as it stands.
                if expected is None or written_number not in (str(expected), block.children[0].info):
                    expected = int(written_number)
                    numbering = word_parts.new_numbering(self._document, style, expected)
                word_parts.number(paragraph, numbering)
                expected += 1
            for child in item.children:
                if child is item.children[0] and child.type == "paragraph":
                    self._write(paragraph, child.children[0])
                else:
                    self.add(child, f"List Continue{level}", depth + 1)

    def _add_table(self, rows: list[list[SyntaxTreeNode]]) -> None:
        """Adds a table whose header repeats on each page, with its columns of numbers aligned right."""
        table = self._document.add_table(0, len(rows[0]), "Table Grid")
        texts = [[node.children[0].content.strip("*") for node in row] for row in rows[1:]]
        columns = enumerate(zip(*texts, strict=True))
        numeric = {index for index, column in columns if all(number_in(text) for text in column if text)}
        for row in rows:
            for index, (cell, node) in enumerate(zip(table.add_row().cells, row, strict=True)):
                paragraph = cell.paragraphs[0]
                self._write(paragraph, node.children[0], bold=node.type == "th")
                paragraph.paragraph_format.space_after = 0
                if index in numeric:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        word_parts.repeat_on_each_page(table.rows[0])
        gap = self._document.add_paragraph().paragraph_format
        gap.space_after, gap.line_spacing = 0, 0.5

    def _write(
        self, paragraph: Any, parent: SyntaxTreeNode, bold: bool = False, italic: bool = False
    ) -> None:
        """Adds a node's inline content to a paragraph: its text, emphasis, links, charts and footnotes."""

        def add_run(text: str) -> Any:
            added = paragraph.add_run(for_xml(text))
            added.bold, added.italic = bold or None, italic or None
            return added

        follows_an_operand = False
        for node in parent.children:
            if node.type in ("strong", "em") and (node.markup == "__" or follows_an_operand):
                add_run(node.markup)  # It is __init__ or 2*3*4, and no emphasis.
                self._write(paragraph, node, bold, italic)
                add_run(node.markup)
            elif node.type in ("strong", "em"):
                self._write(paragraph, node, bold or node.type == "strong", italic or node.type == "em")
            elif node.type == "link":
                first_run, address = len(paragraph.runs), str(node.attrs["href"])
                self._write(paragraph, node, bold, italic)
                if address.lower().startswith(("https://", "http://", "mailto:")):
                    word_parts.make_a_link(paragraph, paragraph.runs[first_run:], address)
                else:
                    add_run(f" ({address})")
            elif node.type == "image" and (picture := self._pictures(str(node.attrs["src"]))):
                _add_picture(add_run(""), picture, node.content)
            elif node.type == "image":
                add_run(f"![{node.content}]({node.attrs['src']})")
            elif node.type == "code_inline":
                add_run(node.content).font.name = _CODE_FONT
            else:
                text = "\n" if node.type in ("softbreak", "hardbreak") else node.content
                for part in filter(None, _NOTE_MARK.split(text)):
                    note = self._notes.get(part.strip(" []"))
                    if note and _NOTE_MARK.fullmatch(part):
                        self.footnotes.add(paragraph, for_xml(note))
                    else:
                        add_run(part)
            follows_an_operand = node.type == "text" and node.content.endswith(_OPERAND_ENDS)


def _add_picture(run: Any, png: bytes, description: str) -> None:
    """Adds a chart's PNG to a run of text, sized for the page and with `description` as its alt text."""
    shape = run.add_picture(io.BytesIO(png), width=Inches(CHART_WIDTH))
    scale_to_fit = min(1, Inches(CHART_HEIGHT) / shape.height)
    scale = max(scale_to_fit, 0.7)  # a tall chart would be too small to read at the usual height
    shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    shape._inline.docPr.set("descr", for_xml(description))
