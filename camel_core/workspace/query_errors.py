"""Turns SQLite's error for a query into a message that tells a model what to change."""

import re
from collections.abc import Sequence

from camel_core.errors import StudioError
from camel_core.workspace.contents import Table
from camel_core.workspace.sql_text import bare, tables_by_alias

ONLY_SELECT = "The tables can only be read. Write one SELECT statement."
# Parts of SQLite's errors for a statement that would write.
_WRITE_ERRORS = ("authoriz", "one statement at a time", "readonly", "may not be modified")


class QueryError(StudioError):
    """A query did not run. The text tells a model what to change."""


def explained(error: str, sql: str, seconds: float, tables: Sequence[Table]) -> QueryError:
    """Returns SQLite's error with advice. `seconds` is the time limit, and `tables` are what a model sees."""
    if error == "interrupted":
        return QueryError(f"The query took more than {seconds:g} s and was stopped. Write a simpler one.")
    if any(words in error for words in _WRITE_ERRORS):
        return QueryError(ONLY_SELECT)
    return QueryError(f"The query failed: {error}. {_advice(error, sql, tables)}")


def _advice(error: str, sql: str, tables: Sequence[Table]) -> str:
    """Says how to correct a query that failed with this error."""
    problem, _, name = error.partition(": ")
    if problem == "no such column" and (advice := _where_the_column_is(name, sql, tables)):
        return advice
    if problem in ("no such column", "no such table"):
        listed = (f"{table.name}({', '.join(column.name for column in table.columns)})" for table in tables)
        return f"The tables are: {'; '.join(listed) or 'none'}. Put text in single quotes."
    if problem == "no such function" or "extract(" in bare(sql):  # EXTRACT is a syntax error
        return "Use SQLite's own functions or plain arithmetic. A date's month is strftime('%Y-%m', date)."
    if problem.startswith("misuse of aggregate"):
        return "Add a GROUP BY, and put a condition on a count or a sum under HAVING."
    if problem == "ambiguous column name":
        return "Put its table's name or alias before it."
    return "Correct it."


def _where_the_column_is(name: str, sql: str, tables: Sequence[Table]) -> str:
    """Says which tables have a column that a query looked for in another. Empty if that is not so."""
    column = name.rpartition(".")[2].lower()
    owners = [table.name for table in tables if column in (other.name for other in table.columns)]
    has_a_subquery = len(re.findall(r"\bselect\b", bare(sql))) != 1  # which has names of its own
    if not owners or len(tables) == 1 or has_a_subquery:
        return ""
    aliases = [alias for alias, table in tables_by_alias(sql, tables).items() if table in owners]
    options = " or ".join(f"{alias}.{column}" for alias in aliases)
    advice = f"Write {options} in place of {name}." if options else "Join the table that you mean."
    return f"{column} is a column of {' and '.join(owners)}. {advice}"
