"""As much of the person's files as a request needs and has room for."""

import csv
import io
from collections.abc import Sequence

from camel_core.log.attachments import Attachment
from camel_core.log.result import fenced
from camel_core.text import plural, shorten
from camel_core.workspace.contents import Table
from camel_core.workspace.paths import copies
from camel_core.workspace.reading import read
from camel_core.workspace.search import index_of
from camel_core.workspace.shown import text_in

MAX_PASSAGES = 40


def is_source(file: Attachment) -> bool:
    return read(file).is_code


def text_of(file: Attachment) -> str:
    """Gives a file without a sheet's tables. Code is as it was written, so that it can be edited."""
    contents = read(file)
    return contents.source if contents.is_code else text_in(contents)


def web_sources(files: Sequence[Attachment], room: int) -> list[str]:
    """Gives the HTML of the web pages, as far as it fits. A coding task needs more than their text."""
    sources = []
    for file in files:
        contents = read(file)
        if contents.source and not contents.is_code and len(contents.source) <= room:
            sources.append(f"The source of {file.name}:\n{fenced(contents.source, 'html')}")
            room -= len(contents.source)
    return sources


def rows_of(table: Table) -> str:
    """Writes a table out as CSV."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [[" ".join(column.heading.split()) for column in table.columns], *table.rows]
    )
    return text.getvalue().rstrip("\n")


def excerpts(files: Sequence[Attachment], request: str, room: int) -> str:
    """Each table's columns, small files whole, and the best passages of the rest, in `room` characters."""
    named = copies(files)
    tables = [
        (name, table) for name, file in named.items() for table in read(file).tables if not table.is_in_text
    ]
    parts = [shorten(_columns(name, table), room // len(tables)) for name, table in tables]
    room -= sum(map(len, parts))
    texts = {name: text for name, file in named.items() if (text := text_of(file))}
    share, long = room if sum(map(len, texts.values())) <= room else room // max(len(texts), 1), []
    for name, text in texts.items():
        if len(text) <= share:
            parts.append(f"{name}:\n{text}")
            room -= len(text)
        else:
            long.append(named[name])
    if long:
        index = index_of(long)
        # A request such as "Summarise it" matches little, and needs some from all through the files.
        spread = index.passages[:: sum(len(one.text) for one in index.passages) // max(room, 1) + 1]
        for passage in dict.fromkeys([*index.search(request, MAX_PASSAGES), *spread]):
            if len(part := f"From {passage.place}:\n{passage.text}") <= room:
                parts.append(part)
                room -= len(part)
    return "\n\n".join(parts)


def _columns(name: str, table: Table) -> str:
    columns = ", ".join(f"{column.heading} ({column.kind})" for column in table.columns)
    place = ", ".join(filter(None, [name, table.where]))
    return f"{place} is a table of {plural(len(table.rows), 'row')}, not shown here. Its columns: {columns}."
