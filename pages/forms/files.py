"""The person's files in the sidebar. The form holds them, since an upload ends with its page."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import PurePath
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.attachments import MAX_FILES, MAX_TOTAL_BYTES, Attachment
from camel_core.text import plural
from camel_core.workspace.contents import Contents
from camel_core.workspace.limits import MAX_FILE_BYTES
from pages.shell.form import Form, fold, is_in_sight
from pages.shell.notices import literal, plain_errors

PREVIEW_CHARACTERS = 1500
PREVIEW_ROWS = 5
_HELP = (
    f"Text, Markdown, PDF, DOCX, CSV, XLSX, JSON or source code: up to {MAX_FILES} files, "
    f"and {MAX_TOTAL_BYTES // 10**6} MB together."
)
# A fold whose title changed would be made anew, and lose what is being typed in it.
_SUBTITLE = """<style>
.st-key-files summary p::after { content: "%s"; display: block; font-weight: 700; }
</style>"""


def files_field(
    form: Form, title: str = "Files", more: Sequence[str] = (), more_fields: Callable[[], None] = lambda: None
) -> None:
    """A fold, which counts the files under its title. `more` says what its other fields hold."""
    with st.container():
        uploader = Uploader(form, "files", _add)
    files = form.values["files"] = form.held("files")
    held = ", ".join([plural(len(files), "file")] * bool(files) + list(more))
    st.html(_SUBTITLE % held)
    with st.container(key="files"), fold(title, icon=":material/attach_file:") as is_open:
        if is_open:
            uploader.show("Attach files", MAX_FILE_BYTES, accept_multiple_files=True, help=_HELP)
            with st.container():
                for index, file in enumerate(files):
                    _show(form, file, form.key(f"file {index} {file.sha256}"))
        more_fields()


class Uploader:
    """Making one gives each waiting upload to `take`. What that refuses is named until the next upload.

    It is no callback: a click can end one half way through a long file, and nothing would call it again.
    """

    def __init__(self, form: Form, name: str, take: Callable[[Form, str, bytes], None]) -> None:
        state = form.key(f"{name} uploads")
        number, self._errors = st.session_state.get(state, (0, []))
        if uploads := st.session_state.get(f"{state} {number}"):
            number, self._errors = number + 1, []  # a new key empties it
            for upload in uploads if isinstance(uploads, list) else [uploads]:
                try:
                    take(form, upload.name, upload.getvalue())
                except InputError as error:
                    self._errors.append(f"Not attached: {error}")
            st.session_state[state] = number, self._errors
        self._key = f"{state} {number}"

    def show(self, label: str, most_bytes: int, **options: Any) -> None:
        if is_in_sight():
            st.file_uploader(label, key=self._key, max_upload_size=most_bytes // 10**6, **options)
            with st.container():
                for error in self._errors:
                    st.error(literal(error))


def joined(files: list[Attachment], new: Attachment) -> list[Attachment]:
    """Another file under a used name gets a number, and both stay."""
    path, hashes = PurePath(new.name), {file.name: file.sha256 for file in files}
    names = chain([new.name], (f"{path.stem} ({number}){path.suffix}" for number in count(2)))
    new = new.but(name=next(name for name in names if hashes.get(name, new.sha256) == new.sha256))
    return list(({file.name: file for file in files} | {new.name: new}).values())


def _add(form: Form, name: str, data: bytes) -> None:
    from camel_core.workspace.reading import attach

    with st.spinner(literal(f"Reading {name}")):
        files = joined(form.held("files"), new := attach(name, data))
    if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_TOTAL_BYTES:
        raise InputError(
            f"with {name} there would be more than {MAX_FILES} files or {MAX_TOTAL_BYTES // 10**6} MB. "
            "Remove another file first."
        )
    if new not in files:
        _namesakes(form)[new.sha256] = new.name
    form.fill({"files": files})


def _namesakes(form: Form) -> dict[str, str]:
    """The names that numbered files came with, by their hashes."""
    names: dict[str, str] = st.session_state.setdefault(form.key("namesakes"), {})
    return names


def _show(form: Form, file: Attachment, key: str) -> None:
    from camel_core.workspace.reading import read

    def button(label: str, files: list[Attachment], **options: Any) -> None:
        st.button(label, key=f"{key} {label}", on_click=form.fill, args=({"files": files},), **options)

    others, contents = [other for other in form.held("files") if other != file], None
    with st.container(gap=None):
        st.markdown(f"**{literal(file.name)}**")
        with plain_errors():
            st.caption(literal((contents := read(file)).summary))
        with st.container(horizontal=True):
            if contents:
                with st.popover("Look inside", type="tertiary", key=f"{key} look"):
                    st.caption("The start of what was read")
                    st.code(_start_of(contents), language=None, wrap_lines=not contents.tables)
            button("Remove", others, type="tertiary")
    if (name := _namesakes(form).get(file.sha256)) in (other.name for other in others):
        st.warning(literal(f"There was a different {name} already, so both are attached."))
        button("Replace the earlier one", [file.but(name=name) if o.name == name else o for o in others])


def _start_of(contents: Contents) -> str:
    parts = []
    for table in contents.tables:
        rows = [tuple(column.heading for column in table.columns), *table.rows[:PREVIEW_ROWS]]
        lines = (" | ".join("" if cell is None else str(cell) for cell in row) for row in rows)
        parts.append((table.where, "\n".join(lines)))
    parts += [(section.where, section.text.strip()) for section in contents.sections[:PREVIEW_ROWS]]
    text = "\n\n".join(f"[{where}]\n{body}" if where else body for where, body in parts)
    return text[:PREVIEW_CHARACTERS] + "…" * (len(text) > PREVIEW_CHARACTERS)
