"""Which dialog is open. The session holds that, so a dialog outlives a redrawing of the page under it."""

import time
from typing import Any, NoReturn

import streamlit as st

_OPEN = "open dialog"
_NONE = "", None, 0


def show(name: str, subject: Any = None) -> None:
    """Marks a dialog as open. `subject` is what it is about, such as a message's number."""
    # The time tells one opening from the next.
    st.session_state[_OPEN] = name, subject, time.time_ns()


def close() -> None:
    st.session_state.pop(_OPEN, None)


def current() -> tuple[str, Any]:
    """Returns the open dialog's name and subject. The name is "" if none is open."""
    name, subject, _ = st.session_state.get(_OPEN, _NONE)
    return name, subject


def form_name() -> str:
    """Returns a name for the open dialog's form. It is new at each opening, so nothing unsaved is left."""
    _, _, opened_at = st.session_state.get(_OPEN, _NONE)
    return f"dialog {opened_at}"


def close_and_rerun() -> NoReturn:
    close()
    st.rerun()


def button(label: str, name: str, **options: Any) -> None:
    """Draws a button that opens the dialog with this name."""
    st.button(label, key=f"open-{name}", on_click=show, args=(name,), **options)
