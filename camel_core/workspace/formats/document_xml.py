"""Handles what anydoc passes over in a zipped document: hidden text, superscripts, margins and comments."""

from collections.abc import Iterator
from typing import Any

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import unzipped, zipped
from camel_core.workspace.formats.symbols import superscript, symbol

# Word's parts, without the ".xml" and any number before it.
_WORD_BODY = ("word/document", "word/footnotes", "word/endnotes")
_WORD_MARGINS = ("word/header", "word/footer", "word/comments")
_TRACKED_CHANGES = "Its tracked changes are read as accepted."
# The paragraphs outside a document's body, under "header", "footer" and "comments".
Margins = dict[str, list[str]]


def prepare_for_anydoc(data: bytes, draft: Draft) -> tuple[bytes, Margins]:
    """Returns the document with its XML changed to what a reader sees, and the text outside its body."""
    from lxml import etree

    parts = unzipped(data, draft.name)
    parser = etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
    styles = [
        etree.fromstring(parts[path], parser) for path in ("word/styles.xml", "styles.xml") if path in parts
    ]
    margins: Margins = {}
    for path, content in parts.items():
        part = path.removesuffix(".xml").rstrip("0123456789")
        if part in _WORD_BODY or part in _WORD_MARGINS:
            root = etree.fromstring(content, parser)
            _prepare_word(root, styles, draft)
            if part in _WORD_MARGINS:
                margins.setdefault(part.removeprefix("word/"), []).extend(map(_word_text, root.iter("{*}p")))
        elif path == "content.xml":
            root = etree.fromstring(content, parser)
            _prepare_open_document(root, styles, draft)
            margins = _open_document_margins([root, *styles])
            etree.strip_elements(root, "{*}annotation", with_tail=False)
        elif path.endswith(("html", ".htm")) and b"<sup" in content:
            root = etree.fromstring(content, parser)
            for element in root.iter("{*}sup"):
                _add_caret(element)
        else:
            continue
        parts[path] = etree.tostring(root)
    return zipped(parts).getvalue(), margins


def _attribute(element: Any, name: str) -> str | None:
    """Returns an attribute from any namespace, since the Strict format has its own. None if it is missing."""
    values = () if element is None else element.attrib.items()
    return next((str(value) for key, value in values if key.rpartition("}")[2] == name), None)


def _prepare_word(root: Any, style_parts: list[Any], draft: Draft) -> None:
    """Spells out a Word part's symbols, empties its hidden runs and marks its superscripts."""
    for element in list(root.iter("{*}noBreakHyphen", "{*}sym")):
        code, font = _attribute(element, "char"), _attribute(element, "font") or ""
        element.attrib.clear()
        element.tag = element.tag.partition("}")[0] + "}t"
        element.text = symbol(font, code) if code else "-"
    styles = {_attribute(style, "styleId"): style for part in style_parts for style in part.iter("{*}style")}
    _empty_hidden_runs(root, styles, draft)
    for properties in root.findall(".//{*}r/{*}rPr"):
        run, alignment = properties.getparent(), properties.find("{*}vertAlign")
        if alignment is None:
            alignment = _style_setting(_attribute(properties.find("{*}rStyle"), "val"), styles, "vertAlign")
        text = run.find("{*}t") if _attribute(alignment, "val") == "superscript" else None
        if text is not None:
            text.text = superscript(text.text or "", is_continued=_follows_a_superscript(run))
    has_changes = next(root.iter("{*}ins", "{*}del"), None) is not None
    if has_changes and _TRACKED_CHANGES not in draft.notes:
        draft.notes.append(_TRACKED_CHANGES)


def _empty_hidden_runs(root: Any, styles: dict[str | None, Any], draft: Draft) -> None:
    """Empties the runs that are hidden themselves, by their style or by their paragraph's style."""
    hidden_styles = {name for name in styles if _is_on(_style_setting(name, styles, "vanish"))}
    hidden = []
    for style in root.iter("{*}pStyle", "{*}rStyle"):
        if _attribute(style, "val") in hidden_styles:
            styled = style.getparent().getparent()
            # "vanish" is Word's setting for hidden text. A run's own overrides that of its style.
            hidden += [run for run in styled.iter("{*}r") if run.find("{*}rPr/{*}vanish") is None]
    for vanish in filter(_is_on, root.findall(".//{*}r/{*}rPr/{*}vanish")):
        hidden.append(vanish.getparent().getparent())
    for run in hidden:
        draft.leave_out(_word_text(run), "Hidden text")
        for text in run.iter("{*}t"):
            text.text = ""


def _follows_a_superscript(run: Any) -> bool:
    before = run.getprevious()
    return before is not None and _attribute(before.find("{*}rPr/{*}vertAlign"), "val") == "superscript"


def _style_setting(name: str | None, styles: dict[str | None, Any], setting: str) -> Any:
    """Returns a setting's element from a style, or from those that it is based on. None if none has it."""
    for _ in range(10):  # styles may be based on each other in a circle
        if name is None or name not in styles:
            break
        element = styles[name].find(f"{{*}}rPr/{{*}}{setting}")
        if element is not None:
            return element
        name = _attribute(styles[name].find("{*}basedOn"), "val")
    return None


def _is_on(setting: Any) -> bool:
    return setting is not None and _attribute(setting, "val") not in ("0", "false", "off")


def _word_text(element: Any) -> str:
    """Returns the text inside a Word element, with a space for each tab and line break."""
    parts = element.iter("{*}t", "{*}tab", "{*}br")
    return "".join((part.text or "") if part.tag.endswith("}t") else " " for part in parts).strip()


def _prepare_open_document(root: Any, style_parts: list[Any], draft: Draft) -> None:
    """Empties an OpenDocument's hidden elements, and marks its superscripts."""
    hidden = [element for element, display in _styled(root, style_parts, "display") if display == "none"]
    hidden += [section for section in root.iter("{*}section") if _attribute(section, "display") == "none"]
    for element in hidden:
        draft.leave_out("".join(element.itertext()), "Hidden text")
        element.clear(keep_tail=True)
    for element, position in _styled(root, style_parts, "text-position"):
        if not position.startswith(("sub", "-", "0")):
            _add_caret(element)


def _styled(root: Any, style_parts: list[Any], setting: str) -> Iterator[tuple[Any, str]]:
    """Yields each OpenDocument text element whose style has this setting, with the setting's value."""
    values = {}
    for part in (root, *style_parts):
        for style in part.iter("{*}style"):
            if value := _attribute(style.find("{*}text-properties"), setting):
                values[_attribute(style, "name")] = value
    for element in root.iter("{*}span", "{*}p", "{*}h"):
        if value := values.get(_attribute(element, "style-name")):
            yield element, value


def _open_document_margins(parts: list[Any]) -> Margins:
    """Returns the paragraphs in an OpenDocument's headers, footers and comments."""
    margins = {}
    for kind, tag in {"header": "header", "footer": "footer", "comments": "annotation"}.items():
        paragraphs = [paragraph for part in parts for paragraph in part.iterfind(f".//{{*}}{tag}//{{*}}p")]
        margins[kind] = ["".join(paragraph.itertext()) for paragraph in paragraphs]
    return margins


def _add_caret(element: Any) -> None:
    """Puts a caret before a superscript element's text, if that is a figure."""
    text = "".join(element.itertext())
    if superscript(text) != text:
        element.text = f"^{element.text or ''}"
