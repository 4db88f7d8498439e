"""Reads a web page as the text that a browser shows. Nothing is fetched."""

import re
from typing import Any

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.symbols import superscript
from camel_core.workspace.limits import MAX_COLUMNS
from camel_core.workspace.tables.sheet import Area

LONGEST_LIST_OF_LINKS = 30
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption
    figure footer form header hr legend main ol option p section summary table td th tr ul""".split()
)
_NO_TEXT = frozenset("head script style template noscript svg iframe nav annotation".split())
# A CSS rule that applies only sometimes, such as "@media print { .menu { display: none } }".
_AT_RULE = re.compile(r"@[^{]*\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}")


def read_web_page(html: str, draft: Draft) -> None:
    """Adds a page's text and tables to the draft, and its title if the text does not have it."""
    from lxml.html import HTMLParser, document_fromstring

    with if_damaged(f"{draft.name} is a web page that cannot be read. Print it to a PDF."):
        parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        # The added tag is there because lxml refuses an empty page.
        root = document_fromstring(f"{html}<p>".encode(errors="replace"), parser)
        _apply_class_rules(root)
        writer = _Writer(draft)
        writer.write(root)
        writer.end_paragraph()
        if title := root.findtext("head/title", "").strip():
            is_shown = any(title in section.where or title in section.text for section in draft.sections[:20])
            if draft.sections and not is_shown:
                draft.place("title")
                draft.paragraph(title)


def _hides_text(style: str) -> bool:
    compact = "".join(style.lower().split())
    return "display:none" in compact or "visibility:hidden" in compact


def _strikes_text(style: str) -> bool:
    return "line-through" in style.lower()


def _apply_class_rules(root: Any) -> None:
    """Copies CSS rules such as ".old { display: none }", which hide or strike text, into style attributes."""
    css = _AT_RULE.sub("", "".join(root.xpath("//style/text()")))
    styles: dict[str, str] = {}
    for rule in css.split("}"):
        selectors, _, style = rule.partition("{")
        if _hides_text(style) or _strikes_text(style):
            styles |= {selector.strip(): style for selector in selectors.split(",")}
    for element in root.xpath("//*[@class]"):
        # With a second class, such as "active", another rule may show it again.
        selector = f".{element.get('class').strip()}"
        if selector in styles and "display" not in element.get("style", ""):
            element.set("style", styles[selector])


