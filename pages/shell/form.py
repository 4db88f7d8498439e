"""Sidebar fields that are named after a spec's, so that a spec can fill them and be built from them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import streamlit as st

_in_sight = ContextVar("in_sight", default=True)


def is_in_sight() -> bool:
    return _in_sight.get()


@contextmanager
def shown_if(condition: object) -> Iterator[bool]:
    """Fields that are out of sight give their values without being drawn, which keeps every click quick."""
    token = _in_sight.set(is_in_sight() and bool(condition))
    try:
        yield is_in_sight()
    finally:
        _in_sight.reset(token)


@contextmanager
def fold(title: str) -> Iterator[bool]:
    """An expander for fields. It gives whether it is open."""
    expander = st.expander(title, key=f"fold:{title}", on_change="rerun")
    with expander, shown_if(expander.open) as is_open:
        yield is_open


class Form:
    """Its values last for the session, also while a field is hidden or another page is open."""

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        self.name = name
        self.values: dict[str, Any] = {}
        self._defaults = defaults

    def key(self, field: str) -> str:
        return f"{self.name}:{field}"

    def field(self, widget: Callable[..., Any], field: str, label: str, *args: Any, **options: Any) -> Any:
        value = st.session_state.setdefault(key := self.key(field), self._defaults.get(field))
        if is_in_sight():
            value = widget(label, *args, key=key, persist_state="session", **options)
        self.values[field] = value
        return value

    def text(self, field: str, label: str, **options: Any) -> Any:
        return self.field(st.text_area if "height" in options else st.text_input, field, label, **options)

    def number(self, field: str, label: str, *bounds: float, **options: Any) -> Any:
        return self.field(st.number_input, field, label, *bounds, **options)

    def toggle(self, field: str, label: str, **options: Any) -> Any:
        return self.field(st.toggle, field, label, **options)

    def select(self, field: str, label: str, titles: Mapping[str, str], **options: Any) -> Any:
        return self.field(st.selectbox, field, label, titles, format_func=titles.get, **options)

    def radio(self, field: str, label: str, titles: Mapping[str, str], **options: Any) -> Any:
        return self.field(st.radio, field, label, titles, format_func=titles.get, horizontal=True, **options)

    def preset(self, presets: Mapping[str, Any], use: Callable[[Any], None]) -> None:
        def chosen() -> None:
            if name := st.session_state[key]:
                use(presets[name])

        key, hint = self.key("preset"), "Start from a preset"
        st.selectbox(
            "Preset", presets, None, key=key, on_change=chosen, placeholder=hint, label_visibility="collapsed"
        )

    def fill(self, values: Mapping[str, Any]) -> None:
        """Call it before the fields are drawn, as in a callback."""
        for field, value in values.items():
            if field in self._defaults:
                st.session_state[self.key(field)] = value


def defaults_of(kind: Any, **own: Any) -> dict[str, Any]:
    """A spec class's defaults for its plain fields."""
    fields = {name: field.default for name, field in kind.model_fields.items() if not field.is_required()}
    return {name: value for name, value in fields.items() if name not in ("models", "imported")} | own
