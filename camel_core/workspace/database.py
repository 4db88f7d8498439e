"""A run's tables in SQLite, for queries that a model writes: they can only read, and not for long."""

import sqlite3
import statistics
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.text import well_formed
from camel_core.workspace.cleaned import cleaned_files, is_outdated, uncleaned_table
from camel_core.workspace.contents import Cell, Column, Table
from camel_core.workspace.query_errors import ONLY_SELECT, QueryError, explained
from camel_core.workspace.reading import read
from camel_core.workspace.sql_text import bare, with_backticks
from camel_core.workspace.tables.names import unique

MAX_RESULT_ROWS = 200
MAX_VALUE_CHARACTERS = 1_000
MAX_RESULT_CHARACTERS = 50_000_000
# For a query's text, and for any value that it makes on the way.
MAX_BYTES = 500_000
# SQLite joins no more SELECTs than this.
MOST_COMBINED = 500


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Cell, ...]]
    # Whether rows were left out.
    more: bool
    # Each table and column that the query used. The column is "" where it only counted rows.
    read: set[tuple[str, str]]


class _Median(list[Any]):
    """SQL's MEDIAN, which skips what is no number."""

    step = list.append

    def finalize(self) -> float | None:
        numbers = [value for value in self if isinstance(value, int | float)]
        return statistics.median(numbers) if numbers else None


class Database:
    """The tables in memory, with a table for the totals of each, and a view over those that are alike."""

    def __init__(
        self,
        given: Sequence[Table],
        cleaned: Sequence[Table] = (),
        outdated: Sequence[Table] = (),
        number_type: str = "NUMERIC",
    ) -> None:
        """Loads the tables, and then makes the database read-only.

        `given` are the tables as read, and `cleaned` their cleaned copies. `outdated` are cleaned copies
        of a file that has since been replaced.
        """
        self._sources, self._number_type = (given, cleaned, outdated), number_type
        tables = [*given, *cleaned]
        self._names = unique(table.name for table in tables)
        self.tables = [replace(table, name=name) for table, name in zip(tables, self._names, strict=True)]
        originals = self.tables[: len(given)]
        # By the name of the table that each was made from, which can still be queried.
        self.cleaned = {uncleaned_table(table, originals).name: table for table in self.tables[len(given) :]}
        self.current = [self.cleaned.get(table.name, table) for table in originals]
        self._lock = threading.Lock()
        # The authorizer is only asked about a statement that is prepared anew.
        self._connection = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        self._connection.create_collation("ANYCASE", _compare_caseless)
        self._connection.create_aggregate("median", 1, _Median)  # type: ignore[arg-type]
        # By the name of the table that they are the totals of.
        self.totals: dict[str, Table] = {}
        for table in self.tables:
            self._load(table)
            if table.totals:
                name = self._reserve_name(f"{table.name.rstrip('_')}_totals")
                self.totals[table.name] = replace(table, name=name, rows=table.totals)
                self._load(self.totals[table.name])
        # Tables with the same columns, such as one a month, are also offered as one.
        groups = _with_the_same_columns(self.current)
        self.combined = [(self._combine(alike), alike) for alike in groups]
        # A chart that was made before a cleaning or a new version may still draw on one of these.
        self.earlier_views = [
            self._combine(alike) for alike in _with_the_same_columns(originals) if alike not in groups
        ]
        for table in outdated:
            self.earlier_views.append(replace(table, name=self._reserve_name(table.name)))
            self._load(self.earlier_views[-1])
        in_a_view = {table.name for alike in groups for table in alike}
        # The tables that a model is shown.
        self.offered = [table for table in self.current if table.name not in in_a_view]
        self.offered += [combined for combined, _ in self.combined]
        self._connection.commit()
        self._connection.execute("PRAGMA query_only = ON")
        for limit in (sqlite3.SQLITE_LIMIT_LENGTH, sqlite3.SQLITE_LIMIT_SQL_LENGTH):
            self._connection.setlimit(limit, MAX_BYTES)

    def _reserve_name(self, name: str) -> str:
        """Returns a name for a further table or view, with a number after it if it is taken."""
        self._names = unique([*self._names, name])
        return self._names[-1]

    def _load(self, table: Table) -> None:
        """Creates and fills a table, whose text is compared without regard to case."""
        columns = []
        for at, column in enumerate(table.columns):
            kind = self._number_type if column.kind == "number" else "TEXT COLLATE NOCASE"
            if column.kind == "text" and not "".join(str(row[at]) for row in table.rows).isascii():
                kind = "TEXT COLLATE ANYCASE"
                self._use_unicode_case()
            columns.append(f"{column.name} {kind}")
        self._connection.execute(f"CREATE TABLE {table.name} ({', '.join(columns)})")
        marks = ", ".join("?" * len(columns))
        self._connection.executemany(f"INSERT INTO {table.name} VALUES ({marks})", table.rows)

    def _combine(self, alike: list[Table]) -> Table:
        """Makes a view of all the tables' rows, with a first column that names each row's table."""
        first = alike[0]
        name = self._reserve_name(f"{first.name}_to_{alike[-1].name}")
        source = unique([*(column.name for column in first.columns), "source"])[-1]
        columns = ", ".join(column.name for column in first.columns)
        selects = (f"SELECT '{table.name}' AS {source}, {columns} FROM {table.name}" for table in alike)
        self._connection.execute(f"CREATE VIEW {name} AS {' UNION ALL '.join(selects)}")
        rows = []
        for table in alike:
            names = [column.name for column in table.columns]
            order = [names.index(column.name) for column in first.columns]
            rows += [(table.name, *(row[position] for position in order)) for row in table.rows]
        return Table(name, first.file, "", [Column(source, source, "text"), *first.columns], rows)

    def _use_unicode_case(self) -> None:
        """Replaces LIKE, LOWER and UPPER. SQLite's are quicker, but know the case of A to Z only."""
        plain = sqlite3.connect(":memory:", check_same_thread=False)
        fold = _on_text(str.casefold)

        def like(pattern: Any, text: Any) -> Any:
            return plain.execute("SELECT like(?, ?)", (fold(pattern), fold(text))).fetchone()[0]

        self._connection.create_function("like", 2, like, deterministic=True)
        self._connection.create_function("lower", 1, _on_text(str.lower), deterministic=True)
        self._connection.create_function("upper", 1, _on_text(str.upper), deterministic=True)

    @cached_property
    def _copy_with_floats(self) -> "Database":
        """The same tables with every number as a float, so that a column's 7 / 2 is not 3.

        They serve only a query that divides or overflows, since as text a float 12 is "12.0".
        """
        return Database(*self._sources, number_type="REAL")

    def query(self, sql: str, seconds: float = 5, most_rows: int | None = None) -> Rows:
        """Runs one SELECT statement. Raises QueryError if it fails, would write or takes too long.

        Without `most_rows`, the result is for a model to read: it has few rows, and long values are cut.
        """
        divides = "/" in bare(sql)
        if not divides:
            try:
                return self._run(sql, seconds, most_rows)
            except QueryError as error:
                if "integer overflow" not in str(error):
                    raise
        return self._copy_with_floats._run(sql, seconds, most_rows)

    def _run(self, sql: str, seconds: float, most_rows: int | None) -> Rows:
        """Runs a statement on these tables, under the limits."""
        longest_value = MAX_VALUE_CHARACTERS if most_rows is None else 2 * MAX_BYTES
        most_rows = MAX_RESULT_ROWS if most_rows is None else most_rows
        used: set[tuple[str, str]] = set()
        names = {table.name: table.name for table in self.tables}
        names |= {totals.name: name for name, totals in self.totals.items()}

        def authorize(action: int, table: str | None, name: str | None, *_: str | None) -> int:
            """Allows only reading, and records what is read. `name` is a column's or a function's."""
            if action == sqlite3.SQLITE_READ and table and table.lower() in names:
                used.add((names[table.lower()], name or ""))
            reads = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
            allowed = action in reads or (action == sqlite3.SQLITE_FUNCTION and name != "load_extension")
            return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

        with self._lock:
            deadline = time.monotonic() + seconds
            self._connection.set_authorizer(authorize)
            self._connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
            cursor = self._connection.cursor()
            try:
                cursor.execute(with_backticks(well_formed(sql)))
                if not cursor.description:
                    raise QueryError(ONLY_SELECT)
                columns = [column[0].replace("`", "") for column in cursor.description]
                rows = _first_rows(cursor, most_rows + 1, longest_value)
            except (sqlite3.Error, ValueError) as error:
                raise explained(str(error), sql, seconds, self.offered) from None
            finally:
                cursor.close()
        return Rows(columns, rows[:most_rows], len(rows) > most_rows, used)


