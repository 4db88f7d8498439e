"""The one box under a run. It asks, corrects, answers and adds files, and can be written in at any time."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from camel_core.engine import runs
from camel_core.errors import InputError, StudioError
from camel_core.log.attachments import Attachment
from camel_core.log.events import HAND_BACK, Answer, Note, Question
from camel_core.log.fields import changed, checked_text
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Transcript
from camel_core.workspace.limits import MAX_FILE_BYTES
from camel_core.workspace.versions import notices_of_versions, with_later_files
from pages.forms.files import with_upload
from pages.shell import launching, session
from pages.shell.drafts import draft_key
from pages.shell.notices import literal, plain_errors

_HINTS = {
    "tool_use": "Ask for something",
    "scene": "Ask the cast, or start with one's name",
    "reflect": "Ask for a change",
    "act": "Ask for a change",
    "compare": "One call takes no follow-up",
}


def chat_box(
    name: str, hint: str, send: Callable[[str, list[Any]], None], example: str = "", disabled: bool = False
) -> None:
    """Draws a chat input, and calls `send` with its text and uploads. If that raises, the text is kept.

    An `example` is sent as if it had been typed.
    """
    key = draft_key(name)
    with st.bottom:
        with st.container(), plain_errors():
            submitted = st.session_state.pop("submitted", None)
            if submitted or example:
                text, uploads = (submitted.text, submitted.files) if submitted else (example, [])
                try:
                    send(text, uploads)
                except StudioError:
                    st.session_state[key] = text
                    raise
        st.chat_input(
            hint,
            key=key,
            accept_file="multiple",
            max_upload_size=MAX_FILE_BYTES // 10**6,
            on_submit=lambda: st.session_state.update(submitted=st.session_state[key]),
            disabled=disabled,
        )


def _is_answered_in_the_box(question: Question | None) -> bool:
    """Tells whether the chat box takes a question's answer: new text, or a turn in a role taken over.

    Any other question has only options, or a field of its own for a text to edit.
    """
    return bool(question and (question.text == "" or HAND_BACK in question.options))


def show_chat_box(transcript: Transcript) -> None:
    """Draws a run's chat box, with a hint that says what a message would do now."""
    spec = transcript.spec
    question = transcript.question if transcript.ending else None
    hint = _HINTS.get(spec.pattern, "Ask a follow-up, or correct something")
    if question and _is_answered_in_the_box(question):
        hint = "Or write your own" if question.drafts else question.prompt.removesuffix(".")
    elif _is_in_unfinished_scene(transcript):
        hint = "Your next line"

    def send(text: str, uploads: list[Any]) -> None:
        _send(_attach_to_run(transcript, uploads) if uploads else transcript, text)

    chat_box(f"chat-{transcript.id}", hint, send, disabled=spec.pattern == "compare")


def _is_in_unfinished_scene(transcript: Transcript) -> bool:
    """Tells whether a scene is under way in which the person has a seat."""
    spec = transcript.spec
    has_a_seat = isinstance(spec, SceneSpec) and bool(spec.is_a_rehearsal or transcript.taken_over)
    return has_a_seat and transcript.stop_reason not in ("done", "incomplete", "turn_limit", "no_progress")


def with_uploads(files: list[Attachment], uploads: list[Any]) -> tuple[list[Attachment], str]:
    """Returns the files with each upload that can be read, and what was wrong with the others."""
    refusals = []
    for upload in uploads:
        try:
            files, new = with_upload(files, upload.name, upload.getvalue())
        except InputError as error:
            refusals.append(f"Not attached: {error}")
            continue
        if new.name != upload.name:
            st.toast(literal(f"There was a different {upload.name} already, so this one is {new.name}."))
    return files, " ".join(refusals)


def _attach_to_run(transcript: Transcript, uploads: list[Any]) -> Transcript:
    """Adds the readable uploads to the run and reloads it. Raises InputError if any was refused."""
    store = session.store()
    later, refusals = with_uploads([], uploads)
    files = with_later_files(transcript.spec.files, later, transcript.files)
    runs.revise(store, transcript, changed(transcript.spec, files=files))
    for notice in notices_of_versions(transcript.spec.files, files):
        st.toast(literal(notice))
    if refusals:
        others = " The other files are attached." if files != transcript.spec.files else ""
        raise InputError(f"{refusals}{others} Your message is not sent yet.")
    return store.load(transcript.id)


def _send(transcript: Transcript, text: str) -> None:
    """Hands the person's text to the run, as the answer to its question or as a note.

    Each `launching` call reruns the page, and so never returns.
    """
    question = transcript.question if transcript.ending else None
    if not text.strip():  # only files
        launching.send(transcript, None)
    if _is_answered_in_the_box(question):
        launching.resume(transcript, answer=Answer(text=text))
    if question and not transcript.spec.listeners:
        raise InputError("Answer the question above first, and then send this.")
    if _is_in_unfinished_scene(transcript):
        advice = "Go on with the scene first." if transcript.ending else "Send it when it is."
        raise InputError(f"It is not your turn. {advice}")
    launching.send(transcript, Note(to=transcript.spec.listeners, text=checked_text(text, "message")))
