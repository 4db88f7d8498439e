"""Sets out what was read of a file, so that a person sees what the agents will see."""

from typing import Any

from camel_core.text import paragraphs, plural
from camel_core.workspace.contents import Contents, Table
from camel_core.workspace.outline import placed_sections


def text_in(contents: Contents) -> str:
    """Joins a file's sections into one text, with each place named once."""
    parts, place = [], ""
    for section, where in placed_sections(contents.sections):
        parts.append(f"[{where}]\n{section.text}" if where and where != place else section.text)
        place = where
    return "\n\n".join(parts)


def titles_and_remarks(table: Table) -> str:
    """Returns the titles and remarks of a sheet's table. A document has those in its text."""
    return "" if table.is_in_text else "\n".join([*table.titles, *table.remarks])


def title_of(table: Table) -> str:
    """Returns a line such as "Table sales (A3:B5): 2 rows"."""
    place = table.cell_range or table.where
    name = f"{table.name} ({place})" if place else table.name
    return f"Table {name}: {plural(len(table.rows), 'row')}"


def headings_of(table: Table) -> list[str]:
    """Returns each column's heading with its kind and unit, such as "Price (number, €)"."""
    return [
        f"{column.heading} ({', '.join(filter(None, [column.kind, column.unit]))})"
        for column in table.columns
    ]


def as_json(contents: Contents) -> dict[str, Any]:
    """Returns what `camel-studio read --json` prints."""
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
    return {
        "file": contents.file,
        "size": contents.size,
        "text": paragraphs(text_in(contents), *map(titles_and_remarks, contents.tables)),
        "notes": contents.notes,
        "tables": tables,
    }
