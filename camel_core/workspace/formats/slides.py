"""Reads a PPTX presentation: each slide's text, tables, charts and notes."""

import io
from collections.abc import Iterable
from typing import Any

from camel_core.text import plural, shorten
from camel_core.workspace.draft import MAX_HEADING, Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.symbols import superscript
from camel_core.workspace.tables.sheet import Area


def read_slides(data: bytes, draft: Draft) -> None:
    """Adds each slide to the draft, title first and speaker's notes last. Hidden slides are read too."""
    from pptx import Presentation

    with if_damaged(f"{draft.name} is a presentation that cannot be read. Save it again as PPTX or PDF."):
        slides = list(Presentation(io.BytesIO(data)).slides)
        for number, slide in enumerate(slides, 1):
            title = slide.shapes.title
            heading = title.text_frame.text if title is not None and title.has_text_frame else ""
            draft.place(shorten(f"slide {number}: {heading}", MAX_HEADING).removesuffix(":"))
            if slide.element.get("show") in ("0", "false"):
                draft.notes.append(f"Slide {number} is hidden in the show, and is read too.")
            _add_shapes(sorted(slide.shapes, key=lambda shape: shape != title), draft)
            notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
            if notes is not None and notes.text.strip():
                draft.paragraph(f"Speaker's notes: {notes.text}")
    draft.sizes.append(plural(len(slides), "slide"))


def _add_shapes(shapes: Iterable[Any], draft: Draft) -> None:
    """Adds the text, tables, charts and diagrams of these shapes to the draft, also those in groups."""
    for shape in shapes:
        if hasattr(shape, "shapes"):
            _add_shapes(shape.shapes, draft)
        elif getattr(shape, "has_table", False):
            _add_table(shape.table, draft)
        elif getattr(shape, "has_chart", False):
            _add_chart(shape.chart, draft)
        else:
            draft.paragraph(_text(shape.element, draft))
            for diagram in shape.element.iter("{*}relIds"):
                _add_diagram(shape.part, diagram, draft)


def _text(element: Any, draft: Draft) -> str:
    """Returns the paragraphs inside an element as lines, without struck-through words."""
    lines = []
    for paragraph in element.iter("{*}p"):
        line = ""
        for part in paragraph.iter("{*}t", "{*}br"):
            properties = part.getparent().find("{*}rPr")
            text, style = part.text or "", {} if properties is None else properties.attrib
            if part.tag.endswith("}br"):
                line += "\n"
            elif style.get("strike", "noStrike") != "noStrike":
                draft.leave_out(text, "Struck-through text")
            elif style.get("baseline", "0").startswith(("0", "-")):  # not raised above the line
                line += text
            else:
                line += superscript(text)
        lines.append(line)
    return "\n".join(filter(str.strip, lines))


def _add_table(table: Any, draft: Draft) -> None:
    """Adds a slide's table to the draft, with the areas of its merged cells."""
    cells = [list(row.cells) for row in table.rows]
    rows = [["" if cell.is_spanned else _text(cell._tc, draft) for cell in row] for row in cells]
    merged = [
        Area(top, left, top + cell.span_height - 1, left + cell.span_width - 1)
        for top, row in enumerate(cells)
        for left, cell in enumerate(row)
        if cell.is_merge_origin
    ]
    draft.table(rows, merged)


def _add_chart(chart: Any, draft: Draft) -> None:
    """Adds the figures that a chart shows, as a table."""
    if chart.has_title and chart.chart_title.has_text_frame:
        draft.paragraph(chart.chart_title.text_frame.text)
    try:
        for plot in chart.plots:
            columns = [["Category", *plot.categories]]
            columns += [[series.name, *series.values] for series in plot.series]
            draft.table(zip(*columns, strict=True))
    except ValueError:  # it has no categories, or is of a kind that python-pptx does not know
        draft.notes.append("A chart's figures are not read.")


def _add_diagram(slide_part: Any, ids: Any, draft: Draft) -> None:
    """Adds the words of a SmartArt diagram, which stand in a part of their own."""
    from pptx.oxml import parse_xml

    for name, link in ids.attrib.items():
        if name.endswith("}dm"):  # the link to its data model
            draft.paragraph(_text(parse_xml(slide_part.related_part(link).blob), draft))
