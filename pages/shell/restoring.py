"""Filling a page's sidebar from a run, a batch or a preset, without losing what the person had set."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from camel_core.exchange.trust import awaiting_consent, with_consent
from camel_core.log.specs import Spec
from pages.shell import launching, remembered
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker
from pages.shell.prompt_editor import keyed_overrides

# A spec's values for a page's fields.
Fields = Callable[[Any], dict[str, Any]]


def _digests(values: Mapping[str, Any]) -> dict[str, str]:
    return {key: remembered.digest(value) for key, value in values.items()}


def replace(form: Form, values: Mapping[str, Any]) -> None:
    """`values` are `keyed`. What the person had set there and never started can be put back."""
    earlier = {key: st.session_state[key] for key in values if st.session_state[key] != values[key]}
    filled = remembered.recall(form.key("filled"), {})
    if any(
        remembered.is_remembered(key) and filled.get(key) != one for key, one in _digests(earlier).items()
    ):
        remembered.put({form.key("replaced"): earlier})
    _fill(form, values)


def _fill(form: Form, values: Mapping[str, Any]) -> None:
    filled = remembered.recall(form.key("filled"), {}) | _digests(values)
    remembered.put({**values, form.key("filled"): filled})


def offer_presets(form: Form, presets: Mapping[str, Any], use: Callable[[Any], None]) -> None:
    def chosen() -> None:
        # Emptied, so that the same one can be chosen again, and no name stays on changed settings.
        name, st.session_state[key] = st.session_state[key], None
        if name:
            use(presets[name])

    key, hint = form.key("preset"), "Start from a preset"
    st.selectbox(
        "Preset", presets, None, key=key, on_change=chosen, placeholder=hint, label_visibility="collapsed"
    )


def offer_to_put_back(form: Form) -> None:
    if earlier := remembered.recall(key := form.key("replaced")):
        st.button(
            "Put back my earlier settings",
            icon=":material/undo:",
            type="tertiary",
            on_click=remembered.put,
            args=({**earlier, key: None},),
        )


def note_that_nothing_is_open(form: Form) -> None:
    """So that the run which was open restores its settings when it is opened again."""
    if remembered.recall(form.key("restored")):
        remembered.put({form.key("restored"): None})


class Opened:
    """The run or batch that a page shows. Making one puts its settings in the sidebar."""

    def __init__(self, form: Form, name: str, stored: Spec, fields: Fields = dict) -> None:
        self.consent_key = f"trust-{name}"
        self.risks = awaiting_consent(stored)
        self.spec = with_consent(stored) if st.session_state.get(self.consent_key) else stored
        # In the sidebar, a file's models and tools would pass for the person's own choice.
        self.is_trusted = is_trusted = not awaiting_consent(self.spec)
        self.fields = fields(self.spec if is_trusted else self.spec.without_powers())
        self.picker = ModelPicker(form.name if is_trusted else "")
        self._models = self.picker.keyed(self.spec.models) if is_trusted else {}
        values = form.keyed(self.fields) | keyed_overrides(form.name, self.spec.prompts) | self._models
        self._restore(form, name, values)

    def _restore(self, form: Form, name: str, values: dict[str, Any]) -> None:
        """Once. After that only what changes in the run is taken over, so that the person's edits stand."""
        last_name, last = remembered.recall(form.key("restored")) or ["", {}]
        launch, digests = launching.latest(), _digests(values)
        is_new = launch.name == name and not launch.is_shown
        if name == last_name or (is_new and launch.is_branch):
            if changes := {key: value for key, value in values.items() if last.get(key) != digests[key]}:
                _fill(form, changes)
        elif is_new:
            _fill(form, {**values, form.key("replaced"): None})
        else:
            replace(form, values)
        launch.is_shown |= is_new
        remembered.put({form.key("restored"): [name, digests]})

    @property
    def has_other_models(self) -> bool:
        """Whether the sidebar's are not the ones that it was given."""
        return not self._models or any(st.session_state[key] != value for key, value in self._models.items())
