"""Reads the files that a command names. The `read` command shows what the agents will see of them."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from camel_core.cli.output import print_note, print_text
from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.text import escaped, paragraphs
from camel_core.workspace import shown
from camel_core.workspace.contents import Table
from camel_core.workspace.disk import attach_paths
from camel_core.workspace.progress import reporting_to
from camel_core.workspace.reading import read

ROWS_SHOWN = 20


def attached(paths: Sequence[str]) -> list[Attachment]:
    """Reads files and folders. It reports how far a slow one has come, and which files were left out."""
    notes: list[str] = []
    with reporting_to(lambda text, _: print_note(text)):
        files = attach_paths(paths, notes)
    print_note(*notes)
    return files


def with_ranges(files: Sequence[Attachment], options: Sequence[str] | None) -> list[Attachment]:
    """Returns the files with each --table applied. One may name its file, as in [sales.xlsx]A5:F20."""
    ranges: dict[str, list[str]] = {}
    for option in options or ():
        name, cells = "", option
        if option.startswith("["):
            name, _, cells = option[1:].partition("]")
        if name:
            candidates = [file for file in files if name in (file.name, Path(file.name).name)]
        else:
            candidates = [file for file in files if any(table.cell_range for table in read(file).tables)]
        if len(candidates) != 1:
            raise InputError(
                f"It is not clear which file --table {option} is for. Name it, as in '[sales.xlsx]A5:F20'."
            )
        ranges.setdefault(candidates[0].name, []).append(cells)
    files = [file.but(ranges=tuple(ranges[file.name])) if file.name in ranges else file for file in files]
    for file in files:
        if file.name in ranges:
            read(file)  # refuses a range that does not fit
    return files


def show(arguments: Namespace) -> int:
    """Prints what the agents will see of a file, or of each file in a folder."""
    readings = [read(file) for file in with_ranges(attached([arguments.file]), arguments.ranges)]
    if arguments.json:
        records = list(map(shown.as_json, readings))
        whole = _merged(records) if Path(arguments.file).is_dir() else records[0]
        print(escaped(json.dumps(whole, ensure_ascii=False)))
        return 0
    for contents in readings:
        lead = "\n".join([f"{contents.file}: {contents.size}", *(f"Note: {note}" for note in contents.notes)])
        print_text(paragraphs(lead, shown.text_in(contents), *map(_table_text, contents.tables)), "")
    return 0


def _merged(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Joins the readings of a folder's files."""
    return {
        "files": [record["file"] for record in records],
        "text": paragraphs(*(f"{record['file']}:\n{record['text']}" for record in records if record["text"])),
        "notes": [f"{record['file']}: {note}" for record in records for note in record["notes"]],
        "tables": [{"file": record["file"], **table} for record in records for table in record["tables"]],
    }


def _table_text(table: Table) -> str:
    rows = [] if table.is_in_text else table.rows
    lines = [shown.title_of(table), shown.titles_and_remarks(table), " | ".join(shown.headings_of(table))]
    lines += [" | ".join("" if cell is None else str(cell) for cell in row) for row in rows[:ROWS_SHOWN]]
    if len(rows) > ROWS_SHOWN:
        lines.append(f"… and {len(rows) - ROWS_SHOWN:,} more, which --json has.")
    return "\n".join(filter(None, lines))
