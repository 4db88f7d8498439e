"""The part of the sidebar that every page shares. The sidebar is the form for the next run, and no more."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.model_choice import Models
from camel_core.log.specs import Spec
from camel_core.text import shorten
from pages.shell import launching
from pages.shell.drafts import keep_drafts
from pages.shell.form import Form, fold
from pages.shell.labels import changeable_settings, fixed_settings
from pages.shell.model_picker import ModelPicker, build_models, start_notice
from pages.shell.notices import literal, plain_errors
from pages.shell.presets import clear_undo, undo_buttons
from pages.shell.prompt_editor import prompts_field

LONGEST_LINE = 160


class Sidebar:
    """The model picker and the Start button. Make it after the page's main fields, and end with `finish`."""

    def __init__(self, form: Form, start_label: str = "Start") -> None:
        self.form = form
        self._picker = ModelPicker()
        with st.container():  # one element however much the picker draws, so that Start keeps its place
            self._model = self._picker.pick()
        self._model_fields: dict[str, Any] = {}
        with st.container(key="start", gap="xsmall"):
            self.started = bool(start_label) and _start_button(start_label, width="stretch")
            self.alerts = st.container()
        with self.alerts:
            undo_buttons(form)

    def finish(self, speakers: dict[str, str], prompt_folders: tuple[str, ...]) -> None:
        """Draws the folds for models, limits and prompts. `speakers` has each speaker's title."""
        with fold("Models and limits"):
            budget_fields(self.form)
            language_field(self.form)
            self._model_fields = self._picker.tune(self._model, speakers)
        with fold("Prompts"):
            prompts_field(self.form, prompt_folders)
        keep_drafts()

    def models(self) -> Models:
        """Returns the chosen models, or raises InputError."""
        return build_models(self._model_fields)

    def spec(self, kind: Any, **fields: Any) -> Spec:
        """Builds a spec of this class from the sidebar and these further fields, or raises InputError."""
        values = {name: value for name, value in self.form.values.items() if name in kind.model_fields}
        spec: Spec = build(kind, {**values, "models": self.models(), **fields})
        return spec

    def start_if_pressed(self, make_spec: Callable[[], Spec]) -> None:
        """Starts the run that `make_spec` builds if the sidebar's Start button was pressed.

        It also keeps `make_spec` for `show_invitation`, which draws a second Start button for phones.
        """
        self._make_spec = make_spec
        if self.started:
            with self.alerts, plain_errors():
                self._start()

    def _start(self) -> None:
        launching.start(self._make_spec(), then=lambda: clear_undo(self.form))

    def show_start_notice(self) -> None:
        with st.container():
            if note := start_notice(self._model["name"]):
                st.caption(literal(note))

    def show_invitation(self, first_step: str) -> None:
        """Shows how to begin, and a Start button for phones, on a page with no run."""
        st.write(first_step)
        self.show_start_notice()
        if phone_start_button(self._make_spec):
            with plain_errors():
                self._start()


def budget_fields(form: Form) -> None:
    hint = "The run stops when it has read and written this many. A token is about three quarters of a word."
    form.number("token_budget", "Token budget", 1, step=1000, placeholder="None", help=hint)
    form.number("cost_budget", "Cost budget, in US dollars", 0.0, step=0.1, placeholder="None")


def language_field(form: Form) -> None:
    form.text("language", "Output language", placeholder="The task's own")


def _start_button(label: str, **options: Any) -> bool:
    return st.button(label, type="primary", icon=":material/play_arrow:", **options)


def phone_start_button(make_spec: Callable[[], Spec]) -> bool:
    """Draws a Start button and a summary of the settings. CSS hides both while the sidebar is open."""
    with st.container(key="start-here", gap="xsmall"):
        is_pressed = _start_button("Start", key="start-on-a-phone")
        show_settings_summary(make_spec)
    return is_pressed


def show_settings_summary(make_spec: Callable[[], Spec]) -> None:
    """Lists what the sidebar would start, for a screen on which the sidebar is closed."""
    try:
        spec = make_spec()
    except InputError:  # Start says what is missing
        return
    rows = fixed_settings(spec) + changeable_settings(spec)
    lines = [f"**{literal(label)}:** {literal(shorten(value, LONGEST_LINE))}" for label, value in rows]
    st.caption("  \n".join([*lines, "Change these in the sidebar, which » at the top opens."]))
