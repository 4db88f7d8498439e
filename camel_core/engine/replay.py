"""Answers a restarted pattern from its log, until the log runs out."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from camel_core.errors import StudioError
from camel_core.log.events import Event, is_aside


class Replay:
    def __init__(self, events: Iterable[Event]) -> None:
        self._left = deque(event for event in events if not is_aside(event))

    def __bool__(self) -> bool:
        return bool(self._left)

    def take_if(self, kind: Any, **fields: object) -> Any:
        """The next event if it is of this kind and has these values, else None."""
        head = self._left[0] if self._left else None
        if isinstance(head, kind) and all(
            getattr(head, name, value) == value for name, value in fields.items()
        ):
            return self._left.popleft()
        return None

    def take(self, kind: Any, **fields: object) -> Any:
        """The next event, which must be of this kind. None once the log has run out."""
        if not self._left:
            return None
        if event := self.take_if(kind, **fields):
            return event
        raise StudioError(
            f"This run's settings do not match its log at event {self._left[0].seq}. "
            "A run may change its models "
            "and raise its limits, but nothing else: start a new run, or branch from an earlier message."
        )
