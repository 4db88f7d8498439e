"""Describes the person's tables to a model that is to write a query: columns, joins and matching values."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from camel_core.text import shorten
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import Database
from camel_core.workspace.tables.totals import is_a_plain_total
from camel_core.workspace.words import language_of, words_of

# In characters: as much as a small model should read, and as much of what stands above a table.
SCHEMA_ROOM, LONGEST_TITLE = 5000, 120
VALUES_SHOWN = 3
# A column with no more different values than this is shown with all of them.
FEW_VALUES = 6
VALUES_SEARCHED = 20_000
MATCHES_SHOWN = 6
# A column whose values are longer on average is prose, in which any word may turn up.
LONGEST_NAME = 50
# The share of a column's values that a key must have, for the column to refer to it.
REFERRING_SHARE = 0.8
# Of a table and its column.
Name = tuple[str, str]


@lru_cache(maxsize=8)
def schema_of(database: Database, question: str = "", room: int = SCHEMA_ROOM) -> str:
    """Gives each table as SQL with some values of each column, and the keys that columns seem to refer to.

    Where that is longer than `room`, it describes the tables that a search for the question finds first.
    """
    statements = {table.name: _create_statement(table, references(database)) for table in database.offered}
    others = []
    if sum(map(len, statements.values())) > room:
        for position, table in enumerate(by_likeness(database.offered, question)):
            if position and len(statements[table.name]) > room:
                others.append(table.name)
            else:
                room -= len(statements[table.name])
    parts = [statement for name, statement in statements.items() if name not in others]
    for name, totals in database.totals.items():
        labels = [cell for row in totals.rows for cell in row[:1] if isinstance(cell, str)]
        # A plain total is no more than a sum, and a small model would be tempted by it for any figure.
        if name not in others and not all(map(is_a_plain_total, labels)):
            named = shorten(", ".join(_literal(label, 40) for label in labels), 200)
            parts.append(f"-- {totals.name} has the columns of {name}, and its rows of totals: {named}")
    if others:
        parts.append(f"-- Other tables: {shorten(', '.join(others), 600)}")
    if len(database.tables) == 1:
        parts.append("-- For the first, last, next or previous row as listed, order by rowid.")
    for combined, tables in database.combined:
        if combined.name not in others:
            names = ", ".join(table.name for table in tables)
            parts.append(
                f"-- {combined.name} has the rows of {names}, which can also be queried by themselves."
            )
    return "\n".join(parts)


def by_likeness(tables: list[Table], question: str) -> list[Table]:
    """Sorts tables by the question's words in their titles, headings and cells. Rare words count most."""
    language = language_of(question)
    asked, shared = set(language.terms(question)), {}
    for table in tables:
        cells = (cell for row in table.rows[:200] for cell in row if isinstance(cell, str))
        texts = [
            table.name,
            table.where,
            *table.titles,
            *(column.heading for column in table.columns),
            *cells,
        ]
        shared[table.name] = asked.intersection(language.terms(" ".join(texts)))
    counts = Counter(term for terms in shared.values() for term in terms)
    return sorted(tables, key=lambda table: -sum(1 / counts[term] for term in shared[table.name]))


def _create_statement(table: Table, keys: dict[Name, Name]) -> str:
    lines = [f"-- {shorten('; '.join(table.titles[-2:]), LONGEST_TITLE)}"] if table.titles else []
    lines.append(f"CREATE TABLE {table.name} (")
    for position, column in enumerate(table.columns):
        values = _values(table, position)
        if column.kind == "text":
            shown = values if len(values) <= FEW_VALUES < len(table.rows) else values[:VALUES_SHOWN]
        else:
            shown = values[:2]
        unit = f" (in {column.unit})" if column.unit else ""
        key = " REFERENCES {}({})".format(*keys[name]) if (name := (table.name, column.name)) in keys else ""
        lines.append(f"  {column.name}{key}, -- {', '.join(_literal(value, 32) for value in shown)}{unit}")
    return "\n".join([*lines, ");"])


