"""Finds the cleaned tables among the agents' files, and the person's table that each takes the place of."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.workspace.contents import Table
from camel_core.workspace.reading import read

CHANGES_SUFFIX = "-changes.csv"


def changes_path(path: str) -> str:
    """Returns the path of the file that lists what was changed in a cleaned table."""
    return f"{PurePosixPath(path).with_suffix('')}{CHANGES_SUFFIX}"


def fingerprint(path: str, made: Mapping[str, str]) -> str:
    """Returns a hash of a cleaned table and its list of changes."""
    return hashlib.sha256((made[path] + made[changes_path(path)]).encode(errors="replace")).hexdigest()


def is_outdated(path: str, made: Mapping[str, str], files: Sequence[Attachment]) -> bool:
    """Tells whether a cleaned table was made from a version of a file that has been replaced."""
    replaced = (version for file in files for version in file.earlier if version.sha256 != file.sha256)
    # A version's `cleanings` are the fingerprints of the cleaned tables that went out of date with it.
    return any(fingerprint(path, made) in version.cleanings for version in replaced)


def cleaned_files(made: Mapping[str, str]) -> tuple[Attachment, ...]:
    """Returns the agents' CSV files that come with a list of changes, if they can be read."""
    files = []
    for path, text in made.items():
        if path.lower().endswith(".csv") and changes_path(path) in made:
            file = Attachment.of(path, text.encode(errors="replace"))
            with suppress(InputError):
                if read(file).tables:
                    files.append(file)
    return tuple(files)


def uncleaned_table(cleaned: Table, tables: Sequence[Table]) -> Table:
    """Guesses which table a cleaned one was made from, by the cells and rows that they share."""
    rows = set(cleaned.rows)
    cells = {cell for row in rows for cell in row}

    def likeness(table: Table) -> tuple[bool, int, int]:
        shared_cells = cells.intersection(cell for row in table.rows for cell in row)
        return not table.is_in_text, len(shared_cells), len(rows.intersection(table.rows))

    return max(tables, key=likeness)
