"""Makes a case's rows from its description, saves them as people do, and answers its reference queries."""

import io
import sqlite3
import statistics
from contextlib import closing
from datetime import date, timedelta
from random import Random
from typing import Any

from openpyxl import Workbook

# The rows of each worksheet, headings first.
Sheets = dict[str, list[list[Any]]]


def generate(described: dict[str, Any], seed: int) -> Sheets:
    random, sheets = Random(seed), {}
    for name, sheet in described.items():
        columns = sheet["columns"]
        rows = [[_cell(column, row, random) for column in columns.values()] for row in range(sheet["rows"])]
        sheets[name] = [list(columns), *rows]
    return sheets


def _cell(column: dict[str, Any], row: int, random: Random) -> object:
    # Only random() is promised to give the same numbers in every release of Python.
    draw = random.random()
    match column:
        case {"serial": prefix}:
            return f"{prefix}{1001 + row}"
        case {"labels": labels}:
            return labels[int(draw * len(labels))]
        case {"dates": [first, last]}:
            return first + timedelta(int(draw * ((last - first).days + 1)))
        case {"numbers": [low, high]}:
            return round(low + draw * (high - low), column.get("decimals"))
    raise ValueError(f"A column needs serial, labels, dates or numbers: {column}")


def as_text(sheets: Sheets, title: str = "", semicolons: bool = False) -> str:
    separator, point = ";," if semicolons else ",."
    lines = [title, ""] if title else []
    for name, rows in sheets.items():
        lines += [f"Worksheet {name}"] if len(sheets) > 1 else []
        for row in rows:
            cells = (str(cell).replace(".", point) if isinstance(cell, float) else str(cell) for cell in row)
            lines.append(separator.join(cells))
    return "\n".join(lines) + "\n"


def as_workbook(sheets: Sheets) -> bytes:
    workbook, saved = Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        worksheet = workbook.create_sheet(name)
        for row in rows:
            worksheet.append(row)
    workbook.save(saved)
    return saved.getvalue()


class _Median(list[float]):
    step = list.append

    def finalize(self) -> float:
        return statistics.median(self)


def query(sheets: Sheets, sql: str) -> list[Any]:
    """Every cell that it gives, since a loose question can have two fair readings."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_aggregate("median", 1, _Median)  # type: ignore[arg-type]
        for name, (headings, *rows) in sheets.items():
            database.execute(f"CREATE TABLE [{name}] ({', '.join(f'[{one}]' for one in headings)})")
            database.executemany(
                f"INSERT INTO [{name}] VALUES ({', '.join('?' * len(headings))})",
                ([str(cell) if isinstance(cell, date) else cell for cell in row] for row in rows),
            )
        return [cell for row in database.execute(sql) for cell in row]


def labels_beside(sheets: Sheets, answer: object) -> list[str]:
    columns = (column for rows in sheets.values() for column in zip(*rows[1:], strict=True))
    return sorted(next(set(one) for one in columns if answer in one)) if isinstance(answer, str) else []