def _values(table: Table, position: int) -> list[Cell]:
    """Lists a column's different values, in the order of the rows."""
    return list(dict.fromkeys(row[position] for row in table.rows if row[position] is not None))


def _literal(value: Cell, limit: int) -> str:
    if isinstance(value, str):
        return "'" + shorten(value, limit).replace("'", "''") + "'"
    return f"{value:.15g}"


@lru_cache(maxsize=8)
def references(database: Database) -> dict[Name, Name]:
    """Finds the columns that hold another table's keys, and are named after that key or table."""
    found: dict[Name, Name] = {}
    for table, target in permutations(database.offered, 2):
        key, keys = target.columns[0], set(_values(target, 0))
        for position, column in enumerate(table.columns if len(keys) == len(target.rows) else []):
            is_named_so = target.name.removesuffix("s") in column.name or column.name == key.name != "id"
            if not is_named_so or (target.name, key.name) in found:
                continue
            values = set(_values(table, position))
            if len(values & keys) >= REFERRING_SHARE * len(values) > 0:
                found.setdefault((table.name, column.name), (target.name, key.name))
    return found


def mismatched_joins(database: Database, query: str) -> list[str]:
    """Finds where a query equates the keys of two different tables, as in a ship's id with a battle's."""
    keys = references(database)
    keys = {key: key for key in keys.values()} | keys
    named = re.findall(r"\b(?:from|join)\s+(\w+)(?=(?:\s+as)?\s+(\w+))", query.lower())
    # An alias that stands for several tables, in subqueries, is passed over.
    tables = {
        alias: table for table, alias in named if all(it == table for it, other in named if other == alias)
    }
    tables |= {table: table for table, _ in named}
    faults = []
    for left, left_column, right, right_column in re.findall(
        r"\b(\w+)\.(\w+)\s*=\s*(\w+)\.(\w+)", query.lower()
    ):
        first, second = (
            keys.get((tables.get(left, ""), left_column)),
            keys.get((tables.get(right, ""), right_column)),
        )
        if first and second and first != second:
            faults.append(
                f"{left}.{left_column} is a key of {first[0]}, but {right}.{right_column} of {second[0]}."
            )
    return faults


def matching_values(database: Database, question: str) -> list[str]:
    """Searches the cells for the question's words. Gives each match as a condition that would find it."""
    asked, small_words = words_of(question), language_of(question).stop_words
    matches: list[_Match] = []
    for table in database.offered:
        named = set(words_of(" ".join([table.name, *(column.name for column in table.columns)])))
        telling = {word for word in asked if len(word) > (1 if word.isalpha() else 2)} - small_words - named
        for position, column in enumerate(table.columns):
            values = [str(value) for value in _values(table, position)[:VALUES_SEARCHED]]
            if column.kind == "text" and values and fmean(map(len, values)) <= LONGEST_NAME:
                name = f"{table.name}.{column.name}" if database.offered[1:] else column.name
                matches += _matches_in(name, values, asked, telling)
    # A word that is part of a longer match, as "York" is of "New York", means nothing by itself.
    longest = [
        match for match in matches if not any(set(match.words) < set(other.words) for other in matches)
    ]
    return [match.condition for match in longest[:MATCHES_SHOWN]]


class _Match(NamedTuple):
    words: tuple[str, ...]
    condition: str


def _matches_in(column: str, values: list[str], asked: list[str], telling: set[str]) -> Iterator[_Match]:
    holders: dict[tuple[str, ...], list[str]] = {}
    for value in values:
        if any(word in value.casefold() for word in telling):
            run = SequenceMatcher(None, asked, words_of(value), autojunk=False).find_longest_match()
            if telling.intersection(words := tuple(asked[run.a : run.a + run.size])):
                holders.setdefault(words, []).append(value)
    for words, found in holders.items():
        # One word of one longer name is a coincidence.
        if len(words) == len(found) == 1 and len(words_of(found[0])) > 1:
            continue
        if len(found) == 1:
            yield _Match(words, f"{column} = {_literal(found[0], 200)}")
        else:
            yield _Match(words, f"{column} LIKE '%{'%'.join(words)}%'")
