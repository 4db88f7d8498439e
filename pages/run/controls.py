"""The bar under a run. Each control appears only while it can do something."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from camel_core.engine import runs
from camel_core.log.events import Answer, Call
from camel_core.log.fields import MAX_TURNS
from camel_core.log.specs import QueueSpec, RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.store.spending import tokens_spent
from pages.run.downloads import offer_downloads
from pages.run.judging import offer_to_judge
from pages.run.stepping_in import offer_to_step_in
from pages.shell import launching, session
from pages.shell.notices import plain_errors
from pages.shell.sidebar import Sidebar, show_what_changes

_GO_ON = dict.fromkeys(["turn_limit", "done", "incomplete", "budget"], "Continue")
_GO_ON |= dict.fromkeys(["stopped", "interrupted"], "Resume")
_GO_ON_AT_ONCE = "go on at once"


def show_controls(transcript: Transcript, sidebar: Sidebar) -> None:
    spec = transcript.spec
    with st.container():
        if transcript.ending:
            show_what_changes(sidebar)
    # Each has a place of its own, so that an open one stays open when the run ends.
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            if transcript.ending is None:
                _while_running(transcript, sidebar)
            elif not transcript.question:
                _go_on(transcript, sidebar)
            elif transcript.question.speaker and st.button(transcript.question.options[0]):
                launching.resume(transcript, sidebar.going_on(), answer=Answer(picked=0))
        if spec.told:
            offer_to_step_in(transcript, sidebar)
        offer_downloads(transcript)
        if transcript.ending and transcript.messages and not transcript.question:
            offer_to_judge(transcript, sidebar)
        if transcript.ending and isinstance(spec, RolePlaySpec | QueueSpec) and transcript.turns:
            _take_further(transcript, sidebar)


def _take_further(transcript: Transcript, sidebar: Sidebar) -> None:
    spec = transcript.spec
    if not (isinstance(spec, RolePlaySpec) or transcript.result):
        return
    with st.popover("More"), plain_errors():
        if isinstance(spec, RolePlaySpec) and st.button("Compare with one call", width="stretch"):
            launching.start(runs.comparison(transcript, sidebar.going_on()), parent=transcript.id)
        if transcript.result and st.button("Send the result to Reflection", width="stretch"):
            session.send_to_reflection(spec.task, transcript.result)


def _while_running(transcript: Transcript, sidebar: Sidebar) -> None:
    store = session.store()
    changes, spec = sidebar.changes(), transcript.spec
    now_asked = set(changes.get("approve", ())) - set(getattr(spec, "approve", ()))
    if now_asked or ("allow" in changes and set(getattr(spec, "allow", ())) - set(changes["allow"])):
        # A run's settings change only while it rests, and the next call must not slip through.
        if not store.signal(transcript.id):
            st.session_state[_GO_ON_AT_ONCE] = transcript.id
        store.send_signal(transcript.id, "stop")
    signal, send = store.signal(transcript.id), partial(store.send_signal, transcript.id)
    st.button(
        "Stop",
        icon=":material/stop:",
        type="primary",
        on_click=send,
        args=("stop",),
        disabled=signal == "stop",
    )
    hint = "Stops when this message is finished."
    st.button(
        "Pause", icon=":material/pause:", help=hint, on_click=send, args=("pause",), disabled=bool(signal)
    )


def _go_on(transcript: Transcript, sidebar: Sidebar) -> None:
    reason = transcript.stop_reason
    at_once = st.session_state.pop(_GO_ON_AT_ONCE, None) == transcript.id and reason == "stopped"
    if reason == "done" and not transcript.spec.can_continue:
        return
    limits = _raised_limits(transcript, sidebar.changes())
    label = _GO_ON.get(reason or "", "Try again")
    pressed = st.button(
        label, icon=":material/play_arrow:", type="secondary" if reason == "done" else "primary"
    )
    one_message = reason == "stopped" and st.button("One message", icon=":material/skip_next:")
    if pressed or one_message or at_once:
        launching.resume(transcript, sidebar.going_on(**limits), one_message=one_message)


def _raised_limits(transcript: Transcript, changed: Collection[str]) -> dict[str, Any]:
    """Unless the person has `changed` them in the sidebar."""
    spec = transcript.spec
    if transcript.stop_reason == "budget" and {"token_budget", "cost_budget"}.isdisjoint(changed):
        st.caption("Continuing doubles the budget.", width="content")
        calls = (event for event in transcript.events if isinstance(event, Call))
        tokens = sum(tokens_spent(call, lambda: transcript.events) for call in calls)
        spent = {"token_budget": tokens, "cost_budget": transcript.known_cost}
        return {name: 2 * max(limit, spent[name]) for name in spent if (limit := getattr(spec, name))}
    if spec.pattern == "act" or "turns" in changed:  # a role's own file sets its steps
        return {}
    if transcript.stop_reason == "turn_limit" or (
        transcript.stop_reason in ("done", "incomplete") and transcript.turns >= spec.turns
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
