"""Taking a role over, and notes that not everyone is to hear."""

from functools import partial

import streamlit as st

from camel_core.log.events import Note, Takeover
from camel_core.log.fields import MAX_TURNS, checked_text
from camel_core.log.specs import RolePlaySpec, SceneSpec
from camel_core.log.transcript import Transcript
from pages.shell import launching, session
from pages.shell.drafts import draft_key, mark_sent
from pages.shell.notices import literal, plain_errors


def step_in_menu(transcript: Transcript) -> None:
    with st.popover("Step in", icon=":material/front_hand:", key="step-in"), plain_errors():
        if isinstance(transcript.spec, RolePlaySpec | SceneSpec):
            _takeover_buttons(transcript)
        if not transcript.requirements:  # a guided run's planner reads every note
            _note_form(transcript)


def _note_form(transcript: Transcript) -> None:
    """Draws the form for a note that only the chosen role reads."""
    roles, draft = transcript.spec.note_recipients, f"note-{transcript.id}"
    with st.form("note", border=False):
        text = st.text_area("A private note", placeholder="Keep it under $500.", key=draft_key(draft))
        # In a scene the chat box speaks aloud, so a direction to the whole cast goes here too.
        titles = roles | {"": "Each of them"} if transcript.spec.pattern == "scene" else roles
        to = st.radio("To", titles, format_func=lambda name: literal(titles[name]), horizontal=True)
        if st.form_submit_button("Send note"):
            note = Note(to=[to] if to else list(roles), text=checked_text(text, "note"))
            if transcript.spec.pattern != "scene":  # launching.send never returns
                launching.send(transcript, note, then=partial(mark_sent, draft))
            session.store().post(transcript.id, note)
            mark_sent(draft)
            st.rerun()


def _takeover_buttons(transcript: Transcript) -> None:
    """Draws a button for each role, by which the person takes it over or hands it back.

    The change goes to the run's inbox, unless `launching.resume`, which never returns, sends it first.
    """
    store = session.store()
    inbox = store.inbox(transcript.id).values()
    pending = {event.speaker: event.taken for event in inbox if isinstance(event, Takeover)}
    for speaker, role in transcript.spec.note_recipients.items():
        taken = pending.get(speaker, speaker in transcript.taken_over)
        who = role if role == speaker else f"the {role}"
        if st.button(literal(f"{'Hand back' if taken else 'Take over as'} {who}"), key=f"take-{speaker}"):
            swap = Takeover(speaker=speaker, taken=not taken)
            if transcript.question:  # a run that waits does not read its inbox
                launching.resume(transcript, sending=swap)
            is_guided = bool(transcript.requirements)
            if transcript.ending and swap.taken and not is_guided:  # resume, up to the person's turn
                turns = min(max(transcript.spec.turns, transcript.turns + 1), MAX_TURNS)
                launching.resume(transcript, transcript.spec.but(turns=turns), sending=swap)
            store.post(transcript.id, swap)
            st.rerun()
