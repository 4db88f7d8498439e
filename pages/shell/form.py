"""Sidebar fields that are named after a spec's, so that a spec can fill them and be built from them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import streamlit as st

from camel_core.text import shorten
from pages.shell import remembered
from pages.shell.notices import literal

# The fields of a spec that no single widget holds.
_WITHOUT_A_WIDGET = (
    "models imported prompts own_tools only_named_tools files requirements agenda coach_criteria cast".split()
)
LONGEST_VALUE_SHOWN = 80
_visible = ContextVar("visible", default=True)
_summary: ContextVar[list[str] | None] = ContextVar("summary", default=None)


def is_visible() -> bool:
    """Tells whether fields are drawn here, which they are not inside a closed fold."""
    return _visible.get()


@contextmanager
def visible_if(condition: object) -> Iterator[bool]:
    """Hides the fields inside unless the condition holds. They return their values without being drawn."""
    token = _visible.set(is_visible() and bool(condition))
    try:
        yield is_visible()
    finally:
        _visible.reset(token)


def add_to_summary(line: str) -> None:
    """Adds a line to the caption that the enclosing fold shows while it is closed."""
    summary = _summary.get()
    if summary is not None:
        summary.append(line)


@contextmanager
def _new_summary() -> Iterator[list[str]]:
    summary: list[str] = []
    token = _summary.set(summary)
    try:
        yield summary
    finally:
        _summary.reset(token)


@contextmanager
def summary_line(title: str) -> Iterator[None]:
    """Joins the summary lines of the fields inside into one, after a title."""
    with _new_summary() as summary:
        yield
    if summary:
        add_to_summary(f"{title} ({'; '.join(summary)})")


@contextmanager
def fold(title: str, **options: Any) -> Iterator[bool]:
    """Draws an expander for fields, and yields whether it is open.

    A closed one lists what is set in it, so that no run gets a setting which the person cannot see.
    """
    with st.container(gap="xxsmall"):
        expander = st.expander(title, key=f"fold:{title}", on_change="rerun", **options)
        with expander, visible_if(expander.open) as is_open, _new_summary() as summary:
            yield is_open
        if summary and not is_open:
            st.caption("  \n".join(map(literal, summary)))


def _describe(value: Any, title_of: Callable[[Any], Any]) -> str:
    """Returns a field's value as a fold's summary shows it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    items = value if isinstance(value, list) else [value]
    return shorten(", ".join(str(title_of(item)) for item in items), LONGEST_VALUE_SHOWN) or "none"


class Form:
    """Fields whose values last for the session, also while they are hidden or another page is open.

    Those of a `persistent` form outlive a reload and a restart too. `values` holds what the fields returned
    in this run of the script, so a form whose `values` are read must not be shared between sessions.
    """

    def __init__(self, name: str, defaults: Mapping[str, Any], persistent: bool = False) -> None:
        self.name = name
        self.values: dict[str, Any] = {}
        self.defaults = defaults
        self._is_persistent = persistent

    def key(self, field: str) -> str:
        return f"{self.name}:{field}"

    def get(self, field: str) -> Any:
        """Returns a field's present value without drawing it."""
        key, default = self.key(field), self.defaults.get(field)
        if self._is_persistent:
            return remembered.recall(key, default)
        return st.session_state.setdefault(key, default)

    def field(
        self,
        widget: Callable[..., Any],
        field: str,
        label: str,
        *args: Any,
        persist_if: Callable[[Any], bool] = lambda _: True,
        **options: Any,
    ) -> Any:
        """Draws a field as a Streamlit widget, if it is visible, and returns its value."""
        key, value = self.key(field), self.get(field)
        if is_visible():
            # A field that several pages share is a new widget on each, which would start at its first option.
            drawn_on, page = st.session_state.setdefault("drawn on", {}), st.session_state.get("open page")
            if drawn_on.setdefault(key, page) != page:
                st.session_state[key] = value
                drawn_on[key] = page
            value = widget(label, *args, key=key, persist_state="session", **options)
        is_changed = value != self.defaults.get(field)
        if is_changed:
            add_to_summary(f"{label}: {_describe(value, options.get('format_func', str))}")
        if self._is_persistent and (is_changed or remembered.is_remembered(key)) and persist_if(value):
            remembered.remember({key: value})
        self.values[field] = value
        return value

    def multiselect(self, field: str, label: str, offered: Iterable[str], **options: Any) -> Any:
        """Draws a multiselect. Values already chosen stay among its options, as they may come from a run."""
        choices = dict.fromkeys([*offered, *self.get(field)])
        return self.field(st.multiselect, field, label, choices, **options)

    def text(self, field: str, label: str, **options: Any) -> Any:
        """Draws a field for one line of text or, with a `height`, for several."""
        return self.field(st.text_area if "height" in options else st.text_input, field, label, **options)

    def number(self, field: str, label: str, *bounds: float, **options: Any) -> Any:
        """Draws a number field. Unless it has a placeholder, emptying it restores its default."""

        def reset() -> None:
            if self.get(field) is None and "placeholder" not in options:
                self.fill({field: self.defaults[field]})

        return self.field(st.number_input, field, label, *bounds, value=None, on_change=reset, **options)

    def toggle(self, field: str, label: str, **options: Any) -> Any:
        return self.field(st.toggle, field, label, **options)

    def select(self, field: str, label: str, titles: Mapping[str, str], **options: Any) -> Any:
        return self.field(st.selectbox, field, label, titles, format_func=titles.get, **options)

    def radio(self, field: str, label: str, titles: Mapping[str, str], **options: Any) -> Any:
        return self.field(st.radio, field, label, titles, format_func=titles.get, horizontal=True, **options)

    def to_state(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Maps field values to their session-state keys, leaving out fields that this form lacks."""
        state = {}
        for field, value in values.items():
            if field in self.defaults:
                self.get(field)  # loads the present value, which an undo goes back to
                state[self.key(field)] = value
        return state

    def fill(self, values: Mapping[str, Any]) -> None:
        """Sets fields. Call it before they are drawn, as in a callback."""
        if self._is_persistent:
            remembered.put(self.to_state(values))
        else:
            st.session_state.update(self.to_state(values))

    def keep_only(self, field: str, offered: Container[str]) -> None:
        """Drops from a multiselect's value whatever is no longer on offer."""
        self.fill({field: [choice for choice in self.get(field) if choice in offered]})


def defaults_of(kind: Any, **extra: Any) -> dict[str, Any]:
    """Returns a form's defaults: those of the spec class `kind`, and then the `extra` ones.

    Every form also gets `overrides`, in which the prompt editor keeps the changed prompts.
    """
    fields = {name: field.default for name, field in kind.model_fields.items() if not field.is_required()}
    widget_fields = {name: value for name, value in fields.items() if name not in _WITHOUT_A_WIDGET}
    return widget_fields | {"overrides": {}} | extra
