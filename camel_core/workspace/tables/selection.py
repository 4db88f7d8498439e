"""Says which of the tables that were found are worth a query, and what each is called."""

from dataclasses import replace
from itertools import pairwise
from pathlib import PureWindowsPath

from camel_core.workspace.contents import Table
from camel_core.workspace.tables.names import sql_name, unique
from camel_core.workspace.tables.sheet import Sheet, filled_count
from camel_core.workspace.tables.values import is_year, value_in

# With a number, these are the names that programs give, as in Sheet1.
_DEFAULT_TITLES = ("", "sheet", "tabelle", "feuil", "hoja", "foglio", "blad", "лист", "page", "slide")


def is_worth_querying(table: Table) -> bool:
    """Whether a document's table has a header and data, and is more than labels with their values."""
    headings = [column.heading for column in table.columns]
    unnamed = sum(heading == f"column_{number}" for number, heading in enumerate(headings, 1))
    has_figures_as_headings = any(value_in(heading) and not is_year(heading) for heading in headings)
    if unnamed == len(headings) or headings[0].endswith(":"):
        return False
    if len(table.rows) < 3 and (has_figures_as_headings or unnamed > 1):
        return False
    has_figures = any(column.kind != "text" for column in table.columns)
    if len(headings) > 2:
        return len(table.rows) >= (1 if has_figures else 3)
    return len(headings) == 2 and has_figures and len(table.rows) > 1


def is_prose(sheet: Sheet, tables: list[Table]) -> bool:
    """Whether a worksheet only holds notes: no figures, and mostly single cells with gaps between them."""
    if any(column.kind != "text" and len(table.columns) > 1 for table in tables for column in table.columns):
        return False
    counts = [filled_count(row) for row in sheet.rows]
    gaps = sum(above > 0 and below == 0 for above, below in pairwise(counts))
    return gaps > 1 and counts.count(1) > sum(count > 1 for count in counts)


def named(tables: list[Table], file: str) -> list[Table]:
    """Returns the tables, each with a unique name that SQL takes."""
    stem = PureWindowsPath(file).stem
    names = [sql_name(table.name or _name_source(table, tables, stem), "table") or "data" for table in tables]
    return [replace(table, name=name) for table, name in zip(tables, unique(names), strict=True)]


def _name_source(table: Table, tables: list[Table], stem: str) -> str:
    """Returns what to name a table after: its file or, among several, its place and then its title."""
    if len(tables) == 1:
        return stem
    is_untitled = table.where.lower().rstrip("0123456789").removesuffix(" ") in _DEFAULT_TITLES
    place = "" if is_untitled else table.where
    shares_its_place = sum(other.where == table.where for other in tables) > 1
    if shares_its_place and table.titles:
        last_title_cell = table.titles[-1].rpartition(" | ")[2]
        return f"{place[:25]} {last_title_cell}"
    return place or f"{stem} {table.where}"
