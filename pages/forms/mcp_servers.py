"""The MCP servers that the app was started with. Nothing typed in a browser can add or change one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from camel_core.errors import InputError
from camel_core.settings import load_env, setting
from camel_core.text import plural
from camel_core.tools.catalog import own_tool_names
from pages.shell.form import is_visible
from pages.shell.notices import literal, plain_errors

if TYPE_CHECKING:
    from camel_core.tools.mcp.session import Session

# How long a session's first page waits for the servers to start.
FIRST_WAIT_SECONDS = 8


def _sessions(retry: bool = False) -> list["Session"]:
    """Returns each server's session, and at first waits for them. Raises InputError for a bad file."""
    if not (file := setting("CAMEL_MCP")):
        return []
    from camel_core.tools.mcp.servers import sessions_of

    sessions = sessions_of(file, retry)
    if retry or not st.session_state.get("waited for servers"):
        for session in sessions:
            session.wait(FIRST_WAIT_SECONDS / len(sessions))
        st.session_state["waited for servers"] = True
    return sessions


def _tool_names(sessions: Sequence["Session"]) -> dict[str, list[str]]:
    """Returns the names of each server's tools, by the server's name."""
    if not sessions:
        return {}
    from camel_core.tools.mcp.servers import tools_by_server

    # An MCP tool is renamed if one of the person's own tools has its name.
    taken = own_tool_names(file) if (file := setting("CAMEL_TOOLS_FROM")) else []
    return {
        server: [tool.name for tool in tools] for server, tools in tools_by_server(sessions, taken).items()
    }


def mcp_tool_names() -> list[str]:
    try:
        return [name for names in _tool_names(_sessions()).values() for name in names]
    except InputError:  # `show_servers` says so
        return []


def is_any_server_down() -> bool:
    try:
        return any(session.problem for session in _sessions())
    except InputError:  # the file cannot be read
        return True


def show_servers(key: str) -> None:
    """Shows each server's state, and a button to try again if any is not connected."""
    if not (setting("CAMEL_MCP") and is_visible()):
        return
    with plain_errors():
        sessions = _sessions()
        names = _tool_names(sessions)
        for session in sessions:
            tools = names[session.entry.name]
            if session.is_starting:
                icon, state = "hourglass", "Starting…"
            elif session.problem:
                icon, state = "error", session.problem
            else:
                icon, state = "power", f"Connected, with {plural(len(tools), 'tool')}: {', '.join(tools)}"
            st.caption(f":material/{icon}: **{literal(session.entry.name)}** · {literal(state)}")
        if not any(session.problem or session.is_starting for session in sessions):
            return
        if st.button("Try the servers again", type="tertiary", icon=":material/refresh:", key=key):
            load_env()  # a missing variable may have been added there
            _sessions(retry=True)
            st.rerun()
