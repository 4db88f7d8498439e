"""Notes to the agents, and taking a role over."""

import streamlit as st

from camel_core.log.events import Note, Takeover
from camel_core.log.fields import checked_text
from camel_core.log.specs import RolePlaySpec, SceneSpec
from camel_core.log.transcript import Transcript
from pages.shell import launching, session
from pages.shell.drafts import draft_key, mark_sent
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar


def offer_to_step_in(transcript: Transcript, sidebar: Sidebar) -> None:
    with st.popover("Step in", icon=":material/front_hand:", key="step-in"), plain_errors():
        _offer_a_note(transcript)
        if isinstance(transcript.spec, RolePlaySpec | SceneSpec):
            _offer_the_seats(transcript, sidebar)


def _offer_a_note(transcript: Transcript) -> None:
    roles, draft = transcript.spec.told, f"note-{transcript.id}"
    with st.form("note", border=False):
        text = st.text_area("A note to the agents", placeholder="Keep it under $500.", key=draft_key(draft))
        everyone = "Both" if len(roles) == 2 else "All"
        to = st.radio(
            "To", ["", *roles], format_func=lambda name: literal(roles.get(name, everyone)), horizontal=True
        )
        if st.form_submit_button("Send note"):
            note = Note(to=[to] if to else list(roles), text=checked_text(text, "note"))
            session.store().post(transcript.id, note)
            mark_sent(draft)
            st.rerun()


def _offer_the_seats(transcript: Transcript, sidebar: Sidebar) -> None:
    store = session.store()
    sent = store.inbox(transcript.id).values()
    asked = {event.speaker: event.taken for event in sent if isinstance(event, Takeover)}
    for speaker, role in transcript.spec.told.items():
        taken = asked.get(speaker, speaker in transcript.taken_over)
        who = role if role == speaker else f"the {role}"
        if st.button(literal(f"{'Hand back' if taken else 'Take over as'} {who}"), key=f"take-{speaker}"):
            swap = Takeover(speaker=speaker, taken=not taken)
            if transcript.question:  # nothing would take it in
                launching.resume(transcript, sidebar.going_on(), sending=swap)
            store.post(transcript.id, swap)
            st.rerun()
