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


def _sent() -> dict[str, str]:
    sent: dict[str, str] = st.session_state.setdefault("sent drafts", {})
    return sent


def keep_drafts() -> None:
    _component()(data={"owner": session.store().owner, "sent": _sent()}, key="drafts", height=0)


def draft_key(name: str) -> str:
    """The key for a chat input, or a text area in a form. `name` has letters, digits and single dashes."""
    return f"draft-{name}--{_sent().get(name, '0')}"


def mark_sent(name: str) -> None:
    """Empties the field. Until then its text stays, whatever went wrong."""
    _sent()[name] = str(time.time_ns())


def is_edited(text: str, original: str) -> bool:
    return text.strip().splitlines() != original.strip().splitlines()


def may_leave_out(text: str, original: str, choice: str) -> bool:
    """For a button that goes on without the text beside it. An edit makes it take a second press."""
    if not is_edited(text, original) or st.session_state.get("leaving out") == (choice, text):
        return True
    st.session_state["leaving out"] = choice, text
    st.warning("That would leave out what you typed. Press it again to go on without your text.")
    return False
