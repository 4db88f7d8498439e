"""The bytes of a person's files: stored once for each owner, and only while something uses them."""

import hashlib
import sqlite3
import threading
from collections.abc import Sequence
from typing import TypeVar

from cachetools import LRUCache, cached

from camel_core.errors import DamagedRecord, InputError
from camel_core.log.attachments import MAX_TOTAL_BYTES, Attachment, every_version, weight_of
from camel_core.log.specs import BaseSpec
from camel_core.store.database import Database

AnySpec = TypeVar("AnySpec", bound=BaseSpec)
_OWNERS_FILE = "FROM files WHERE owner = ? AND sha256 = ?"


class Attachments:
    """One owner's stored files, and the holders that use each.

    A holder is given as `run=`, as `batch=`, or as the `kind=` and `item=` of a saved thing.
    When it is deleted, the database itself removes the files that nothing else uses.
    """

    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def keep(self, files: Sequence[Attachment], **holder: str) -> None:
        """Replaces the holder's files with these. One without bytes must already be stored for this owner."""
        with self._database.transaction():
            earlier_uses = self._uses(holder)
            for file in every_version(files):
                if not file.left_out:
                    self._store_bytes(file)
                    row = {"owner": self._owner, "sha256": file.sha256, "name": file.name, **holder}
                    self._database.insert("file_uses", row)
            # The old uses go last, because a trigger deletes a file as soon as it has none.
            for use in earlier_uses:
                self._database.change("DELETE FROM file_uses WHERE id = ?", use["id"])

    def _store_bytes(self, file: Attachment) -> None:
        """Stores a file's bytes, unless a sound copy is there already."""
        if self._bytes(file.sha256) is not None:
            return
        if hashlib.sha256(file.data).hexdigest() != file.sha256:
            raise InputError(f"The contents of {file.name} are not stored. Attach the file again.")
        sql = "INSERT OR REPLACE INTO files VALUES (?, ?, ?)"
        self._database.change(sql, self._owner, file.sha256, file.data)

    def held_by(self, **holder: str) -> list[Attachment]:
        return [self._file(name, sha256) for _, name, sha256 in self._uses(holder)]

    def filled(self, spec: AnySpec) -> AnySpec:
        """Returns a stored spec with its files' bytes."""
        return spec.but(files=list(map(self._with_bytes, spec.files)))

    def _with_bytes(self, file: Attachment) -> Attachment:
        data = b"" if file.left_out else self._file(file.name, file.sha256).data
        return file.but(data=data, earlier=tuple(map(self._with_bytes, file.earlier)))

    def _uses(self, holder: dict[str, str]) -> list[sqlite3.Row]:
        """Returns the id, the file's name and its hash for each use by this holder."""
        where = " AND ".join(f"{column} = ?" for column in holder)
        # The plus makes SQLite use the holder's index, not the owner's.
        sql = f"SELECT id, name, sha256 FROM file_uses WHERE +owner = ? AND {where} ORDER BY id"
        return self._database.query(sql, self._owner, *holder.values())

    def _file(self, name: str, sha256: str) -> Attachment:
        if (data := self._bytes(sha256)) is None:
            raise DamagedRecord(
                f"The stored file {name} is missing or damaged. Attach it to any new run, which repairs it, "
                "or restore the store from a backup."
            )
        return Attachment(name=name, sha256=sha256, size=len(data), data=data)

    def _bytes(self, sha256: str) -> bytes | None:
        """Returns a file's bytes, or None if they are missing or damaged."""
        if not self._database.query(f"SELECT 1 {_OWNERS_FILE}", self._owner, sha256):
            return None  # the cache may still have a deleted file
        try:
            return _read_verified(self._database, self._owner, sha256)
        except LookupError:
            return None


@cached(LRUCache(2 * MAX_TOTAL_BYTES, getsizeof=weight_of), lock=threading.Lock())
def _read_verified(database: Database, owner: str, sha256: str) -> bytes:
    """Reads a file's bytes, or raises LookupError if they do not match their hash.

    It is cached, since a page reads its run anew on every click.
    """
    data: bytes = database.query(f"SELECT CAST(data AS BLOB) {_OWNERS_FILE}", owner, sha256)[0][0]
    if hashlib.sha256(data).hexdigest() != sha256:
        raise LookupError(sha256)
    return data
