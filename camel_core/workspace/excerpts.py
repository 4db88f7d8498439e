"""Picks the parts of the person's files that go into a prompt of limited length."""

from collections.abc import Sequence

from camel_core.log.attachments import Attachment
from camel_core.log.result import fenced
from camel_core.text import plural, shorten
from camel_core.workspace.cleaning import as_csv
from camel_core.workspace.contents import Table
from camel_core.workspace.paths import files_by_path
from camel_core.workspace.reading import read
from camel_core.workspace.search import index_of
from camel_core.workspace.shown import text_in

MAX_PASSAGES = 40


def is_source(file: Attachment) -> bool:
    return read(file).is_code


def text_of(file: Attachment) -> str:
    """Returns a file's text, without a sheet's tables. Code is unchanged, so that it can be edited."""
    contents = read(file)
    return contents.source if contents.is_code else text_in(contents)


def web_sources(files: Sequence[Attachment], room: int) -> list[str]:
    """Returns the HTML of the web pages that fit in `room` characters, for a coding task."""
    sources = []
    for file in files:
        contents = read(file)
        if contents.source and not contents.is_code and len(contents.source) <= room:
            sources.append(f"The source of {file.name}:\n{fenced(contents.source, 'html')}")
            room -= len(contents.source)
    return sources


def format_rows(table: Table) -> str:
    """Writes a table out as CSV."""
    return as_csv([" ".join(column.heading.split()) for column in table.columns], table.rows).rstrip("\n")


def excerpts(files: Sequence[Attachment], request: str, room: int) -> str:
    """Fills `room` characters with tables' columns, short files whole, and the best passages of the rest."""
    by_name = files_by_path(files)
    tables = [
        (name, table) for name, file in by_name.items() for table in read(file).tables if not table.is_in_text
    ]
    parts = [shorten(_describe_table(name, table), room // len(tables)) for name, table in tables]
    room -= sum(map(len, parts))
    texts = {name: text_of(file) for name, file in by_name.items() if text_of(file)}
    all_fit = sum(map(len, texts.values())) <= room
    longest = room if all_fit else room // max(len(texts), 1)
    long_files = []
    for name, text in texts.items():
        if len(text) <= longest:
            parts.append(f"{name}:\n{text}")
            room -= len(text)
        else:
            long_files.append(by_name[name])
    if long_files:
        parts += _best_passages(long_files, request, room)
    return "\n\n".join(parts)


def _best_passages(files: Sequence[Attachment], request: str, room: int) -> list[str]:
    """Fills `room` characters with the passages that match a request, and then with evenly spread ones.

    A request such as "Summarise it" matches little, and needs some from all through the files.
    """
    index = index_of(files)
    step = sum(len(passage.text) for passage in index.passages) // max(room, 1) + 1
    parts = []
    for passage in dict.fromkeys([*index.search(request, MAX_PASSAGES), *index.passages[::step]]):
        part = f"From {passage.place}:\n{passage.text}"
        if len(part) <= room:
            parts.append(part)
            room -= len(part)
    return parts


def _describe_table(name: str, table: Table) -> str:
    columns = ", ".join(f"{column.heading} ({column.kind})" for column in table.columns)
    place = ", ".join(filter(None, [name, table.where]))
    return f"{place} is a table of {plural(len(table.rows), 'row')}, not shown here. Its columns: {columns}."
