"""Reads a person's files. A file's kind is told by its bytes, and for text by its name."""

import threading
import unicodedata
from dataclasses import replace
from pathlib import PureWindowsPath

from cachetools import LRUCache, cached

from camel_core.errors import InputError
from camel_core.log.attachments import MAX_NAME_LENGTH, MAX_TOTAL_BYTES, Attachment, weight_of
from camel_core.log.fields import MAX_DOCUMENT_CHARACTERS
from camel_core.text import decode, paragraphs, shorten, well_formed
from camel_core.workspace.contents import Contents, Section, Table
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.documents import read_document
from camel_core.workspace.formats.kinds import kind_of
from camel_core.workspace.formats.mail import read_mail
from camel_core.workspace.formats.pdf import read_pdf
from camel_core.workspace.formats.scans import read_picture
from camel_core.workspace.formats.slides import read_slides
from camel_core.workspace.formats.sqlite import read_database
from camel_core.workspace.formats.text_files import read_text
from camel_core.workspace.formats.workbooks import read_workbook
from camel_core.workspace.limits import MAX_CHARACTERS, check_limit, check_size
from camel_core.workspace.outline import placed_sections

_READERS = {
    "document": read_document,
    "pdf": read_pdf,
    "picture": read_picture,
    "slides": read_slides,
    "sqlite": read_database,
    "text": read_text,
    "workbook": read_workbook,
}
# How often a mail may be attached to a mail.
DEEPEST_ATTACHMENT = 5


def attach(name: str, data: bytes, path: str = "", ranges: tuple[str, ...] = ()) -> Attachment:
    """Makes an attachment and reads it, so that a file that cannot be read is refused at once."""
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(
            f"Give the file {shorten(name, 40)!r} a name of 1 to {MAX_NAME_LENGTH:,} characters."
        )
    attachment = Attachment.of(well_formed(name), data).but(path=well_formed(path), ranges=ranges)
    read(attachment)
    return attachment


def read(attachment: Attachment) -> Contents:
    """Returns what the agents see of a file. It is cached, so leave it unchanged."""
    if len(attachment.data) != attachment.size:
        raise InputError(
            f"{attachment.name} was exported without its contents. Attach the file again, as with --file."
        )
    return _read(attachment)[0]


@cached(LRUCache(2 * MAX_TOTAL_BYTES, getsizeof=lambda entry: entry[1]), lock=threading.Lock())
def _read(attachment: Attachment) -> tuple[Contents, int]:
    """Returns the contents, and how much room they take in the cache."""
    check_size(attachment.name, attachment.size)
    draft = Draft(attachment.name, attachment.ranges)
    _read_into(draft, attachment.data)
    return draft.finished(), weight_of(attachment.data)


def _read_into(draft: Draft, data: bytes, depth: int = 0) -> None:
    """Reads a file into a draft. `depth` counts the mails that it is attached inside."""
    kind = kind_of(data, draft.name)
    if kind != "mail":
        _READERS[kind](data, draft)
        return
    for name, content in read_mail(data, draft):
        inner = Draft(name)
        try:
            check_limit(name, depth, DEEPEST_ATTACHMENT, "mails around it")
            _read_into(inner, content, depth + 1)
            _add_attachment(draft, inner.finished())
        except InputError as error:
            draft.notes.append(f"An attachment is not read: {error}")


def _add_attachment(mail: Draft, contents: Contents) -> None:
    """Adds an attachment's contents to its mail's, under places that name the attachment."""

    def place(where: str) -> str:
        return ", ".join(filter(None, [f"attachment {contents.file}", where]))

    for section, where in placed_sections(contents.sections):
        mail.sections.append(Section(place(where), section.text, section.header))
    mail.tables += [
        replace(table, file=mail.name, where=place(table.where), cell_range="") for table in contents.tables
    ]
    mail.notes += [f"In {contents.file}: {note}" for note in contents.notes]
    check_limit(mail.name, sum(len(section.text) for section in mail.sections), MAX_CHARACTERS, "characters")


def whole_text(data: bytes, name: str) -> str:
    """Returns a file as one text, for a spec that holds the text itself."""
    check_size(name, len(data))
    kind = kind_of(data, name)
    if kind == "text":
        text = decode(data, name)
    else:
        contents = read(Attachment.of(well_formed(name), data))
        parts, heading = [], ""
        for section in contents.sections:
            # A PDF's places are its pages, which are no part of its text.
            if kind != "pdf" and section.where not in (heading, section.text):
                heading = section.where
                parts.append(heading)
            parts.append(section.text)
        tables = (table for table in contents.tables if not table.is_in_text)
        text = paragraphs(*parts, *(_labelled_row(table, row) for table in tables for row in table.rows))
    if not text.strip():
        raise InputError(f"{name} holds no text. Check that it is the right file.")
    check_limit(name, len(text), MAX_DOCUMENT_CHARACTERS, "characters")
    # A Mac may save an accent apart from its letter, and a search would then miss the word.
    return text if PureWindowsPath(name).suffix.lower() == ".py" else unicodedata.normalize("NFC", text)


def _labelled_row(table: Table, row: tuple[object, ...]) -> str:
    cells = zip(table.columns, row, strict=True)
    return " | ".join(f"{column.heading}: {cell}" for column, cell in cells if cell is not None)
