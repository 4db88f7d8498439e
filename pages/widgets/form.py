"""Sidebar fields that are named after a spec's, so that a spec can fill them and be built from them."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


class Form:
    """Its values last for the session, also while a field is hidden or another page is open."""

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        self.name = name
        self.values: dict[str, Any] = {}
        self._defaults = defaults

    def key(self, field: str) -> str:
        return f"{self.name}:{field}"

    def field(self, widget: Callable[..., Any], field: str, label: str, *args: Any, **options: Any) -> Any:
        st.session_state.setdefault(self.key(field), self._defaults.get(field))
        self.values[field] = widget(label, *args, key=self.key(field), persist_state="session", **options)
        return self.values[field]

    def fill(self, values: Mapping[str, Any]) -> None:
        """Call it before the fields are drawn, as in a callback."""
        for field, value in values.items():
            if field in self._defaults:
                st.session_state[self.key(field)] = value


def defaults_of(kind: Any, **own: Any) -> dict[str, Any]:
    """A spec class's defaults for its plain fields."""
    fields = {name: field.default for name, field in kind.model_fields.items() if not field.is_required()}
    return {name: value for name, value in fields.items() if name not in ("models", "imported")} | own
