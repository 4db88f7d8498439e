"""The part of the sidebar that every pattern shares: the model, Start, and the settings folded away."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.model_choice import Models
from camel_core.log.specs import Spec
from pages.shell import session
from pages.shell.form import Form, fold
from pages.shell.model_picker import built, pick_model, tune_models
from pages.shell.notices import plain_errors
from pages.shell.prompt_editor import edit_prompts, overrides_of


class Sidebar:
    """Made after the page's main fields. The page then adds its own options, and calls `finish`."""

    def __init__(self, form: Form, start_label: str = "Start") -> None:
        self.form = form
        self.models: Models | None = None
        self._model = pick_model()
        self._model_fields: dict[str, Any] = {}
        self.started = bool(start_label) and st.button(
            start_label, type="primary", width="stretch", icon=":material/play_arrow:"
        )
        self.alerts = st.container()

    def finish(self, speakers: dict[str, str], prompt_folders: tuple[str, ...]) -> None:
        form = self.form
        with fold("Models and limits"):
            form.number("token_budget", "Token budget", 1, step=1000, placeholder="None")
            form.number("cost_budget", "Cost budget, in US dollars", 0.001, step=0.1, placeholder="None")
            form.text("language", "Output language", placeholder="The task's own")
            self._model_fields = tune_models(self._model, speakers)
        with fold("Prompts") as is_open:
            if is_open:
                edit_prompts(form.name, prompt_folders)
        form.values["prompts"] = dict(overrides_of(form.name))
        with suppress(InputError):  # reported when a run is started
            self.models = built(self._model_fields)

    def spec(self, kind: Any, **fields: Any) -> Spec:
        values = {name: value for name, value in self.form.values.items() if name in kind.model_fields}
        spec: Spec = build(kind, {**values, "models": built(self._model_fields), **fields})
        return spec

    def start_if_asked(self, make_spec: Callable[[], Spec]) -> None:
        self._make_spec = make_spec
        if self.started:
            with self.alerts, plain_errors():
                session.start(make_spec())

    def invite(self, first_step: str) -> None:
        """For a page with no run. On a phone the sidebar is closed, so it has a button of its own."""
        st.info(first_step, icon=":material/lightbulb:")
        if st.button("Go with these settings"):
            with plain_errors():
                session.start(self._make_spec())
