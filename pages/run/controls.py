"""The bar under a run. Each control appears only while it can do something."""

from functools import partial
from typing import Any

import streamlit as st

from camel_core.engine import runs
from camel_core.exchange.formats import FORMATS
from camel_core.exchange.markup import code_files
from camel_core.exchange.trust import awaiting_consent, with_consent
from camel_core.log.events import Note, Takeover
from camel_core.log.fields import MAX_TURNS, changed, checked_text
from camel_core.log.model_choice import Models
from camel_core.log.specs import QueueSpec, RolePlaySpec, Spec
from camel_core.log.transcript import Transcript
from pages.shell import session
from pages.shell.notices import download, literal, plain_errors

_GO_ON = dict.fromkeys(["turn_limit", "done", "budget"], "Continue")
_GO_ON |= dict.fromkeys(["stopped", "interrupted"], "Resume")


def show_controls(transcript: Transcript, models: Models | None) -> None:
    spec = consented(transcript)
    with st.container(horizontal=True, vertical_alignment="center"):
        if transcript.ending is None:
            _while_running(transcript)
        elif not transcript.question:
            _go_on(transcript, spec, models)
        if spec.seats:
            _steer(transcript, spec)
        _export(transcript)
        if transcript.ending and isinstance(spec, RolePlaySpec | QueueSpec) and transcript.turns:
            _take_further(transcript, spec)


def _take_further(transcript: Transcript, spec: RolePlaySpec | QueueSpec) -> None:
    if not (isinstance(spec, RolePlaySpec) or transcript.result):
        return
    with st.popover("More"), plain_errors():
        if isinstance(spec, RolePlaySpec) and st.button("Compare with one call", width="stretch"):
            session.start(runs.comparison(transcript, spec), parent=transcript.id)
        if transcript.result and st.button("Send the result to Reflection", width="stretch"):
            session.send_to_reflection(spec.task, transcript.result)


def consented(transcript: Transcript, ask: bool = True) -> Spec:
    """The run's spec, freed to do what its file asks once the person has ticked the box."""
    key = f"trust-{transcript.id}"
    if ask and (risks := awaiting_consent(transcript.spec)):
        st.checkbox(literal(f"This run came from a file. Allow it to {' and '.join(risks)}."), key=key)
    return with_consent(transcript.spec) if st.session_state.get(key) else transcript.spec


def _while_running(transcript: Transcript) -> None:
    store = session.store()
    stop = partial(store.send_signal, transcript.id, "stop")
    st.button("Stop", icon=":material/stop:", type="primary", on_click=stop)
    if st.button("Pause", icon=":material/pause:", help="Stops when this message is finished."):
        store.send_signal(transcript.id, "pause")
        st.toast("Pausing after this message.")


def _go_on(transcript: Transcript, spec: Spec, models: Models | None) -> None:
    reason = transcript.stop_reason
    if reason == "done" and not spec.can_continue:
        return
    changes = _raised_limits(transcript, spec)
    label = _GO_ON.get(reason or "", "Try again")
    pressed = st.button(
        label, icon=":material/play_arrow:", type="secondary" if reason == "done" else "primary"
    )
    one_message = reason == "stopped" and st.button("One message", icon=":material/skip_next:")
    if models and models != spec.models and reason != "done" and st.button("Use the sidebar's model"):
        pressed, changes["models"] = True, models
    if pressed or one_message:
        session.resume(transcript, changed(spec, **changes), one_message=one_message)


def _raised_limits(transcript: Transcript, spec: Spec) -> dict[str, Any]:
    if transcript.stop_reason == "budget":
        st.caption("Continuing doubles the budget.", width="content")
        spent = {"token_budget": transcript.usage.total, "cost_budget": transcript.known_cost}
        return {name: 2 * max(limit, spent[name]) for name in spent if (limit := getattr(spec, name))}
    if spec.pattern == "act":  # a role's own file sets its steps
        return {}
    if transcript.stop_reason == "turn_limit" or (
        transcript.stop_reason == "done" and transcript.turns >= spec.turns
    ):
        more = st.selectbox(
            f"More {spec.turn_name}s",
            [1, 3, 5, 10, 25],
            1,
            f"+{{}} {spec.turn_name}s".format,
            label_visibility="collapsed",
            width=125,
        )
        return {"turns": min(spec.turns + more, MAX_TURNS)}
    return {}


def _steer(transcript: Transcript, spec: Spec) -> None:
    store, roles = session.store(), spec.seats
    with st.popover("Step in", icon=":material/front_hand:", key="step-in"), plain_errors():
        with st.form("note", clear_on_submit=True, border=False):
            text = st.text_area("A note to the agents", placeholder="Keep it under $500.")
            to = st.radio(
                "To",
                ["both", *roles],
                format_func=lambda name: literal(roles.get(name, "Both")),
                horizontal=True,
            )
            if st.form_submit_button("Send note"):
                store.post(
                    transcript.id,
                    Note(to=list(roles) if to == "both" else [to], text=checked_text(text, "note")),
                )
                st.toast("The note is taken in before the next message.")
        if isinstance(spec, RolePlaySpec):
            sent = store.inbox(transcript.id).values()
            asked = {event.speaker: event.taken for event in sent if isinstance(event, Takeover)}
            for speaker, role in roles.items():
                taken = asked.get(speaker, speaker in transcript.taken_over)
                label = literal(f"{'Hand back' if taken else 'Take over as'} the {role}")
                if st.button(label, key=f"take-{speaker}"):
                    swap = Takeover(speaker=speaker, taken=not taken)
                    if transcript.question:  # nothing would take it in
                        session.resume(transcript, spec, sending=swap)
                    store.post(transcript.id, swap)
                    st.rerun()


def _export(transcript: Transcript) -> None:
    store, run_id = session.store(), transcript.id
    with st.popover("Download", icon=":material/download:"):
        for extension, kind in FORMATS.items():

            def write(extension: str = extension) -> str:
                return FORMATS[extension].write(store.load(run_id))

            download(kind.title, write, f"camel-{run_id}.{extension}", kind.mime, width="stretch")
        for file in code_files(transcript.result or ""):
            download(file.name, file.code, file.name, "text/plain", icon=":material/code:", width="stretch")
