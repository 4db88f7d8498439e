"""The box for the person's next message. It can be written in at any time."""

from collections.abc import Callable

import streamlit as st

from camel_core.errors import StudioError
from pages.shell.drafts import draft_key
from pages.shell.notices import plain_errors


def chat_box(name: str, hint: str, send: Callable[[str], None], given: str | None = None) -> None:
    """What `send` refuses comes back into the box. A `given` text is sent as if it had been typed."""
    key = draft_key(name)
    with st.bottom:
        with st.container(), plain_errors():
            if text := st.session_state.pop("submitted", None) or given:
                try:
                    send(text)
                except StudioError:
                    st.session_state[key] = text
                    raise
        st.chat_input(
            hint, key=key, on_submit=lambda: st.session_state.update(submitted=st.session_state[key])
        )
