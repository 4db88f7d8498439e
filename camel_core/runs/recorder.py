"""The one way into a running run's log, shared by the threads that write its drafts."""

import threading

from camel_core.errors import Stopped
from camel_core.record.events import Steering
from camel_core.runs.journal import AnyEvent, Journal
from camel_core.runs.watcher import Watcher


class Recorder:
    def __init__(self, journal: Journal, watcher: Watcher) -> None:
        self.journal = journal
        self.watcher = watcher
        self.lock = threading.RLock()

    def log(self, event: AnyEvent) -> AnyEvent:
        with self.lock:
            logged = self.journal.append(event)
            self.watcher.event(self.journal.events[-1])
        return logged

    def take_inbox(self) -> list[Steering]:
        events = self.journal.take_inbox()
        for event in events:
            self.watcher.event(event)
        return events

    def progress(self, text: str, fraction: float | None) -> None:
        if self.journal.signal() == "stop":
            raise Stopped
        self.watcher.status(text, fraction)
