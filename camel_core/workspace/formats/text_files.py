"""Reads the files that are plain text: prose, Markdown, source code, web pages, CSV and JSON."""

from itertools import pairwise
from pathlib import PureWindowsPath

from camel_core.errors import InputError
from camel_core.text import decode, encoding_note, plural, shorten, unfenced, without_colours
from camel_core.workspace.contents import Section
from camel_core.workspace.draft import MAX_HEADING, Draft
from camel_core.workspace.formats.delimited import delimited
from camel_core.workspace.formats.records import record_lists
from camel_core.workspace.formats.web_pages import read_web_page
from camel_core.workspace.limits import MAX_CHARACTERS, check_limit
from camel_core.workspace.outline import Outline
from camel_core.workspace.tables.grid import keyed_table
from camel_core.workspace.tables.headers import header_of
from camel_core.workspace.tables.sheet import Sheet, shown_rows

SECTION_LINES = 40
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
        draft.sections.extend(_markdown_sections(text))
        draft.sizes.append(plural(len(draft.sections), "section"))
    else:
        if suffix == ".txt" and _is_tabbed(text):
            _add_delimited(text, draft)
        if not draft.tables or len(text) <= MAX_CHARACTERS:  # a table may be longer than a text
            check_limit(draft.name, len(text), MAX_CHARACTERS, "characters")
            draft.sections.append(Section("", without_colours(text)))


def _markdown_sections(text: str) -> list[Section]:
    """Splits Markdown at its headings."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    outline = Outline()
    headings: tuple[str, ...] = ()
    sections, heading, start = [], "", 0
    for token, inside in pairwise(MarkdownIt().disable("inline").parse(text)):
        is_nested = token.level > 0  # as in a quotation or a list
        if token.type == "heading_open" and token.map and not is_nested and "\n" not in inside.content:
            heading_start, heading_end = token.map
            sections.append(_markdown_section(heading, headings, lines[start:heading_start]))
            heading, start = inside.content, heading_end
            headings = outline.enter(heading, level=int(token.tag[1]))
    sections.append(_markdown_section(heading, headings, lines[start:]))
    return [section for section in sections if section.text.strip()]


def _markdown_section(heading: str, headings: tuple[str, ...], lines: list[str]) -> Section:
    """Makes a section. Its heading also goes into the text if that is empty, or the heading will be cut."""
    text = "\n".join(lines)
    if not text.strip() or len(heading) > MAX_HEADING:
        text = f"{heading}\n\n{text}"
    return Section(shorten(heading, MAX_HEADING), text.strip("\n"), headings=headings)


def _add_source_lines(text: str, draft: Draft) -> None:
    """Adds source code unchanged, in sections that are named by their line numbers."""
    check_limit(draft.name, len(text), MAX_CHARACTERS, "characters")
    lines = text.removesuffix("\n").split("\n") if text else []
    for start in range(0, len(lines), SECTION_LINES):
        part = lines[start : start + SECTION_LINES]
        where = f"lines {start + 1}–{start + len(part)}" if len(part) > 1 else f"line {start + 1}"
        draft.sections.append(Section(where, "\n".join(part)))
    draft.sizes.append(plural(len(lines), "line"))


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
        text = f"sep=;\n{text}"  # declares a separator, so that the commas do not split the numbers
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
