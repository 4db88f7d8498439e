"""A PDF's pages as paragraphs of whole sentences."""

import io
import logging
import re
import unicodedata
from collections import Counter
from itertools import pairwise

from camel_core.errors import InputError
from camel_core.text import well_formed
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.limits import MAX_CHARACTERS, MAX_PAGES, check_limit

_BULLET = re.compile(r"[•◦▪‣·*\uf0b7–-]\s|\(?\d{1,2}[.)]\s|\(?[a-z]\)\s")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_PAGE_NUMBER = re.compile(r"(?i)[-–—[ ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–—\] ]*")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*(?=\s|$)")
# A line of this share of the usual width was ended by the margin, not by its writer.
_FULL = 0.75


def pdf_pages(data: bytes, name: str) -> list[str]:
    """A page with no text is empty."""
    pages = _without_margins([_lines(text) for text in _extracted(data, name)])
    words = set(re.findall(r"\w+(?:-\w+)*", " ".join(map(_unbroken, pages)).lower()))
    texts = [_paragraphs(lines, words) for lines in pages]
    for at in range(1, len(texts)):
        # A sentence that runs over the page's end belongs to the page where it starts.
        end = _SENTENCE_END.search(texts[at].partition("\n")[0])
        if end and texts[at][0].islower() and re.search(r"[\w,;-]\Z", texts[at - 1][-1:]):
            texts[at - 1] = "".join(_joined(texts[at - 1], texts[at][: end.end()], words))
            texts[at] = texts[at][end.end() :].strip() or " "
    return texts


def _extracted(data: bytes, name: str) -> list[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it repairs
    with if_damaged(f"{name} is a PDF that cannot be read. Save or download it again, or save it as text."):
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is locked with a password. Save a copy without one.")
        check_limit(name, len(reader.pages), MAX_PAGES, "pages")
        texts, length = [], 0
        for page in reader.pages:
            texts.append(page.extract_text())
            check_limit(name, length := length + len(texts[-1]), MAX_CHARACTERS, "characters")
    return texts


def _lines(text: str) -> list[str]:
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = re.sub("[\u00ad\u2010](?= *\n)", "-", well_formed(text)).replace("\u00ad", "").replace("\0", "")
    return [" ".join(line.split()) for line in text.strip().splitlines()]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers and running heads would stand inside a sentence. The first of each head is kept."""

    def mark(line: str, page: int) -> str | int:
        number = _PAGE_NUMBER.fullmatch(line)
        return int(number[1]) - page if number else re.sub(rf"^{page} | {page}(?: of \d+)?$", "#", line)

    edges = Counter(
        key for at, lines in enumerate(pages, 1) for key in {mark(one, at) for one in lines[:2] + lines[-2:]}
    )
    running = {key for key, count in edges.items() if count >= max(3, len(pages) / 3)}
    # A page's number is marked by how far it is from the page's place in the file.
    seen: set[str | int] = {0, *(key for key, count in edges.items() if isinstance(key, int) and count >= 3)}
    kept = []
    for at, lines in enumerate(pages, 1):
        body = list(lines)
        for end in (0, 0, -1, -1):
            if body and mark(body[end], at) in seen:
                del body[end]
        seen |= running & {mark(line, at) for line in lines}
        # What fills a page is no margin.
        kept.append(body if body or (len(lines) == 1 and isinstance(mark(lines[0], at), int)) else lines)
    return kept


def _unbroken(lines: list[str]) -> str:
    return re.sub(r"\b\w+-\n\w+", " ", "\n".join(lines))


def _paragraphs(lines: list[str], words: set[str]) -> str:
    width = sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    parts = lines[:1]
    for line, below in pairwise(lines):
        wrapped = len(line) >= max(_FULL * width, 25) or below[:1].islower()
        if line and below and wrapped and not _BULLET.match(below):
            parts[-1:] = _joined(parts[-1], below, words)
        elif below:
            parts.append(f"\n\n{below}")
    return "".join(parts).strip()


def _joined(line: str, below: str, words: set[str]) -> list[str]:
    """A hyphen at a line's end stays if the document's other words suggest that it is a compound's own."""
    if not (broken := re.search(r"(\w+)-\Z", line[-50:])):
        return [line, below if _UNSPACED.match(line[-1]) and _UNSPACED.match(below) else f" {below}"]
    first, second = broken[1].lower(), re.split(r"\W", below, maxsplit=1)[0]
    is_compound = first + second not in words and (f"{first}-{second}" in words or {first, second} <= words)
    return [line[:-1] if first.isalpha() and second.islower() and not is_compound else line, below]
