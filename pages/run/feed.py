"""A run as blocks of HTML, kept up to date while it goes on."""

import threading
import time
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from camel_core.engine import live
from camel_core.exchange import bubbles
from camel_core.exchange.markup import code_files
from camel_core.log.events import Ended, Note, Steering
from camel_core.log.transcript import Transcript
from camel_core.log.wording import event_line, plain_name, speaker_phrase, totals
from camel_core.store.runs import Signal, Store
from pages.run.panel import changes_panel, has_panel, panel

# A page's own blocks, drawn after the messages.
Blocks = Callable[[Transcript], list[str]]

POLL_SECONDS = 0.12


class Feed:
    """Turns a run into blocks of HTML. Settled blocks, which can no longer change, are made only once."""

    def __init__(self, store: Store, transcript: Transcript, extra: Blocks) -> None:
        self._store = store
        self._transcript = Transcript(transcript.id, transcript.spec, transcript.events, transcript.created)
        self._extra = extra
        self._settled = [bubbles.task_card(transcript)]
        self._lock = threading.Lock()
        # Sending a note or a signal reruns the page, which makes a new feed.
        self._inbox = store.inbox(transcript.id)
        self._signal = store.signal(transcript.id)

    def update(self, start: int = 0, panel_version: int = 0) -> dict[str, Any]:
        """Returns what the browser lacks: the new blocks, and the panel if it has changed.

        The browser has `start` settled blocks already. The blocks that can still change are always sent.
        """
        with self._lock:
            transcript, settled = self._transcript, self._settled
            # Read before the log, so that a reply cannot vanish between the two.
            state = live.of(transcript.id)
            writing, events_seen = (state.writing, state.events_seen) if state else ({}, 0)
            is_current = state and not state.error and events_seen == len(transcript.events)
            if not (transcript.ending or is_current):
                self._store.catch_up(transcript)
            items_drawn = len(settled) - 1  # the first block is the task's card
            items = [item for item in transcript.items[items_drawn:] if item is not transcript.ending]
            cast = bubbles.cast_of(transcript)
            settled += [bubbles.item_html(item, cast, actions=True) for item in items]
            if transcript.ending or transcript.last_message_seq >= events_seen:
                writing = {}  # it is out of date, as the log has moved on
            if self._inbox:
                self._inbox = self._store.inbox(transcript.id)
            changing = [
                *_writing_bubbles(writing, cast),
                *self._extra(transcript),
                *_pending_notes(transcript, self._inbox.values()),
                *_footer_blocks(transcript, state, self._signal),
            ]
            start = min(start, len(settled))
            return {
                "moment": time.time(),
                "start": start,
                "settled": len(settled),
                "blocks": settled[start:] + changing,
                "panel": _panel_if_changed(transcript, panel_version),
                "ended": bool(transcript.ending),
                # All tabs share one interpreter, so they ask less often as runs are added.
                "wait": POLL_SECONDS * max(1, live.count() / 2),
            }


def _panel_if_changed(transcript: Transcript, version: int) -> dict[str, Any] | None:
    """Returns the panel if it has changed since `version`, the number of events that it was made from."""
    is_stale = not version or transcript.ending or any(map(changes_panel, transcript.events[version:]))
    if not (has_panel(transcript) and is_stale):
        return None
    return panel(transcript) | {"version": len(transcript.events)}


def _writing_bubbles(writing: dict[int, live.Writing], cast: list[str]) -> list[str]:
    """Returns a bubble for each speaker who is writing now, with all of that speaker's drafts."""
    drafts: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for _, draft in sorted(writing.items()):
        drafts.setdefault((draft.speaker, draft.role), []).append((draft.speech, draft.thoughts))
    return [bubbles.writing_bubble(*who, texts, cast) for who, texts in drafts.items()]


def _pending_notes(transcript: Transcript, inbox: Iterable[Steering]) -> list[str]:
    """Returns a notice for each note of the person's that no agent has read yet."""
    when = "when the run goes on" if transcript.ending else "before the next message"
    notes = [event for event in inbox if isinstance(event, Note)]
    lines = [f"{event_line(note)} (Taken in {when}.)" for note in notes if note.to]
    if not transcript.spec.listeners:  # the person's messages are chat messages, with no recipient
        texts = transcript.notes.get("human", []) + [note.text for note in notes if not note.to]
        lines += [f"You wrote: {text} (It will be heard {when}.)" for text in dict.fromkeys(texts)]
    recipients = [seat for seat in transcript.spec.seats if transcript.notes.get(seat)]
    # A guided run ends only once its planner has read every note, even one that needs no reply.
    planner_has_read_all = transcript.requirements and isinstance(transcript.ending, Ended)
    if transcript.ending and recipients and not planner_has_read_all:
        who = " and ".join(map(speaker_phrase, recipients))
        lines.append(f"{who[0].upper()}{who[1:]} will hear your last note {when}.")
    return [f'<p class="notice">{escape(line)}</p>' for line in lines]


def _progress_bar(transcript: Transcript, state: live.Live | None, signal: Signal | None) -> str:
    """Returns a progress bar that says what the run is doing, or "" while a reply streams in."""
    tool = transcript.running_tool and transcript.running_tool.tool
    text = f"Running: {plain_name(tool)}" if tool else "Working"
    fraction = None
    if state and state.progress:
        text, fraction = state.progress
    if signal == "pause":
        text = "Pausing after this message"
    elif signal:
        text = f"Stopping as soon as {tool} has finished" if tool else "Stopping"
    elif state and state.writing and not (tool or state.progress):
        return ""
    value = "" if fraction is None else f' value="{fraction:.3f}"'
    return f'<p class="notice" role="status">{escape(text)}…<br><progress{value}></progress></p>'


def _copy_buttons(result: str | None) -> str:
    """Returns the buttons that copy the result and its code. transcript.js has their texts."""
    if not result:
        return ""
    kinds = ["result", "code"] if any(code_files(result)) else ["result"]
    buttons = "".join(f'<button data-copy="{kind}">Copy the {kind}</button>' for kind in kinds)
    return f'<div class="copies">{buttons}</div>'


def _footer_blocks(transcript: Transcript, state: live.Live | None, signal: Signal | None) -> list[str]:
    """Returns the blocks under the messages: checklist, brief, progress or ending, verdicts and totals."""
    blocks = [bubbles.checklist_card(transcript.checklist)] if transcript.checklist else []
    if not isinstance(transcript.ending, Ended):
        blocks.append(bubbles.brief_card(transcript))
    if not transcript.ending:
        blocks.append(_progress_bar(transcript, state, signal))
    elif not transcript.question:
        if not has_panel(transcript):
            blocks += [bubbles.result_card(transcript), _copy_buttons(transcript.result)]
        blocks.append(bubbles.item_html(transcript.ending, last=True))
    return [*blocks, bubbles.grades_card(transcript.judged), _totals_line(transcript)]


def _totals_line(transcript: Transcript) -> str:
    """Returns the notice with the run's turn, time, tokens and cost."""
    spec = transcript.spec
    limit = f" of {spec.turns}" if transcript.turns <= spec.turns else ""  # a follow-up may go past it
    parts = [f"{spec.turn_name.title()} {transcript.turns}{limit}"] if transcript.turns else []
    if transcript.seconds:
        parts.append(totals(transcript))
        if transcript.cost is None:
            parts.append("cost unknown")
    return f'<p class="notice">{" · ".join(parts)}</p>'
