"""The rows of a table in plain text: CSV, TSV or Markdown."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from camel_core.errors import InputError
from camel_core.text import shorten
from camel_core.workspace.tables.cells import HEAD_ROWS, HeaderFinder

_DELIMITERS = ",;\t|"
_HEAD_CHARACTERS = 100_000
_MARKDOWN_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[\s|:-]*+")
_OPENS_WITH_A_QUOTE = re.compile(r'(?<![^\t\n]) *+(?:("(?:[^"]++|"")*+") *+(?![^\t\n])|"[^\t\n]*)')


def rows_of(text: str, name: str, notes: list[str], header_of: HeaderFinder) -> Iterator[list[str]]:
    if header := _markdown_header(text, header_of):
        return _markdown(text, header, notes)
    return delimited(text, name, header_of)[1]


def _markdown_header(text: str, header_of: HeaderFinder) -> list[str]:
    """That of the Markdown table with the most known columns. One inside a quoted cell does not count."""
    headers, quotes = [], 0
    for line, below in islice(pairwise(io.StringIO(text[:_HEAD_CHARACTERS])), HEAD_ROWS):
        quotes += line.count('"')
        if _MARKDOWN_RULE.fullmatch(below) and quotes % 2 == 0:
            headers.append(_markdown_cells(line))
    at, (found, _) = header_of(headers)
    return headers[at] if found else []


def _markdown_cells(line: str) -> list[str]:
    """Empty for a line of prose."""
    cells = re.split(r"(?<!\\)\|", line.strip())
    inner = cells[not cells[0] : None if cells[-1] else -1] if len(cells) > 1 else []
    return [re.sub(r"(?i)<br ?/?>", "\n", cell).replace("\\|", "|").strip() for cell in inner]


def _markdown(text: str, header: list[str], notes: list[str]) -> Iterator[list[str]]:
    is_ours = in_table = False
    for number, (line, below) in enumerate(pairwise([*io.StringIO(text), ""]), 1):
        cells = _markdown_cells(line)
        if cells == header or (cells and not in_table and _MARKDOWN_RULE.fullmatch(below)):
            is_ours = cells == header
        in_table = bool(cells)
        if _MARKDOWN_RULE.fullmatch(line) or line.startswith("```") or not line.strip():
            cells = []
        elif not (cells and is_ours):
            notes.append(f"Row {number} is outside the table and is not used: {shorten(line, 40)!r}.")
            cells = []
        yield cells


def delimited(text: str, name: str, header_of: HeaderFinder) -> tuple[str, Iterator[list[str]]]:
    """The separator, and the rows."""

    def fitness(delimiter: str) -> tuple[tuple[int, int], int]:
        rows = list(islice(_reader(text[:_HEAD_CHARACTERS], delimiter, strict=False), HEAD_ROWS))
        at, score = header_of(rows)
        return score, -sum(len(row) > len(rows[at]) for row in rows[at:])

    if declared := re.match(r'"?sep=([^\n" ])"?[^\w\n]*\n', text, re.I):
        text = text[declared.end() :]
    delimiters = "\t,;|" if name.lower().endswith(".tsv") else _DELIMITERS
    delimiter = declared[1] if declared else max(delimiters, key=fitness)
    return delimiter, _rows(text, name, delimiter)


def _rows(text: str, name: str, delimiter: str) -> Iterator[list[str]]:
    number = 0
    try:
        for row in _reader(text, delimiter, strict=True):
            number += 1
            yield row
    except csv.Error:
        raise InputError(
            f"In {name}, row {number + 1} has a quotation mark out of place, or a cell that is too long. "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    if delimiter == "\t":
        # Most programs quote nothing between tabs, so a quote is text unless it encloses the whole cell.
        text = _OPENS_WITH_A_QUOTE.sub(lambda cell: cell[1] or '"' + cell[0].replace('"', '""') + '"', text)
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
