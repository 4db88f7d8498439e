"""Queries the person's tables, which are never read out to a model."""

from collections.abc import Iterable, Sequence
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.log.events import Citation
from camel_core.text import plural, shorten
from camel_core.tools.tool import Output, Tool, ToolContext, ToolFailure, arguments_of
from camel_core.workspace.contents import Cell, Table
from camel_core.workspace.database import QueryError, database_of
from camel_core.workspace.queries import measures_of

ROWS_SHOWN = 50
VALUES_SHOWN = 12
TABLES_IN_AN_OVERVIEW = 3


def query_tool(files: Sequence[Attachment]) -> Tool:
    database = database_of(files)

    def query(arguments: dict[str, Any], _: ToolContext) -> Output:
        try:
            found = database.query(arguments["query"])
        except QueryError as error:
            raise ToolFailure(str(error)) from None
        rows, more = found.rows[:ROWS_SHOWN], found.more or len(found.rows) > ROWS_SHOWN
        lines = [" | ".join(map(_cell, row)) for row in [found.columns, *rows]]
        lines += [f"Only the first {ROWS_SHOWN} rows are shown."] if more else [] if rows else ["No rows."]
        read = []
        for table in database.tables:
            if names := {column for name, column in found.read if name == table.name}:
                heading = next((one for one in table.columns if one.name in names), table.columns[0]).heading
                read.append({"file": table.file, "quote": heading, "where": table.where})
        details = {"columns": found.columns, "rows": [list(row) for row in rows], "more": more, "read": read}
        return Output("\n".join(lines), details=details)

    description = (
        f"Run one SQLite SELECT on the user's tables, and get its rows. {schema_of(database.tables)}"
    )
    return Tool("query", description, arguments_of(query={"type": "string"}), query, repeatable=True)


def overview(files: Sequence[Attachment]) -> list[Citation]:
    """The totals that a piece of writing about the tables starts from, each with its query."""
    found, tool = [], query_tool(files)
    for table in database_of(files).tables[:TABLES_IN_AN_OVERVIEW]:
        measures = [one.name for one in measures_of(table)][:3]
        groups = [
            column.name
            for at, column in enumerate(table.columns)
            if column.kind == "text" and 1 < len({row[at] for row in table.rows}) <= VALUES_SHOWN
        ]
        totals = ["COUNT(*) AS number_of_rows", *(f"ROUND(SUM({one}), 2) AS total_{one}" for one in measures)]
        averages = [f"ROUND(AVG({one}), 2) AS average_{one}" for one in measures]
        queries = [f"SELECT {', '.join(totals + averages)} FROM {table.name}"]
        queries += [f"SELECT {one}, {', '.join(totals)} FROM {table.name} GROUP BY 1" for one in groups[:2]]
        for query in queries:
            output = tool.run({"query": query}, ToolContext())
            found += [
                Citation(**one, context=output.text, query=query) for one in output.details.get("read", [])
            ]
    return found


def schema_of(tables: Iterable[Table]) -> str:
    """Each column with its kind or, where they are few, its values."""
    described = []
    for table in tables:
        columns = []
        for at, column in enumerate(table.columns):
            values = list(dict.fromkeys(row[at] for row in table.rows[:5000] if row[at] is not None))
            some = values if len(values) <= VALUES_SHOWN else [*values[:2], "…"]
            kind = ", ".join(shorten(str(one), 30) for one in some) if column.kind == "text" else column.kind
            columns.append(f"{column.name} ({'YYYY-MM-DD' if column.kind == 'date' else kind})")
        described.append(
            f"The table {table.name} has {plural(len(table.rows), 'row')} of {', '.join(columns)}."
        )
    return " ".join(described)


def _cell(value: Cell) -> str:
    return "NULL" if value is None else " ".join(str(value).split())
