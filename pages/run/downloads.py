"""A run's files: its result, the code in that, and the whole of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx, deliverable, formats_for, stem_of
from camel_core.exchange.formats import FORMATS, as_result
from camel_core.exchange.markup import code_files
from camel_core.exchange.privacy import without_documents
from camel_core.exchange.run_record import as_json
from camel_core.log.transcript import Transcript
from camel_core.workspace.projects import patch_of
from pages.shell import session
from pages.shell.notices import download, include_files_checkbox


def download_menu(transcript: Transcript) -> None:
    """Draws the Download menu, and the hidden buttons that convert the agents' files."""
    store, run_id = session.store(), transcript.id

    def button(
        label: str, write: Callable[[Transcript], str | bytes], *name_and_mime: str, **options: Any
    ) -> None:
        """Draws a button whose file is made from the run as it is at the click."""
        download(
            label, lambda: write(store.load_to_export(run_id)), *name_and_mime, width="stretch", **options
        )

    has_a_patch = bool(_patch(transcript))
    # Hidden buttons, which panel.js clicks for those beside each file: only the server can convert a file.
    with st.container(key="conversions"):
        for path, versions in transcript.versions.items():
            for extension in formats_for(path):
                convert = partial(deliverable, name=path, kind=extension)
                key = f"convert-{versions[0].seq}-{extension}"
                button(path, convert, f"{stem_of(path)}.{extension}", key=key)
        if has_a_patch:
            button("The patch", _patch, "changes.patch", "text/x-diff", key="convert-patch")
    with st.popover("Download", icon=":material/download:", key="download"):
        if transcript.result or transcript.result_so_far:
            title = "The result" if transcript.result else "The result so far"
            button(f"{title}, as Markdown", as_result, f"result-{run_id}.md", "text/markdown", type="primary")
            button(f"{title}, as DOCX", as_docx, f"result-{run_id}.docx")
        if transcript.result and not transcript.files:
            for file in code_files(transcript.result):
                download(
                    file.name, file.code, file.name, "text/plain", icon=":material/code:", width="stretch"
                )
        if has_a_patch:
            button("The changes, as a patch", _patch, "changes.patch", "text/x-diff", icon=":material/code:")
        st.caption("The whole run")
        button("Everything, as a zip", as_zip, f"camel-{run_id}.zip", "application/zip")
        has_files = bool(without_documents(transcript.spec).files)
        for extension, kind in FORMATS.items():
            write = kind.write
            if extension == "json" and has_files and include_files_checkbox(run_id):
                write = partial(as_json, with_files=True)
            button(kind.title, write, f"camel-{run_id}.{extension}", kind.mime)


def _patch(transcript: Transcript) -> bytes:
    return patch_of(transcript.files, transcript.spec.files)
