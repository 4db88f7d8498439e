"""A run's files: its result alone, the code in that, and the whole transcript."""

from functools import partial

import streamlit as st

from camel_core.exchange.formats import FORMATS, as_result
from camel_core.exchange.markup import code_files
from camel_core.log.transcript import Transcript
from pages.shell import session
from pages.shell.notices import download


def offer_downloads(transcript: Transcript) -> None:
    store, run_id = session.store(), transcript.id

    def write(extension: str) -> str:
        return FORMATS[extension].write(store.load_to_export(run_id))

    button = partial(download, width="stretch")
    with st.popover("Download", icon=":material/download:", key="download"):
        if transcript.result:
            button(
                "The result alone",
                as_result(transcript),
                f"result-{run_id}.md",
                "text/markdown",
                type="primary",
            )
            for file in code_files(transcript.result):
                button(file.name, file.code, file.name, "text/plain", icon=":material/code:")
            st.caption("The whole run")
        for extension, kind in FORMATS.items():
            button(kind.title, partial(write, extension), f"camel-{run_id}.{extension}", kind.mime)
