"""What can be done with one message: edit it, make it again, branch there, or see what was sent."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from camel_core.engine import branching
from camel_core.log.events import Event
from camel_core.log.sent import what_was_sent
from camel_core.log.transcript import Entry, Transcript
from pages.shell import dialogs, launching, session
from pages.shell.drafts import confirm_discard, draft_key, is_edited, mark_sent
from pages.shell.notices import literal, plain_errors

_PARTS = {"system": "Its instructions", "human": "What it heard", "ai": "What it said", "tool": "From a tool"}


@st.dialog("Message options", width="medium", on_dismiss=dialogs.close)
def show_message_options(transcript: Transcript, number: int) -> None:
    """Fills the dialog for the message of this number, counted from 1. It closes if there is none."""
    if not 1 <= number <= len(transcript.entries):
        dialogs.close_and_rerun()
    entry = transcript.entries[number - 1]
    change, sent = st.tabs([f"Change message {number}", "What the model was sent"])
    with sent:
        _show_sent(transcript, entry)
    with change, plain_errors():
        _edit_form(transcript, entry)


def _edit_form(transcript: Transcript, entry: Entry) -> None:
    """Draws a message's text for editing, and the buttons that branch the run there."""
    assert entry.message
    number, original = entry.number, entry.message.text
    draft = f"edit-{transcript.id}-{number}"
    is_persons_line = entry.message.by_person and entry.message.turn and transcript.spec.pattern == "scene"

    def branch(events: Sequence[Event], reseeded: bool = False) -> None:
        spec = branching.reseeded(transcript.spec) if reseeded else transcript.spec
        launching.start(spec, events, partial(mark_sent, draft), parent=transcript.id, branched_at=number)

    st.caption("A change goes into a new branch, so the original stays. An unsaved edit is kept here.")
    with st.form(draft, border=False):
        text = st.text_area("Text", original, height=220, key=draft_key(draft))
        # Every button is drawn before any acts, as an error would leave out those after it.
        with st.container(horizontal=True):
            saves = st.form_submit_button("Save edit as a branch", type="primary")
            answers_again = is_persons_line and st.form_submit_button("Answer again")
            regenerates = entry.calls and not is_persons_line and st.form_submit_button("Regenerate")
            hint = "Goes on from this message, with your edit if you made one."
            branches = st.form_submit_button("Branch from here", help=hint)
            reflects = st.form_submit_button("Send to Reflection")
            overrules = {
                index: st.form_submit_button(f"Overrule: use draft {index + 1}")
                for index in _drafts_not_picked(entry)
            }
            st.form_submit_button("Undo my edit", type="tertiary", on_click=mark_sent, args=(draft,))
        if saves:
            branch(branching.up_to(transcript, number, text))
        if answers_again and confirm_discard(text, original, "answer again"):
            branch(branching.before(transcript, number))
        if regenerates and confirm_discard(text, original, "regenerate"):
            with_notes = session.store().load_to_export(transcript.id)
            branch(branching.before(with_notes, number), reseeded=True)
        if branches:
            edit = text if is_edited(text, original) else None
            branch(branching.up_to(transcript, number, edit), reseeded=True)
        if reflects:
            session.send_to_reflection(transcript.spec.task, text)
        for index, is_pressed in overrules.items():
            if is_pressed and confirm_discard(text, original, f"draft {index}"):
                branch(branching.overruled(transcript, number, index))


def _drafts_not_picked(entry: Entry) -> list[int]:
    """Returns the positions of the drafts that a critic passed over for this message."""
    if not entry.choice:
        return []
    return [index for index in range(len(entry.choice.drafts)) if index != entry.choice.picked]


def _show_sent(transcript: Transcript, entry: Entry) -> None:
    """Shows the request and the reply of one of the model calls behind a message."""
    if not entry.calls:
        st.write("No model was called for this message.")
        return
    labels = [
        f"Call {index} of {len(entry.calls)}: {call.role}, {call.model}"
        for index, call in enumerate(entry.calls, 1)
    ]
    call = entry.calls[labels.index(st.selectbox("Call", labels))]
    for role, text in what_was_sent(transcript.events, call):
        st.caption(literal(_PARTS.get(role, role)))
        st.code(text, language=None, wrap_lines=True)
    st.caption("Its settings")
    st.json(call.sent.options)
    st.caption("Its reply, as written")
    st.code(call.text, language=None, wrap_lines=True)
