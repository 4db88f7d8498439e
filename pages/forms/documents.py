"""The person's documents in the sidebar. They are held as text, since an upload ends with its page."""

import streamlit as st

from camel_core.text import count_words, encoding_note, plural
from camel_core.workspace.limits import MAX_FILE_BYTES
from camel_core.workspace.reading import whole_text
from pages.shell.form import Form
from pages.shell.notices import literal, plain_errors


def documents_field(form: Form) -> None:
    taken: set[str] = st.session_state.setdefault(form.key("uploads taken"), set())
    notes: dict[str, str] = st.session_state.setdefault(form.key("encodings"), {})
    uploads = st.file_uploader(
        "Documents (text or PDF)",
        accept_multiple_files=True,
        max_upload_size=MAX_FILE_BYTES // 10**6,
        key=form.key(f"uploads {len(taken)}"),
    )
    read = {}
    for upload in uploads:
        with plain_errors():
            read[upload.name] = whole_text(upload.getvalue(), upload.name)
            notes[upload.name] = encoding_note(upload.getvalue(), upload.name)
    if read and len(read) == len({upload.name for upload in uploads}):
        form.fill({"documents": form.held("documents") | read})
        taken.update(upload.file_id for upload in uploads)  # which empties the uploader
        st.rerun()
    form.values["unread"] = bool(uploads)
    for name, text in (held := form.held("documents")).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(f"{name}: {plural(count_words(text), 'word')}"))
            rest = {"documents": {other: held[other] for other in held if other != name}}
            st.button(
                "Remove", key=form.key(f"remove {name}"), type="tertiary", on_click=form.fill, args=(rest,)
            )
        if notes.get(name):
            st.warning(literal(notes[name]))
