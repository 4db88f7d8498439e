"""A journal that writes through to the store."""

import time

from camel_core.engine.run_log import RunLog, Signal
from camel_core.log.events import Event, Steering
from camel_core.store.runs import Store

SIGNAL_POLL_SECONDS = 0.05


class StoredJournal(RunLog):
    """For a run that this process has claimed."""

    def __init__(self, store: Store, run_id: str) -> None:
        super().__init__(store.events(run_id))
        self._store = store
        self._run_id = run_id
        self._polled = 0.0

    def _keep(self, event: Event) -> None:
        self._store.append(self._run_id, event)
        super()._keep(event)

    def take_inbox(self) -> list[Steering]:
        taken = []
        for number, event in self._store.inbox(self._run_id).items():
            with self._store.database.transaction() as connection:
                connection.execute("DELETE FROM inbox WHERE id = ?", (number,))
                taken.append(self.append(event))
        return taken

    def signal(self) -> Signal | None:
        if self.signalled != "stop" and time.monotonic() - self._polled > SIGNAL_POLL_SECONDS:
            self._polled = time.monotonic()
            self.signalled = self._store.signal(self._run_id) or self.signalled
        return self.signalled
