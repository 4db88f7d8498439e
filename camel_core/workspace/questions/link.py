"""What a question says about one table."""

from dataclasses import dataclass, field

from camel_core.workspace.contents import Column, Table


@dataclass(frozen=True)
class Filter:
    """What the question narrows the rows by. It has several conditions where its column is not sure."""

    words: str
    conditions: tuple[str, ...]
    literals: tuple[str, ...]
    start: int
    column: Column | None = None


@dataclass
class Link:
    question: str
    table: Table
    filters: list[Filter] = field(default_factory=list)
    # The columns that are named, by their place in the question. Those of a filter are left out.
    named: dict[int, Column] = field(default_factory=dict)
    # The words, by their place, that are neither small nor about the table.
    loose: dict[int, str] = field(default_factory=dict)
    # The words that were taken for a name which they only resemble.
    guesses: list[str] = field(default_factory=list)
    is_bound_guessed: bool = False
    matched: float = 0
    # To the other tables that it says as much about.
    rivals: list["Link"] = field(default_factory=list)


def quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
