"""A run's result as a Word document. It holds text alone, so opening it fetches nothing."""

import io
import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from camel_core.exchange.formats import as_result
from camel_core.log.transcript import Transcript
from camel_core.text import printable, shorten, well_formed

MIME = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_CODE_FONT = "Courier New"


def as_docx(transcript: Transcript) -> bytes:
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Pt

    document = Document()
    code: Any = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.font.name, code.font.size, code.paragraph_format.space_after = _CODE_FONT, Pt(9), Pt(10)
    about = document.core_properties
    about.title, about.author, about.comments = _plain(shorten(transcript.spec.task, 200)), "CAMEL Studio", ""
    for block in _parsed(as_result(transcript)).children:
        _add(document, block)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _plain(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(well_formed(text)))


def _parsed(markdown: str) -> SyntaxTreeNode:
    def letters(tokens: list[Token]) -> str:
        return re.sub(r"[\W_]", "", "".join(token.content for token in tokens))

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable(["image", "reference"])
    plain, with_tables = parser.parse(markdown), parser.enable("table").parse(markdown)
    # A table drops the cells that a row has too many.
    return SyntaxTreeNode(with_tables if letters(with_tables) == letters(plain) else plain)


def _add(document: Any, block: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
    match block.type:
        case "heading":
            _write(document.add_heading(level=int(block.tag[1])), block.children[0])
        case "paragraph":
            _write(document.add_paragraph(style=style), block.children[0])
        case "fence" | "code_block":
            document.add_paragraph(_plain(block.content.rstrip("\n")), "Code")
        case "blockquote":
            for child in block.children:
                _add(document, child, "Quote", depth)
        case "bullet_list" | "ordered_list":
            _add_list(document, block, depth)
        case "table":
            rows = [row.children for part in block.children for row in part.children]
            table = document.add_table(0, len(rows[0]), "Table Grid")
            for row in rows:
                for cell, given in zip(table.add_row().cells, row, strict=True):
                    _write(cell.paragraphs[0], given.children[0], bold=given.type == "th")
            document.add_paragraph()


def _add_list(document: Any, block: SyntaxTreeNode, depth: int) -> None:
    """Numbers are text, since citations refer to them and Word would count on from the list before."""
    level = f" {min(depth + 1, 3)}" if depth else ""
    for number, item in enumerate(block.children, int(block.attrs.get("start", 1))):
        paragraph = document.add_paragraph(style=("List" if item.info else "List Bullet") + level)
        if item.info:
            is_counted = item.info == block.children[0].info  # Markdown lets every item be "1."
            paragraph.add_run(f"{number if is_counted else item.info}.\t")
        for child in item.children:
            if child is item.children[0] and child.type == "paragraph":
                _write(paragraph, child.children[0])
            else:
                _add(document, child, f"List Continue{level}", depth + 1)


def _write(paragraph: Any, parent: SyntaxTreeNode, bold: bool = False, italic: bool = False) -> None:
    def run(text: str) -> Any:
        added = paragraph.add_run(_plain(text))
        added.bold, added.italic = bold or None, italic or None
        return added

    before = ""
    for node in parent.children:
        if node.type in ("strong", "em") and (node.markup == "__" or re.search(r"[A-Za-z0-9)]$", before)):
            run(node.markup)  # It is __init__ or 2*3*4, and no emphasis.
            _write(paragraph, node, bold, italic)
            run(node.markup)
        elif node.type in ("strong", "em", "link"):
            _write(paragraph, node, bold or node.type == "strong", italic or node.type == "em")
            if node.type == "link" and node.markup != "autolink":
                run(f" ({node.attrs['href']})")
        elif node.type == "code_inline":
            run(node.content).font.name = _CODE_FONT
        elif text := "\n" if node.type.endswith("break") else node.content:
            run(text)
        before = node.content if node.type == "text" else ""
