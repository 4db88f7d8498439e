"""Collects what a reader finds in a file, and makes the file's contents of it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from camel_core.errors import InputError
from camel_core.text import count_words, plural, shorten, well_formed
from camel_core.workspace.contents import Contents, Section, Table
from camel_core.workspace.limits import MAX_CELLS, MAX_CHARACTERS, MAX_TABLES, check_limit
from camel_core.workspace.tables.grid import single_table, tables_in
from camel_core.workspace.tables.ranges import parse_range
from camel_core.workspace.tables.selection import is_prose, is_worth_querying, named
from camel_core.workspace.tables.sheet import Sheet

MAX_HEADING = 100
TABLES_NAMED = 4


class Draft:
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
        self._characters = 0

    @property
    def sections(self) -> list[Section]:
        """The sections so far. The next paragraph starts a new one."""
        if self._paragraphs:
            self._sections.append(Section(self._where, "\n\n".join(self._paragraphs)))
            self._paragraphs = []
        return self._sections

    def place(self, where: str) -> None:
        """Starts a part of the file, such as a page."""
        self.paragraph(self._empty_heading)  # with no text under it, it would be lost
        self._sections, self._where = self.sections, where

    def heading(self, text: str) -> None:
        if text := " ".join(well_formed(text).split()):
            self.place(shorten(text, MAX_HEADING))
            self._empty_heading = text
            if len(text) > MAX_HEADING:
                self.paragraph(text)

    def paragraph(self, text: str) -> None:
        if text.strip():
            self._paragraphs.append(self._counted(text).strip("\n").rstrip())

    def table(self, sheet: Sheet, shown: int | None = None) -> None:
        """Adds a document's table as lines of text and, if it has a header and rows of data, as a table.

        Only its first `shown` rows stand here. The others are given to `more_rows`, on their own pages.
        """
        notes: list[str] = []
        title = [text for text in self._paragraphs[-1:] if len(text) <= MAX_HEADING]
        table = single_table(replace(sheet, title=self._where), self.name, notes)
        self._header = ""
        if table and is_worth_querying(table):
            self._add(replace(table, titles=(*title, *table.titles), cell_range="", is_in_text=True))
            self.notes += [
                f"In the table at “{self._where}”: {note}" if self._where else note for note in notes
            ]
            # A header of one row is given as the text has it, so that it is not shown twice.
            is_the_first_row = not table.titles and all(sheet.rows[0][1:])
            self._header = _line(
                sheet.rows[0] if is_the_first_row else [column.heading for column in table.columns]
            )
        self.more_rows(sheet.rows[:shown])

    def more_rows(self, rows: Sequence[Sequence[object]]) -> None:
        """Adds rows of the last table as text."""
        if lines := [_line(row) for row in rows if any(cell != "" for cell in row)]:
            self.sections.append(Section(self._where, self._counted("\n".join(lines)), self._header))

    def sheet(self, sheet: Sheet, is_one_of_several: bool = False) -> None:
        """Adds the tables of a worksheet or a CSV file."""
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
            self._add(table)
        self.notes += [f"In “{sheet.title}”: {note}" for note in notes] if is_one_of_several else notes

    def leave_out(self, text: str, why: str) -> None:
        """Notes words that the file holds, but that do not stand in it."""
        if text.strip():
            self._left_out.setdefault(why, []).append(text.strip())

    def finished(self) -> Contents:
        """Gives the file's contents, or raises InputError if it has none."""
        self.place("")
        if self.ranges:
            raise InputError(
                f"{self.name} has no worksheet for “{self.ranges[0]}”. Name one, as in Sheet1!A5:F20."
            )
        if not (self.sections or self.is_code or any(table.rows for table in self.tables)):
            if self.tables:
                raise InputError(
                    f"{self.name} has no rows of data. Give it a header, and at least one row below that."
                )
            raise InputError(
                f"{self.name} holds no text. Check that it is the right file, and that it was saved."
            )
        tables, sizes = named(self.tables, self.name), list(self.sizes)
        if self.sections and not self.is_code:
            sizes.append(plural(sum(count_words(section.text) for section in self.sections), "word"))
        size = "; ".join(filter(None, [", ".join(sizes), *_table_sizes(tables)]))
        left_out = [
            f"{why} is left out: “{shorten(' … '.join(texts), 200)}”."
            for why, texts in self._left_out.items()
        ]
        return Contents(
            self.name, size, self.sections, tables, left_out + self.notes, self.source, self.is_code
        )

    def _counted(self, text: str) -> str:
        self._empty_heading = ""
        self._characters += len(text)
        check_limit(self.name, self._characters, MAX_CHARACTERS, "characters")
        return unicodedata.normalize("NFC", well_formed(text)).replace("\0", "")

    def _add(self, table: Table) -> None:
        self.tables.append(table)
        check_limit(self.name, len(self.tables), MAX_TABLES, "tables")
        check_limit(
            self.name, sum(len(kept.rows) * len(kept.columns) for kept in self.tables), MAX_CELLS, "cells"
        )


def _line(row: Sequence[object]) -> str:
    return f"| {' | '.join(' '.join(str(cell).split()) for cell in row)} |"


def _table_sizes(tables: list[Table]) -> list[str]:
    if len(tables) > TABLES_NAMED or any(table.is_in_text for table in tables):
        return [plural(len(tables), "table")]
    sizes = [f"{plural(len(table.rows), 'row')}, {plural(len(table.columns), 'column')}" for table in tables]
    return (
        sizes
        if len(tables) == 1
        else [f"{table.name}: {size}" for table, size in zip(tables, sizes, strict=True)]
    )
