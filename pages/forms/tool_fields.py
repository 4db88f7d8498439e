"""Choosing tools in the sidebar. A person's own come only from the file that the app was started with."""

import streamlit as st

from camel_core.settings import setting
from camel_core.tools.catalog import BUILT_IN, own_tool_names
from pages.shell.form import Form


def offered_tools() -> list[str]:
    file = setting("CAMEL_TOOLS_FROM")
    return [*BUILT_IN, *(own_tool_names(file) if file else ())]


def tool_fields(form: Form, label: str = "Tools") -> None:
    chosen = form.field(st.multiselect, "tools", label, offered_tools(), placeholder="None")
    use_own_tools(form, chosen)
    if chosen:
        form.fill(
            {"approve": [name for name in st.session_state.get(form.key("approve"), []) if name in chosen]}
        )
        form.field(st.multiselect, "approve", "Ask me before running", chosen, placeholder="None")


def use_own_tools(form: Form, chosen: list[str]) -> None:
    has_own = set(chosen) & (set(offered_tools()) - set(BUILT_IN))
    form.values["tools_from"] = setting("CAMEL_TOOLS_FROM") if has_own else ""