class _Writer:
    """Writes elements to a draft. With `text_only` it just collects their words, as for a cell."""

    def __init__(self, draft: Draft, text_only: bool = False) -> None:
        self._draft, self._text_only = draft, text_only
        self._words: list[str] = []
        # The bullet or number of the list item whose first paragraph is still to come.
        self._label = ""

    def write(self, element: Any) -> None:
        """Writes an element and all within it as headings, tables and paragraphs, unless it is hidden."""
        tag = element.tag
        if not self._is_shown(element):
            return
        if tag in _HEADINGS and not self._text_only:
            self.end_paragraph()
            self._draft.heading(self._text(element), level=int(tag[1]))
        elif tag == "table" and not self._text_only and _holds_data(element):
            self.end_paragraph()
            self._table(element)
        elif tag == "pre" and not self._text_only:
            self.end_paragraph()
            self._draft.paragraph(element.text_content())
        elif tag == "sup":
            self._words.append(superscript(self._text(element)))
        elif tag in ("br", "img", "input", "select"):
            self._words.append(_placeholder(element))
        elif tag == "li":
            self.end_paragraph()
            self._label = _list_label(element)
            self._write_inside(element)
            self.end_paragraph()
            self._label = ""
        elif tag in _BLOCKS or tag in _HEADINGS:
            self.end_paragraph()
            self._write_inside(element)
            self.end_paragraph()
        else:
            self._write_inside(element)

    def end_paragraph(self) -> None:
        if self._text_only:
            self._words.append(" ")
        elif text := self._take_words():
            self._draft.paragraph(self._label + text)
            self._label = ""

    def _take_words(self) -> str:
        """Returns the collected words with single spaces, and starts afresh."""
        lines = "".join(self._words).split("\n")
        self._words = []
        return "\n".join(" ".join(line.split()) for line in lines).strip()

    def _write_inside(self, element: Any) -> None:
        """Writes an element's own text and its children, in document order."""
        self._words.append((element.text or "").replace("\n", " "))
        for child in element:
            self.write(child)
            self._words.append((child.tail or "").replace("\n", " "))
            following = child.getnext()
            # A style may set two elements apart, and their figures must not run together.
            if not child.tail and following is not None and following.tag == child.tag == "span":
                touching_chars = (child.text or "")[-1:] + (following.text or "")[:1]
                if touching_chars.isalnum() and not touching_chars.isalpha():
                    self._words.append(" ")

    def _text(self, element: Any) -> str:
        writer = _Writer(self._draft, text_only=True)
        writer._write_inside(element)
        return writer._take_words()

    def _is_shown(self, element: Any) -> bool:
        """Whether an element is part of the page's text. Words that are left out go into a note."""
        style = element.get("style", "")
        if element.tag in _NO_TEXT or element.get("role") in ("navigation", "search"):
            return False
        if element.tag == "ul" and _is_a_menu(element):
            why = "A long list of links"
        elif "hidden" in element.attrib or _hides_text(style):
            why = "Hidden text"
        elif element.tag in ("s", "del", "strike") or _strikes_text(style):
            why = "Struck-through text"
        else:
            return True
        self._draft.leave_out(element.text_content(), why)
        return False

    def _table(self, table: Any) -> None:
        """Writes a table, with each cell in the first column that no earlier cell spans."""
        for caption in table.findall("caption"):
            self._draft.paragraph(self._text(caption))
        lines = table.xpath("tr | thead/tr | tbody/tr") + table.xpath("tfoot/tr")
        lines = list(filter(self._is_shown, lines))
        rows: list[dict[int, str]] = [{} for _ in lines]
        merged = []
        for top, line in enumerate(lines):
            left = 0
            for cell in filter(self._is_shown, line.xpath("td | th")):
                while left in rows[top]:
                    left += 1
                height = _span(cell, "rowspan", len(lines) - top)
                width = _span(cell, "colspan", MAX_COLUMNS // 10)
                for row in rows[top : top + height]:
                    row.update(dict.fromkeys(range(left, left + width), ""))
                rows[top][left] = self._text(cell)
                if height * width > 1:
                    merged.append(Area(top, left, top + height - 1, left + width - 1))
        grid = ([row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in rows)
        self._draft.table(grid, merged)


def _is_a_menu(items: Any) -> bool:
    """Whether a list is long, and has no words outside its links."""
    words_outside_links = ".//text()[normalize-space()][not(ancestor::a)]"
    return len(items) > LONGEST_LIST_OF_LINKS and not items.xpath(words_outside_links)


def _holds_data(table: Any) -> bool:
    """Whether a table is more than the layout of a page or a mail."""
    has_columns = table.xpath("boolean((tr | */tr)[*[2]])")
    lays_out = table.xpath("boolean(.//table | .//h1 | .//h2 | .//h3 | form | div)")
    return bool(has_columns and not lays_out)


def _span(cell: Any, name: str, most: int) -> int:
    """Reads a cell's rowspan or colspan as a number from 1 to `most`."""
    span = cell.get(name, "").strip()
    return min(max(int(span), 1), most) if span.isdecimal() and len(span) < 9 else 1


def _placeholder(element: Any) -> str:
    """Returns the text that stands for a line break, a picture or a form's field."""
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
    """Returns the bullet or the number of a list's item."""
    parent = item.getparent()
    if parent.tag != "ol":
        return "• "
    start = parent.get("start", "1")
    first = int(start) if start.isdecimal() else 1
    return f"{first + int(item.xpath('count(preceding-sibling::li)'))}. "
