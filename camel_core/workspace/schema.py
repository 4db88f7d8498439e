"""Describes the person's tables to a model that is to write a query: columns, joins and matching values."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations

from camel_core.text import plural, shorten
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import Database
from camel_core.workspace.words import language_of, words_of

VALUES_SHOWN = 3
# A column with no more different values than this is shown with all of them.
FEW_VALUES = 6
VALUES_SEARCHED = 20_000
MATCHES_SHOWN = 6
# The share of a column's values that a key must have, for the column to refer to it.
REFERRING_SHARE = 0.8


@lru_cache(maxsize=8)
def schema_of(database: Database) -> str:
    """Gives each table as SQL with some values of each column, and then the likely joins."""
    parts = [_create_statement(table) for table in database.offered]
    for combined, tables in database.combined:
        names = ", ".join(table.name for table in tables)
        parts.append(f"-- {combined.name} has the rows of {names}, which can also be queried by themselves.")
    if joins := list(_likely_joins(database.offered)):
        parts.append(f"-- Joins: {'; '.join(joins)}")
    return "\n".join(parts)


def _create_statement(table: Table) -> str:
    lines = [f"CREATE TABLE {table.name} ( -- {plural(len(table.rows), 'row')}"]
    for position, column in enumerate(table.columns):
        values = _values(table, position)
        if column.kind == "text":
            shown = values if len(values) <= FEW_VALUES < len(table.rows) else values[:VALUES_SHOWN]
        else:
            shown = values[:2]
        unit = f" (in {column.unit})" if column.unit else ""
        lines.append(f"  {column.name}, -- {', '.join(_literal(value, 32) for value in shown)}{unit}")
    return "\n".join([*lines, ");"])


def _values(table: Table, position: int) -> list[Cell]:
    """Lists a column's different values, in the order of the rows."""
    return list(dict.fromkeys(row[position] for row in table.rows if row[position] is not None))


def _literal(value: Cell, limit: int) -> str:
    if isinstance(value, str):
        return "'" + shorten(value, limit).replace("'", "''") + "'"
    return f"{value:.15g}"


def _likely_joins(tables: list[Table]) -> Iterator[str]:
    """Finds columns that hold the values of another table's key, and are named after that key or table."""
    found = set()
    for table, target in permutations(tables, 2):
        for key_position, key in enumerate(target.columns[:2]):
            for position, column in enumerate(table.columns):
                is_named_so = target.name.removesuffix("s") in column.name or column.name == key.name != "id"
                pair = frozenset([f"{table.name}.{column.name}", f"{target.name}.{key.name}"])
                if not is_named_so or pair in found:
                    continue
                keys, values = set(_values(target, key_position)), set(_values(table, position))
                if len(keys) == len(target.rows) and len(values & keys) >= REFERRING_SHARE * len(values) > 0:
                    found.add(pair)
                    yield f"{table.name}.{column.name} = {target.name}.{key.name}"


def matching_values(database: Database, question: str) -> list[str]:
    """Searches the cells for the question's words. Gives each match as a condition that would find it."""
    asked, small_words = words_of(question), language_of(question).stop_words
    matches: list[tuple[int, str]] = []
    for table in database.offered:
        named = set(words_of(" ".join([table.name, *(column.name for column in table.columns)])))
        telling = {word for word in asked if len(word) > 1} - small_words - named
        for position, column in enumerate(table.columns):
            if column.kind == "text":
                name = f"{table.name}.{column.name}" if database.offered[1:] else column.name
                values = [str(value) for value in _values(table, position)[:VALUES_SEARCHED]]
                matches += _conditions(name, values, asked, telling)
    return [condition for _, condition in sorted(matches, key=lambda match: -match[0])[:MATCHES_SHOWN]]


def _conditions(name: str, values: list[str], asked: list[str], telling: set[str]) -> list[tuple[int, str]]:
    """Gives the conditions for one column, each with the number of words that it matches."""
    holders: dict[tuple[str, ...], list[str]] = {}
    for value in values:
        if any(word in value.casefold() for word in telling):
            run = _longest_shared_run(asked, words_of(value))
            if telling.intersection(run):
                holders.setdefault(run, []).append(value)
    conditions = []
    for run, found in holders.items():
        if any(set(run) < set(other) for other in holders):
            continue
        if found[1:]:
            conditions.append((len(run), f"{name} LIKE '%{'%'.join(run)}%'"))
        elif 2 * len(run) >= len(words_of(found[0])) or run[1:]:
            conditions.append((len(run), f"{name} = {_literal(found[0], 200)}"))
    return conditions


def _longest_shared_run(asked: list[str], words: list[str]) -> tuple[str, ...]:
    match = SequenceMatcher(None, asked, words, autojunk=False).find_longest_match()
    return tuple(asked[match.a : match.a + match.size])
