"""A run as blocks of HTML, kept up to date while it goes on."""

import threading
import time
from collections.abc import Callable
from html import escape
from typing import Any

from camel_core.engine import live
from camel_core.exchange import bubbles
from camel_core.log.transcript import Transcript
from camel_core.log.wording import totals
from camel_core.store.runs import Store

# A page's own blocks, drawn after the messages.
Blocks = Callable[[Transcript], list[str]]

POLL_SECONDS = 0.12


class Feed:
    def __init__(self, store: Store, seen: Transcript, extra: Blocks) -> None:
        self._store = store
        self._transcript = Transcript(seen.id, seen.spec, seen.events, seen.created)
        self._extra = extra
        self._settled = [bubbles.task_card(seen)]
        self._lock = threading.Lock()

    def update(self, start: int = 0) -> dict[str, Any]:
        """For a browser that has the first `start` blocks that can no longer change."""
        with self._lock:
            transcript, settled = self._transcript, self._settled
            # Read before the log, so that a reply cannot vanish between the two.
            state = live.of(transcript.id)
            writing, events_seen = (state.writing, state.events_seen) if state else ({}, 0)
            is_current = state and not state.error and events_seen == len(transcript.events)
            if not (transcript.ending or is_current):
                self._store.catch_up(transcript)
            items = [item for item in transcript.items[len(settled) - 1 :] if item is not transcript.ending]
            settled += [bubbles.item_html(item, actions=True) for item in items]
            if transcript.ending or transcript.last_message_seq >= events_seen:
                writing = {}
            start = min(start, len(settled))
            changing = [*_in_progress(writing), *self._extra(transcript), *_status(transcript, state)]
            return {
                "moment": time.time(),
                "start": start,
                "settled": len(settled),
                "blocks": settled[start:] + changing,
                "ended": bool(transcript.ending),
                # All tabs share one interpreter, so they ask less often as runs are added.
                "wait": POLL_SECONDS * max(1, live.count() / 2),
            }


def _in_progress(writing: dict[int, live.Writing]) -> list[str]:
    drafts = [writing[slot] for slot in sorted(writing)]
    texts = [(draft.speech, draft.thoughts) for draft in drafts]
    return [bubbles.writing_bubble(first.speaker, first.role, texts) for first in drafts[:1]]


def _status(transcript: Transcript, state: live.Live | None) -> list[str]:
    blocks = [bubbles.checklist_card(transcript.checklist)] if transcript.checklist else []
    if transcript.ending and not transcript.question:
        blocks += [bubbles.result_card(transcript), bubbles.item_html(transcript.ending, last=True)]
    if not transcript.ending and not (state and state.writing):
        text, fraction = (state and state.progress) or ("Working", None)
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        blocks.append(f'<p class="notice" role="status">{escape(text)}…<br><progress{value}></progress></p>')
    spec = transcript.spec
    parts = [f"{spec.turn_name.title()} {transcript.turns} of {spec.turns}"] if transcript.turns else []
    if transcript.seconds:
        parts.append(totals(transcript))
        parts += ["cost unknown"] if transcript.cost is None else []
    return [*blocks, f'<p class="notice">{" · ".join(parts)}</p>']
