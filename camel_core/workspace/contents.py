"""What is read from a file: text under the places that a citation names, and tables."""

from dataclasses import dataclass, field
from typing import Literal

Cell = str | int | float | None


@dataclass(frozen=True)
class Section:
    # Such as "page 3", a heading or "lines 1–40". Empty where the file has no parts.
    where: str
    text: str


@dataclass(frozen=True)
class Column:
    # As the file has it, and as SQL takes it without quotes.
    heading: str
    name: str
    # Dates are ISO text.
    kind: Literal["number", "date", "text"]
    # The sign that its numbers had, such as "€". With "%", 15 stands for 15%.
    unit: str = ""


@dataclass(frozen=True)
class Table:
    # As SQL takes it without quotes.
    name: str
    file: str
    # The worksheet, if there is one.
    where: str
    columns: list[Column]
    rows: list[tuple[Cell, ...]] = field(repr=False)


@dataclass(frozen=True)
class Contents:
    file: str
    # What was read, for the person: "12 pages, 3,400 words".
    summary: str
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
