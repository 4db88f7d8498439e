"""What is going on in this process's runs that is not in their logs yet."""

from dataclasses import dataclass

from camel_core.engine.watcher import Watcher
from camel_core.log.events import Call, Event, Notice, ProfileUsed


@dataclass(frozen=True)
class Writing:
    speaker: str
    role: str
    speech: str
    thoughts: str


class Live(Watcher):
    """What the page shows of a run between its events: the replies being written, and any progress."""

    def __init__(self) -> None:
        self.writing: dict[int, Writing] = {}
        self._previews: dict[str, str] = {}
        self.progress: tuple[str, float | None] | None = None
        self.events_seen = 0
        # Set if the store failed, and so could not hold the failure either.
        self.error = ""

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        """Keeps a slot's reply so far for the page. With no speech, the speaker's preview stands in."""
        # A new speaker in a used slot means a new step, so the other slots' replies are stale.
        earlier = self.writing.get(slot)
        others = {} if earlier and earlier.speaker != speaker else self.writing
        shown = Writing(speaker, role, speech or self._previews.get(speaker, ""), thoughts)
        self.writing, self.progress = {**others, slot: shown}, None

    def preview(self, speaker: str, text: str) -> None:
        """Keeps the gist of a reply that is for code to read, to be shown in place of that reply."""
        if text:  # it stays while the same speaker is asked further questions
            self._previews[speaker] = text

    def status(self, text: str, fraction: float | None) -> None:
        self.progress = text, fraction

    def event(self, event: Event) -> None:
        """Clears the progress, and the replies on show once the event settles them."""
        # A finished reply stays on show until it is accepted or rejected, so that it never blinks.
        if not isinstance(event, Notice | Call | ProfileUsed):
            self.writing, self._previews = {}, {}
        self.progress, self.events_seen = None, event.seq + 1


registry: dict[str, Live] = {}


def of(run_id: str) -> Live | None:
    """Returns a run's live state. None unless this process is driving the run, or failed to store it."""
    return registry.get(run_id)


def count() -> int:
    """Returns how many runs this process is driving."""
    return sum(not state.error for state in list(registry.values()))
