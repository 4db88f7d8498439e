"""The rows of a table in plain text: CSV, TSV or Markdown."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from camel_core.errors import InputError
from camel_core.text import shorten
from camel_core.workspace.tables.cells import HEAD_ROWS, HeaderFinder

# Excel's first line "sep=;".
_DECLARED_SEPARATOR = re.compile(r'(?i)"?sep=([^\n" ])"?[^\w\n]*\n')
_HEAD_CHARACTERS = 100_000
# A cell between tabs that starts with a quote. It is captured if the quotes enclose all of it.
_OPENS_WITH_A_QUOTE = re.compile(r'(?<![^\t\n]) *+(?:("(?:[^"]++|"")*+") *+(?![^\t\n])|"[^\t\n]*)')


def rows_of(text: str, name: str, notes: list[str], header_of: HeaderFinder) -> Iterator[list[str]]:
    """Returns the rows of a Markdown table or, if the text has none, of separated values."""
    if header := _markdown_header(text, header_of):
        return _markdown_rows(text, header, notes)
    return delimited(text, name, header_of)[1]


def _is_a_markdown_rule(line: str) -> bool:
    """Whether a line is such as "|---|:-:|"."""
    return set("".join(line.split())) - {":"} == {"|", "-"}


def _markdown_header(text: str, header_of: HeaderFinder) -> list[str]:
    """Returns the best header of the text's Markdown tables. One inside a quoted CSV cell does not count."""
    headers, quotes = [], 0
    for line, below in islice(pairwise(io.StringIO(text[:_HEAD_CHARACTERS])), HEAD_ROWS):
        quotes += line.count('"')
        if _is_a_markdown_rule(below) and quotes % 2 == 0:
            headers.append(_markdown_cells(line))
    best, (rows_as_long, _) = header_of(headers)
    return headers[best] if rows_as_long else []


def _markdown_cells(line: str) -> list[str]:
    """Splits a row of a Markdown table into cells. A line of prose has none."""
    cells = re.split(r"(?<!\\)\|", line.strip())
    if len(cells) == 1:
        return []
    if not cells[0]:
        del cells[0]
    if not cells[-1]:
        del cells[-1]
    return [re.sub(r"(?i)<br ?/?>", "\n", cell).replace("\\|", "|").strip() for cell in cells]


def _markdown_rows(text: str, header: list[str], notes: list[str]) -> Iterator[list[str]]:
    """Yields the cells of each line in a table with this header, and [] for any other, to keep the count."""
    is_under_the_header = is_in_a_table = False
    for number, (line, below) in enumerate(pairwise([*io.StringIO(text), ""]), 1):
        cells = _markdown_cells(line)
        if cells == header or (cells and not is_in_a_table and _is_a_markdown_rule(below)):
            is_under_the_header = cells == header
        is_in_a_table = bool(cells)
        if _is_a_markdown_rule(line) or line.startswith("```") or not line.strip():
            cells = []
        elif not (cells and is_under_the_header):
            notes.append(f"Row {number} is outside the table and is not used: {shorten(line, 40)!r}.")
            cells = []
        yield cells


def delimited(text: str, name: str, header_of: HeaderFinder) -> tuple[str, Iterator[list[str]]]:
    """Returns a text's separator and its rows. Unless a first line names it, the one that fits best wins."""

    def table_score(delimiter: str) -> tuple[tuple[int, int], int]:
        """Rates a delimiter by how even the rows come out. Rows longer than the header break a tie."""
        rows = list(islice(_reader(text[:_HEAD_CHARACTERS], delimiter, strict=False), HEAD_ROWS))
        header, score = header_of(rows)
        overlong_rows = sum(len(row) > len(rows[header]) for row in rows[header:])
        return score, -overlong_rows

    if declared := _DECLARED_SEPARATOR.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max("\t,;|" if name.lower().endswith(".tsv") else ",;\t|", key=table_score)
    return delimiter, _rows(text, name, delimiter)


def _rows(text: str, name: str, delimiter: str) -> Iterator[list[str]]:
    """Yields the rows, and raises InputError at one that is malformed."""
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
    """Returns a CSV reader. In TSV, a cell with a stray opening quote is first escaped, to keep the quote."""
    if delimiter == "\t":
        # Most programs quote nothing between tabs, so a quote is text unless it encloses the whole cell.
        text = _OPENS_WITH_A_QUOTE.sub(lambda cell: cell[1] or '"' + cell[0].replace('"', '""') + '"', text)
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
