"""Filling a page's sidebar from a run, a batch or a preset, without losing what the person had set."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from camel_core.exchange.trust import awaiting_consent, with_consent
from camel_core.log.specs import Spec
from camel_core.store.batches import BUDGETS
from pages.shell import launching, remembered
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker
from pages.shell.prompt_editor import keyed_overrides

# A spec's values for a page's fields.
Fields = Callable[[Any], dict[str, Any]]
# The settings that a run takes up as it goes on. Its roles and task stay.
CARRIED = {
    "token_budget": "token budget",
    "cost_budget": "cost budget",
    "language": "output language",
    "prompts": "prompts",
    "code_timeout": "time limit for code",
    "protocol": "protocol",
    "tools": "tools",
    "approve": "approvals",
    "allow": "allowed tools",
    "turns": "limit",
}
# What the person sets or brings for any task, and so keeps through a preset that does not name it.
_STANDING = ("token_budget", "cost_budget", "language", "turns", "word_limit", "code_timeout", "files")


def _digests(values: Mapping[str, Any]) -> dict[str, str]:
    return {key: remembered.digest(value) for key, value in values.items()}


def replace(form: Form, values: Mapping[str, Any]) -> None:
    """`values` are `keyed`. What the person had set there and never started can be put back."""
    values = _within_budgets(form, values)
    earlier = {key: st.session_state[key] for key in values if st.session_state[key] != values[key]}
    filled = remembered.recall(form.key("filled"), {})
    if any(
        remembered.is_remembered(key) and filled.get(key) != one for key, one in _digests(earlier).items()
    ):
        keep_to_put_back(form, earlier)
    elif last := remembered.recall(form.key("replaced")):  # which then undoes this too
        remembered.put({form.key("replaced"): earlier | last})
    _fill(form, values)


def _within_budgets(form: Form, values: Mapping[str, Any]) -> dict[str, Any]:
    """Keeps the sidebar's budgets where `values` have higher ones or none. Only the person loosens one."""
    kept = dict(values)
    for key in kept.keys() & set(map(form.key, BUDGETS)):
        kept[key] = min(filter(None, [st.session_state[key], kept[key]]), default=None)
    return kept


def keep_to_put_back(form: Form, earlier: Mapping[str, Any]) -> None:
    """Each step holds the one before it, so putting it back offers that one next."""
    key = form.key("replaced")
    remembered.put({key: {**earlier, key: remembered.recall(key)}})


def forget_replaced(form: Form) -> None:
    remembered.put({form.key("replaced"): None})


def start_from(form: Form, preset: Mapping[str, Any]) -> None:
    """The fields that it does not name go back to their defaults, but for the person's standing choices."""
    blank = {field: value for field, value in form.defaults.items() if field not in _STANDING}
    replace(form, form.keyed({**blank, **preset}))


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


def offer_to_put_back(form: Form, what: str = "settings") -> None:
    if earlier := remembered.recall(key := form.key("replaced")):
        st.button(
            f"Put back my earlier {what}" + " (there are older ones too)" * bool(earlier.get(key)),
            icon=":material/undo:",
            type="tertiary",
            on_click=remembered.put,
            args=({key: None, **earlier},),
        )


def note_that_nothing_is_open(form: Form) -> None:
    """So that the run which was open restores its settings when it is opened again.

    A tab that has changed nothing leaves them to the one that still shows that run.
    """
    if remembered.has_changed(key := form.key("restored")) and remembered.recall(key):
        remembered.put({key: None})


class Opened:
    """The run or batch that a page shows. Making one puts its settings in the sidebar."""

    def __init__(self, form: Form, name: str, stored: Spec, fields: Fields = dict) -> None:
        self.consent_key = f"trust-{name}"
        self.risks = awaiting_consent(stored)
        self.spec = with_consent(stored) if st.session_state.get(self.consent_key) else stored
        # In the sidebar, a file's models and tools would pass for the person's own choice.
        self.is_trusted = is_trusted = not awaiting_consent(self.spec)
        self.fields = fields(self.spec if is_trusted else self.spec.without_powers())
        self.name = name
        self.picker = ModelPicker(form.name if is_trusted else "")
        self._models = self.picker.keyed(self.spec.models, seats=self.spec.seats) if is_trusted else {}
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
            # It came from this sidebar, which may hold more than it used, such as documents.
            theirs = {form.key(field) for field in form.defaults if field not in CARRIED}
            _fill(form, {key: value for key, value in values.items() if key not in theirs})
            remembered.put({form.key("filled"): remembered.recall(form.key("filled")) | digests})
            if not launch.is_an_example:
                forget_replaced(form)
            launch.is_an_example = False
        else:
            replace(form, values)
        launch.is_shown |= is_new
        remembered.put({form.key("restored"): [name, digests]})

    @property
    def has_other_models(self) -> bool:
        """Whether the sidebar's are not the ones that it was given."""
        return not self._models or any(st.session_state[key] != value for key, value in self._models.items())
