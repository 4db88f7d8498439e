"""Removes what has been deleted from the other places where the store would still have it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from camel_core.errors import StoreError
from camel_core.log.specs import Spec
from camel_core.store.database import Database

# Fields that are chosen from a list. They hold nothing private, and the person's next run still needs them.
_CHOICES = {"models", "tools", "draft_tools", "approve", "allow"}


def texts_of(spec: Spec, *more: Any) -> set[str]:
    """Returns the lines that a person typed into a spec or into `more`, and the hashes of its files."""
    schema = str(type(spec).model_json_schema())
    lines = set(_lines([spec.model_dump(mode="json", exclude=_CHOICES), *more]))
    # A text that is in the schema is a default or a fixed choice, so nobody typed it.
    return {line for line in lines if repr(line) not in schema}


def _lines(value: Any) -> Iterator[str]:
    """Yields the lines of every text in a JSON value, trimmed, without the empty ones."""
    if isinstance(value, str):
        yield from filter(None, map(str.strip, value.splitlines()))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _lines(inner)


def clear_from_sidebars(database: Database, owner: str, texts: set[str]) -> None:
    """Removes a deleted run's `texts`, and files with those hashes, from the owner's remembered sidebars."""
    forms = "owner = ? AND kind = 'form'"
    with database.transaction():
        sidebars = database.query(f"SELECT name, body FROM saved WHERE {forms} AND json_valid(body)", owner)
        for name, body in sidebars:
            kept = json.dumps(_without(json.loads(body), texts))
            database.change(f"UPDATE saved SET body = ? WHERE {forms} AND name = ?", kept, owner, name)
        for use_id, sha256 in database.query(f"SELECT id, sha256 FROM file_uses WHERE {forms}", owner):
            if sha256 in texts:
                database.change("DELETE FROM file_uses WHERE id = ?", use_id)


def _without(value: Any, texts: set[str]) -> Any:
    """Returns a JSON value without the entries, at any depth, that are among the texts."""
    if isinstance(value, dict):
        return {key: _without(inner, texts) for key, inner in value.items() if not _is_among(inner, texts)}
    if isinstance(value, list):
        return [_without(inner, texts) for inner in value if not _is_among(inner, texts)]
    return value


def _is_among(value: Any, texts: set[str]) -> bool:
    """Whether a sidebar's value is made up only of lines in `texts`."""
    if isinstance(value, dict):  # a file is known by its hash, a sheet by its name, and a row by its task
        value = value.get("sha256") or value.get("name" if "data" in value else "task")
    return isinstance(value, str) and bool(value.strip()) and texts.issuperset(_lines(value))


def erase_deleted(database: Database) -> None:
    """Empties the write-ahead log, and makes the same deletions in the copies that migrations have left."""
    database.query("PRAGMA wal_checkpoint(TRUNCATE)")
    for copy in database.file.parent.glob(f"{database.file.stem}.format-*.sqlite"):
        try:
            _repeat_deletions(copy, database.file)
        except sqlite3.Error as error:
            raise StoreError(
                f"It is deleted, but may still be in the old copy {copy} ({error}). Remove that file."
            ) from error


def _repeat_deletions(copy: Path, store: Path) -> None:
    """Deletes from an old copy the sidebars, and all that the store no longer has."""
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.execute("ATTACH ? AS live", (str(store),))
        connection.executescript("""
            PRAGMA foreign_keys = ON;
            PRAGMA main.secure_delete = ON;
            DELETE FROM main.runs WHERE id NOT IN (SELECT id FROM live.runs);
            DELETE FROM main.batches WHERE id NOT IN (SELECT id FROM live.batches);
            DELETE FROM main.saved WHERE kind = 'form'
                OR (owner, kind, name) NOT IN (SELECT owner, kind, name FROM live.saved);
        """)
