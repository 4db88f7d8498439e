"""Fills a sidebar from a preset, a scenario or a run, and only when the person asks for that."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from camel_core.store.batches import BUDGETS
from pages.shell import remembered
from pages.shell.form import Form

# The fields that a preset does not reset.
KEPT_BY_PRESETS = (*BUDGETS, "language")


def apply_preset(form: Form, preset: Mapping[str, Any], model_state: Mapping[str, Any] | None = None) -> None:
    """Resets a form to its defaults plus a preset, as one step that can be undone."""
    blank = {field: value for field, value in form.defaults.items() if field not in KEPT_BY_PRESETS}
    values = {**blank, **preset}
    for name in values.keys() & set(BUDGETS):  # a preset may lower a budget, but never raise it
        values[name] = min(filter(None, [form.get(name), values[name]]), default=None)
    fill_undoably(form, {**form.to_state(values), **(model_state or {})})


def fill_undoably(form: Form, state: Mapping[str, Any]) -> None:
    """Sets values from `Form.to_state`, as one step that the form's Undo button takes back."""
    earlier = {key: st.session_state[key] for key in state if st.session_state[key] != state[key]}
    if earlier:
        undo_key, redo_key = form.key("replaced"), form.key("undone")
        earlier[undo_key] = remembered.recall(undo_key)  # so that the step before can be undone next
        remembered.put({**state, undo_key: earlier, redo_key: None})


def undo_buttons(form: Form, label: str = "Undo") -> None:
    """Draws Undo and Redo, where there is a step to take. Redo also brings back what was typed since."""
    undo_key, redo_key = form.key("replaced"), form.key("undone")
    earlier, later = remembered.recall(undo_key), remembered.recall(redo_key)

    def undo() -> None:
        """Restores the earlier values, and keeps the present ones for Redo."""
        present = {key: remembered.recall(key) for key in (*earlier, undo_key, redo_key)}
        remembered.put({undo_key: None, **earlier, redo_key: present})

    with st.container(horizontal=True, gap="small"):
        if earlier:
            hint = "Brings back what was here before it was last replaced."
            st.button(label, icon=":material/undo:", type="tertiary", help=hint, on_click=undo)
        if later:
            redo = partial(remembered.put, later)
            st.button("Redo", icon=":material/redo:", type="tertiary", key=form.key("redo"), on_click=redo)


def clear_undo(form: Form) -> None:
    remembered.put({form.key("replaced"): None, form.key("undone"): None})


def preset_field(form: Form, presets: Mapping[str, Any], apply: Callable[[Any], None]) -> None:
    """Draws the list of presets, and calls `apply` with the one that the person chooses."""
    key, hint = form.key("preset"), "Start from a preset"

    def on_choice() -> None:
        name = st.session_state[key]
        # Emptied, so that the same one can be chosen again, and no name stays on changed settings.
        st.session_state[key] = None
        if name:
            apply(presets[name])

    st.selectbox(
        "Preset", presets, None, key=key, on_change=on_choice, placeholder=hint, label_visibility="collapsed"
    )
