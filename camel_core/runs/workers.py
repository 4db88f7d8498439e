"""Runs on background threads, which outlive any page. They never call Streamlit."""

import threading
from dataclasses import dataclass

from camel_core.errors import StudioError
from camel_core.record.events import Call, Event
from camel_core.runs.speakers import Speakers
from camel_core.runs.studio import Sitting
from camel_core.runs.watcher import Watcher


@dataclass(frozen=True)
class Writing:
    speaker: str
    role: str
    speech: str
    thoughts: str


class Live(Watcher):
    """What is going on in a run that is not in its log yet."""

    def __init__(self) -> None:
        self.writing: dict[int, Writing] = {}
        self.progress: tuple[str, float | None] | None = None
        # Set if the store failed, and so could not hold the failure either.
        self.error = ""

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        others = {at: draft for at, draft in self.writing.items() if draft.speaker == speaker}
        self.writing, self.progress = {**others, slot: Writing(speaker, role, speech, thoughts)}, None

    def status(self, text: str, fraction: float | None) -> None:
        self.progress = text, fraction

    def event(self, event: Event) -> None:
        self.progress = None
        # A finished reply stays on show until it is accepted or rejected, so that it never blinks.
        if event.type != "notice" and not (isinstance(event, Call) and event.whole):
            self.writing = {}


_live: dict[str, Live] = {}


def live(run_id: str) -> Live | None:
    """None unless this process is driving the run, or failed to store it."""
    return _live.get(run_id)


def count() -> int:
    return len(_live)


def in_background(sitting: Sitting, speakers: Speakers, watcher: Live | None = None) -> None:
    state = _live[sitting.id] = watcher or Live()

    def work() -> None:
        try:
            sitting.drive(speakers, state)
        except StudioError as error:
            state.error = str(error)
            return
        if _live.get(sitting.id) is state:
            del _live[sitting.id]

    threading.Thread(target=work, name=f"run {sitting.id}", daemon=True).start()
