"""What a local model needs before it can start: llama.cpp, and its download."""

import streamlit as st

from camel_core.models.local.install import installer
from pages.shell.notices import literal, plain_errors

TICK_SECONDS = 2


def show_installation() -> None:
    """Starts to install llama.cpp if that is still needed, and shows the progress."""
    with st.container():
        if installer.is_needed:
            if not installer.failure:
                installer.begin()
            _show_progress()


@st.fragment(run_every=TICK_SECONDS)
def _show_progress() -> None:
    """Shows the progress of installing llama.cpp, or its error with a button to try again."""
    if not installer.is_needed:
        st.caption("llama.cpp is installed.")
    elif installer.failure:
        st.button("Install llama.cpp again", on_click=installer.begin, width="stretch")
        st.error(literal(installer.failure))
    else:
        text, share = installer.progress()
        st.progress(share or 0.0, f"{text}. A run will wait for it.")


def download_size_button(name: str, key: str) -> None:
    """Draws a button that asks Hugging Face for the size of a model that is not in the catalog."""
    if name and st.button("How large is the download?", key=key, type="tertiary"):
        from camel_core.models.local.files import download_size

        with plain_errors(), st.spinner("Asking Hugging Face"):
            size = download_size(name)
            st.caption(f"{size / 1e6:,.0f} MB, at the first Start." if size else "Nothing: it is here.")
