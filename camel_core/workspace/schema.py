"""Describes the person's tables to a model that is to write a query: columns, joins and matching values."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from camel_core.text import shorten
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import Database
from camel_core.workspace.sql_text import bare, tables_by_alias
from camel_core.workspace.tables.totals import is_a_plain_total
from camel_core.workspace.words import language_of, words_of

# In characters: the longest schema that a small model should read, and the longest title of a table in it.
SCHEMA_ROOM, LONGEST_TITLE = 5000, 120
VALUES_SHOWN = 3
# A column with no more different values than this is shown with all of them.
FEW_VALUES = 6
VALUES_SEARCHED = 20_000
VALUES_LISTED = 12
MATCHES_SHOWN = 6
# A column whose values are longer on average is prose, in which any word may turn up.
LONGEST_NAME = 50
# The share of a column's values that a key must have, for the column to refer to it.
REFERRING_SHARE = 0.8
# A table's name and a column's.
Name = tuple[str, str]
# The column in "city != …", "city not in …" or "city not like …".
_NEGATED = re.compile(r"\b(\w+)\s*(?:!=|<>|\snot\s+(?:in|like)\b)")
# In a query: "s.id = b.id".
_EQUALITY = re.compile(r"\b(\w+)\.(\w+)\s*=\s*(\w+)\.(\w+)")


@lru_cache(maxsize=8)
def schema_of(database: Database, question: str = "", room: int = SCHEMA_ROOM) -> str:
    """Describes the tables as SQL, with some values of each column and the keys that it seems to refer to.

    Where that is longer than `room`, the tables that match the question least are only named.
    """
    statements = {table.name: _create_statement(table, _foreign_keys(database)) for table in database.offered}
    left_out = []
    if sum(map(len, statements.values())) > room:
        for rank, table in enumerate(by_relevance(database.offered, question)):
            if rank == 0 or len(statements[table.name]) <= room:
                room -= len(statements[table.name])
            else:
                left_out.append(table.name)
    parts = [statement for name, statement in statements.items() if name not in left_out]
    for name, totals in database.totals.items():
        labels = [row[0] for row in totals.rows if isinstance(row[0], str)]
        # A plain total is no more than a sum, and a small model would be tempted by it for any figure.
        if name not in left_out and not all(map(is_a_plain_total, labels)):
            listed = shorten(", ".join(_literal(label, 40) for label in labels), 200)
            parts.append(f"-- {totals.name} has the columns of {name}, and its rows of totals: {listed}")
    if left_out:
        parts.append(f"-- Other tables: {shorten(', '.join(left_out), 600)}")
    if len(database.current) == 1:
        parts.append("-- For the first, last, next or previous row as listed, order by rowid.")
    for original, cleaned in database.cleaned.items():
        parts.append(f"-- {cleaned.name} is {original} after cleaning, and takes its place.")
    for combined, tables in database.combined:
        if combined.name not in left_out:
            names = ", ".join(table.name for table in tables)
            parts.append(
                f"-- {combined.name} has the rows of {names}, which can also be queried by themselves."
            )
    return "\n".join(parts)


def by_relevance(tables: list[Table], question: str) -> list[Table]:
    """Sorts tables by the question's words in their titles, headings and cells. Rare words count most."""
    texts = {}
    for table in tables:
        headings = [column.heading for column in table.columns]
        cells = [cell for row in table.rows[:200] for cell in row if isinstance(cell, str)]
        texts[table.name] = " ".join([table.name, table.where, *table.titles, *headings, *cells])
    scores = language_of(question).overlaps(question, texts)
    return sorted(tables, key=lambda table: -scores[table.name])


def _create_statement(table: Table, keys: dict[Name, Name]) -> str:
    """Writes a table as CREATE TABLE, with its titles and some values of each column in comments."""
    lines = [f"-- {shorten('; '.join(table.titles[-2:]), LONGEST_TITLE)}"] if table.titles else []
    lines.append(f"CREATE TABLE {table.name} (")
    for position, column in enumerate(table.columns):
        values = _distinct_values(table, position)
        if column.kind != "text":
            values = values[:2]
        elif len(values) > FEW_VALUES or len(table.rows) <= FEW_VALUES:
            values = values[:VALUES_SHOWN]
        examples = ", ".join(_literal(value, 32) for value in values)
        # The name of a column headed "Amount (£)" has lost its currency.
        signs = column.unit or "".join(sign for sign in column.heading if unicodedata.category(sign) == "Sc")
        unit = f" (in {signs})" if signs else ""
        key = keys.get((table.name, column.name))
        reference = f" REFERENCES {key[0]}({key[1]})" if key else ""
        lines.append(f"  {column.name}{reference}, -- {examples}{unit}")
    return "\n".join([*lines, ");"])


def _distinct_values(table: Table, position: int) -> list[Cell]:
    return list(dict.fromkeys(row[position] for row in table.rows if row[position] is not None))


def _literal(value: Cell, limit: int) -> str:
    """Writes a value as SQL, a text with at most `limit` characters."""
    if isinstance(value, str):
        return "'" + shorten(value, limit).replace("'", "''") + "'"
    return f"{value:.15g}"


@lru_cache(maxsize=8)
def _foreign_keys(database: Database) -> dict[Name, Name]:
    """Guesses the foreign keys from names and values. Maps each (table, column) to the one it refers to."""
    foreign_keys: dict[Name, Name] = {}
    if len(database.offered) < 2:
        return foreign_keys
    likely_keys = {table.name: _likely_keys(table) for table in database.offered}
    for table, target in permutations(database.offered, 2):
        for key, key_values in likely_keys[target.name].items():
            for position, column in enumerate(table.columns):
                has_the_same_name = column.name == key and key != "id"
                names_match = has_the_same_name or target.name.removesuffix("s") in column.name
                if not names_match or (target.name, key) in foreign_keys:
                    continue
                values = set(_distinct_values(table, position))
                if values and len(values & key_values) >= REFERRING_SHARE * len(values):
                    foreign_keys.setdefault((table.name, column.name), (target.name, key))
    return foreign_keys


