"""The one way into a running run's log, shared by the threads that write its drafts."""

import threading

from camel_core.engine.run_log import AnyEvent, RunLog
from camel_core.engine.watcher import Watcher
from camel_core.errors import Stopped
from camel_core.log.events import Steering


class Recorder:
    def __init__(self, journal: RunLog, watcher: Watcher) -> None:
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
