"""A run of any pattern, live while it goes on, with the controls that fit its state."""

from collections.abc import Callable

import streamlit as st

from camel_core.engine import live
from camel_core.exchange.markup import code_files
from camel_core.exchange.trust import awaiting_consent
from camel_core.log.attachments import Attachment
from camel_core.log.events import Halted
from camel_core.log.transcript import Transcript
from camel_core.workspace.limits import MAX_FILE_BYTES
from pages.run import feed, feed_socket
from pages.run.blocks import draw
from pages.run.branches import branch_picker, compare_picker
from pages.run.chat_box import show_chat_box
from pages.run.controls import model_title, other_model, show_controls
from pages.run.judging import JUDGED_AT, show_judge, show_judging
from pages.run.message_options import show_message_options
from pages.run.question import show_question
from pages.run.settings import show_settings, use_settings_button
from pages.shell import dialogs, launching, session
from pages.shell.importer import show_repeated_import
from pages.shell.keys import ask_for_keys
from pages.shell.notices import literal, plain_errors
from pages.shell.sidebar import Sidebar

# A panel can appear with no rerun, so CSS widens the page.
_WIDE_PAGE_CSS = """<style>
.stApp:has([data-panel]) :is(.stMainBlockContainer, [data-testid="stBottomBlockContainer"]) {
  max-width: 90rem;
}
</style>"""


def draw_run(
    transcript: Transcript, sidebar: Sidebar, extra: feed.Blocks, back_button: Callable[[], None]
) -> None:
    """Draws a run: its transcript, what it waits for, its controls, its chat box and any open dialog."""
    # Each optional part has a container, or all below it would be drawn anew and lose the focus.
    with st.container(horizontal=True, vertical_alignment="center"):
        back_button()
        if transcript.spec.pattern != "compare":
            use_settings_button("use-from-run")
    with st.container():
        state = live.of(transcript.id)
        if state and state.error:
            st.error(literal(state.error))
        compare_picker(transcript)
        show_repeated_import(transcript.id)
    with st.spinner("Opening the run"):
        _show_transcript(transcript, extra)
    with st.container():
        if transcript.question and transcript.ending and not transcript.question.speaker:
            show_question(transcript, transcript.question)
    with st.container(), plain_errors():
        _ask_for_prerequisites(transcript, sidebar)
    with st.container():
        show_judging(transcript)
    with st.bottom:
        with st.container():
            branch_picker(transcript)
        with st.container(gap="xsmall"), plain_errors():
            show_controls(transcript)
    show_chat_box(transcript)
    match dialogs.current():
        case "message", number:
            show_message_options(transcript, number)
        case "settings", _:
            show_settings(transcript)
        case "judge", _:
            show_judge(transcript)


def _ask_for_prerequisites(transcript: Transcript, sidebar: Sidebar) -> None:
    """Asks for what the run needs in order to go on: missing files, keys or another model."""
    spec = transcript.spec
    _ask_for_missing_files(transcript)
    if not transcript.ending or awaiting_consent(spec):
        return
    failure = transcript.ending.detail if transcript.stop_reason == "failed" else ""
    ask_for_keys(spec.models.choices(), failure)
    ask_for_keys(spec.servers)
    if failure:
        st.caption("Try again uses this run's own model. You can change that under Settings.")
        models = other_model(spec.models, sidebar)
        if models and st.button(literal(f"Go on with {model_title(models)}"), icon=":material/swap_horiz:"):
            launching.resume(transcript, spec.but(models=models))


def _ask_for_missing_files(transcript: Transcript) -> None:
    """Asks for the files that an imported run came without, and takes those whose hashes match."""
    missing = {file.sha256: file.name for file in transcript.spec.files if file.left_out}
    if not missing:
        return
    label = literal(f"This run came without its files. To go on with it, add {', '.join(missing.values())}.")
    uploads = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"missing {transcript.id} {len(missing)}",
        max_upload_size=MAX_FILE_BYTES // 10**6,
    )
    uploaded = [Attachment.of(upload.name, upload.getvalue()) for upload in uploads]
    if originals := [file for file in uploaded if file.sha256 in missing]:
        session.store().restore_files(transcript, originals)
        st.rerun()
    for file in uploaded:
        st.error(literal(f"{file.name} is not one of those, or it has changed. Add the original."))


def _show_transcript(transcript: Transcript, extra: feed.Blocks) -> None:
    """Draws the messages and the panel. While the run goes on, the browser then follows its feed."""
    source = st.session_state["feed"] = feed.Feed(session.store(), transcript, extra)
    data = source.update()
    st.html(_WIDE_PAGE_CSS)
    if not transcript.ending:
        data["feed"] = feed_socket.offer(source)
    elif transcript.question:  # it has halted to wait for the person
        data["question"] = transcript.question.seq
    # The browser scrolls to the new part when either time is later than the last that it saw.
    data["judgedAt"] = st.session_state.get(JUDGED_AT, 0)
    data["sentAt"] = st.session_state.get(launching.SENT_AT, 0)
    data["opensAtEnd"] = transcript.spec.pattern == "tool_use" or isinstance(transcript.ending, Halted)
    if result := transcript.result:
        data["copies"] = {"result": result, "code": "\n".join(file.code for file in code_files(result))}
    if clicked := draw(data, f"run-{transcript.id}").message:
        dialogs.show("message", clicked)
