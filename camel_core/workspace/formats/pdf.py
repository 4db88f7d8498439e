"""Reads a PDF: its printed text, what was filled in, and by OCR the pages that are scans."""

import threading
from contextlib import closing
from typing import Any

from camel_core.text import plural, shorten
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged, locked
from camel_core.workspace.formats.scans import SCAN_PIXELS, recognised
from camel_core.workspace.limits import MAX_CHARACTERS, MAX_PAGES, MAX_SCANNED_PAGES, check_limit
from camel_core.workspace.printed.pages import Page, write_pages
from camel_core.workspace.progress import report

# A scan may have this many characters of real text, as in a stamp or a page number.
STAMP_CHARACTERS = 150
# PDFium may be used by one thread at a time.
_pdfium = threading.Lock()


def read_pdf(data: bytes, draft: Draft) -> None:
    """Adds a PDF's pages to the draft, with OCR for scans and a note of any pages without text."""
    with if_damaged(f"{draft.name} is a damaged PDF that cannot be read. Save or download it again."):
        with _pdfium:
            document = _opened(data, draft.name)
        try:
            pages, scans = _read_pages(document, draft.name)
            check_limit(draft.name, len(scans), MAX_SCANNED_PAGES, "scanned pages")
            _read_scans(document, scans, pages, draft)
        finally:
            with _pdfium:
                document.close()
    if blank := [number for number, page in enumerate(pages, 1) if not any(page)]:
        draft.notes.append(f"No text was found on {_page_list(blank)}.")
    draft.sizes.append(plural(len(pages), "page"))
    write_pages(pages, draft)


def _read_pages(document: Any, name: str) -> tuple[list[Page], list[int]]:
    """Returns each page's runs of text, and the numbers of the pages that are scans."""
    from camel_core.workspace.formats.pdf_text import page_runs

    with _pdfium:
        count = len(document)
    check_limit(name, count, MAX_PAGES, "pages")
    pages, scans, characters = [], [], 0
    for number in range(1, count + 1):
        if count > 50 and number % 25 == 0:
            report(f"Reading page {number} of {count}", number / count)
        with _pdfium, closing(document[number - 1]) as page:
            pages.append(page_runs(document, page))
            text = _text_of(pages[-1])
            if _is_a_scan(page, text):
                scans.append(number)
        characters += len(text)
        check_limit(name, characters, MAX_CHARACTERS, "characters")
    return pages, scans


def _text_of(page: Page) -> str:
    return "".join(run.text for runs in page for run in runs)


def _opened(data: bytes, name: str) -> Any:
    """Opens a PDF with its form fields loaded, and refuses one that needs a password."""
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise locked(name) from None
        raise
    document.init_forms()
    return document


def _is_a_scan(page: Any, text: str) -> bool:
    """Whether a page needs OCR: it has pictures or drawings and hardly any text, or its text is garbled."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    if len(text) > STAMP_CHARACTERS:
        # A font without a map to Unicode gives garbled text, which needs OCR too.
        sample = text[:1000]
        return sum(not char.isprintable() or char == "\ufffd" for char in sample) > len(sample) / 3
    bounds = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if text:
        return bool(covered > page.get_width() * page.get_height() / 4)
    # Letters may also be drawn as shapes.
    return covered > 0 or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) > 10


def _read_scans(document: Any, scans: list[int], pages: list[Page], draft: Draft) -> None:
    """Replaces the runs of each scanned page in `pages` with recognised ones, where those say more."""
    replaced = []
    for done, number in enumerate(scans):
        report(f"Recognising the text of scanned page {done + 1} of {len(scans)}", done / len(scans))
        with (
            _pdfium,
            closing(document[number - 1]) as page,
            closing(page.render(SCAN_PIXELS / max(page.get_size()))) as bitmap,
        ):
            picture = bitmap.to_pil().convert("RGB")
        runs = recognised(picture, draft, f"page {number}")
        length = len(_text_of(pages[number - 1]))
        is_garbled = length > STAMP_CHARACTERS  # nothing else makes a page with so much text count as a scan
        if runs and (is_garbled or len(_text_of([runs])) > 1.2 * length):
            pages[number - 1] = [runs]
            replaced.append(number)
    if replaced:
        note = f"Text recognition read {_page_list(replaced)}, and may have misread a letter or a digit."
        draft.notes.insert(0, note)


def _page_list(pages: list[int]) -> str:
    noun = "pages" if len(pages) > 1 else "page"
    return f"{noun} {shorten(', '.join(map(str, pages)), 60)}"
