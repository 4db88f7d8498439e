"""Runs on background threads, which outlive any page. They never call Streamlit."""

import threading

from camel_core.engine import live
from camel_core.engine.connections import Connections
from camel_core.engine.runs import ClaimedRun
from camel_core.errors import StudioError


def in_background(claimed: ClaimedRun, connections: Connections, watcher: live.Live | None = None) -> None:
    """Drives a run on a new thread, and lists it in `live.registry` until it ends."""
    state = live.registry[claimed.id] = watcher or live.Live()
    state.events_seen = len(claimed.state.events)

    def work() -> None:
        """Drives the run. After a StudioError it stays in the registry, so that the page can show that."""
        try:
            claimed.drive(connections, state)
        except StudioError as error:
            state.error = str(error)
            return
        if live.of(claimed.id) is state:
            del live.registry[claimed.id]

    threading.Thread(target=work, name=f"run {claimed.id}", daemon=True).start()
