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
    from camel_core.workspace.formats.pdf_text import page_runs

    name, pages, scans, characters = draft.name, list[Page](), [], 0
    with if_damaged(f"{name} is a damaged PDF that cannot be read. Save or download it again."):
        with _pdfium:
            document = _opened(data, name)
            count = len(document)
        try:
            check_limit(name, count, MAX_PAGES, "pages")
            for number in range(1, count + 1):
                if count > 50 and number % 25 == 0:
                    report(f"Reading page {number} of {count}", number / count)
                with _pdfium, closing(document[number - 1]) as page:
                    pages.append(page_runs(document, page))
                    text = "".join(run.text for runs in pages[-1] for run in runs)
                    if _is_a_scan(page, text):
                        scans.append(number)
                check_limit(name, characters := characters + len(text), MAX_CHARACTERS, "characters")
            check_limit(name, len(scans), MAX_SCANNED_PAGES, "scanned pages")
            _read_scans(document, scans, pages, draft)
        finally:
            with _pdfium:
                document.close()
    if blank := [number for number, page in enumerate(pages, 1) if not any(page)]:
        draft.notes.append(f"No text was found on {_listed(blank)}.")
    draft.sizes.append(plural(count, "page"))
    write_pages(pages, draft)


def _opened(data: bytes, name: str) -> Any:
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
    """Whether a page shows words that its own text does not have."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    if len(text) > STAMP_CHARACTERS:
        # A font may say nothing of which letters it draws.
        return sum(not sign.isprintable() or sign == "\ufffd" for sign in text[:1000]) > len(text[:1000]) / 3
    bounds = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if text:
        return bool(covered > page.get_width() * page.get_height() / 4)
    return (
        covered > 0 or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) > 10
    )  # letters drawn as shapes


def _read_scans(document: Any, scans: list[int], pages: list[Page], draft: Draft) -> None:
    read = []
    for done, number in enumerate(scans):
        report(f"Recognising the text of scanned page {done + 1} of {len(scans)}", done / len(scans))
        with (
            _pdfium,
            closing(document[number - 1]) as page,
            closing(page.render(SCAN_PIXELS / max(page.get_size()))) as bitmap,
        ):
            picture = bitmap.to_pil().convert("RGB")
        runs = recognised(picture, draft, f"page {number}")
        own = sum(len(run.text) for turned in pages[number - 1] for run in turned)
        if runs and (own > STAMP_CHARACTERS or sum(len(run.text) for run in runs) > 1.2 * own):
            pages[number - 1] = [runs]
            read.append(number)
    if read:
        draft.notes.insert(
            0, f"Text recognition read {_listed(read)}, and may have misread a letter or a digit."
        )


def _listed(pages: list[int]) -> str:
    return f"{'pages' if pages[1:] else 'page'} {shorten(', '.join(map(str, pages)), 60)}"
