"""Answers the steps of an unfinished turn from the log. A step that is not found there is taken anew."""

from typing import Any

from camel_core.log.events import Call, Event
from camel_core.log.sent import key_of, what_was_sent
from camel_core.log.state import State


class Replay:
    def __init__(self, state: State) -> None:
        self._state = state
        self._unused = {step.seq for step in state.steps}

    def take(self, kind: Any, **fields: object) -> Any:
        """Uses up and returns the first logged step of this kind that has these values, or None."""
        for step in self._state.steps:
            is_candidate = step.seq in self._unused and isinstance(step, kind)
            if is_candidate and all(self._value(step, name) == value for name, value in fields.items()):
                self._unused.remove(step.seq)
                return step
        return None

    def _value(self, step: Event, name: str) -> object:
        """Returns a step's field. A call in format 1 has no key, so that is worked out from what was sent."""
        if name == "key" and isinstance(step, Call) and not step.key:
            return key_of(step.speaker, what_was_sent(self._state.events, step))
        return getattr(step, name)
