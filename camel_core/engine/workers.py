"""Runs on background threads, which outlive any page. They never call Streamlit."""

import threading

from camel_core.engine import live
from camel_core.engine.connections import Connections
from camel_core.engine.runs import ClaimedRun
from camel_core.errors import StudioError


def in_background(sitting: ClaimedRun, speakers: Connections, watcher: live.Live | None = None) -> None:
    state = live.registry[sitting.id] = watcher or live.Live()
    state.events_seen = len(sitting.store.events(sitting.id))

    def work() -> None:
        try:
            sitting.drive(speakers, state)
        except StudioError as error:
            state.error = str(error)
            return
        if live.of(sitting.id) is state:
            del live.registry[sitting.id]

    threading.Thread(target=work, name=f"run {sitting.id}", daemon=True).start()
