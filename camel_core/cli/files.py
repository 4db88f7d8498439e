"""Attaches the files that a command names, and the `read` command, which shows what was read of them."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.text import escaped, paragraphs, printable
from camel_core.workspace import shown
from camel_core.workspace.contents import Table
from camel_core.workspace.disk import attach_paths
from camel_core.workspace.progress import reporting_to
from camel_core.workspace.reading import attach, read

ROWS_SHOWN = 20


def attached(paths: Sequence[str]) -> list[Attachment]:
    """Reads the files, and says how far a slow one has come and what a folder's were left out."""
    notes: list[str] = []
    with reporting_to(lambda text, _: print(text, file=sys.stderr)):
        files = attach_paths(paths, notes)
    for note in notes:
        print(printable(note), file=sys.stderr)
    return files


def with_ranges(files: Sequence[Attachment], options: Sequence[str] | None) -> list[Attachment]:
    """Applies each --table. Among several files, it starts with one's name in brackets, as in Excel."""
    ranges: dict[str, list[str]] = {}
    for option in options or ():
        name, _, cells = option[1:].partition("]") if option.startswith("[") else ("", "", option)
        named = [file for file in files if name in (file.name, Path(file.name).name)]
        meant = (
            named
            if name
            else [file for file in files if any(table.cell_range for table in read(file).tables)]
        )
        if len(meant) != 1:
            raise InputError(
                f"It is not clear which file --table {option} is for. Name it, as in '[sales.xlsx]A5:F20'."
            )
        ranges.setdefault(meant[0].name, []).append(cells)
    return [
        attach(file.name, file.data, file.path, tuple(ranges[file.name])) if file.name in ranges else file
        for file in files
    ]


def show(arguments: Namespace) -> int:
    readings = [read(file) for file in with_ranges(attached([arguments.file]), arguments.ranges)]
    if arguments.json:
        records = list(map(shown.as_json, readings))
        whole = records[0] if not Path(arguments.file).is_dir() else _as_one(records)
        print(escaped(json.dumps(whole, ensure_ascii=False)))
        return 0
    for contents in readings:
        lead = "\n".join([f"{contents.file}: {contents.size}", *(f"Note: {note}" for note in contents.notes)])
        print(
            printable(paragraphs(lead, shown.text_in(contents), *map(_table_text, contents.tables))),
            end="\n\n",
        )
    return 0


def _as_one(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Joins the readings of a folder's files."""
    return {
        "files": [record["file"] for record in records],
        "text": paragraphs(*(f"{record['file']}:\n{record['text']}" for record in records if record["text"])),
        "notes": [f"{record['file']}: {note}" for record in records for note in record["notes"]],
        "tables": [{"file": record["file"], **table} for record in records for table in record["tables"]],
    }


def _table_text(table: Table) -> str:
    rows = [] if table.is_in_text else table.rows
    lines = [shown.title_of(table), shown.around(table), " | ".join(shown.headings_of(table))]
    lines += [" | ".join("" if cell is None else str(cell) for cell in row) for row in rows[:ROWS_SHOWN]]
    if rows[ROWS_SHOWN:]:
        lines.append(f"… and {len(rows) - ROWS_SHOWN:,} more, which --json has.")
    return "\n".join(filter(None, lines))
