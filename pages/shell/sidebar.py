"""The part of the sidebar that every pattern shares: the model, Start, and the settings folded away."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from camel_core.errors import InputError
from camel_core.log.fields import build, changed
from camel_core.log.model_choice import Models
from camel_core.log.specs import Spec
from pages.shell import launching
from pages.shell.drafts import keep_drafts
from pages.shell.form import Form, fold
from pages.shell.keys import ask_for_keys
from pages.shell.model_picker import ModelPicker, built, what_start_means
from pages.shell.notices import literal, plain_errors
from pages.shell.prompt_editor import edit_prompts, overrides_of
from pages.shell.restoring import CARRIED, Opened, note_that_nothing_is_open, offer_to_put_back


class Sidebar:
    """Made after the page's main fields. The page then adds its own options, and calls `finish`."""

    def __init__(self, form: Form, opened: Opened | None, start_label: str = "Start") -> None:
        self.form = form
        self.opened = opened
        self.picker = opened.picker if opened else ModelPicker()
        with st.container():
            self._model = self.picker.pick()
        self._model_fields: dict[str, Any] = {}
        # What a page's own fields change in the open run.
        self.own_changes: dict[str, Any] = {}
        with st.container(key="start", gap="xsmall"):
            self.started = bool(start_label) and _start_button(start_label, width="stretch")
            self.alerts = st.container()
        with self.alerts:
            offer_to_put_back(form)

    def finish(self, speakers: dict[str, str], prompt_folders: tuple[str, ...]) -> None:
        form = self.form
        with fold("Models and limits"):
            form.number("token_budget", "Token budget", 1, step=1000, placeholder="None")
            form.number("cost_budget", "Cost budget, in US dollars", 0.0, step=0.1, placeholder="None")
            form.text("language", "Output language", placeholder="The task's own")
            self._model_fields = self.picker.tune(self._model, speakers)
        with fold("Prompts") as is_open:
            if is_open:
                edit_prompts(form.name, prompt_folders)
        form.values["prompts"] = overrides_of(form.name)
        if self.opened:
            self._share_a_correction(self.opened.name)
        else:
            note_that_nothing_is_open(form)
        keep_drafts()

    def _share_a_correction(self, name: str) -> None:
        """At once, as there are many ways to leave a run, and its own models are then out of sight."""
        key = self.form.key("models shown")
        last_name, last = st.session_state.get(key, ("", None))
        if last_name == name and last != self._model_fields:
            with suppress(InputError):  # reported when it is used
                self.models()
        st.session_state[key] = name, self._model_fields

    def models(self) -> Models:
        """Raises InputError. They are from here on the choice of the pages that show no run."""
        self.picker.share(models := built(self._model_fields))
        return models

    def spec(self, kind: Any, **fields: Any) -> Spec:
        values = {name: value for name, value in self.form.values.items() if name in kind.model_fields}
        spec: Spec = build(kind, {**values, "models": self.models(), **fields})
        return spec

    def changes(self) -> dict[str, Any]:
        """The open run's settings that the person has changed, of those that it can take up."""
        assert self.opened
        given, spec, values = self.opened.fields, self.opened.spec, self.form.values
        changes = {
            name: values[name]
            for name in CARRIED
            if name in given.keys() & values and values[name] != given[name]
        }
        if spec.pattern != "tool_use" and changes.get("turns", 0) <= spec.turns:
            changes.pop("turns", None)
        if getattr(spec, "mcp", "") not in ("", values.get("mcp")):  # the sidebar does not show its tools
            changes.pop("allow", None)
        if spec.pattern == "reflect":  # its versions are compared by the checks that they had
            changes.pop("tools", None)
        if spec.pattern == "tool_use" and values.get("files", spec.files) != spec.files:
            changes["files"] = values["files"]  # a chat takes them as it goes
        return changes | self.own_changes

    def changed_settings(self) -> list[str]:
        assert self.opened
        return ["model"] * self.opened.has_other_models + [
            CARRIED.get(name, name.replace("cast", "bot")) for name in self.changes()
        ]

    def going_on(self, **more: Any) -> Spec:
        """The open run's spec with the person's changes. Raises InputError."""
        assert self.opened
        spec, changes = self.opened.spec, self.changes()
        if "tools" in changes:
            changes["only_named_tools"] = True
            for file in ("tools_from", "mcp"):
                changes[file] = getattr(spec, file, "") or self.form.values[file]
        if self.opened.has_other_models:
            changes["models"] = self.models().trusted_like(spec.models)
        return changed(spec, **{**changes, **more})

    def ask_for_keys(self, failure: str) -> None:
        """Beside the button that goes on, since the sidebar's own fields may be out of sight."""
        assert self.opened
        with suppress(InputError):  # reported when that button is pressed
            ask_for_keys(built(self._model_fields).choices(), failure)
        ask_for_keys(self.opened.spec.servers, "")

    def start_if_asked(self, make_spec: Callable[[], Spec]) -> None:
        self._make_spec = make_spec
        if self.started:
            with self.alerts, plain_errors():
                launching.start(make_spec())

    def say_what_start_means(self) -> None:
        with st.container():
            if note := what_start_means(self._model["name"]):
                st.caption(literal(note))

    def invite(self, first_step: str, at_once: bool = False) -> None:
        """For a page with no run."""
        st.write(first_step)
        self.say_what_start_means()
        if start_where_the_sidebar_is_closed() or at_once:
            launching.latest().is_an_example = at_once
            with plain_errors():
                launching.start(self._make_spec())


def _start_button(label: str, **options: Any) -> bool:
    return st.button(label, type="primary", icon=":material/play_arrow:", **options)


def start_where_the_sidebar_is_closed() -> bool:
    """As on a phone. The style sheet hides it otherwise."""
    return _start_button("Start", key="start-here")


def show_what_changes(sidebar: Sidebar) -> None:
    if names := sidebar.changed_settings():
        st.caption(f"If you go on, it is with what the sidebar now has for: {', '.join(names)}.")
