"""What can be done with one message: edit it, make it again, branch there, or see what was sent."""

from collections.abc import Sequence

import streamlit as st

from camel_core.engine import branching
from camel_core.log.events import Event
from camel_core.log.fields import changed
from camel_core.log.model_choice import Models
from camel_core.log.sent import what_was_sent
from camel_core.log.specs import Spec
from camel_core.log.transcript import Entry, Transcript
from pages.run.controls import consented
from pages.shell import session
from pages.shell.notices import literal, plain_errors


def _close() -> None:
    st.session_state.pop("open_message", None)


@st.dialog("Message options", width="medium", on_dismiss=_close)
def show_message_options(transcript: Transcript, number: int, models: Models | None) -> None:
    if not 1 <= number <= len(transcript.entries):
        _close()
        st.rerun()
    entry = transcript.entries[number - 1]
    change, sent = st.tabs([f"Change message {number}", "What the model was sent"])
    with sent:
        _show_sent(transcript, entry)
    with change, plain_errors():
        _offer_branches(transcript, entry, models)


def _offer_branches(transcript: Transcript, entry: Entry, models: Models | None) -> None:
    assert entry.message
    number, spec = entry.number, consented(transcript, ask=False)

    def branch(events: Sequence[Event], spec: Spec) -> None:
        session.start(spec, events, parent=transcript.id, branched_at=number)

    st.caption("Each of these starts a branch. The original stays as it is.")
    text = st.text_area("Text", entry.message.text, height=220, key=f"edit-{transcript.id}-{number}")
    if models and models != spec.models and st.toggle("Use the sidebar's model"):
        spec = changed(spec, models=models)
    with st.container(horizontal=True):
        if st.button("Save edit as a branch", type="primary"):
            branch(branching.up_to(transcript, number, text), spec)
        if entry.calls and st.button("Regenerate"):
            branch(branching.before(transcript, number), branching.reseeded(spec))
        if st.button("Branch from here"):
            branch(branching.up_to(transcript, number), branching.reseeded(spec))
        if st.button("Send to Reflection"):
            session.send_to_reflection(spec.task, text)
        for draft in range(len(entry.choice.drafts) if entry.choice else 0):
            if (
                entry.choice
                and draft != entry.choice.picked
                and st.button(f"Overrule: use draft {draft + 1}")
            ):
                branch(branching.overruled(transcript, number, draft), spec)


def _show_sent(transcript: Transcript, entry: Entry) -> None:
    if not entry.calls:
        st.write("No model was called for this message.")
        return
    labels = [
        f"Call {index} of {len(entry.calls)}: {call.role}, {call.model}"
        for index, call in enumerate(entry.calls, 1)
    ]
    call = entry.calls[labels.index(st.selectbox("Call", labels))]
    for role, text in what_was_sent(transcript.events, call):
        st.caption(literal(role))
        st.code(text, language=None, wrap_lines=True)
    st.caption("settings")
    st.json(call.sent.options)
    st.caption("reply, as written")
    st.code(call.text, language=None, wrap_lines=True)
