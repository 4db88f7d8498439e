"""Each call's request, stored as a difference from the last so that the log grows linearly."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import Any

from camel_core.log.events import Call, Event, Message, Part, Sent

# The role and text of every message in a request.
SentMessages = list[tuple[str, str]]


def key_of(speaker: str, request: SentMessages) -> str:
    """Returns a hash of a request, by which an unfinished turn finds its call again."""
    text = "\0".join([speaker, *chain.from_iterable(request)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def what_was_sent(events: Sequence[Event], call: Call) -> SentMessages:
    """Rebuilds a call's whole request from the differences in the log."""
    differences = [call.sent]
    while differences[-1].base is not None:
        base = events[differences[-1].base]
        assert isinstance(base, Call)
        differences.append(base.sent)
    request: SentMessages = []
    for sent in reversed(differences):
        del request[sent.keep :]
        request += [(part.role, _text(events, part)) for part in sent.parts]
    return request


def _text(events: Sequence[Event], part: Part) -> str:
    return part.text if part.same_as is None else getattr(events[part.same_as], "text", "")


class SentWriter:
    """Compresses each request to its difference from the speaker's last, with references to messages."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self._seen = 0
        self._seq_of_text: dict[str, int] = {}
        self._last: dict[str, tuple[int, SentMessages]] = {}

    def write(self, speaker: str, request: SentMessages, options: dict[str, Any]) -> Sent:
        """Returns the compact form of a request whose call will be the next event."""
        for event in self._events[self._seen :]:
            if isinstance(event, Message):
                self._seq_of_text[event.text] = event.seq
        self._seen = len(self._events)
        base, earlier = self._last.get(speaker, (None, []))
        keep = 0
        while keep < min(len(earlier), len(request)) and earlier[keep] == request[keep]:
            keep += 1
        self._last[speaker] = (len(self._events), request)
        parts = []
        for role, text in request[keep:]:
            seq = self._seq_of_text.get(text)
            parts.append(Part(role=role, text=text) if seq is None else Part(role=role, same_as=seq))
        return Sent(base=base if keep else None, keep=keep, parts=parts, options=options)
