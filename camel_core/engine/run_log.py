"""Where the engine keeps a run's events and hears from the person. This one is in memory."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from camel_core.log.events import Event, Logged, Steering

Signal = Literal["stop", "pause"]
AnyEvent = TypeVar("AnyEvent", bound=Logged)


class RunLog:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = list(events)
        self.inbox: list[Steering] = []
        self.signalled: Signal | None = None

    def append(self, event: AnyEvent) -> AnyEvent:
        numbered = event.model_copy(update={"seq": len(self.events)})
        self._keep(numbered)  # type: ignore[arg-type]
        return numbered

    def _keep(self, event: Event) -> None:
        self.events.append(event)

    def take_inbox(self) -> list[Steering]:
        """Moves what the person has sent into the log."""
        waiting, self.inbox = self.inbox, []
        return [self.append(event) for event in waiting]

    def signal(self) -> Signal | None:
        return self.signalled
