"""A file's servers, and their tools as ours."""

import json
import re
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from mcp import types

from camel_core.errors import InputError
from camel_core.text import paragraphs, shorten, well_formed
from camel_core.tools.mcp.config import Entry, read_servers
from camel_core.tools.mcp.session import Session
from camel_core.tools.schemas import flattened
from camel_core.tools.tool import Output, Tool, ToolContext, short_names

# By server and owner. The owner "" is used to list the tools, and for all calls in an unshared app.
_sessions: dict[tuple[Entry, str], Session] = {}
_opening = threading.Lock()


@lru_cache(maxsize=8)
def _entries(file: str, _changed: float) -> list[Entry]:
    return read_servers(file)


def sessions_of(file: str, retry: bool = False) -> list[Session]:
    """Starts the file's servers, and returns their sessions without waiting for them.

    With `retry`, failed servers are restarted, and running ones list their tools again.
    """
    if retry:  # a variable or an envFile may have been put right
        _entries.cache_clear()
    changed = Path(file).stat().st_mtime_ns if Path(file).is_file() else 0
    sessions = [_session_for(entry, "") for entry in _entries(file, changed)]
    for session in sessions:
        if retry:
            session.refresh_tools()
        if retry or not session.has_been_started:
            session.start()
    return sessions


def _session_for(entry: Entry, owner: str) -> Session:
    with _opening:
        if (entry, owner) not in _sessions:
            _sessions[entry, owner] = Session(entry)
        return _sessions[entry, owner]


def problems_of(sessions: Sequence[Session]) -> list[str]:
    broken = [session for session in sessions if session.problem]
    return [f"The MCP server {session.entry.name} cannot be used. {session.problem}" for session in broken]


def tools_by_server(sessions: Sequence[Session], taken: Collection[str] = ()) -> dict[str, list[Tool]]:
    """Returns each server's tools. A name that is repeated or `taken` gets the server's name as a prefix."""
    uses = Counter([*taken, *(listed.name for session in sessions for listed in session.tools)])
    return {
        session.entry.name: [_tool(session, listed, uses[listed.name] > 1) for listed in session.tools]
        for session in sessions
    }


def tools_from(file: str, allowed: Sequence[str], taken: Collection[str]) -> dict[str, Tool]:
    """Returns the tools of the servers that work. Only the `allowed` ones run without approval."""
    sessions = sessions_of(file)
    for session in sessions:
        if not session.tools:
            session.wait()
    tools = {tool.name: tool for listed in tools_by_server(sessions, taken).values() for tool in listed}
    problems = " ".join(problems_of(sessions))
    if not tools:
        raise InputError(problems or f"The servers in {file} have no tools. Add one that has.")
    allowed = short_names(allowed, tools.values())
    for name in allowed:
        if name not in tools:
            raise InputError(
                f"{shorten(name, 40)!r} is to be allowed, but no MCP server has it. "
                f"Use one of {shorten(', '.join(tools), 600)}. {problems}".strip()
            )
    return {name: replace(tool, needs_approval=name not in allowed) for name, tool in tools.items()}


def _tool(session: Session, listed: types.Tool, clashes: bool) -> Tool:
    """Wraps a server's tool, with secrets hidden in its description, its schema and its output."""

    def function(arguments: dict[str, Any], context: ToolContext) -> Output:
        result = _session_for(session.entry, context.owner).call(listed.name, arguments, context.stopped)
        text = session.entry.scrub(_text_of(result), only_secrets=not result.is_error)
        return Output(text or "The tool gave no output.", ok=not result.is_error)

    def scrubbed(fields: dict[str, Any]) -> dict[str, Any]:
        texts = [key for key in ("description", "default") if isinstance(fields.get(key), str)]
        return fields | {key: session.entry.scrub(fields[key], only_secrets=True) for key in texts}

    server = re.sub(r"\W+", "_", session.entry.name)
    full_name = well_formed(f"{server}_{listed.name}")
    description = session.entry.scrub(well_formed(listed.description or ""), only_secrets=True)
    name = full_name if clashes else well_formed(listed.name)
    declared = json.loads(json.dumps(listed.input_schema), object_hook=scrubbed)
    schema = {"type": "object", "properties": {}} | flattened(declared)
    tool = Tool(name, description, schema, function, needs_approval=True, declared=declared)
    return replace(tool, full_name=full_name, listed_name=listed.name)


def _text_of(result: types.CallToolResult) -> str:
    """Returns a result's text, with its structured content too if that says more.

    Beside an image, the structured content is left out, as it mostly repeats the image's bytes.
    """
    blocks, structured = [_as_text(block) for block in result.content], result.structured_content
    text = "\n".join(blocks)
    has_bytes = any(
        block.type in ("image", "audio") or hasattr(getattr(block, "resource", None), "blob")
        for block in result.content
    )
    if structured is None or has_bytes or (text and _is_repeated_in(structured, blocks)):
        return text
    return paragraphs(text, json.dumps(structured, ensure_ascii=False))


def _is_repeated_in(structured: Any, blocks: list[str]) -> bool:
    """Tells whether a result's text blocks are exactly its structured content, as text or as JSON.

    Servers wrap a value that is no object, as in {"result": 5}, and give each item of a list a block.
    """
    is_wrapped = isinstance(structured, dict) and len(structured) == 1
    structured_forms = [structured, *structured.values()] if is_wrapped else [structured]
    block_forms = ["\n".join(blocks), blocks]
    with suppress(ValueError, RecursionError):
        parsed = [json.loads(block) for block in blocks]
        block_forms += [parsed, *parsed]
    return any(form in block_forms for form in structured_forms)


def _as_text(block: Any) -> str:
    """Returns a result block's text, or a note of what it held, since only text reaches a model."""
    inner = getattr(block, "resource", block)
    if isinstance(text := getattr(inner, "text", None), str):
        return text
    if block.type == "resource_link":
        return f"[A link to {block.name}: {block.uri}]"
    base64_text = getattr(inner, "data", None) or getattr(inner, "blob", "")
    size = len(base64_text) * 3 // 4
    return f"[It returned {block.type} data ({inner.mime_type}, {size:,} bytes), which cannot be used here.]"
