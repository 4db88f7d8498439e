"""Text that is typed and not yet sent. Only the browser has it, so a script there keeps it."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from pages.shell import session


@cache
def _component() -> Callable[..., Any]:
    script = Path(__file__).with_name("drafts.js").read_text(encoding="utf-8")
    return st.components.v2.component("drafts", js=script)


def _versions() -> dict[str, str]:
    """Returns a version for each field that has been sent. A new version is a new, empty widget."""
    versions: dict[str, str] = st.session_state.setdefault("sent drafts", {})
    return versions


def keep_drafts() -> None:
    """Mounts the script that keeps typed text through a rerun, a change of page and a reload."""
    # In a list, since Streamlit would load pandas to look for tables in a dict.
    _component()(data=[session.store().owner, _versions()], key="drafts", height=0)


def draft_key(name: str) -> str:
    """Returns the key for a field whose draft is kept. `name` has letters, digits and single dashes."""
    return f"draft-{name}--{_versions().get(name, '0')}"


def mark_sent(name: str) -> None:
    """Empties the field `name` by giving it a new widget key, which Streamlit draws as a new field.

    Call it only once the text has been sent, so that an error before then does not lose the draft.
    """
    _versions()[name] = str(time.time_ns())


def is_edited(text: str, original: str) -> bool:
    return text.strip().splitlines() != original.strip().splitlines()


def confirm_discard(text: str, original: str, button: str) -> bool:
    """Tells whether a button that discards `text` may act. If it was edited, that takes a second press."""
    if not is_edited(text, original) or st.session_state.get("leaving out") == (button, text):
        return True
    st.session_state["leaving out"] = button, text
    st.warning("That would leave out what you typed. Press it again to go on without your text.")
    return False
