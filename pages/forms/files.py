"""The person's files in the sidebar. The form holds them, since a change of page drops an upload."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.attachments import MAX_FILES, MAX_TOTAL_BYTES, Attachment
from camel_core.text import plural
from camel_core.workspace.limits import MAX_FILE_BYTES
from camel_core.workspace.progress import reporting_to
from pages.forms.reading_view import show_reading
from pages.forms.samples import without_samples
from pages.forms.uploads import Uploader
from pages.shell.form import Form, fold
from pages.shell.notices import literal, plain_errors

_HELP = (
    "Documents, scans, slides, mails, web pages, spreadsheets, SQLite files or source code: "
    f"up to {MAX_FILES} files, and {MAX_TOTAL_BYTES // 10**6} MB together."
)
_FOLDER_HELP = "Its files keep their paths. Hidden files, and those that its .gitignore names, are left out."


def files_field(form: Form, title: str = "Files", more_fields: Callable[[], None] = lambda: None) -> None:
    """Draws a fold that takes files. While it is closed, they are listed under it."""
    with st.container():
        uploader = Uploader(form, "files", _add_upload)
        folder_uploader = Uploader(form, "folder", on_all=_add_folders)
    files = form.values["files"] = form.get("files")
    with st.container(key="files", gap="xxsmall"):
        with fold(title, icon=":material/attach_file:") as is_open:
            if is_open:
                _show_folders_and_files(form, files)
                uploader.show("Attach files", MAX_FILE_BYTES, accept_multiple_files=True, help=_HELP)
                folder_uploader.show(
                    "Attach a folder", MAX_FILE_BYTES, accept_multiple_files="directory", help=_FOLDER_HELP
                )
            more_fields()
        if not is_open:
            _show_names(form, files)


def _show_folders_and_files(form: Form, files: list[Attachment]) -> None:
    with st.container():
        for index, (folder, group) in enumerate(groupby(files, _folder_of)):
            if folder:
                _show_folder(form, folder, list(group), form.key(f"folder {index}"))
            else:
                for file in group:
                    _show_file(form, file, form.key(f"file {files.index(file)} {file.sha256}"))


def _show_names(form: Form, files: list[Attachment]) -> None:
    """Names each file or folder beside a button that removes it."""

    def name_of(file: Attachment) -> str:
        return f"{folder}/" if (folder := _folder_of(file)) else file.name

    for name in dict.fromkeys(map(name_of, files)):
        others = [file for file in files if name_of(file) != name]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**{literal(name)}**", width="stretch")
            _set_files_button(form, "Remove", others, form.key(f"listed {name}"), type="tertiary")


def add_file(files: list[Attachment], new: Attachment) -> list[Attachment]:
    """Returns the files with a new one. If a different file has its name, it gets a number."""
    by_name = {file.name: file for file in files}
    path, name, number = PurePosixPath(new.name), new.name, 1
    while name in by_name and by_name[name].sha256 != new.sha256:
        number += 1
        name = f"{path.stem} ({number}){path.suffix}"
    by_name[name] = new.but(name=name)
    return list(by_name.values())


@contextmanager
def _showing_progress(name: str) -> Iterator[None]:
    """Shows a spinner, and a bar for the progress that a reader reports, while a file is read."""
    bar = st.empty()
    try:
        with (
            st.spinner(literal(f"Reading {name}")),
            reporting_to(lambda text, share: bar.progress(share, text)),
        ):
            yield
    finally:
        bar.empty()


def with_upload(files: list[Attachment], name: str, data: bytes) -> tuple[list[Attachment], Attachment]:
    """Reads an upload, and returns the files with it added and its attachment, which may be renamed."""
    from camel_core.workspace.reading import attach

    with _showing_progress(name):
        new = attach(name, data)
    files = add_file(files, new)
    _check_limits(files, name)
    if new not in files:  # it was renamed
        new = next(file for file in files if file.sha256 == new.sha256)
    return files, new


def _add_upload(form: Form, name: str, data: bytes) -> None:
    """Attaches an uploaded file, and removes any sample files that a preset brought."""
    files, new = with_upload(without_samples(form.get("files")), name, data)
    if new.name != name:
        _original_names(form)[new.sha256] = name
    form.fill({"files": files})


def _add_folders(form: Form, uploads: list[Any], notes: list[str]) -> None:
    """Attaches uploaded folders. One that is attached again replaces its earlier files."""
    from camel_core.workspace.disk import attach_folder

    folders: dict[str, dict[str, Any]] = {}
    for upload in uploads:
        folder, path = "files", upload.name
        if "/" in upload.name:
            folder, _, path = upload.name.removeprefix("./").lstrip("/").partition("/")
        read_bytes = upload.getvalue
        folders.setdefault(folder, {})[path] = upload.size, read_bytes
    for folder, contents in folders.items():
        with _showing_progress(folder):
            files = [file for file in without_samples(form.get("files")) if _folder_of(file) != folder]
            files += attach_folder(folder, contents, notes)
        _check_limits(files, folder)
        form.fill({"files": files})


def _check_limits(files: list[Attachment], name: str) -> None:
    """Raises InputError if the files are too many or too large together."""
    if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_TOTAL_BYTES:
        raise InputError(
            f"with {name} there would be more than {MAX_FILES} files or {MAX_TOTAL_BYTES // 10**6} MB. "
            "Remove another file first."
        )


def _folder_of(file: Attachment) -> str:
    """Returns the name of the folder that a file came in, or "" if it came by itself."""
    if not file.path:
        return ""
    return file.name.removesuffix(file.path).rstrip("/") or "."


def _original_names(form: Form) -> dict[str, str]:
    """Returns the upload names of the files that were renamed to avoid a clash, by hash."""
    names: dict[str, str] = st.session_state.setdefault(form.key("namesakes"), {})
    return names


def _show_folder(form: Form, folder: str, files: list[Attachment], key: str) -> None:
    """Draws an attached folder as one row: a picker of its files, and buttons to look inside or remove it."""
    others = [file for file in form.get("files") if _folder_of(file) != folder]
    with st.container(gap=None):
        st.markdown(f"**{literal(folder)}/**")
        by_path = {file.path: file for file in files}
        path = st.selectbox(plural(len(files), "file"), by_path, key=f"{key} {folder} chosen")
        with st.container(horizontal=True):
            _look_inside_button(form, by_path[path], key)
            _set_files_button(form, "Remove the folder", others, key, type="tertiary")


def _show_file(form: Form, file: Attachment, key: str) -> None:
    """Shows a file's summary and buttons, and offers to replace an earlier file of the same name."""
    from camel_core.workspace.reading import read

    others = [other for other in form.get("files") if other != file]
    contents = None
    with st.container(gap=None):
        st.markdown(f"**{literal(file.name)}**")
        with plain_errors():
            contents = read(file)
            st.caption(literal(contents.summary))
        with st.container(horizontal=True):
            if contents:
                _look_inside_button(form, file, key)
            _set_files_button(form, "Remove", others, key, type="tertiary")
    name = _original_names(form).get(file.sha256)
    if any(other.name == name for other in others):
        st.warning(literal(f"There was a different {name} already, so both are attached."))
        replaced = [file.but(name=name) if other.name == name else other for other in others]
        _set_files_button(form, "Replace the earlier one", replaced, key)


def _look_inside_button(form: Form, file: Attachment, key: str) -> None:
    def replace_file(corrected: Attachment) -> None:
        form.fill({"files": [corrected if other == file else other for other in form.get("files")]})

    if st.button("Look inside", type="tertiary", key=f"{key} look"):
        with plain_errors():
            show_reading(file, replace_file)


def _set_files_button(form: Form, label: str, files: list[Attachment], key: str, **options: Any) -> None:
    """Draws a button that makes these the form's files."""
    st.button(label, key=f"{key} {label}", on_click=form.fill, args=({"files": files},), **options)
