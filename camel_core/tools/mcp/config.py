"""The servers in an `mcpServers` file. Only its path is ever stored."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from camel_core.errors import InputError
from camel_core.text import decode, shorten, unfenced
from camel_core.workspace.disk import read_file

MAX_BYTES, MAX_SERVERS = 200_000, 30
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_SECRET = re.compile(r"(?i)key|token|secret|passw|auth|credential|cookie")
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Entry:
    """A `command` or a `url`, unless it has a `problem`."""

    name: str
    command: tuple[str, ...] = field(default=(), repr=False)
    folder: str = ""
    env: Pairs = field(default=(), repr=False)
    url: str = field(default="", repr=False)
    headers: Pairs = field(default=(), repr=False)
    problem: str = ""

    def scrub(self, text: str, only_secrets: bool = False) -> str:
        """A server may repeat what it was given."""
        given = [value for name, value in self.env + self.headers if not only_secrets or _SECRET.search(name)]
        given += [value.partition(" ")[2] for value in given if value.startswith(("Bearer ", "Basic "))]
        for value in sorted([*given, self.url], key=len, reverse=True):
            text = text.replace(value, "[hidden]") if len(value) > 5 else text
        return text


def read_servers(file: str) -> list[Entry]:
    import json5  # editors allow comments and a last comma here

    try:
        value = json5.loads(unfenced(decode(read_file(file, MAX_BYTES), file)))
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        line = re.search(r":(\d+) ", str(error))
        raise InputError(
            f"{file} is not valid JSON{f' at line {line[1]}' if line else ''}. Repair it."
        ) from None
    servers = (value.get("mcpServers") or value.get("servers")) if isinstance(value, dict) else None
    if not isinstance(servers, dict):
        raise InputError(f'{file} lists no servers. Write {{"mcpServers": {{"NAME": {{"command": ...}}}}}}.')
    if len(servers) > MAX_SERVERS:
        raise InputError(f"{file} lists {len(servers)} servers. Keep to {MAX_SERVERS}.")
    entries = []
    for name, fields in servers.items():
        try:
            if not (isinstance(fields, dict) and fields.get("disabled") is True):
                entries.append(_entry(name, fields, Path(file).absolute().parent))
        except InputError as error:
            entries.append(Entry(name, problem=str(error)))
    if not entries:
        raise InputError(f"Every server in {file} is disabled. Enable one.")
    return entries


def _entry(name: str, fields: Any, folder: Path) -> Entry:
    fields = fields if isinstance(fields, dict) else {}
    if url := fields.get("url") or fields.get("serverUrl") or fields.get("httpUrl"):
        if fields.get("type") == "sse":
            raise InputError("It uses the retired SSE transport. Give its streamable HTTP address.")
        if not _filled(url).startswith(("http://", "https://")):
            raise InputError("Its url is no web address. Write it like http://127.0.0.1:8000/mcp.")
        return Entry(name, url=_filled(url), headers=_pairs(fields, "headers"))
    arguments = fields.get("args") or []
    if not (fields.get("command") and isinstance(fields["command"], str) and isinstance(arguments, list)):
        raise InputError("It needs a url, or a command with a list of args.")
    command = os.path.expanduser(_filled(fields["command"])), *map(_filled, arguments)  # noqa: PTH111
    return Entry(
        name, command, str(folder / Path(_filled(fields.get("cwd", ""))).expanduser()), _pairs(fields, "env")
    )


def _pairs(fields: dict[str, Any], name: str) -> Pairs:
    if not isinstance(values := fields.get(name) or {}, dict):
        raise InputError(f'Its {name} is no object. Write it like {{"NAME": "value"}}.')
    return tuple((key, _filled(value)) for key, value in values.items())


def _filled(value: Any) -> str:
    """With the variables that it names, as ${NAME} or ${NAME:-default}."""

    def variable(found: re.Match[str]) -> str:
        if (text := os.environ.get(found[1], found[2])) is None:
            raise InputError(f"It needs the variable {shorten(found[1], 60)}. Set it.")
        return text

    return _VARIABLE.sub(variable, str(value).lower() if isinstance(value, bool) else str(value))
