"""Queries the person's tables, and saves a query's rows as a file."""

from collections.abc import Collection
from typing import Any

from camel_core.text import plural
from camel_core.tools.tool import Output, Tool, ToolContext, ToolFailure, arguments_of
from camel_core.workspace.cleaning import as_csv, heading_with_unit
from camel_core.workspace.contents import Cell
from camel_core.workspace.database import Database, database_of
from camel_core.workspace.folder import Workspace
from camel_core.workspace.limits import MAX_ROWS
from camel_core.workspace.query_errors import QueryError
from camel_core.workspace.schema import schema_of

ROWS_SHOWN = 50
# In characters. The other tables are only named, and a query shows their columns.
SCHEMA_ROOM = 30_000


def query_tool(database: Database) -> Tool:
    """Makes the tool that runs a SELECT on the tables. Its description has their schema."""

    def query(arguments: dict[str, Any], _: ToolContext) -> Output:
        """Runs the query and returns its first rows as text, with what it read for citations."""
        try:
            found = database.query(arguments["query"])
        except QueryError as error:
            raise ToolFailure(str(error)) from None
        rows, more = found.rows[:ROWS_SHOWN], found.more or len(found.rows) > ROWS_SHOWN
        lines = [" | ".join(map(_cell, row)) for row in [found.columns, *rows]]
        if more:
            lines.append(f"Only the first {ROWS_SHOWN} rows are shown.")
        elif not rows:
            lines.append("No rows.")
        read = _citations(database, found.read)
        details = {"columns": found.columns, "rows": [list(row) for row in rows], "more": more, "read": read}
        return Output("\n".join(lines), details=details)

    schema = schema_of(database, room=SCHEMA_ROOM)
    description = (
        "Run one SQLite SELECT on the user's tables, and get its rows. "
        f"Text is compared and grouped without regard to case. The tables are:\n{schema}"
    )
    return Tool("query", description, arguments_of(query={"type": "string"}), query, repeatable=True)


def _citations(database: Database, read: Collection[tuple[str, str]]) -> list[dict[str, str]]:
    """Returns a citation for each table that a query read. `read` has pairs of table and column names."""
    citations = []
    for table in database.tables:
        if names := {column for table_name, column in read if table_name == table.name}:
            first = next((column for column in table.columns if column.name in names), table.columns[0])
            citations.append({"file": table.file, "quote": first.heading, "where": table.where})
    return citations


def _cell(value: Cell) -> str:
    return "NULL" if value is None else " ".join(str(value).split())


def save_table_tool(workspace: Workspace) -> Tool:
    """Makes the tool that saves all the rows of a SELECT as a CSV file."""

    def save(arguments: dict[str, Any], _: ToolContext) -> Output:
        """Runs the query and returns its rows as a CSV file. It fails if they do not all fit."""
        path = str(arguments["path"]).removeprefix("./")
        if not path.lower().endswith(".csv"):
            raise ToolFailure("End the name in .csv. The user can then save it as a workbook.")
        database = database_of(workspace.attachments, workspace.files())
        try:
            found = database.query(arguments["query"], most_rows=MAX_ROWS)
        except QueryError as error:
            raise ToolFailure(str(error)) from None
        # A column that keeps its name in SQL gets back the heading that the person gave it.
        used = (table for table in database.tables if any(name == table.name for name, _ in found.read))
        headings = {column.name: heading_with_unit(column) for table in used for column in table.columns}
        names = [headings.get(name, name) for name in found.columns]
        kept, refused = workspace.admitted({path: as_csv(names, found.rows)})
        if found.more or refused:
            raise ToolFailure(" ".join(refused) or f"The query gives more than {MAX_ROWS:,} rows.")
        return Output(f"{path} has all {plural(len(found.rows), 'row')}.", files=kept)

    description = "Save all the rows of one SELECT on the user's tables as a CSV file, however many they are."
    schema = arguments_of(path={"type": "string"}, query={"type": "string"})
    return Tool("save_table", description, schema, save, repeatable=True)
