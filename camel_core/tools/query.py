"""Queries the person's tables, and saves a query's rows as a file."""

from collections.abc import Sequence
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.text import plural
from camel_core.tools.tool import Output, Tool, ToolContext, ToolFailure, arguments_of
from camel_core.workspace.cleaning import as_csv, heading_with_unit
from camel_core.workspace.contents import Cell
from camel_core.workspace.database import QueryError, database_of
from camel_core.workspace.folder import Workspace
from camel_core.workspace.limits import MAX_ROWS
from camel_core.workspace.schema import schema_of

ROWS_SHOWN = 50
# In characters. The other tables are only named, and a query shows their columns.
SCHEMA_ROOM = 30_000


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

    schema = schema_of(database, room=SCHEMA_ROOM)
    description = f"Run one SQLite SELECT on the user's tables, and get its rows. They are:\n{schema}"
    return Tool("query", description, arguments_of(query={"type": "string"}), query, repeatable=True)


def _cell(value: Cell) -> str:
    return "NULL" if value is None else " ".join(str(value).split())


def save_table_tool(workspace: Workspace) -> Tool:
    def save(arguments: dict[str, Any], _: ToolContext) -> Output:
        path = str(arguments["path"]).removeprefix("./")
        if not path.lower().endswith(".csv"):
            raise ToolFailure("End the name in .csv. The user can then save it as a workbook.")
        try:
            found = (database := database_of(workspace.attachments)).query(
                arguments["query"], most_rows=MAX_ROWS
            )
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
    return Tool(
        "save_table",
        description,
        arguments_of(path={"type": "string"}, query={"type": "string"}),
        save,
        repeatable=True,
    )
