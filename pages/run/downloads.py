"""A run's files: its result, the code in that, and the whole of it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from camel_core.exchange.archive import as_zip
from camel_core.exchange.deliverables import as_docx, deliverable, formats_for, stem_of
from camel_core.exchange.formats import FORMATS, as_result
from camel_core.exchange.markup import code_files
from camel_core.exchange.privacy import without_documents
from camel_core.exchange.run_record import as_json
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.workspace.projects import patch_of
from pages.shell import session
from pages.shell.notices import download, with_files_box


def offer_downloads(transcript: Transcript) -> None:
    store, run_id = session.store(), transcript.id

    def latest(write: Callable[[Transcript], str | bytes]) -> Callable[[], str | bytes]:
        return lambda: write(store.load_to_export(run_id))

    button = partial(download, width="stretch")
    # panel.js presses these for the buttons beside each file, since only the server can make what they give.
    with st.container(key="conversions"):
        for path, versions in transcript.versions.items():
            for ending in formats_for(path):
                made = latest(partial(deliverable, name=path, kind=ending))
                button(path, made, f"{stem_of(path)}.{ending}", key=f"convert-{versions[0].seq}-{ending}")
        if has_a_patch := bool(patch_of(transcript.files, transcript.spec.files)):
            patch = latest(lambda run: patch_of(run.files, run.spec.files))
            button("The patch", patch, "changes.patch", "text/x-diff", key="convert-patch")
    with st.popover("Download", icon=":material/download:", key="download"):
        if transcript.result or transcript.result_so_far:
            result = "The result" if transcript.result else "The result so far"
            name = f"result-{run_id}"
            button(f"{result}, as Markdown", latest(as_result), f"{name}.md", "text/markdown", type="primary")
            button(f"{result}, as DOCX", latest(as_docx), f"{name}.docx")
        for file in code_files("" if transcript.files else transcript.result or ""):
            button(file.name, file.code, file.name, "text/plain", icon=":material/code:")
        if has_a_patch:
            button("The changes, as a patch", patch, "changes.patch", "text/x-diff", icon=":material/code:")
        st.caption("The whole run")
        button("Everything, as a zip", latest(as_zip), f"camel-{run_id}.zip", "application/zip")
        for extension, kind in FORMATS.items():
            write = kind.write
            if extension == "json" and _has_files(transcript.spec) and with_files_box(run_id):
                write = partial(as_json, with_files=True)
            button(kind.title, latest(write), f"camel-{run_id}.{extension}", kind.mime)


def _has_files(spec: Spec) -> bool:
    return bool(without_documents(spec).files)
