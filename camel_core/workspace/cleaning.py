"""Writes a table out clean, and lists how a cleaned table differs from the file that it came from."""

import csv
import io
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Column, Table

EXAMPLES = 3
# How far ahead a row that was edited is looked for.
ROWS_SEARCHED = 50


class Respelling(BaseModel):
    wrong: str
    right: str


class ColumnChoices(BaseModel):
    # Whether all its values are to use capital letters as most of them do.
    same_case: bool = False
    respell: list[Respelling] = []


class Choices(BaseModel):
    """What a model has decided for a table's columns of text, and for its rows."""

    columns: dict[str, ColumnChoices]
    remove_duplicates: bool = False
    remove_if_empty: list[str] = []


def as_csv(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([headings, *rows])
    return text.getvalue()


def heading_with_unit(column: Column) -> str:
    return column.heading if column.unit in column.heading else f"{column.heading} ({column.unit})"


def cleaned(table: Table, choices: Choices) -> str:
    """Gives the table as CSV. Its numbers and dates are plain already, since they have been read."""
    columns = []
    for at, column in enumerate(table.columns):
        cells = [row[at] for row in table.rows]
        if column.kind == "text":
            spellings = _spellings(cells, choices.columns.get(column.name, ColumnChoices()))
            cells = [spellings.get(cell) for cell in cells]
        columns.append(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]
        )
    needed = [at for at, column in enumerate(table.columns) if column.name in choices.remove_if_empty]
    rows = [row for row in zip(*columns, strict=True) if all(row[at] is not None for at in needed)]
    return as_csv(
        list(map(heading_with_unit, table.columns)),
        dict.fromkeys(rows) if choices.remove_duplicates else rows,
    )


def _spellings(cells: list[Cell], choices: ColumnChoices) -> dict[Cell, Cell]:
    """Gives each text's spelling. Those that differ only in case or spacing all get the commonest one."""
    tidy = {
        cell: "\n".join(" ".join(line.split()) for line in str(cell).splitlines())
        for cell in cells
        if cell is not None
    }
    counts = Counter(tidy[cell] for cell in cells if cell is not None)
    by_preference = sorted(counts, key=lambda text: (counts[text], not (text.islower() or text.isupper())))
    usual = {text.casefold(): text for text in by_preference}
    respelt = {given.wrong.casefold(): given.right for given in choices.respell}
    case = _usual_case(counts) if choices.same_case else ""
    spellings: dict[Cell, Cell] = {}
    for cell, text in tidy.items():
        text = respelt.get(text.casefold(), text)
        spellings[cell] = _in_case(usual.get(text.casefold(), text), case)
    return spellings


def _usual_case(counts: Counter[str]) -> str:
    """Names the case that more texts are in than any other. Empty if under a third are."""
    tests = {"title": str.istitle, "lower": str.islower, "upper": str.isupper}
    shares = {
        case: sum(count for text, count in counts.items() if test(text)) for case, test in tests.items()
    }
    usual = max(shares, key=lambda case: shares[case])
    return usual if shares[usual] >= counts.total() / 3 else ""


def _in_case(text: str, case: str) -> str:
    if case == "title":  # McKay and UK are right as they are
        return text.title() if text.islower() or (text.isupper() and len(text) > 3) else text
    return {"lower": text.lower(), "upper": text.upper()}.get(case, text)


class Change(NamedTuple):
    # In the person's file. None for a row that was added.
    row: int | None
    # Empty for a whole row.
    column: str
    before: str
    after: str


class Comparison(NamedTuple):
    changes: list[Change]
    removed_rows: int
    # For a person to read.
    summary: list[str]


