"""The bar under a run. Each control appears only while it can do something."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from camel_core.engine import runs
from camel_core.errors import InputError
from camel_core.exchange.trust import awaiting_consent, with_consent
from camel_core.log.events import Answer, Call
from camel_core.log.fields import MAX_TURNS, changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import QueueSpec, RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.store.spending import tokens_spent
from camel_core.text import shorten
from pages.run.downloads import download_menu
from pages.run.judging import verdicts_menu
from pages.run.rehearsal import show_rehearsal_controls
from pages.run.settings import RESUME_AT_ONCE
from pages.run.stepping_in import step_in_menu
from pages.shell import dialogs, launching, session
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar

MORE_TURNS = 3
_RESUME_LABELS = dict.fromkeys(["turn_limit", "done", "incomplete", "budget"], "Continue")
_RESUME_LABELS |= dict.fromkeys(["stopped", "interrupted"], "Resume")


def show_controls(transcript: Transcript) -> None:
    """Draws the bar of buttons and menus under a run, and resumes the run if one of them asks for that."""
    spec = transcript.spec
    # The main buttons have their own container, so that an open menu stays open when they change.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="controls"):
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
            resume_options = _main_buttons(transcript)
            _consent_menu(transcript)
        show_rehearsal_controls(transcript)
        if spec.note_recipients:
            step_in_menu(transcript)
        download_menu(transcript)
        dialogs.button("Settings", "settings", icon=":material/tune:")
        if transcript.ending and transcript.messages and not transcript.question:
            dialogs.button("Judge", "judge", icon=":material/balance:")
        verdicts_menu(transcript)
        if transcript.ending and isinstance(spec, RolePlaySpec | QueueSpec) and transcript.turns:
            _more_menu(transcript)
    if resume_options is not None:
        launching.resume(transcript, **resume_options)


def _main_buttons(transcript: Transcript) -> dict[str, Any] | None:
    """Draws the buttons that stop or resume the run. Returns the options to resume with, if asked to."""
    if transcript.ending is None:
        _stop_buttons(transcript)
    elif not transcript.question:
        return _resume_buttons(transcript)
    elif transcript.question.speaker and st.button(transcript.question.options[0]):
        # At the person's turn in a scene, the only option ends the scene or hands the seat back.
        return {"answer": Answer(picked=0)}
    return None


def _consent_menu(transcript: Transcript) -> None:
    """Draws the menu that says what an imported run would do outside the app, and allows it."""
    if not (risks := awaiting_consent(transcript.spec)):
        return
    with st.popover("Needs your consent", icon=":material/lock:"), plain_errors():
        st.info(literal(f"This run came from a file. If you go on with it, it would {' and '.join(risks)}."))
        if st.button("Allow that"):
            session.store().revise(transcript.id, with_consent(transcript.spec))
            st.rerun()


def _more_menu(transcript: Transcript) -> None:
    """Draws the menu that compares the run with one call, or sends its result to Reflection."""
    spec = transcript.spec
    if not (isinstance(spec, RolePlaySpec) or transcript.result):
        return
    with st.popover("More", icon=":material/more_horiz:"), plain_errors():
        if isinstance(spec, RolePlaySpec) and st.button("Compare with one call", width="stretch"):
            launching.start(runs.comparison(transcript, spec), parent=transcript.id)
        if transcript.result and st.button("Send the result to Reflection", width="stretch"):
            session.send_to_reflection(spec.task, transcript.result)


def _stop_buttons(transcript: Transcript) -> None:
    """Draws Stop and Pause. Each sends a signal through the store, which reaches a run in any process."""
    store = session.store()
    signal = store.signal(transcript.id)
    stop = partial(store.send_signal, transcript.id, "stop")
    pause = partial(store.send_signal, transcript.id, "pause")
    is_stopping = signal == "stop"
    st.button(
        "Stop", icon=":material/stop:", type="primary", key="main-stop", on_click=stop, disabled=is_stopping
    )
    hint = "Stops when this message is finished."
    st.button("Pause", icon=":material/pause:", help=hint, on_click=pause, disabled=bool(signal))


def _resume_buttons(transcript: Transcript) -> dict[str, Any] | None:
    """Draws the buttons for a run that has ended. Returns the options to resume with, if one was pressed."""
    reason, spec = transcript.stop_reason, transcript.spec
    has_new_settings = st.session_state.pop(RESUME_AT_ONCE, None) == transcript.id and reason == "stopped"
    if reason == "done" and not (spec.can_continue or session.store().inbox(transcript.id)):
        return None
    limits, hint = _raised_limits(transcript)
    pressed = st.button(
        _RESUME_LABELS.get(reason or "", "Try again"),
        icon=":material/play_arrow:",
        type="secondary" if reason == "done" else "primary",
        key="main-go-on",
        help=hint or None,
    )
    one_message = reason == "stopped" and st.button("One message", icon=":material/skip_next:")
    if pressed or one_message or has_new_settings:
        return {"spec": changed(spec, **limits), "one_message": one_message}
    return None


def _raised_limits(transcript: Transcript) -> tuple[dict[str, Any], str]:
    """Returns the higher limits that the run needs in order to go on, and a sentence that says so."""
    spec = transcript.spec
    if transcript.stop_reason == "budget":
        calls = (event for event in transcript.events if isinstance(event, Call))
        tokens = sum(tokens_spent(call, log=lambda: transcript.events) for call in calls)
        doubled: dict[str, float] = {}
        if spec.token_budget and tokens >= spec.token_budget:
            doubled["token_budget"] = 2 * tokens
        if spec.cost_budget and transcript.known_cost >= spec.cost_budget:
            doubled["cost_budget"] = 2 * transcript.known_cost
        return doubled, "It may then spend as much again." if doubled else ""
    is_used_up = transcript.stop_reason in ("done", "incomplete") and transcript.turns >= spec.turns
    if spec.pattern != "act" and (is_used_up or runs.is_at_its_limit(transcript, spec)):
        turns = min(max(spec.turns, transcript.turns) + MORE_TURNS, MAX_TURNS)
        hint = f"For {MORE_TURNS} more {spec.turn_name}s. Another limit goes under Settings."
        return {"turns": turns}, hint
    return {}, ""


def other_model(models: Models, sidebar: Sidebar) -> Models | None:
    """Returns `models` with the sidebar's model as their default, or None if it is that already."""
    with suppress(InputError):  # the sidebar's is not filled in yet
        chosen = sidebar.models().default
        if chosen.with_origin("page") != models.default.with_origin("page"):
            return models.but(default=chosen).trusted_like(models)
    return None


def model_title(models: Models) -> str:
    choice = models.default
    return shorten(" at ".join(filter(None, [choice.model or "the local model", choice.base_url])), 70)
