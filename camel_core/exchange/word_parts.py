"""What python-docx has no call for: footnotes, links, and lists that count from their own start."""

from typing import Any
from xml.sax.saxutils import escape

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import RGBColor

_RAISED = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
_SMALL = '<w:rPr><w:sz w:val="16"/></w:rPr>'
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
)


class Footnotes:
    """Collects a document's footnotes as their marks are added, and writes them into it at the end."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def add(self, paragraph: Any, text: str) -> None:
        """Appends a footnote's raised number to the paragraph, and keeps its text for `put_into`."""
        self._texts.append(text)
        reference = f'<w:r {nsdecls("w")}>{_RAISED}<w:footnoteReference w:id="{len(self._texts)}"/></w:r>'
        paragraph._p.append(parse_xml(reference))

    def put_into(self, document: Any) -> None:
        """Adds the collected texts to the document as its footnotes part."""
        if not self._texts:
            return
        notes = "".join(
            f'<w:footnote w:id="{number}"><w:p><w:pPr><w:spacing w:after="0"/></w:pPr>'
            f"<w:r>{_SMALL}<w:footnoteRef/></w:r><w:r>{_SMALL}"
            f'<w:t xml:space="preserve"> {escape(text)}</w:t></w:r></w:p></w:footnote>'
            for number, text in enumerate(self._texts, 1)
        )
        xml = f"<w:footnotes {nsdecls('w')}>{_SEPARATORS}{notes}</w:footnotes>"
        part = Part(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), document.part.package
        )
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)


def make_a_link(paragraph: Any, runs: list[Any], address: str) -> None:
    """Turns a paragraph's last runs into a link."""
    link = OxmlElement("w:hyperlink")
    link.set(qn("r:id"), paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    for run in runs:
        run.underline, run.font.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
        link.append(run._r)
    paragraph._p.append(link)


def new_numbering(document: Any, style: str, start: int) -> int:
    """Adds a numbering from `start` and returns its id, since Word would count on from the list before."""
    numbering = document.part.numbering_part.element
    usual = numbering.num_having_numId(document.styles[style].element.pPr.numPr.numId.val)
    restarted = numbering.add_num(usual.abstractNumId.val)
    restarted.add_lvlOverride(0).add_startOverride(start)
    return int(restarted.numId)


def number(paragraph: Any, numbering: int) -> None:
    """Makes a paragraph an item of the list that `new_numbering` began."""
    settings = paragraph._p.get_or_add_pPr().get_or_add_numPr()
    settings.get_or_add_ilvl().val, settings.get_or_add_numId().val = 0, numbering


def repeat_on_each_page(row: Any) -> None:
    row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