def _with_the_same_columns(tables: Sequence[Table]) -> list[list[Table]]:
    """Returns the groups of two or more tables whose columns have the same names."""
    groups: dict[frozenset[str], list[Table]] = {}
    for table in tables:
        groups.setdefault(frozenset(column.name for column in table.columns), []).append(table)
    return [group for group in groups.values() if 1 < len(group) <= MOST_COMBINED]


def database_of(files: Sequence[Attachment], made: Mapping[str, str] | None = None) -> Database:
    """Returns the database of the files' tables, and of the cleaned ones among the agents' `made` files."""
    made = made or {}
    cleaned = cleaned_files(made)
    outdated = tuple(file for file in cleaned if is_outdated(file.name, made, files))
    return _database(tuple(files), cleaned, outdated)


@lru_cache(maxsize=8)
def _database(
    files: tuple[Attachment, ...], cleaned: tuple[Attachment, ...], outdated: tuple[Attachment, ...]
) -> Database:
    given = [table for file in files for table in read(file).tables]
    current = [read(file).tables[0] for file in cleaned if given and file not in outdated]
    return Database(given, current, [read(file).tables[0] for file in outdated])


def _compare_caseless(first: str, second: str) -> int:
    first, second = first.casefold(), second.casefold()
    return (first > second) - (first < second)


def _on_text(change: Callable[[str], str]) -> Callable[[Any], Any]:
    """Wraps a function of text, so that it leaves numbers and NULL as they are."""
    return lambda value: change(value) if isinstance(value, str) else value


def _first_rows(cursor: sqlite3.Cursor, count: int, longest: int) -> list[tuple[Cell, ...]]:
    """Fetches at most `count` rows, with each text cut to `longest` characters."""
    rows, characters = [], 0
    for row in islice(cursor, count):
        rows.append(tuple(_as_cell(value, longest) for value in row))
        characters += sum(len(value) if isinstance(value, str) else 8 for value in rows[-1])
        if characters > MAX_RESULT_CHARACTERS:
            raise QueryError("The query gives too much. Ask for fewer rows or columns.")
    return rows


def _as_cell(value: Cell | bytes, longest: int) -> Cell:
    """Converts a value from SQLite: a number is rounded, bytes become hex, and a long text is cut."""
    if isinstance(value, float):
        # Fifteen digits hide the error that sums of binary fractions gather.
        rounded = float(f"{value:.15g}")
        return int(rounded) if rounded.is_integer() and abs(rounded) < 2**53 else rounded
    if isinstance(value, bytes):
        value = value.hex()
    if isinstance(value, str) and len(value) > longest:
        return value[: longest - 1] + "…"
    return value