def _likely_keys(table: Table) -> dict[str, set[Cell]]:
    """Finds the likely primary keys, with their values: "id", "<table>_id" or the first column, if unique."""
    names = [column.name for column in table.columns]
    candidates = [name for name in ("id", f"{table.name.removesuffix('s')}_id", names[0]) if name in names]
    values = {name: set(_distinct_values(table, names.index(name))) for name in candidates}
    return {name: keys for name, keys in values.items() if len(keys) == len(table.rows)}


def _tables_by_alias(database: Database, query: str) -> dict[str, str]:
    """Maps a query's aliases to the database's tables and to its views over several."""
    return tables_by_alias(query, [*database.tables, *database.offered])


def mismatched_joins(database: Database, query: str) -> list[str]:
    """Finds where a query equates the keys of two different tables, as in a ship's id with a battle's."""
    foreign_keys = _foreign_keys(database)
    primary_key_of = {key: key for key in foreign_keys.values()} | foreign_keys
    tables = _tables_by_alias(database, query)
    faults = []
    for left, left_column, right, right_column in _EQUALITY.findall(bare(query)):
        left_key = primary_key_of.get((tables.get(left, ""), left_column))
        right_key = primary_key_of.get((tables.get(right, ""), right_column))
        if not (left_key and right_key) or left_key == right_key:
            continue
        left_owner, right_owner = left_key[0], right_key[0]
        fault = f"{left}.{left_column} is a key of {left_owner}, but {right}.{right_column} of {right_owner}."
        faults.append(
            f"{fault} That join is wrong. {_join_advice(foreign_keys, tables, left, right)}".strip()
        )
    return faults


def blanks_left_out(database: Database, query: str) -> list[str]:
    """Warns of each column in which a condition such as city != 'York' also drops the empty cells."""
    sql, names = bare(query), _tables_by_alias(database, query).values()
    negated = {name for name in _NEGATED.findall(sql) if f"{name} is " not in sql}
    return [
        f"Rows with nothing under “{column.heading}” are left out too."
        for table in database.offered
        for at, column in enumerate(table.columns)
        if table.name in names and column.name in negated and any(row[at] is None for row in table.rows)
    ]


def _join_advice(foreign_keys: dict[Name, Name], tables: dict[str, str], *aliases: str) -> str:
    """Says how the tables with these two aliases can be joined. Empty if neither refers to the other."""
    conditions = [
        f"{source}.{column} = {target}.{key}"
        for source, target in permutations(aliases)
        for (table, column), (target_table, key) in foreign_keys.items()
        if (table, target_table) == (tables[source], tables[target])
    ]
    return f"Join them ON {', or ON '.join(conditions)}." if conditions else ""


def matching_values(database: Database, question: str) -> list[str]:
    """Searches the cells for the question's words. Returns each match as a condition that would find it."""
    question_words = words_of(question)
    long_words = {word for word in question_words if len(word) > (1 if word.isalpha() else 2)}
    content_words = long_words - language_of(question).stop_words
    matches: list[_Match] = []
    for table in database.offered:
        names = [table.name, *(column.name for column in table.columns)]
        keywords = content_words - set(words_of(" ".join(names)))
        for position, column in enumerate(table.columns):
            values = [str(value) for value in _distinct_values(table, position)[:VALUES_SEARCHED]]
            if column.kind == "text" and values and fmean(map(len, values)) <= LONGEST_NAME:
                name = f"{table.name}.{column.name}" if len(database.offered) > 1 else column.name
                matches += _matches_in(name, values, question_words, keywords)
    # A word that is part of a longer match, as "York" is of "New York", means nothing by itself.
    phrases = [set(match.words) for match in matches]
    longest = [match for match in matches if not any(set(match.words) < phrase for phrase in phrases)]
    return [match.condition for match in longest[:MATCHES_SHOWN]]


class _Match(NamedTuple):
    words: tuple[str, ...]
    condition: str


def _matches_in(column: str, values: list[str], question: list[str], keywords: set[str]) -> Iterator[_Match]:
    """Finds the phrases of a question that have a keyword and occur in a column's values."""
    values_by_words: dict[tuple[str, ...], list[str]] = {}
    for value in values:
        if any(word in value.casefold() for word in keywords):
            matcher = SequenceMatcher(None, question, words_of(value), autojunk=False)
            start, _, length = matcher.find_longest_match()
            words = tuple(question[start : start + length])
            if keywords.intersection(words):
                values_by_words.setdefault(words, []).append(value)
    for words, found in values_by_words.items():
        if len(found) > 1:
            yield _Match(words, _condition_for(found, words, column, values))
        elif len(words) > 1 or len(words_of(found[0])) == 1:  # one word of one longer name is a coincidence
            yield _Match(words, f"{column} = {_literal(found[0], 200)}")


def _condition_for(wanted: list[str], words: tuple[str, ...], column: str, values: list[str]) -> str:
    """Writes a condition that finds the `wanted` values among a column's `values`, by their shared words.

    A search for "paid" would also find "unpaid", so there the values are listed.
    """
    others = set(values).difference(wanted)
    finds_others = any(all(word in value.casefold() for word in words) for value in others)
    if finds_others and len(wanted) <= VALUES_LISTED:
        return f"{column} IN ({', '.join(_literal(value, 200) for value in wanted)})"
    return f"{column} LIKE '%{'%'.join(words)}%'"
