"""Choosing tools in the sidebar. A person's own come only from the file that the app was started with."""

from typing import Any

from camel_core.log.specs import Spec, ToolsSpec
from camel_core.settings import setting
from camel_core.tools.catalog import BUILT_IN, USUAL, own_tool_names, proper_name
from pages.shell.form import Form, shown_if


def offered_tools() -> list[str]:
    file = setting("CAMEL_TOOLS_FROM")
    return [*BUILT_IN, *(own_tool_names(file) if file else ())]


def tool_fields(form: Form, label: str = "Tools") -> None:
    chosen = form.several("tools", label, offered_tools(), placeholder="None")
    use_own_tools(form, chosen)
    form.fill({"approve": [name for name in form.held("approve") if name in chosen]})
    with shown_if(chosen):
        form.several("approve", "Ask me before running", chosen, placeholder="None")


def with_tools(spec: Spec) -> dict[str, Any]:
    """A spec's fields, with its tools named as the sidebar names them."""
    if not isinstance(spec, ToolsSpec):
        return dict(spec)
    usual = USUAL if spec.pattern == "tool_use" and not (spec.tools_from or spec.imported) else []
    approve = list(map(proper_name, spec.approve))
    return dict(spec) | {
        "tools": list(dict.fromkeys([*map(proper_name, spec.tools or usual), *approve])),
        "approve": approve,
    }


def timeout_field(form: Form) -> None:
    form.number("code_timeout", "Time limit for code, in seconds", max_value=300.0, step=1.0, format="%g")


def use_own_tools(form: Form, chosen: list[str]) -> None:
    has_own = set(chosen) & (set(offered_tools()) - set(BUILT_IN))
    form.values["tools_from"] = setting("CAMEL_TOOLS_FROM") if has_own else ""
