"""A DOCX document's sections."""

import io
import re
from collections.abc import Iterator
from typing import Any

from camel_core.workspace.contents import Section
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.texts import under_headings
from camel_core.workspace.limits import MAX_CHARACTERS, check_limit

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# What tracked changes took away, and the second copy of a text box.
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", "{*}Fallback")


def word_sections(data: bytes, name: str) -> list[Section]:
    from docx import Document
    from docx.oxml import parse_xml

    with if_damaged(f"{name} is a Word file that cannot be read. Save it again as DOCX or PDF."):
        document = Document(io.BytesIO(data))
        body = document.element.body
        check_limit(
            name, sum(len(run.text or "") for run in body.iter(f"{_W}t")), MAX_CHARACTERS, "characters"
        )
        headings = {style.style_id for style in document.styles if _is_heading(style)}
        parts: list[tuple[str, list[str]]] = [("", [])]
        for style, text in _blocks(body):
            if style in headings:
                parts.append((text, []))
            else:
                parts[-1][1].append(text)
        # python-docx leaves footnotes as bytes, and a header's text is in a part of its own.
        others: dict[str, dict[str, None]] = {}
        for link in document.part.rels.values():
            if (kind := link.reltype.rpartition("/")[2]) in ("footnotes", "endnotes", "header", "footer"):
                texts = (text for _, text in _blocks(parse_xml(link.target_part.blob)))
                others.setdefault(kind, {}).update(dict.fromkeys(texts))
    sections = under_headings((heading, "\n\n".join(texts)) for heading, texts in parts)
    return sections + [Section(kind, "\n\n".join(texts)) for kind, texts in others.items() if texts]


def _is_heading(style: Any) -> bool:
    """Word keeps the English names of its own styles in every language."""
    base = getattr(style, "base_style", None)
    return any(re.fullmatch(r"(?i)heading \d|title", one.name or "") for one in (style, base) if one)


def _blocks(parent: Any) -> Iterator[tuple[str | None, str]]:
    """Each paragraph with its style, and each row of a table, in reading order."""
    for unseen in list(parent.iter(*_UNSEEN)):
        unseen.getparent().remove(unseen)
    for block in parent:
        if block.tag == f"{_W}tbl":
            yield from ((None, row) for row in _rows(block))
        elif block.tag != f"{_W}p":
            yield from _blocks(block)
        elif text := _text(block):
            yield block.style, text


def _text(element: Any) -> str:
    return "".join(
        "\n" if part.tag == f"{_W}p" else _SIGNS.get(part.tag) or part.text or ""
        for part in element.iter(f"{_W}p", f"{_W}t", *_SIGNS)
        if part.getparent().tag != f"{_W}tabs"
    ).strip()


def _rows(table: Any) -> Iterator[str]:
    """A row must make sense alone, so under a header each cell is given with its heading."""
    rows = [
        [" ".join(_text(cell).split()) for cell in row.iterchildren(f"{_W}tc", f"{_W}sdt")]
        for row in table.iterchildren(f"{_W}tr")
    ]
    # Two columns are as often labels with their values as a table with a header.
    header = rows[0] if rows and len(rows[0]) > 2 and all(0 < len(cell) < 40 for cell in rows[0]) else []
    for row in filter(any, rows):
        if row is not header and len(row) == len(header):
            row = [cell and f"{heading}: {cell}" for heading, cell in zip(header, row, strict=True)]
        yield " | ".join(filter(None, row))