def compare(table: Table, text: str) -> Comparison:
    """Holds a CSV text to the table's cells as the person's file has them. Its rows may be in any order."""
    headings, *rows = [row for row in csv.reader(io.StringIO(text)) if row] or [[]]
    rows = [row + [""] * (len(headings) - len(row)) for row in rows]
    places = _matched_columns(table, headings)
    partners = _matched_rows(table, rows, places)
    changes = []
    for at, (number, written) in enumerate(table.as_written):
        if at not in partners:
            changes.append(Change(number + 1, "", ", ".join(str(cell) for cell in written if cell != ""), ""))
            continue
        for position, place in places.items():
            column, after = table.columns[position], rows[partners[at]][place]
            before = "" if column.position is None else "".join(map(str, written[column.position :][:1]))
            if before != after and not _is_the_same_number(before, after):
                changes.append(Change(number + 1, column.heading, before, after))
    added = sorted(set(range(len(rows))) - set(partners.values()))
    changes += [Change(None, "", "", ", ".join(rows[at])) for at in added]
    lost = [
        column.heading
        for at, column in enumerate(table.columns)
        if at not in places and column.position is not None
    ]
    new = [heading for place, heading in enumerate(headings) if place not in places.values()]
    removed = len(table.rows) - len(partners)
    summary = [
        f"Of {plural(len(table.rows), 'row')}, {removed:,} removed."
        if removed
        else f"All {plural(len(table.rows), 'row')} kept."
    ]
    summary += [f"{plural(len(added), 'row')} added."] if added else []
    summary += [f"Columns removed: {', '.join(lost)}."] if lost else []
    summary += [f"Columns added: {', '.join(new)}."] if new else []
    named = ((table.columns[at].heading, headings[place]) for at, place in places.items())
    summary += [f"The heading “{old}” is now “{new}”." for old, new in named if old != new]
    return Comparison(changes, removed, summary + _by_column(changes))


def _key(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return "".join(filter(str.isalnum, (text.rstrip("0") if "." in text else text).casefold()))


def _is_the_same_number(before: str, after: str) -> bool:
    try:
        return float(before) == float(after) and before.startswith("0") == after.startswith("0")
    except ValueError:
        return False


def _matched_columns(table: Table, headings: list[str]) -> dict[int, int]:
    """Gives each column's place among the new headings: by its name, or else by standing where it stood."""
    keys, places = list(map(_key, headings)), dict[int, int]()
    for at, column in enumerate(table.columns):
        names = {_key(column.heading), _key(column.name), _key(heading_with_unit(column))}
        free = (place for place, key in enumerate(keys) if key in names and place not in places.values())
        if (place := next(free, None)) is not None:
            places[at] = place
    for at in range(min(len(table.columns), len(headings))):
        if at not in places and at not in places.values():
            places[at] = at
    return places


def _matched_rows(table: Table, rows: list[list[str]], places: Mapping[int, int]) -> dict[int, int]:
    """Pairs the rows that say the same, and then each other row with the first that mostly does."""
    old = [tuple(_key(row[at]) for at in places) for row in table.rows]
    new = [tuple(_key(row[place]) for place in places.values()) for row in rows]
    by_key: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for at, key in enumerate(new):
        by_key[key].append(at)
    partners = {at: by_key[key].popleft() for at, key in enumerate(old) if by_key[key]}
    free = sorted(set(range(len(new))) - set(partners.values()))
    unpaired = [at for at in range(len(old)) if at not in partners]
    is_one_to_one = len(unpaired) == len(free)
    for at in unpaired:
        likeness = [sum(map(str.__eq__, old[at], new[other])) for other in free[:ROWS_SEARCHED]]
        if likeness and (is_one_to_one or max(likeness) >= len(places) / 2):
            partners[at] = free.pop(likeness.index(max(likeness)))
    return partners


def _by_column(changes: list[Change]) -> list[str]:
    columns: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        columns[change.column].append(change)
    lines = []
    for heading, own in columns.items():
        pairs = list(
            dict.fromkeys(
                f"“{shorten(change.before, 40)}” to “{shorten(change.after, 40)}”" for change in own
            )
        )
        if heading:
            lines.append(
                f"{heading}: {plural(len(own), 'cell')} changed, such as {', '.join(pairs[:EXAMPLES])}."
            )
    return lines
