"""Named things that a person saves, such as scenarios."""

from camel_core.errors import InputError
from camel_core.log.fields import MAX_NAME
from camel_core.store.runs import Store


class SavedItems:
    def __init__(self, store: Store, kind: str) -> None:
        self._database = store.database
        self._place = store.owner, kind

    def items(self) -> dict[str, str]:
        rows = self._database.query(
            "SELECT name, body FROM saved WHERE owner = ? AND kind = ? ORDER BY name", *self._place
        )
        return {row[0]: row[1] for row in rows}

    def get(self, name: str) -> str | None:
        sql = "SELECT body FROM saved WHERE owner = ? AND kind = ? AND name = ?"
        return next((row[0] for row in self._database.query(sql, *self._place, name.strip())), None)

    def put(self, name: str, body: str) -> None:
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise InputError(f"Give the {self._place[1]} a name of 1 to {MAX_NAME} characters.")
        self._database.change(
            "INSERT OR REPLACE INTO saved VALUES (?, ?, ?, ?)", *self._place, name.strip(), body
        )

    def remove(self, name: str) -> None:
        self._database.change(
            "DELETE FROM saved WHERE owner = ? AND kind = ? AND name = ?", *self._place, name
        )
