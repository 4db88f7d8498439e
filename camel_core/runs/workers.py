"""Runs on background threads, which outlive any page. They never call Streamlit."""

import threading

from camel_core.errors import StudioError
from camel_core.runs import live
from camel_core.runs.speakers import Speakers
from camel_core.runs.studio import Sitting


def in_background(sitting: Sitting, speakers: Speakers, watcher: live.Live | None = None) -> None:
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
