"""Reads a web page as the text that a browser shows. Nothing is fetched."""

import re
from typing import Any

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.raised import raised
from camel_core.workspace.limits import MAX_COLUMNS
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

LONGEST_LIST_OF_LINKS = 30
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption
    figure footer form header hr legend li main ol option p section summary table td th tr ul""".split()
)
_NO_TEXT = frozenset("head script style template noscript svg iframe nav annotation".split())
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_STRUCK_STYLE = re.compile(r"(?i)text-decoration[^;]*line-through")


def read_web_page(html: str, draft: Draft) -> None:
    from lxml.html import HTMLParser, document_fromstring

    with if_damaged(f"{draft.name} is a web page that cannot be read. Print it to a PDF."):
        root = document_fromstring(
            f"{html}<p>".encode(errors="replace"),
            HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True),
        )
        _apply_simple_rules(root)
        writer = _Writer(draft)
        writer.write(root)
        writer.end_paragraph()
        if title := root.findtext("head/title", "").strip():
            is_shown = any(title in section.where or title in section.text for section in draft.sections[:20])
            if draft.sections and not is_shown:
                draft.place("title")
                draft.paragraph(title)


def _apply_simple_rules(root: Any) -> None:
    """Gives elements the styles of the page's rules for a single class, where those hide or strike text."""
    sheets = re.sub(r"@[^{]*\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}", "", "".join(root.xpath("//style/text()")))
    styles: dict[str, str] = {}
    for rule in sheets.split("}"):
        selectors, _, style = rule.partition("{")
        if _HIDING_STYLE.search(style) or _STRUCK_STYLE.search(style):
            styles |= {selector.strip(): style for selector in selectors.split(",")}
    for element in root.xpath("//*[@class]") if styles else ():
        # With a second class, such as "active", another rule may show it again.
        selector = f".{element.get('class').strip()}"
        if selector in styles and "display" not in element.get("style", ""):
            element.set("style", styles[selector])


class _Writer:
    """With no draft to write to, it only gathers words, as for a table's cell."""

    def __init__(self, draft: Draft, only_gathers: bool = False) -> None:
        self._draft, self._only_gathers = draft, only_gathers
        self._words: list[str] = []
        # The bullet or number of the list item whose first paragraph is still to come.
        self._label = ""

    def write(self, element: Any) -> None:
        tag = element.tag
        if not self._is_shown(element):
            return
        if tag in _HEADINGS and not self._only_gathers:
            self.end_paragraph()
            self._draft.heading(self._text(element))
        elif tag == "table" and not self._only_gathers and _holds_data(element):
            self.end_paragraph()
            self._table(element)
        elif tag == "pre" and not self._only_gathers:
            self.end_paragraph()
            self._draft.paragraph(element.text_content())
        elif tag == "sup":
            self._words.append(raised(self._text(element)))
        elif tag in ("br", "img", "input", "select"):
            self._words.append(_stand_in(element))
        elif tag in _BLOCKS or tag in _HEADINGS:
            self.end_paragraph()
            self._label = _list_label(element) if tag == "li" else self._label
            self._write_inside(element)
            self.end_paragraph()
            self._label = "" if tag == "li" else self._label
        else:
            self._write_inside(element)

    def end_paragraph(self) -> None:
        if self._only_gathers:
            self._words.append(" ")
        elif text := self._gathered():
            self._draft.paragraph(self._label + text)
            self._label = ""

    def _gathered(self) -> str:
        lines, self._words = "".join(self._words).split("\n"), []
        return "\n".join(" ".join(line.split()) for line in lines).strip()

    def _write_inside(self, element: Any) -> None:
        self._words.append((element.text or "").replace("\n", " "))
        for child in element:
            self.write(child)
            self._words.append((child.tail or "").replace("\n", " "))
            following = child.getnext()
            # A style may set two elements apart, and their figures must not run together.
            if not child.tail and following is not None and following.tag == child.tag == "span":
                ends = (child.text or "")[-1:] + (following.text or "")[:1]
                self._words.append(" " if ends.isalnum() and not ends.isalpha() else "")

    def _text(self, element: Any) -> str:
        gatherer = _Writer(self._draft, only_gathers=True)
        gatherer._write_inside(element)
        return gatherer._gathered()

    def _is_shown(self, element: Any) -> bool:
        style = element.get("style", "")
        if element.tag in _NO_TEXT or element.get("role") in ("navigation", "search"):
            return False
        if element.tag == "ul" and _is_a_menu(element):
            self._draft.leave_out(element.text_content(), "A long list of links")
            return False
        if "hidden" in element.attrib or _HIDING_STYLE.search(style):
            self._draft.leave_out(element.text_content(), "Hidden text")
            return False
        if element.tag in ("s", "del", "strike") or _STRUCK_STYLE.search(style):
            self._draft.leave_out(element.text_content(), "Struck-through text")
            return False
        return True

    def _table(self, table: Any) -> None:
        for caption in table.findall("caption"):
            self._draft.paragraph(self._text(caption))
        lines = [
            row
            for row in table.xpath("tr | thead/tr | tbody/tr") + table.xpath("tfoot/tr")
            if self._is_shown(row)
        ]
        rows: list[dict[int, str]] = [{} for _ in lines]
        merged = []
        for top, line in enumerate(lines):
            left = 0
            for cell in filter(self._is_shown, line.xpath("td | th")):
                while left in rows[top]:
                    left += 1
                height, width = (
                    _span(cell, "rowspan", len(lines) - top),
                    _span(cell, "colspan", MAX_COLUMNS // 10),
                )
                for row in rows[top : top + height]:
                    row.update(dict.fromkeys(range(left, left + width), ""))
                rows[top][left] = self._text(cell)
                if height * width > 1:
                    merged.append(Area(top, left, top + height - 1, left + width - 1))
        grid = ([row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in rows)
        self._draft.table(Sheet("", shown_rows(grid, self._draft.name), merged))


def _is_a_menu(items: Any) -> bool:
    return len(items) > LONGEST_LIST_OF_LINKS and not items.xpath(
        ".//text()[normalize-space()][not(ancestor::a)]"
    )


def _holds_data(table: Any) -> bool:
    """Whether a table is more than the layout of a page or a mail."""
    has_columns = table.xpath("boolean((tr | */tr)[*[2]])")
    lays_out = table.xpath("boolean(.//table | .//h1 | .//h2 | .//h3 | form | div)")
    return bool(has_columns and not lays_out)


def _span(cell: Any, name: str, most: int) -> int:
    span = cell.get(name, "").strip()
    return min(max(int(span), 1), most) if span.isdecimal() and len(span) < 9 else 1


def _stand_in(element: Any) -> str:
    """Gives the words for a line break, a picture or a form's field."""
    if element.tag == "br":
        return "\n"
    if element.tag == "img":
        return f" [Picture: {element.get('alt')}] " if element.get("alt", "").strip() else ""
    if element.tag == "select":
        chosen = element.xpath(".//option[@selected]") or element.xpath(".//option")[:1]
        return f" {', '.join(option.text_content().strip() for option in chosen)} "
    if element.type in ("checkbox", "radio"):
        return " [x] " if "checked" in element.attrib else " [ ] "
    return "" if element.type in ("hidden", "password") else f" {element.get('value', '')} "


def _list_label(item: Any) -> str:
    holder = item.getparent()
    if holder.tag != "ol":
        return "• "
    start = holder.get("start", "1")
    before = int(item.xpath("count(preceding-sibling::li)"))
    return f"{(int(start) if start.isdecimal() else 1) + before}. "
