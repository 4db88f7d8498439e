"""Saving and deleting named things, neither of which destroys one unasked."""

from collections.abc import Container

import streamlit as st

from camel_core.store.saved import SavedItems
from pages.shell.notices import literal


def save_button(label: str, name: str, used: Container[str], **options: object) -> bool:
    """Whether to save. A used name takes a second click, on another button."""
    asked, name = f"replace?{label}", name.strip()
    if st.button(label, **options):  # type: ignore[arg-type]
        if name not in used:
            return True
        st.session_state[asked] = name
    if st.session_state.get(asked) != name:
        return False
    st.warning(literal(f"“{name}” is in use. Give this one another name, or replace the earlier one."))
    return st.button("Replace it", key=f"{asked}:yes") and bool(st.session_state.pop(asked))


def delete_button(items: SavedItems, name: str) -> None:
    with st.popover("Delete"):
        if st.button(literal(f"Delete “{name}” for good"), type="primary"):
            items.remove(name)
            st.rerun()
