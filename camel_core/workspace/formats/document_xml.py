"""Sees to what anydoc passes over in a zipped document: hidden text, raised figures, margins and comments."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import opened
from camel_core.workspace.formats.raised import raised
from camel_core.workspace.formats.symbols import symbol

_WORD_BODY = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_WORD_MARGIN = re.compile(r"word/(header|footer|comments)\d*\.xml")
_OFF = ("0", "false", "off")
Margins = dict[str, list[str]]


def prepared(data: bytes, draft: Draft) -> tuple[bytes, Margins]:
    """Gives the document as a reader sees it, and by their kind the paragraphs outside its body."""
    from lxml import etree

    def parse(path: str) -> Any:
        return etree.fromstring(
            parts[path], etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True)
        )

    with opened(data, draft.name) as given:
        parts = {path: given.read(path) for path in given.namelist()}
    margins: Margins = {}
    styles = [parse(path) for path in ("word/styles.xml", "styles.xml") if path in parts]
    for path in parts:
        if _WORD_BODY.fullmatch(path) or _WORD_MARGIN.fullmatch(path):
            _mend_word(root := parse(path), styles, draft)
            if margin := _WORD_MARGIN.fullmatch(path):
                margins.setdefault(margin[1], []).extend(map(_word_text, root.iter("{*}p")))
        elif path == "content.xml":
            _mend_open_document(root := parse(path), styles, draft)
            for kind in ("header", "footer", "annotation"):
                holders = [holder for tree in (root, *styles) for holder in tree.iter(f"{{*}}{kind}")]
                texts = ["".join(text.itertext()) for holder in holders for text in holder.iter("{*}p")]
                margins[kind.replace("annotation", "comments")] = texts
            etree.strip_elements(root, "{*}annotation", with_tail=False)
        elif path.endswith(("html", ".htm")) and b"<sup" in parts[path]:
            for element in (root := parse(path)).iter("{*}sup"):
                _raise(element)
        else:
            continue
        parts[path] = etree.tostring(root)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    return file.getvalue(), margins


def _attribute(element: Any, name: str) -> str | None:
    """Finds an attribute in any namespace, since the Strict format has its own."""
    values = () if element is None else element.attrib.items()
    return next((str(value) for key, value in values if key.rpartition("}")[2] == name), None)


def _mend_word(root: Any, styles: list[Any], draft: Draft) -> None:
    for sign in list(root.iter("{*}noBreakHyphen", "{*}sym")):
        code, font = _attribute(sign, "char"), _attribute(sign, "font") or ""
        sign.attrib.clear()
        sign.tag, sign.text = f"{sign.tag.partition('}')[0]}}}t", symbol(font, code) if code else "-"
    by_id = {_attribute(style, "styleId"): style for tree in styles for style in tree.iter("{*}style")}
    hiding = {name for name in by_id if _is_on(_inherited(name, by_id, "vanish"))}
    for paragraph in root.iter("{*}p") if hiding else ():
        if _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") in hiding:
            for run in paragraph.findall(".//{*}r"):
                if run.find("{*}rPr/{*}vanish") is None:
                    _hide(run, draft)
    for looks in root.findall(".//{*}r/{*}rPr"):
        run, style = looks.getparent(), _attribute(looks.find("{*}rStyle"), "val")
        vanish = looks.find("{*}vanish")
        if _is_on(vanish) or (vanish is None and style in hiding):
            _hide(run, draft)
        height = looks.find("{*}vertAlign")
        if (
            _attribute(_inherited(style, by_id, "vertAlign") if height is None else height, "val")
            == "superscript"
        ):
            for text in run.findall("{*}t")[:1]:
                text.text = raised(text.text or "", follows_raised=_follows_raised(run))
    if any(True for _ in root.iter("{*}ins", "{*}del")) and not any(
        "tracked" in note for note in draft.notes
    ):
        draft.notes.append("Its tracked changes are read as accepted.")


def _follows_raised(run: Any) -> bool:
    before = run.getprevious()
    return before is not None and _attribute(before.find("{*}rPr/{*}vertAlign"), "val") == "superscript"


def _inherited(name: str | None, by_id: dict[str | None, Any], setting: str) -> Any:
    """Finds a setting in a style, or in those that it is based on."""
    for _ in range(10):
        if name is None or (style := by_id.get(name)) is None:
            break
        if (found := style.find(f"{{*}}rPr/{{*}}{setting}")) is not None:
            return found
        name = _attribute(style.find("{*}basedOn"), "val")
    return None


def _is_on(setting: Any) -> bool:
    return setting is not None and _attribute(setting, "val") not in _OFF


def _hide(run: Any, draft: Draft) -> None:
    draft.leave_out(_word_text(run), "Hidden text")
    for text in run.iter("{*}t"):
        text.text = ""


def _word_text(element: Any) -> str:
    return "".join(
        part.text or "" if part.tag.endswith("}t") else " "
        for part in element.iter("{*}t", "{*}tab", "{*}br")
    ).strip()


def _mend_open_document(root: Any, styles: list[Any], draft: Draft) -> None:
    def having(setting: str) -> Iterator[tuple[Any, str]]:
        """Gives each element whose style has this setting, with its value."""
        values = {
            _attribute(style, "name"): value
            for tree in (root, *styles)
            for style in tree.iter("{*}style")
            if (value := _attribute(style.find("{*}text-properties"), setting))
        }
        for element in list(root.iter("{*}span", "{*}p", "{*}h")) if values else ():
            if value := values.get(_attribute(element, "style-name")):
                yield element, value

    hidden = [element for element, value in having("display") if value == "none"]
    hidden += [section for section in root.iter("{*}section") if _attribute(section, "display") == "none"]
    for element in hidden:
        draft.leave_out("".join(element.itertext()), "Hidden text")
        element.clear(keep_tail=True)
    for element, position in having("text-position"):
        if not position.startswith(("sub", "-", "0")):
            _raise(element)


def _raise(element: Any) -> None:
    if (text := "".join(element.itertext())) != raised(text):
        element.text = f"^{element.text or ''}"
