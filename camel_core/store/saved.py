"""Named things that a person saves, such as scenarios."""

from collections.abc import Sequence

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.log.fields import MAX_NAME
from camel_core.store.erasing import erase_deleted
from camel_core.store.runs import Store


class SavedItems:
    """One owner's saved texts of one kind, by name. Each may hold files, which last as long as it does."""

    def __init__(self, store: Store, kind: str) -> None:
        self._database = store.database
        self._attachments = store.attachments
        self._owner, self._kind = store.owner, kind

    def items(self) -> dict[str, str]:
        sql = "SELECT name, body FROM saved WHERE owner = ? AND kind = ? ORDER BY name"
        return {row["name"]: row["body"] for row in self._database.query(sql, self._owner, self._kind)}

    def get(self, name: str) -> str | None:
        sql = "SELECT body FROM saved WHERE owner = ? AND kind = ? AND name = ?"
        body: str | None = self._database.value(sql, self._owner, self._kind, name.strip())
        return body

    def files(self, name: str) -> list[Attachment]:
        """Returns an item's files, with their bytes."""
        return self._attachments.held_by(kind=self._kind, item=name.strip())

    def put(self, name: str, body: str, files: Sequence[Attachment] | None = None) -> None:
        """Saves an item. Without `files` it keeps those that it had, and an empty list removes them."""
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"Give the {self._kind} a name of 1 to {MAX_NAME} characters.")
        sql = """INSERT INTO saved VALUES (?, ?, ?, ?)
            ON CONFLICT (owner, kind, name) DO UPDATE SET body = excluded.body"""
        with self._database.transaction():
            self._database.change(sql, self._owner, self._kind, name, body)
            if files is not None:
                self._attachments.keep(files, kind=self._kind, item=name)

    __setitem__ = put  # so that it can stand in for a dictionary

    def remove(self, name: str) -> None:
        sql = "DELETE FROM saved WHERE owner = ? AND kind = ? AND name = ?"
        self._database.change(sql, self._owner, self._kind, name.strip())
        erase_deleted(self._database)


def model_facts(store: Store) -> SavedItems:
    """Returns what has been found out about models, such as whether one is fit to judge."""
    return SavedItems(store, "known of a model")
