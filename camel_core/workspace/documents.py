"""A person's document as text, and that text as passages."""

import io
import re
import unicodedata
from collections.abc import Iterator

from camel_core.errors import InputError
from camel_core.log.fields import MAX_DOCUMENT_CHARACTERS
from camel_core.text import decode, well_formed

MAX_FILE_BYTES = 10_000_000
PASSAGE_CHARACTERS = 400
_WORD_PROCESSORS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


def read_document(data: bytes, name: str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB. Give only the part that matters."
        )
    if data.startswith(_WORD_PROCESSORS):
        raise InputError(f"{name} is an Office, RTF or zip file. Save it as PDF or as plain text.")
    text = _pdf_text(data, name) if data.startswith(b"%PDF") else decode(data, name)
    if not text.strip():
        raise InputError(f"{name} holds no text. If it is a scan, run text recognition on it first.")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} has more than {MAX_DOCUMENT_CHARACTERS:,} characters. Give only the part that matters."
        )
    # A Mac may save an accent apart from its letter, and a search would then miss the word.
    return text if name.lower().endswith(".py") else unicodedata.normalize("NFC", text)


def _pdf_text(data: bytes, name: str) -> str:
    from pypdf import PdfReader

    try:
        return well_formed("\n\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages))
    except Exception as error:  # a damaged PDF can raise nearly anything
        raise InputError(
            f"{name} is a PDF that cannot be read. Remove its password, or save it as text."
        ) from error


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n", text) if part.strip()]


def passages(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", text):
        passage = ""
        for sentence in sentences(" ".join(paragraph.split())):
            for at in range(0, len(sentence), PASSAGE_CHARACTERS * 2):
                if passage and len(passage) + len(sentence) > PASSAGE_CHARACTERS:
                    yield passage
                    passage = ""
                passage = f"{passage} {sentence[at : at + PASSAGE_CHARACTERS * 2]}".strip()
        if passage:
            yield passage
