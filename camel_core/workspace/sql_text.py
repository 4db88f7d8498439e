"""Reads the text of an SQL query, without running it."""

import re
from collections import Counter
from collections.abc import Iterable

from camel_core.workspace.contents import Table

# A text, a quoted name or a comment in SQL. It captures only what is inside double quotes.
_QUOTED = re.compile(r"""'[^']*'|`[^`]*`|\[[^][]*]|--.*|/\*[\s\S]*?\*/|"((?:[^"]|"")*)\"""")
# "from ship", "join ship s" or ", ship as s". No alias is one of the keywords that may follow a table.
_TABLE_AND_ALIAS = re.compile(
    r"(?:\bfrom\s|\bjoin\s|,)\s*(\w+)\b(?!\.)(?:(?:\s+as)?\s+"
    r"(?!(?:on|using|from|where|group|having|window|order|limit|union|intersect|except"
    r"|join|inner|left|right|full|cross|natural)\b)(\w+))?"
)


def bare(sql: str) -> str:
    """Returns a query in lower case, without string literals, comments and the quotes around names."""

    def name_in(quoted: re.Match[str]) -> str:
        return quoted[0][1:-1] if quoted[0][0] in '"`[' else " "

    return _QUOTED.sub(name_in, sql).lower()


def with_backticks(sql: str) -> str:
    """Rewrites each name in double quotes with backticks.

    SQLite takes an unknown name in double quotes for text, and would sum it to 0.
    """

    def requoted(quoted: re.Match[str]) -> str:
        in_double_quotes = quoted[1]
        if in_double_quotes is None:
            return quoted[0]
        return "`" + in_double_quotes.replace('""', '"').replace("`", "``") + "`"

    return _QUOTED.sub(requoted, sql)


def tables_by_alias(sql: str, tables: Iterable[Table]) -> dict[str, str]:
    """Maps the names by which a query calls any of these tables to their own names, all in lower case.

    An alias that stands for several tables, in subqueries, is left out.
    """
    names = {table.name for table in tables}
    found = _TABLE_AND_ALIAS.findall(bare(sql))
    pairs = {(alias or table, table) for table, alias in found if table in names}
    uses = Counter(alias for alias, _ in pairs)
    return {alias: table for alias, table in sorted(pairs) if uses[alias] == 1}
