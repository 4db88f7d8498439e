"""Tools by name: ours, and those in a file of the person's."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module

from camel_core.errors import InputError
from camel_core.log.specs import ToolsSpec
from camel_core.text import shorten
from camel_core.tools.python import EMPTY, python_tool
from camel_core.tools.python_files import MODULE_NAME, names_in
from camel_core.tools.tool import FILE_TOOLS, Tool, as_tool, short_names
from camel_core.workspace.folder import Workspace

# Each tool's module, which calls it TOOL. Only run_python is made anew for each run.
BUILT_IN = {
    "set_room_color": "room",
    "calculator": "calculator",
    "date_time": "clock",
    "convert_units": "units",
    "run_python": "python",
    "web_search": "web_search",
}
# A web search sends the person's words to another host, so it must be asked for.
USUAL = [name for name in BUILT_IN if name != "web_search"]
_ALIASES = {
    "python": "run_python",
    "datetime": "date_time",
    "units": "convert_units",
    "web": "web_search",
}


def canonical_name(name: str) -> str:
    return _ALIASES.get(name, name)


def tools_of(
    spec: ToolsSpec,
    names: Sequence[str] | None = None,
    files: Callable[[], Mapping[str, str]] = dict,
    given: Mapping[str, Tool] | None = None,
) -> dict[str, Tool]:
    """Returns a run's tools by name: the built-in ones, the person's, and those of its MCP servers.

    `names` replaces the spec's list. `files` returns the agents' files. `given` tools are always included.
    """
    custom = [as_tool(tool) for tool in [*spec.own_tools, *tools_in(spec.tools_from)]]
    if spec.mcp:
        from camel_core.tools.mcp.servers import tools_from

        custom += tools_from(spec.mcp, spec.allow, [tool.name for tool in custom]).values()
    names = short_names(spec.tools if names is None else names, custom)
    if spec.only_named_tools:
        custom = [tool for tool in custom if tool.name in names]
    return load_tools(names, "", custom, spec.approve, spec.code_timeout, Workspace(files, spec.files), given)


def is_named(tool: Tool, names: Iterable[str]) -> bool:
    """Whether any of the names means this tool: its own, an alias, or with its MCP server's prefix."""
    return any(
        name in (tool.name, tool.full_name, tool.listed_name) or canonical_name(name) == tool.name
        for name in names
    )


def check_approvals(spec: ToolsSpec, tools: Collection[Tool]) -> None:
    """Raises InputError for a name to approve that none of the tools has, since it would guard nothing."""
    for name in spec.approve:
        if not any(is_named(tool, [name]) for tool in tools):
            names = shorten(", ".join(dict.fromkeys(tool.name for tool in tools)), 600)
            raise InputError(
                f"{shorten(name, 40)!r} is to need approval, but is not one of this run's tools. "
                f"Add it as a tool{f', or name one of {names}' if names else ''}."
            )


def start_servers(spec: ToolsSpec) -> None:
    """Starts a run's MCP servers, and retries those that failed before."""
    if spec.mcp:
        from camel_core.tools.mcp.servers import sessions_of

        sessions_of(spec.mcp, retry=True)
    elif spec.allow:
        raise InputError(
            "Only the tools of MCP servers need to be allowed. Add --mcp FILE, or remove --allow."
        )


def load_tools(
    names: Sequence[str],
    file: str = "",
    custom: Iterable[Tool] = (),
    approve: Sequence[str] = (),
    code_timeout: float = 10,
    workspace: Workspace = EMPTY,
    given: Mapping[str, Tool] | None = None,
) -> dict[str, Tool]:
    """Returns the `given` tools, the named built-in ones, and the person's from `custom` and `file`.

    All of the person's are included, unless `names` picks some of them.
    """
    from camel_core.tools.files import file_tools  # it loads every file reader

    workspace_tools = file_tools(workspace.files, workspace.attachments, code_timeout)
    if not workspace.attachments and set(names).isdisjoint(FILE_TOOLS):
        workspace_tools["run_python"] = python_tool(code_timeout, workspace)  # without a `path` argument
    user_tools = {tool.name: tool for tool in map(as_tool, [*custom, *tools_in(file)])}
    picked_user_tools = user_tools.keys() & names
    tools = {} if picked_user_tools else dict(user_tools)
    for name in names:
        built_in = canonical_name(name)
        if name in user_tools:
            tools[name] = user_tools[name]
        elif built_in in (*FILE_TOOLS, "run_python"):
            tools[built_in] = workspace_tools[built_in]
        elif built_in in BUILT_IN:
            tools[built_in] = import_module(f"camel_core.tools.{BUILT_IN[built_in]}").TOOL
        else:
            raise InputError(
                f"There is no tool called {shorten(name, 40)!r}. "
                f"Use one of {', '.join([*BUILT_IN, *FILE_TOOLS, *user_tools])}."
            )
    return _merge(given or {}, tools, approve)


def _merge(given: Mapping[str, Tool], chosen: Mapping[str, Tool], approve: Sequence[str]) -> dict[str, Tool]:
    """Merges two sets of tools, and marks those to approve. An MCP tool gets its full name in a clash."""
    tools = {}
    for name, tool in [*given.items(), *chosen.items()]:
        if is_named(tool, approve):
            tool = replace(tool, needs_approval=True)
        if tool.full_name and name in given:
            name, tool = tool.full_name, replace(tool, name=tool.full_name)
        tools[name] = tool
    return tools


def own_tool_names(file: str) -> list[str]:
    return list(load_tools([], file))


def tools_in(file: str) -> list[object]:
    """Returns a Python file's TOOLS, or else its LangChain tools and public functions."""
    if not file:
        return []
    from langchain_core.tools import BaseTool

    def is_a_tool(value: object) -> bool:
        return isinstance(value, BaseTool) or (inspect.isfunction(value) and value.__module__ == MODULE_NAME)

    names = names_in(file)
    public = [value for name, value in names.items() if not name.startswith("_")]
    found = names.get("TOOLS") or list(filter(is_a_tool, public))
    if not found:
        raise InputError(f"{file} holds no tools. Define typed functions or LangChain tools in it.")
    return list(found)
