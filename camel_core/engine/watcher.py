"""What can be seen of a run between its events."""

from camel_core.log.events import Event


class Watcher:
    """Called from the run's threads. The defaults do nothing."""

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        """A reply so far. Drafts that are written together have slots of their own."""

    def status(self, text: str, fraction: float | None) -> None:
        """Long work, such as a download."""

    def event(self, event: Event) -> None:
        """An event has been logged."""

    def before_request(self) -> None:
        """May wait, to keep to a rate limit, or raise Stopped."""

    def rate_limited(self, seconds: float) -> None:
        """A server asked for a pause."""
