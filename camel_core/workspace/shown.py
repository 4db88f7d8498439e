"""Sets out what was read of a file, so that a person sees what the agents will see."""

from typing import Any

from camel_core.text import paragraphs, plural
from camel_core.workspace.contents import Contents, Table


def text_in(contents: Contents) -> str:
    """Gives the sections, each place named once."""
    parts, place = [], ""
    for section in contents.sections:
        is_new = section.where and section.where != place
        parts.append(f"[{section.where}]\n{section.text}" if is_new else section.text)
        place = section.where
    return "\n\n".join(parts)


def around(table: Table) -> str:
    """Gives a sheet's lines that are no data. A document has those in its text."""
    return "" if table.is_in_text else "\n".join([*table.titles, *table.remarks])


def title_of(table: Table) -> str:
    place = table.cell_range or table.where
    return f"Table {table.name}{f' ({place})' if place else ''}: {plural(len(table.rows), 'row')}"


def headings_of(table: Table) -> list[str]:
    return [
        f"{column.heading} ({', '.join(filter(None, [column.kind, column.unit]))})"
        for column in table.columns
    ]


def as_json(contents: Contents) -> dict[str, Any]:
    tables = [
        {
            "name": table.name,
            "where": table.where,
            "range": table.cell_range,
            "columns": [column.heading for column in table.columns],
            "sql_columns": [column.name for column in table.columns],
            "kinds": [column.kind for column in table.columns],
            "units": [column.unit for column in table.columns],
            "rows": table.rows,
        }
        for table in contents.tables
    ]
    text = paragraphs(text_in(contents), *map(around, contents.tables))
    return {
        "file": contents.file,
        "size": contents.size,
        "text": text,
        "notes": contents.notes,
        "tables": tables,
    }
