"""PDFs, scans, DOCX and XLSX files made on the spot, for the tests and a benchmark."""

import io
from collections.abc import Callable, Sequence
from typing import Any

Rows = Sequence[Sequence[Any]]


def saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(file := io.BytesIO())
    return file.getvalue()


def pdf(*pages: str, password: str | None = None) -> bytes:
    """Each page is its text, with the lines as they are to be printed."""
    lines = (
        "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in text.splitlines()) for text in pages
    )
    writer = _pdf_of([f"BT /F1 10 Tf 14 TL 50 800 Td {drawn} ET" for drawn in lines])
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    return saved(writer.write)


def _pdf_of(contents: Sequence[str]) -> Any:
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def named(**entries: Any) -> DictionaryObject:
        values = (NameObject(value) if isinstance(value, str) else value for value in entries.values())
        return DictionaryObject(zip((NameObject(f"/{key}") for key in entries), values, strict=True))

    writer = PdfWriter()
    font = named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for operators in contents:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = named(Font=named(F1=font))
        content = DecodedStreamObject()
        content.set_data(operators.encode())
        page.replace_contents(content.flate_encode())
    return writer


def docx(*blocks: str | Rows) -> bytes:
    """A block is a paragraph, a heading that begins with "# ", or a table as a list of rows."""
    from docx import Document

    document = Document()
    for block in blocks:
        if not isinstance(block, str):
            table = document.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif block.startswith("# "):
            document.add_heading(block[2:])
        else:
            document.add_paragraph(block)
    return saved(document.save)


def xlsx(change: Callable[[Any], object] = lambda book: None, **sheets: Rows) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    return saved(book.save)


def placed_pdf(
    *pages: Sequence[tuple[Any, ...]], change: Callable[[Any], object] = lambda writer: None
) -> bytes:
    """A page is its texts in the order of drawing, each as (x, y from the top, text) and perhaps a size."""
    contents = []
    for page in pages:
        drawn = (
            f"BT /F1 {size[0] if size else 10} Tf {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET"
            for x, y, text, *size in page
        )
        contents.append(" ".join(drawn))
    change(writer := _pdf_of(contents))
    return saved(writer.write)


def scan(texts: Sequence[tuple[int, int, str]], degrees: float = 0, kind: str = "PNG") -> bytes:
    """Each text is (x, y, words), on a picture of 900 by 420 pixels that is then turned."""
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (900, 420), "white")
    for x, y, text in texts:
        ImageDraw.Draw(picture).text((x, y), text, "black", ImageFont.load_default(26))
    turned = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return saved(lambda file: turned.save(file, kind))
