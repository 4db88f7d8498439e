"""A run of any pattern, live while it goes on, with the controls that fit its state."""

import streamlit as st

from camel_core.engine import live
from camel_core.errors import DamagedRecord, InputError
from camel_core.log.model_choice import Models
from camel_core.log.transcript import Transcript
from pages.run import feed, feed_socket
from pages.run.blocks import draw
from pages.run.branches import show_branches
from pages.run.controls import show_controls
from pages.run.message_options import show_message_options
from pages.run.question import show_question
from pages.shell import session
from pages.shell.notices import literal, plain_errors


def show_run(page: str, models: Models | None, extra: feed.Blocks = lambda _: []) -> Transcript | None:
    """Draws the page's run, if it has one. `models` is the sidebar's choice, to go on with if wanted."""
    run_id = session.current_run(page)
    if not run_id:
        return None
    try:
        transcript = session.store().load(run_id)
    except (InputError, DamagedRecord) as error:
        session.forget_run(page)
        st.warning(literal(str(error)))
        return None
    if (state := live.of(run_id)) and state.error:
        st.error(literal(state.error))
    with st.container():
        show_branches(transcript)
    with st.spinner("Opening the run"):
        _show_transcript(transcript, extra)
    if transcript.question and transcript.ending:
        show_question(transcript, transcript.question)
    with st.bottom, plain_errors():
        show_controls(transcript, models)
    if number := st.session_state.get("open_message"):
        show_message_options(transcript, number, models)
    return transcript


def _show_transcript(transcript: Transcript, extra: feed.Blocks) -> None:
    source = st.session_state["feed"] = feed.Feed(session.store(), transcript, extra)
    data = source.update()
    if not transcript.ending:
        data["feed"] = feed_socket.offer(source)
    elif transcript.question:
        data["question"] = transcript.question.seq
    if clicked := draw(data, f"run-{transcript.id}").message:
        st.session_state["open_message"] = clicked
