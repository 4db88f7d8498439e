"""The one reader of a person's files."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path, PureWindowsPath

from camel_core.errors import InputError
from camel_core.log.attachments import MAX_FILES, MAX_NAME_LENGTH, Attachment
from camel_core.log.fields import MAX_DOCUMENT_CHARACTERS
from camel_core.text import count_words, decode, encoding_note, plural, shorten, unfenced, well_formed
from camel_core.workspace.contents import Contents, Section, Table
from camel_core.workspace.formats.delimited import delimited
from camel_core.workspace.formats.office import OLD_OFFICE, ZIP, if_damaged, opened
from camel_core.workspace.formats.pdf import pdf_pages
from camel_core.workspace.formats.records import record_lists
from camel_core.workspace.formats.texts import lines_of, markdown_sections, source_sections
from camel_core.workspace.formats.word import word_sections
from camel_core.workspace.formats.workbooks import worksheets
from camel_core.workspace.limits import MAX_CELLS, MAX_CHARACTERS, MAX_FILE_BYTES, check_limit
from camel_core.workspace.tables.grid import table_of
from camel_core.workspace.tables.layout import header_of
from camel_core.workspace.tables.names import sql_name, unique

MAX_NOTES = 8
SOURCE_SUFFIXES = frozenset(
    """.py .pyi .js .mjs .jsx .ts .tsx .java .kt .scala .c .h .cc .cpp .hpp .cs .go .rs .rb .php .swift .r
    .jl .lua .pl .sh .bash .ps1 .bat .sql .html .htm .css .scss .vue .xml .yaml .yml .toml .ini
    .cfg .tf""".split()
)
_JSON = (".json", ".jsonl", ".ndjson")
# One heading above numbers, whose commas then separate nothing.
_DECIMAL_COLUMN = re.compile(r"[^,;\t|\n]+(?:\n++-?[\d.]++(?:,\d++)?+)++\s*")
_KINDS = "Save it as PDF, DOCX, XLSX, CSV or plain text."


def attach(name: str, data: bytes) -> Attachment:
    """Reads the file, so that one that cannot be read is refused at once."""
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(
            f"Give the file {shorten(name, 40)!r} a name of 1 to {MAX_NAME_LENGTH:,} characters."
        )
    read(attachment := Attachment.of(well_formed(name), data))
    return attachment


def attach_paths(paths: Iterable[str | PathLike[str]]) -> list[Attachment]:
    """Each under its name as given. A file that is named twice counts once."""
    names: dict[Path, str] = {}
    for path in paths:
        names.setdefault(Path(path).resolve(), str(path))
    if len(names) > MAX_FILES:
        raise InputError(f"That is {len(names):,} files. Give at most {MAX_FILES}.")
    return [attach(name, read_file(name, MAX_FILE_BYTES)) for name in names.values()]


def read_file(name: str, limit: int) -> bytes:
    try:
        with Path(name).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}. Check the path.") from None
    _check_size(data, name, limit)
    return data


def _check_size(data: bytes, name: str, limit: int) -> None:
    if len(data) > limit:
        raise InputError(
            f"{name} is larger than {limit / 10**6:g} MB, the most that can be read here. "
            "Split or shorten it."
        )


@lru_cache(maxsize=2 * MAX_FILES)
def read(attachment: Attachment) -> Contents:
    """Cached, so leave what it gives unchanged."""
    name, data = attachment.name, attachment.data
    if len(data) != attachment.size:
        raise InputError(f"{name} was exported without its contents. Attach the file again.")
    _check_size(data, name, MAX_FILE_BYTES)
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(f"{name} is locked with a password. Save a copy without one.")
        raise InputError(f"{name} is in an old Office format, such as .doc or .xls. Save it as DOCX or XLSX.")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name} is an RTF file. {_KINDS}")
    if _is_pdf(data, name):
        return _pdf(data, name)
    return _office(data, name) if data.startswith(ZIP) else _text(data, name)


def whole_text(data: bytes, name: str) -> str:
    """A file as one text, for a spec that holds the text itself."""
    if data.startswith((ZIP, OLD_OFFICE, b"{\\rtf")) or _is_pdf(data, name) or len(data) > MAX_FILE_BYTES:
        contents = read(Attachment.of(well_formed(name), data))
        rows = (_row_text(table, row) for table in contents.tables for row in table.rows)
        # A PDF's places are its pages, which are no part of its text.
        parts = (
            (one.text,) if _is_pdf(data, name) else dict.fromkeys((one.where, one.text))
            for one in contents.sections
        )
        text = "\n\n".join(filter(None, chain(*parts, rows)))
    else:
        text = decode(data, name)
    _check_has_text(text, name)
    check_limit(name, len(text), MAX_DOCUMENT_CHARACTERS, "characters")
    # A Mac may save an accent apart from its letter, and a search would then miss the word.
    return text if name.lower().endswith(".py") else unicodedata.normalize("NFC", text)


def _row_text(table: Table, row: tuple[object, ...]) -> str:
    cells = zip(table.columns, row, strict=True)
    return " | ".join(f"{column.heading}: {cell}" for column, cell in cells if cell is not None)


def _check_has_text(text: str, name: str) -> None:
    if not text.strip():
        raise InputError(f"{name} holds no text. If it is a scan, run text recognition (OCR) on it first.")


def _is_pdf(data: bytes, name: str) -> bool:
    return data.startswith(b"%PDF") or (name.lower().endswith(".pdf") and b"%PDF-" in data[:1024])


def _pdf(data: bytes, name: str) -> Contents:
    pages = pdf_pages(data, name)
    _check_has_text("".join(pages), name)
    sections = [Section(f"page {number}", text) for number, text in enumerate(pages, 1) if text.strip()]
    notes = []
    if blank := [str(number) for number, text in enumerate(pages, 1) if not text]:
        listed = f"page{'s' * (len(blank) > 1)} {shorten(', '.join(blank), 60)}"
        notes.append(f"No text was found on {listed}. Scans and pictures are not read.")
    return _contents(name, [plural(len(pages), "page"), _words(sections)], notes, sections)


def _office(data: bytes, name: str) -> Contents:
    with if_damaged(f"{name} is a damaged Office or zip file. {_KINDS}"), opened(data, name) as archive:
        folders = {path.partition("/")[0] for path in archive.namelist()}
    if "word" in folders:
        sections = word_sections(data, name)
        _check_has_text("".join(section.text for section in sections), name)
        return _contents(name, [plural(len(sections), "section"), _words(sections)], [], sections)
    if "xl" not in folders:
        raise InputError(f"{name} is a zip file, or an Office file of a kind that is not read. {_KINDS}")
    tables, notes, cells = [], [], 0
    for sheet in (sheets := worksheets(data, name)):
        own: list[str] = []
        if sheet.hidden:
            notes.append(f"The hidden worksheet “{sheet.title}” is not read.")
        elif table := table_of(sheet.rows(header_of, own), name, own, sheet.title):
            check_limit(name, cells := cells + len(table.rows) * len(table.columns), MAX_CELLS, "cells")
            tables.append(table)
        notes += [f"In “{sheet.title}”: {note}" for note in own] if len(sheets) > 1 else own
    return _tables(name, tables, notes)


def _text(data: bytes, name: str) -> Contents:
    suffix = PureWindowsPath(name).suffix.lower()
    text, notes = decode(data, name), [note] if (note := encoding_note(data, name)) else []
    if not text.strip() and suffix not in SOURCE_SUFFIXES:
        raise InputError(f"{name} is empty. Check that it is the right file, and that it was saved.")
    if suffix in (".csv", ".tsv", ".tab"):
        return _tables(name, _delimited(unfenced(text), name, notes), notes)
    tables = []
    if suffix in _JSON:
        lists = record_lists(unfenced(text), name)
        found = (table_of(rows, name, notes, key, keyed=True) for key, rows in lists.items())
        tables = [table for table in found if table]
        if "" in lists or (tables and len(text) > MAX_CHARACTERS):
            return _tables(name, tables, notes)
    elif suffix == ".txt" and _is_tabbed(text):
        tables = _delimited(text, name, notes)
        if len(text) > MAX_CHARACTERS:
            return _tables(name, tables, notes)
    check_limit(name, len(text), MAX_CHARACTERS, "characters")
    if suffix in SOURCE_SUFFIXES or suffix in _JSON:
        sections = source_sections(text)
        figures = [plural(len(lines_of(text)), "line")]
    elif suffix in (".md", ".markdown"):
        sections = markdown_sections(text)
        figures = [plural(len(sections), "section"), _words(sections)]
    else:
        figures = [_words(sections := [Section("", text)])]
    return _contents(name, figures, notes, sections, tables)


def _is_tabbed(text: str) -> bool:
    """As a spreadsheet saves "Text": the same number of tabs in every line."""
    lines = [line for line in text.split("\n") if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 2 and len(tabs) == 1 and 0 not in tabs and "\t" in lines[0].strip()


def _delimited(text: str, name: str, notes: list[str]) -> list[Table]:
    if _DECIMAL_COLUMN.fullmatch(text):
        text = f"sep=;\n{text}"
    separator, rows = delimited(text, name, header_of)
    return [table] if (table := table_of(rows, name, notes, separator=separator)) else []


def _words(sections: list[Section]) -> str:
    return plural(sum(count_words(section.text) for section in sections), "word")


def _tables(name: str, tables: list[Table], notes: list[str]) -> Contents:
    if not any(table.rows for table in tables):
        raise InputError(f"{name} has no rows of data. Give it a header, and at least one row below that.")
    return _contents(name, [], notes, [], tables)


def _contents(
    name: str, figures: list[str], notes: list[str], sections: list[Section], tables: Iterable[Table] = ()
) -> Contents:
    named = _named(list(tables), name)
    sizes = [
        f"“{table.where}”: " * (len(named) > 1)
        + f"{plural(len(table.rows), 'row')}, {plural(len(table.columns), 'column')}"
        for table in named
    ]
    if len(notes) > MAX_NOTES:
        notes = [*notes[:MAX_NOTES], f"There are {len(notes) - MAX_NOTES:,} more such notes."]
    summary = "; ".join(filter(None, [", ".join(figures), *sizes]))
    return Contents(name, " ".join([f"{summary}.", *notes]) if notes else summary, sections, named)


def _named(tables: list[Table], file: str) -> list[Table]:
    """A table is called after its file, or among several after its worksheet."""
    stem = PureWindowsPath(file).stem
    names = []
    for table in tables:
        is_untitled = re.fullmatch(r"(?i)(sheet|tabelle|feuil|hoja|foglio|blad|лист)? ?\d*", table.where)
        title = stem if len(tables) == 1 else f"{stem} {table.where}" if is_untitled else table.where
        names.append(sql_name(title, "table") or "data")
    return [replace(table, name=name) for table, name in zip(tables, unique(names), strict=True)]
