"""Named things that a person saves, such as scenarios."""

from collections.abc import Sequence

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.log.fields import MAX_NAME
from camel_core.store.erasing import erase_deleted
from camel_core.store.runs import Store


class SavedItems:
    """Each is a text, and may hold files, whose bytes stay in the store for as long as it does.

    items.put("sidebar", body, files=[attach("sales.csv", data)])
    items.files("sidebar")            # the same attachments, with their bytes, also after a restart
    items.put("sidebar", other_body)  # keeps them; files=[] or remove() lets them go
    """

    def __init__(self, store: Store, kind: str) -> None:
        self._database = store.database
        self._attachments = store.attachments
        self._place = store.owner, kind

    def items(self) -> dict[str, str]:
        rows = self._database.query(
            "SELECT name, body FROM saved WHERE owner = ? AND kind = ? ORDER BY name", *self._place
        )
        return {row[0]: row[1] for row in rows}

    def get(self, name: str) -> str | None:
        sql = "SELECT body FROM saved WHERE owner = ? AND kind = ? AND name = ?"
        return next((row[0] for row in self._database.query(sql, *self._place, name.strip())), None)

    def files(self, name: str) -> list[Attachment]:
        return self._attachments.held_by(kind=self._place[1], item=name.strip())

    def put(self, name: str, body: str, files: Sequence[Attachment] | None = None) -> None:
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise InputError(f"Give the {self._place[1]} a name of 1 to {MAX_NAME} characters.")
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO saved VALUES (?, ?, ?, ?) ON CONFLICT (owner, kind, name) "
                "DO UPDATE SET body = excluded.body",
                (*self._place, name.strip(), body),
            )
            if files is not None:
                self._attachments.keep(files, kind=self._place[1], item=name.strip())

    __setitem__ = put

    def remove(self, name: str) -> None:
        self._database.change(
            "DELETE FROM saved WHERE owner = ? AND kind = ? AND name = ?", *self._place, name
        )
        erase_deleted(self._database)


def known_of_models(store: Store) -> SavedItems:
    """Such as whether one is fit to judge."""
    return SavedItems(store, "known of a model")
