"""What is read from a file: text under the places that a citation names, and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Cell = str | int | float | None
NOTES_IN_A_SUMMARY = 6


@dataclass(frozen=True)
class Section:
    # Such as "page 3", a heading or "lines 1–40". Empty where the file has no parts.
    where: str
    text: str
    # Where the text is a table, its header line. A row from further down makes no sense without it.
    header: str = ""
    # The headings that it stands under, from the outermost to its own.
    headings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Column:
    # As the file has it, and as SQL takes it without quotes.
    heading: str
    name: str
    # Dates are ISO text.
    kind: Literal["number", "date", "text"]
    # The sign that its numbers had, such as "€". With "%", 15 stands for 15%.
    unit: str = ""
    # Its index among a row's cells in the file. None for one that the reading added.
    position: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Table:
    # As SQL takes it without quotes.
    name: str
    file: str
    # The worksheet, the page or the heading, if there is one.
    where: str
    columns: list[Column]
    rows: list[tuple[Cell, ...]] = field(repr=False)
    # The lines that are no data: those above the header, and the totals and remarks.
    titles: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    # Each row's position in the file, and its cells as they are there.
    as_written: Sequence[tuple[int, Sequence[str | int | float]]] = field(default_factory=list, repr=False)
    # The totals again, as rows.
    totals: list[tuple[Cell, ...]] = field(default_factory=list, repr=False)
    # Where it stands in a sheet, in the form in which a person can correct that.
    cell_range: str = ""
    # Whether it is part of a document, whose sections have its rows too.
    is_in_text: bool = False


@dataclass(frozen=True)
class Contents:
    file: str
    # How much was read: "12 pages, 3,400 words".
    size: str
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    # What was guessed or left out.
    notes: list[str] = field(default_factory=list)
    # A program or a web page as it was written, for a coding task.
    source: str = ""
    # Whether the sections are just the source's lines.
    is_code: bool = False

    @property
    def summary(self) -> str:
        """The size and the first notes, in one line."""
        notes = self.notes[:NOTES_IN_A_SUMMARY]
        if len(self.notes) > len(notes):
            notes.append(f"There are {len(self.notes) - len(notes):,} more such notes.")
        return " ".join([f"{self.size}.", *notes]) if notes else self.size
