"""Reads the files that are plain text: prose, Markdown, source code, web pages, CSV and JSON."""

from pathlib import PureWindowsPath

from camel_core.errors import InputError
from camel_core.text import decode, encoding_note, plural, unfenced, without_colours
from camel_core.workspace.contents import Section
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.delimited import delimited
from camel_core.workspace.formats.records import record_lists
from camel_core.workspace.formats.texts import lines_of, markdown_sections, source_sections
from camel_core.workspace.formats.web_pages import read_web_page
from camel_core.workspace.limits import MAX_CHARACTERS, check_limit
from camel_core.workspace.tables.grid import keyed_table
from camel_core.workspace.tables.headers import header_of
from camel_core.workspace.tables.sheet import Sheet, shown_rows

SOURCE_SUFFIXES = frozenset(
    """.py .pyi .js .mjs .jsx .ts .tsx .java .kt .scala .c .h .cc .cpp .hpp .cs .go .rs .rb .php .swift .r
    .jl .lua .pl .sh .bash .ps1 .bat .sql .css .scss .vue .xml .yaml .yml .toml .ini .cfg .tf""".split()
)


def read_text(data: bytes, draft: Draft) -> None:
    """Decodes a text file, and adds it to the draft as what its suffix says it is."""
    suffix = PureWindowsPath(draft.name).suffix.lower()
    text = decode(data, draft.name)
    if note := encoding_note(data, draft.name):
        draft.notes.append(note)
    if suffix in SOURCE_SUFFIXES:
        draft.source, draft.is_code = text, True
        _add_source_lines(text, draft)
    elif not text.strip():
        raise InputError(f"{draft.name} is empty. Check that it is the right file, and that it was saved.")
    # Many a program's export "for Excel" or "for Word" is a web page, or has tabs.
    elif suffix in (".html", ".htm", ".xhtml") or (suffix in (".xls", ".doc") and text.lstrip()[0] == "<"):
        _add_web_page(text, draft)
    elif suffix in (".csv", ".tsv", ".tab", ".xls"):
        _add_delimited(unfenced(text), draft)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        _add_json(text, draft)
    elif suffix in (".md", ".markdown"):
        check_limit(draft.name, len(text), MAX_CHARACTERS, "characters")
        draft.sections.extend(markdown_sections(text))
        draft.sizes.append(plural(len(draft.sections), "section"))
    else:
        if suffix == ".txt" and _is_tabbed(text):
            _add_delimited(text, draft)
        if not draft.tables or len(text) <= MAX_CHARACTERS:  # a table may be longer than a text
            check_limit(draft.name, len(text), MAX_CHARACTERS, "characters")
            draft.sections.append(Section("", without_colours(text)))


def _add_source_lines(text: str, draft: Draft) -> None:
    check_limit(draft.name, len(text), MAX_CHARACTERS, "characters")
    draft.sections.extend(source_sections(text))
    draft.sizes.append(plural(len(lines_of(text)), "line"))


def _add_web_page(text: str, draft: Draft) -> None:
    read_web_page(text, draft)
    draft.source = text
    if not draft.sections:  # its scripts make all that it shows
        draft.is_code = True
        _add_source_lines(text, draft)


def _add_json(text: str, draft: Draft) -> None:
    """Adds a file's lists of records as tables, and its lines too.

    Only the tables are kept of a file that is just one such list, or that is too long to keep as text.
    """
    lists = record_lists(unfenced(text), draft.name)
    for key, rows in lists.items():
        draft.add_table(keyed_table(Sheet(key, shown_rows(rows, draft.name)), draft.name, draft.notes))
    is_one_list = "" in lists  # the outermost list has no key
    has_only_tables = is_one_list or (lists and len(text) > MAX_CHARACTERS)
    if not has_only_tables:
        _add_source_lines(text, draft)


def _add_delimited(text: str, draft: Draft) -> None:
    if _is_one_column_of_numbers(text):
        text = f"sep=;\n{text}"
    separator, rows = delimited(text, draft.name, header_of)
    draft.sheet(Sheet("", shown_rows(rows, draft.name), separator=separator))


def _is_one_column_of_numbers(text: str) -> bool:
    """Whether a single heading stands above numbers such as -1.200,5, whose commas then separate nothing."""
    heading, _, rest = text.partition("\n")
    if not heading or any(separator in heading for separator in ",;\t|"):
        return False
    lines = filter(None, rest.rstrip().split("\n"))
    return all(line.removeprefix("-").replace(".", "").replace(",", "", 1).isdecimal() for line in lines)


def _is_tabbed(text: str) -> bool:
    """Whether every line has the same number of tabs, as when a spreadsheet saves "Text"."""
    lines = [line for line in text.split("\n") if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 2 and len(tabs) == 1 and 0 not in tabs and "\t" in lines[0].strip()
