"""A run of any pattern, live while it goes on, with the controls that fit its state."""

import streamlit as st

from camel_core.engine import live
from camel_core.errors import DamagedRecord, InputError
from camel_core.exchange.markup import code_files
from camel_core.log.attachments import Attachment
from camel_core.log.events import Halted
from camel_core.log.transcript import Transcript
from camel_core.workspace.limits import MAX_FILE_BYTES
from pages.run import feed, feed_socket
from pages.run.blocks import draw
from pages.run.branches import offer_branches, offer_to_compare
from pages.run.controls import show_controls
from pages.run.judging import show_judging
from pages.run.message_options import show_message_options
from pages.run.question import show_question
from pages.shell import session
from pages.shell.form import Form
from pages.shell.going import show_what_goes_on
from pages.shell.notices import literal, plain_errors
from pages.shell.restoring import Fields, Opened
from pages.shell.sidebar import Sidebar

# A panel can appear with no rerun, so the page widens by a rule.
_ROOM_FOR_A_PANEL = """<style>
.stApp:has([data-panel]) :is(.stMainBlockContainer, [data-testid="stBottomBlockContainer"]) {
  max-width: 90rem;
}
</style>"""


def open_run(form: Form, fields: Fields = dict) -> tuple[Transcript, Opened] | tuple[None, None]:
    """The page's run, if it has one. Call it before the sidebar is drawn, which it fills."""
    with st.container():
        if run_id := session.current_run(form.name):
            try:
                transcript = session.store().load(run_id)
                return transcript, Opened(form, run_id, transcript.spec, fields)
            except (InputError, DamagedRecord) as error:
                session.forget_run(form.name)
                st.warning(literal(str(error)))
    return None, None


def show_run(transcript: Transcript | None, sidebar: Sidebar, extra: feed.Blocks = lambda _: []) -> None:
    """What comes and goes has a container, or all below it would be drawn anew and lose the focus."""
    show_what_goes_on(transcript.id if transcript else None)
    if not (transcript and sidebar.opened):
        return
    with st.container():
        if (state := live.of(transcript.id)) and state.error:
            st.error(literal(state.error))
        offer_to_compare(transcript)
    with st.spinner("Opening the run"):
        _show_transcript(transcript, extra)
    with st.container():
        if transcript.question and transcript.ending and not transcript.question.speaker:
            show_question(transcript, transcript.question, sidebar)
    with st.container():
        show_judging(transcript)
    with st.bottom:
        with st.container():
            offer_branches(transcript)
        with st.container():
            _ask_for_what_it_needs(transcript, sidebar.opened, sidebar)
        with st.container(), plain_errors():
            show_controls(transcript, sidebar)
    if number := st.session_state.get("open_message"):
        show_message_options(transcript, number, sidebar)


def _ask_for_what_it_needs(transcript: Transcript, opened: Opened, sidebar: Sidebar) -> None:
    if opened.risks:
        allowance = f"This run came from a file. Allow it to {' and '.join(opened.risks)}."
        st.checkbox(literal(allowance), key=opened.consent_key)
    _ask_for_its_files(transcript, sidebar)
    if transcript.ending:
        sidebar.ask_for_keys(transcript.ending.detail if transcript.stop_reason == "failed" else "")


def _ask_for_its_files(transcript: Transcript, sidebar: Sidebar) -> None:
    """Takes the files that a record came without, from a field of its own or from the sidebar."""
    if not (missing := {file.sha256: file.name for file in transcript.spec.files if file.left_out}):
        return
    label = literal(f"This run came without its files. To go on with it, add {', '.join(missing.values())}.")
    uploads = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"missing {transcript.id} {len(missing)}",
        max_upload_size=MAX_FILE_BYTES // 10**6,
    )
    uploaded = [Attachment.of(upload.name, upload.getvalue()) for upload in uploads]
    offered = [*uploaded, *sidebar.form.values.get("files", [])]
    if originals := [file for file in offered if file.sha256 in missing and file.data]:
        with plain_errors():
            session.store().restore_files(transcript, originals)
            st.rerun()
    for file in uploaded:
        st.error(literal(f"{file.name} is not one of those, or it has changed. Add the original."))


def _show_transcript(transcript: Transcript, extra: feed.Blocks) -> None:
    source = st.session_state["feed"] = feed.Feed(session.store(), transcript, extra)
    data = source.update()
    st.html(_ROOM_FOR_A_PANEL)
    if not transcript.ending:
        data["feed"] = feed_socket.offer(source)
    elif transcript.question:
        data["question"] = transcript.question.seq
    data["opensAtEnd"] = transcript.spec.pattern == "tool_use" or isinstance(transcript.ending, Halted)
    if result := transcript.result:
        data["copies"] = {"result": result, "code": "\n".join(file.code for file in code_files(result))}
    if clicked := draw(data, f"run-{transcript.id}").message:
        st.session_state["open_message"] = clicked
