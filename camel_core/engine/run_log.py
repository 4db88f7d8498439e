"""Appends to a running run's log, and takes in the person's messages and signals."""

import threading
import time
from collections.abc import Iterable
from typing import Any, TypeVar

from camel_core.engine.watcher import Watcher
from camel_core.errors import Stopped
from camel_core.log.events import Logged, Message, Note, Steering
from camel_core.log.transcript import Transcript
from camel_core.store.runs import Signal, Store
from camel_core.store.saved import SavedItems, model_facts

AnyEvent = TypeVar("AnyEvent", bound=Logged)
SIGNAL_POLL_SECONDS = 0.05


class RunLog:
    """A log that is kept in memory. The threads that write a message's drafts share it."""

    def __init__(self, state: Transcript, watcher: Watcher | None = None) -> None:
        self.state = state
        self.watcher = watcher or Watcher()
        self.lock = threading.RLock()
        self.owner = ""
        self.inbox: list[Steering] = []
        self.signalled: Signal | None = None
        # What has been found out about models, which outlasts a run where there is a store.
        self.known: dict[str, str] | SavedItems = {}

    def append(self, event: AnyEvent) -> AnyEvent:
        """Adds an event to the log and the state, and returns it with its number."""
        with self.lock:
            timed = event.but(at=time.time()) if isinstance(event, Message) else event
            logged = self._record(timed)
            self.state.add(logged)
            self.watcher.event(logged)
        return logged  # type: ignore[no-any-return]

    def _record(self, event: Any) -> Any:
        """Returns the event with its number in the log."""
        return event.but(seq=len(self.state.events))

    def take_inbox(self) -> None:
        """Moves what the person has sent into the log."""
        while self.inbox:
            self.append(self.inbox.pop(0))

    def has_a_message(self) -> bool:
        """Tells whether the inbox has a message from the person that awaits an answer."""
        notes = [event for event in self._pending() if isinstance(event, Note)]
        # A note to a scene's seats is a stage direction, which asks for no answer.
        return any(self.state.spec.pattern != "scene" or not note.to for note in notes)

    def _pending(self) -> Iterable[Steering]:
        """Returns what the person has sent that is not in the log yet."""
        return self.inbox

    def signal(self) -> Signal | None:
        return self.signalled

    def stopped(self) -> bool:
        return self.signal() == "stop"

    def progress(self, text: str, fraction: float | None) -> None:
        """Shows the progress of long work, or raises Stopped if the person has stopped the run."""
        if self.stopped():
            raise Stopped
        self.watcher.status(text, fraction)


class StoredLog(RunLog):
    """Writes through to the store, for a run that this process has claimed."""

    def __init__(self, store: Store, state: Transcript, watcher: Watcher | None) -> None:
        super().__init__(state, watcher)
        self._store = store
        self.owner = store.owner
        self._polled = 0.0
        self.known = model_facts(store)

    def _record(self, event: Any) -> Any:
        return self._store.append(self.state.id, event)

    def _pending(self) -> Iterable[Steering]:
        return self._store.inbox(self.state.id).values()

    def take_inbox(self) -> None:
        """Moves what the person has sent from the store's inbox into the log, each in one transaction."""
        inbox = self._store.inbox(self.state.id)
        if inbox:  # a message may have come with files
            self.state.spec = self.state.spec.but(files=self._store.files_of(self.state.id))
        for number, event in inbox.items():
            with self._store.database.transaction():
                self._store.remove_from_inbox(number)
                self.append(event)

    def signal(self) -> Signal | None:
        """Returns any stop or pause that was asked for. It reads the store only at intervals."""
        if self.signalled != "stop" and time.monotonic() - self._polled > SIGNAL_POLL_SECONDS:
            self._polled = time.monotonic()
            self.signalled = self._store.signal(self.state.id) or self.signalled
        return self.signalled
