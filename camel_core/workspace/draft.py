"""Collects what a reader finds in a file, and makes the file's contents of it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from camel_core.errors import InputError
from camel_core.text import count_words, plural, shorten, well_formed
from camel_core.workspace.contents import Contents, Section, Table
from camel_core.workspace.limits import MAX_CELLS, MAX_CHARACTERS, MAX_TABLES, check_limit
from camel_core.workspace.outline import Outline
from camel_core.workspace.tables.grid import single_table, tables_in
from camel_core.workspace.tables.ranges import parse_range
from camel_core.workspace.tables.selection import is_prose, is_worth_querying, named
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

MAX_HEADING = 100
TABLES_NAMED = 4


class Draft:
    """What a reader has found in a file so far. `finished` makes the file's contents of it."""

    def __init__(self, name: str, ranges: Sequence[str] = ()) -> None:
        self.name = name
        # Such as "12 pages".
        self.sizes: list[str] = []
        self.notes: list[str] = []
        self.tables: list[Table] = []
        self.source, self.is_code = "", False
        self.ranges = [parse_range(text) for text in ranges]
        # Words that a reader left out, by the reason.
        self._left_out: dict[str, list[str]] = {}
        self._sections: list[Section] = []
        self._paragraphs: list[str] = []
        self._where = self._empty_heading = self._header = ""
        self._outline = Outline()
        self._headings: tuple[str, ...] = ()
        self._characters = 0

    @property
    def sections(self) -> list[Section]:
        """The sections so far. Reading this ends the open one, so the next paragraph starts another."""
        self._end_section()
        return self._sections

    def _end_section(self) -> None:
        if self._paragraphs:
            text = "\n\n".join(self._paragraphs)
            self._sections.append(Section(self._where, text, headings=self._headings))
            self._paragraphs = []

    def place(self, where: str) -> None:
        """Starts a part of the file, such as a page."""
        self.paragraph(self._empty_heading)  # a heading with no text under it would be lost
        self._end_section()
        self._where, self._headings = where, ()

    def heading(self, text: str, level: int) -> None:
        """Starts a part under a heading. One that is too long to name a place is also kept as text."""
        if text := " ".join(well_formed(text).split()):
            self.place(shorten(text, MAX_HEADING))
            self._empty_heading, self._headings = text, self._outline.enter(text, level)
            if len(text) > MAX_HEADING:
                self.paragraph(text)

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._paragraphs.append(self._accept(text).strip("\n").rstrip())

    def table(
        self, rows: Iterable[Sequence[object]], merged: Sequence[Area] = (), rows_here: int | None = None
    ) -> None:
        """Adds a document's table as lines of text and, if it has a header and rows of data, as a table.

        With `rows_here`, only so many rows become text. The caller adds the others with `more_rows`.
        """
        notes: list[str] = []
        sheet = Sheet(self._where, shown_rows(rows, self.name), list(merged))
        table = single_table(sheet, self.name, notes)
        self._header = ""
        if table and is_worth_querying(table):
            caption = [text for text in self._paragraphs[-1:] if len(text) <= MAX_HEADING]
            self.add_table(replace(table, titles=(*caption, *table.titles), cell_range="", is_in_text=True))
            prefix = f"In the table at “{self._where}”: " if self._where else ""
            self.notes += [prefix + note for note in notes]
            # A header of one row is kept as the text has it, so that it is not shown twice.
            header_is_first_row = not table.titles and all(sheet.rows[0][1:])
            headings = sheet.rows[0] if header_is_first_row else [column.heading for column in table.columns]
            self._header = _row_text(headings)
        self.more_rows(sheet.rows[:rows_here])

    def more_rows(self, rows: Sequence[Sequence[object]]) -> None:
        """Adds rows of the last table as text."""
        if lines := [_row_text(row) for row in rows if any(cell != "" for cell in row)]:
            text = self._accept("\n".join(lines))
            self.sections.append(Section(self._where, text, self._header, self._headings))

    def sheet(self, sheet: Sheet, is_one_of_several: bool = False) -> None:
        """Adds the tables of a worksheet or a CSV file. A worksheet that only holds notes becomes text."""
        notes: list[str] = []
        ranges = [area for area in self.ranges if area.is_in(sheet.title, is_one_of_several)]
        self.ranges = [area for area in self.ranges if area not in ranges]
        tables = tables_in(sheet, self.name, notes, ranges)
        if is_one_of_several and not ranges and is_prose(sheet, tables):
            self.place(sheet.title)
            for row in sheet.rows:
                self.paragraph(" | ".join(str(cell).strip() for cell in row if str(cell).strip()))
            return
        for table in tables:
            self.add_table(table)
        self.notes += [f"In “{sheet.title}”: {note}" for note in notes] if is_one_of_several else notes

    def add_table(self, table: Table) -> None:
        """Adds a finished table. Raises InputError if the file then has too many tables or cells."""
        self.tables.append(table)
        check_limit(self.name, len(self.tables), MAX_TABLES, "tables")
        cells = sum(len(kept.rows) * len(kept.columns) for kept in self.tables)
        check_limit(self.name, cells, MAX_CELLS, "cells")

    def leave_out(self, text: str, why: str) -> None:
        """Records words that the file holds but a reader does not see. `why` is such as "Hidden text"."""
        if text.strip():
            self._left_out.setdefault(why, []).append(text.strip())

    def finished(self) -> Contents:
        """Returns the file's contents, or raises InputError if it has none."""
        self.place("")
        if self.ranges:
            raise InputError(
                f"{self.name} has no worksheet for “{self.ranges[0]}”. Name one, as in Sheet1!A5:F20."
            )
        if not (self.sections or self.is_code or any(table.rows for table in self.tables)):
            if self.tables:
                problem = "has no rows of data. Give it a header, and at least one row below that."
            else:
                problem = "holds no text. Check that it is the right file, and that it was saved."
            raise InputError(f"{self.name} {problem}")
        tables, sizes = named(self.tables, self.name), list(self.sizes)
        if self.sections and not self.is_code:
            sizes.append(plural(sum(count_words(section.text) for section in self.sections), "word"))
        size = "; ".join(filter(None, [", ".join(sizes), *_table_sizes(tables)]))
        left_out = self._left_out.items()
        notes = [f"{why} is left out: “{shorten(' … '.join(texts), 200)}”." for why, texts in left_out]
        return Contents(self.name, size, self.sections, tables, notes + self.notes, self.source, self.is_code)

    def _accept(self, text: str) -> str:
        """Counts a text towards the file's limit, and returns it as normalised Unicode."""
        self._empty_heading = ""  # the last heading now has text under it
        self._characters += len(text)
        check_limit(self.name, self._characters, MAX_CHARACTERS, "characters")
        return unicodedata.normalize("NFC", well_formed(text)).replace("\0", "")


def _row_text(row: Sequence[object]) -> str:
    return f"| {' | '.join(' '.join(str(cell).split()) for cell in row)} |"


def _table_sizes(tables: list[Table]) -> list[str]:
    """Describes a few tables by their rows and columns, and many, or a document's, by their number."""
    if len(tables) > TABLES_NAMED or any(table.is_in_text for table in tables):
        return [plural(len(tables), "table")]
    sizes = []
    for table in tables:
        size = f"{plural(len(table.rows), 'row')}, {plural(len(table.columns), 'column')}"
        sizes.append(f"{table.name}: {size}" if len(tables) > 1 else size)
    return sizes
