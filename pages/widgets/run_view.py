"""A run of any pattern, live while it goes on, with the controls that fit its state."""

from collections.abc import Callable
from html import escape
from itertools import chain

import streamlit as st

from camel_core.errors import InputError
from camel_core.exchange import bubbles
from camel_core.record.model_choice import Models
from camel_core.record.transcript import Transcript
from camel_core.record.wording import figures
from camel_core.runs import live
from pages.widgets import session
from pages.widgets.blocks import show_blocks
from pages.widgets.branches import show_branches
from pages.widgets.message_options import show_message_options
from pages.widgets.notices import literal, plain_errors
from pages.widgets.question import show_question
from pages.widgets.run_controls import show_controls

# A page's own blocks, drawn after the messages on every tick.
Blocks = Callable[[Transcript], list[str]]

TICK_SECONDS = 0.12
# Ticks may be merged on their way, so each one repeats a few settled blocks.
OVERLAP = 3


def show_run(page: str, models: Models | None, extra: Blocks = lambda _: []) -> Transcript | None:
    """Draws the page's run, if it has one. `models` is the sidebar's choice, to go on with if wanted."""
    run_id = session.current_run(page)
    if not run_id:
        return None
    try:
        transcript = session.transcript_of(run_id)
    except InputError as error:
        session.forget_run(page)
        st.warning(literal(str(error)))
        return None
    if (state := live.of(run_id)) and state.error:
        st.error(literal(state.error))
    running = transcript.ending is None
    with st.container():
        show_branches(transcript)
    _follow(transcript, running, extra)
    if transcript.question and not running:
        show_question(transcript, transcript.question)
    with st.bottom, plain_errors():
        show_controls(transcript, models)
    if number := st.session_state.get("open_message"):
        show_message_options(transcript, number, models)
    return transcript


def _follow(first_seen: Transcript, running: bool, extra: Blocks) -> None:
    settled = [bubbles.task_card(first_seen)]
    drawn = 0
    # Every open tab's ticks share one interpreter, so they slow down as runs are added.
    tick = TICK_SECONDS * max(1, live.count() / 3)

    @st.fragment(run_every=tick if running else None)
    def draw() -> None:
        nonlocal drawn
        # Read before the log, so that a reply cannot vanish between the two.
        state = live.of(first_seen.id)
        writing, spoken = (state.writing, state.events_seen) if state else ({}, 0)
        transcript = session.transcript_of(first_seen.id) if drawn else first_seen
        if running != (transcript.ending is None):
            st.rerun()
        items = [item for item in transcript.items[len(settled) - 1 :] if item is not transcript.ending]
        settled.extend(bubbles.item_html(item, actions=True) for item in items)
        if transcript.last_message_seq >= spoken:
            writing = {}
        start = max(0, drawn - OVERLAP)
        blocks = list(
            chain(
                settled[start:],
                _in_progress(transcript, writing),
                extra(transcript),
                _status(transcript, state),
            )
        )
        clicked = show_blocks(
            blocks, f"run-{transcript.id}", start=start, live=running, version=len(transcript.events)
        )
        drawn = len(settled)
        if clicked.message:
            st.session_state["open_message"] = clicked.message
        if clicked.message or clicked.behind:
            st.rerun()

    draw()


def _in_progress(transcript: Transcript, writing: dict[int, live.Writing]) -> list[str]:
    drafts = [writing[slot] for slot in sorted(writing)]
    if not drafts or transcript.ending:
        return []
    return [
        bubbles.writing_bubble(
            drafts[0].speaker, drafts[0].role, [(one.speech, one.thoughts) for one in drafts]
        )
    ]


def _status(transcript: Transcript, state: live.Live | None) -> list[str]:
    blocks = [bubbles.checklist_card(transcript.checklist)] if transcript.checklist else []
    if transcript.ending and not transcript.question:
        blocks += [bubbles.result_card(transcript), bubbles.item_html(transcript.ending, last=True)]
    if not transcript.ending and not (state and state.writing):
        text, fraction = (state and state.progress) or ("Working", None)
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        blocks.append(f'<p class="notice" role="status">{escape(text)}…<br><progress{value}></progress></p>')
    parts = (
        [f"{transcript.spec.turn_name.title()} {transcript.turns} of {transcript.spec.turns}"]
        if transcript.turns
        else []
    )
    if transcript.seconds:
        parts.append(figures(transcript.usage, transcript.seconds, transcript.cost))
        parts += ["cost unknown"] if transcript.cost is None else []
    return [*blocks, f'<p class="notice">{" · ".join(parts)}</p>']
