"""What can be seen of a run between its events."""

from math import inf
from typing import NamedTuple

from camel_core.log.events import Event


class Funds(NamedTuple):
    """What may be spent, in tokens and in US dollars."""

    tokens: float = inf
    cost: float = inf


class Watcher:
    """Called from the run's threads. The defaults do nothing."""

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        """Shows a reply so far. Drafts that are written together have slots of their own."""

    def preview(self, speaker: str, text: str) -> None:
        """Shows the gist of a reply that is for code to read, until the event that it leads to."""

    def status(self, text: str, fraction: float | None) -> None:
        """Shows the progress of long work, such as a download."""

    def event(self, event: Event) -> None:
        """An event has been logged."""

    def before_request(self) -> None:
        """May wait, to keep to a rate limit, or raise Stopped."""

    def remaining_funds(self) -> Funds:
        """Returns what remains of any limit that the run shares with others, such as a daily allowance."""
        return Funds()

    def rate_limited(self, seconds: float) -> None:
        """A server asked for a pause."""
