"""Choosing tools in the sidebar. A person's own come only from the files that the app was started with."""

from pathlib import Path
from typing import Any

import streamlit as st

from camel_core.log.specs import Spec, ToolsSpec, ToolUseSpec
from camel_core.log.wording import plain_name
from camel_core.settings import list_setting, setting
from camel_core.tools.catalog import BUILT_IN, USUAL, canonical_name, own_tool_names
from pages.forms.mcp_servers import is_any_server_down, mcp_tool_names, show_servers
from pages.shell.form import Form, is_visible, visible_if
from pages.shell.notices import literal

_TOOL_LIST: dict[str, Any] = {"format_func": plain_name, "placeholder": "None"}


def offered_tools() -> list[str]:
    """Returns the names of the built-in tools, those in the person's file, and those of MCP servers."""
    file = setting("CAMEL_TOOLS_FROM")
    return [*BUILT_IN, *(own_tool_names(file) if file else ()), *mcp_tool_names()]


def tool_fields(form: Form, label: str = "Tools") -> None:
    """Draws the choice of tools, and of those among them that need approval."""
    offered = offered_tools()
    chosen = form.multiselect("tools", label, offered, **_TOOL_LIST)
    unchosen = [name for name in offered if name not in (*BUILT_IN, *chosen)]
    if unchosen and is_visible():
        st.caption(literal(f"Yours that are off: {', '.join(map(plain_name, unchosen))}."))
    custom_tool_fields(form, chosen)
    form.keep_only("approve", chosen)
    # An MCP tool always asks, unless this setting names it.
    preapproved = list_setting("CAMEL_MCP_ALLOW")
    approval_is_optional = [name for name in chosen if name not in mcp_tool_names() or name in preapproved]
    with visible_if(approval_is_optional):
        options = _TOOL_LIST | {"placeholder": "Only those that always ask"}
        form.multiselect("approve", "Ask me before running", approval_is_optional, **options)


def spec_values(spec: Spec) -> dict[str, Any]:
    """Returns a spec's fields as a form's values, with its tools named as the sidebar names them."""
    # A file's earlier versions are not copied to a new run.
    values = dict(spec) | {"files": [file.but(earlier=()) for file in spec.files]}
    if not isinstance(spec, ToolsSpec):
        return values
    approve = list(map(canonical_name, spec.approve))
    tools = [*map(canonical_name, spec.tools), *_implied_tools(spec), *approve]
    return values | {"tools": list(dict.fromkeys(tools)), "approve": approve}


def _implied_tools(spec: ToolsSpec) -> list[str]:
    """Lists the tools that a spec gets by default: the usual ones, or all from its tool and MCP files."""
    if spec.only_named_tools or spec.imported:
        return []
    if not spec.calls_own_code:
        return USUAL if isinstance(spec, ToolUseSpec) and not spec.tools else []
    names = []
    if _is_configured_as(spec.tools_from, "CAMEL_TOOLS_FROM"):
        names += own_tool_names(spec.tools_from)
    if _is_configured_as(spec.mcp, "CAMEL_MCP"):
        names += mcp_tool_names()
    # A spec that names some of these tools gets only those.
    return [] if set(names) & set(spec.tools) else names


def _is_configured_as(file: str, name: str) -> bool:
    """Tells whether a file is the one that the app's setting of this name points to."""
    return bool(file and setting(name)) and Path(file).resolve() == Path(setting(name)).resolve()


def timeout_field(form: Form) -> None:
    form.number("code_timeout", "Time limit for code, in seconds", max_value=300.0, step=1.0, format="%g")


def custom_tool_fields(form: Form, chosen: list[str]) -> None:
    """Sets the form's `tools_from` and `mcp` if the chosen tools need them, and draws the MCP fields."""
    chosen_mcp = [name for name in chosen if name in mcp_tool_names()]
    from_file = set(chosen) & (set(offered_tools()) - set(BUILT_IN) - set(chosen_mcp))
    form.values["only_named_tools"] = True
    form.values["tools_from"] = setting("CAMEL_TOOLS_FROM") if from_file else ""
    # The MCP file is kept for a server that is down, so that the run fails with that server's error.
    lacks_a_server = is_any_server_down() and not set(chosen) <= set(offered_tools())
    form.values["mcp"] = setting("CAMEL_MCP") if chosen_mcp or lacks_a_server else ""
    show_servers(form.key("retry servers"))
    _allow_field(form, chosen, chosen_mcp)


def _allow_field(form: Form, chosen: list[str], chosen_mcp: list[str]) -> None:
    """Asks which of the chosen MCP tools may run without approval, and sets the form's `allow`."""
    # Names that no server here offers are kept, since an open run may use another MCP file.
    kept = [name for name in form.get("allow") if name in chosen or name not in mcp_tool_names()]
    form.fill({"allow": kept})
    preapproved = [name for name in chosen_mcp if name in list_setting("CAMEL_MCP_ALLOW")]
    if preapproved and is_visible():
        st.caption(literal(f"Allowed since the app's start: {', '.join(map(plain_name, preapproved))}."))
    others = [name for name in chosen_mcp if name not in preapproved]
    with visible_if(others):
        label = "Also run without asking" if preapproved else "Run without asking"
        hint = "A call to any other MCP tool waits for your approval."
        allowed = form.multiselect("allow", label, others, help=hint, **_TOOL_LIST)
    form.values["allow"] = [name for name in chosen_mcp if name in (*allowed, *preapproved)]
