"""What each call was sent, kept as a difference so that the log grows in step with the run."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import Any

from camel_core.log.events import Call, Event, Message, Part, Sent

# The role and text of every message in a request.
SentMessages = list[tuple[str, str]]


def key_of(speaker: str, request: SentMessages) -> str:
    text = "\0".join([speaker, *chain.from_iterable(request)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def what_was_sent(events: Sequence[Event], call: Call) -> SentMessages:
    links = [call.sent]
    while links[-1].base is not None:
        base = events[links[-1].base]
        assert isinstance(base, Call)
        links.append(base.sent)
    request: SentMessages = []
    for sent in reversed(links):
        del request[sent.keep :]
        request += [(part.role, _text(events, part)) for part in sent.parts]
    return request


def _text(events: Sequence[Event], part: Part) -> str:
    return part.text if part.same_as is None else getattr(events[part.same_as], "text", "")


class SentWriter:
    """Writes each request against the same speaker's last one and the messages already logged."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self._seen = 0
        self._seq_of_text: dict[str, int] = {}
        self._last: dict[str, tuple[int, SentMessages]] = {}

    def write(self, speaker: str, request: SentMessages, options: dict[str, Any]) -> Sent:
        """The compact form of a request whose call will be the next event."""
        for event in self._events[self._seen :]:
            if isinstance(event, Message):
                self._seq_of_text[event.text] = event.seq
        self._seen = len(self._events)
        base, earlier = self._last.get(speaker, (None, []))
        pairs = enumerate(zip(earlier, request, strict=False))
        keep = next((index for index, (old, new) in pairs if old != new), min(len(earlier), len(request)))
        self._last[speaker] = (len(self._events), request)
        parts = [self._part(role, text) for role, text in request[keep:]]
        return Sent(base=base if keep else None, keep=keep, parts=parts, options=options)

    def _part(self, role: str, text: str) -> Part:
        seq = self._seq_of_text.get(text)
        return Part(role=role, text=text) if seq is None else Part(role=role, same_as=seq)
