"""The servers in an MCP file, as VS Code, Cursor and Claude read it. Only its path is ever stored."""

import json
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from camel_core.errors import InputError
from camel_core.settings import variables_in
from camel_core.text import decode, shorten, unfenced
from camel_core.workspace.disk import read_file

MAX_BYTES, MAX_SERVERS = 200_000, 30
# A shorter value, such as "true" or a port, is in too many texts by chance.
SHORTEST_HIDDEN = 6
# Such as ${env:NAME}, ${input:id}, ${NAME} or ${NAME:-default}.
_VARIABLE = re.compile(
    r"\$\{(?:(?P<kind>env|input|config|command|workspaceFolder):(?!-)(?P<name>[^}]+?)|(?P<bare>\w+|/))"
    r"(?::-(?P<default>[^}]*))?\}"
)
# In the name of a variable or a header whose value is hidden even in a tool's good output.
_SECRET = re.compile(r"(?i)key|token|secret|passw|auth|credential|cookie")
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Entry:
    """One server of the file. It has a `command` or a `url`, unless it has a `problem`."""

    name: str
    command: tuple[str, ...] = field(default=(), repr=False)
    folder: str = field(default="", repr=False)
    env: Pairs = field(default=(), repr=False)
    url: str = field(default="", repr=False)
    headers: Pairs = field(default=(), repr=False)
    uses_sse: bool = False
    # The values that came from the environment or an envFile.
    private: frozenset[str] = field(default=frozenset(), repr=False)
    problem: str = ""

    def scrub(self, text: str, only_secrets: bool = False) -> str:
        """Hides the server's url, environment and headers in a text.

        With `only_secrets`, a value written in the file is hidden only if its name suggests a secret.
        """
        values = [
            value for name, value in self.env + self.headers if not only_secrets or _SECRET.search(name)
        ]
        values += self.private
        values += [value.partition(" ")[2] for value in values if value.startswith(("Bearer ", "Basic "))]
        forms = set()
        for value in [*values, self.url]:
            if len(value) >= SHORTEST_HIDDEN:
                forms |= {value, json.dumps(value)[1:-1], quote(value, safe="")}
        for form in sorted(forms, key=len, reverse=True):
            text = text.replace(form, "[hidden]")
        return text


def read_servers(file: str) -> list[Entry]:
    """Returns the file's enabled servers. A fault in one server's fields becomes its `problem`."""
    document = _read_json(file)
    servers = (document.get("mcpServers") or document.get("servers")) if isinstance(document, dict) else None
    if not isinstance(servers, dict):
        raise InputError(f'{file} lists no servers. Write {{"mcpServers": {{"NAME": {{"command": ...}}}}}}.')
    if len(servers) > MAX_SERVERS:
        raise InputError(f"{file} lists {len(servers)} servers. Keep to {MAX_SERVERS}.")
    folder = Path(file).absolute().parent
    project = folder.parent if folder.name in (".vscode", ".cursor") else folder
    prompts = document["inputs"] if isinstance(document.get("inputs"), list) else []
    inputs = {str(prompt.get("id")): prompt for prompt in prompts if isinstance(prompt, dict)}
    entries = []
    for name, fields in servers.items():
        fields = fields if isinstance(fields, dict) else {}
        if fields.get("disabled") is True:
            continue
        reader = _Reader(project, inputs)
        try:
            entries.append(reader.entry(name, fields))
        except InputError as error:
            without_secrets = Entry(name, private=reader.private).scrub(str(error))
            entries.append(Entry(name, problem=without_secrets))
    if not entries:
        raise InputError(f"Every server in {file} is disabled. Enable one.")
    return entries


def _read_json(file: str) -> Any:
    """Reads a JSON file that may have comments. A syntax error gives the line, and never its text."""
    import json5  # editors allow comments and a last comma here

    text = unfenced(decode(read_file(file, MAX_BYTES), file))
    try:
        return json5.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r":(\d+) ", str(error))  # the error itself may quote a secret
        where = f" at line {line[1]}" if line else ""
        raise InputError(f"{file} is not valid JSON{where}. Repair it.") from None


@dataclass
class _Reader:
    """Reads one server's fields, and notes each value that it takes from outside the file."""

    project: Path
    inputs: dict[str, dict[str, Any]]
    private: frozenset[str] = frozenset()

    def entry(self, name: str, fields: dict[str, Any]) -> Entry:
        """Returns a server's entry from its url or its command, with variables filled in."""
        if url := self._expand(fields.get("url") or fields.get("serverUrl") or fields.get("httpUrl") or ""):
            if not url.startswith(("http://", "https://")):
                raise InputError("Its url is no web address. Write it like http://127.0.0.1:8000/mcp.")
            headers = tuple((key, self._expand(value)) for key, value in _mapping(fields, "headers").items())
            uses_sse = fields.get("type") == "sse"
            return Entry(name, url=url, headers=headers, uses_sse=uses_sse, private=self.private)
        program, arguments = fields.get("command"), fields.get("args") or []
        if not (program and isinstance(program, str) and isinstance(arguments, list)):
            raise InputError("It needs a url, or a command with a list of args.")
        if fields.get("sandboxEnabled"):
            raise InputError(
                "It asks for the editor's sandbox, which is not here. "
                "Remove sandboxEnabled if it may run with your rights."
            )
        env = self._env(fields)
        command = tuple(os.path.expanduser(self._expand(word, env)) for word in [program, *arguments])  # noqa: PTH111
        folder = self._path(fields.get("cwd") or "")
        return Entry(name, command, folder, tuple(env.items()), private=self.private)

    def _env(self, fields: dict[str, Any]) -> dict[str, str]:
        """Returns the server's environment: the envFile's variables, then `env`, where a null unsets one."""
        env = {}
        if fields.get("envFile"):
            file = self._path(fields["envFile"])
            found = variables_in(read_file(file, MAX_BYTES), file, interpolate=False)
            env = {name: self._as_private(value) for name, value in found.items()}
        for name, value in _mapping(fields, "env").items():
            variable = _VARIABLE.fullmatch(str(value))
            if value is None:
                env.pop(name, None)
            elif variable and variable["kind"] == "env" and variable["default"] is None:
                # As in editors, an unset variable gives an empty value.
                env[name] = self._as_private(os.environ.get(variable["name"], ""))
            else:
                env[name] = self._expand(value)
        return env

    def _path(self, value: Any) -> str:
        return str(self.project / os.path.expanduser(self._expand(value)))  # noqa: PTH111 (Path's can raise)

    def _as_private(self, value: str) -> str:
        """Adds a value to those to hide, unless it is an existing path, and returns it."""
        # A model must be able to name the files in a folder that the server was given.
        if not (Path(value).is_absolute() and os.path.exists(value)):  # noqa: PTH110 (Path's can raise)
            self.private |= {value}
        return value

    def _expand(self, value: Any, server_env: Collection[str] = ()) -> str:
        """Fills in a value's variables. A bare one in `server_env` is left for the server to fill in."""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return _VARIABLE.sub(lambda variable: self._value_of(variable, server_env), text)

    def _editor_variables(self) -> dict[str, str]:
        """Returns the values of the variables that an editor would fill in, such as ${workspaceFolder}."""
        roots = "workspaceFolder", f"workspaceFolder:{self.project.name}", "cwd", "CLAUDE_PROJECT_DIR"
        known = dict.fromkeys(roots, str(self.project)) | dict.fromkeys(["pathSeparator", "/"], os.sep)
        return known | {"workspaceFolderBasename": self.project.name, "userHome": str(Path.home())}

    def _value_of(self, variable: re.Match[str], server_env: Collection[str]) -> str:
        """Returns one variable's value: the editor's, else the environment's, else its default."""
        kind, name, default = variable["kind"], variable["name"] or variable["bare"], variable["default"]
        written = shorten(variable[0], 80)
        known = self._editor_variables().get(f"{kind}:{name}" if kind else name)
        if known is not None:
            return known
        if kind == "input":
            prompt = self.inputs.get(name, {})
            name, default = "CAMEL_INPUT_" + re.sub(r"\W", "_", name).upper(), prompt.get("default")
            if prompt.get("description"):
                written += f" ({shorten(str(prompt['description']), 120)})"
        elif kind not in (None, "env"):
            raise InputError(f"Only the editor knows {written}. Write its value in its place.")
        if name in os.environ:
            return self._as_private(os.environ[name])
        if default is not None:
            return str(default)
        if not kind and name in server_env:
            return variable[0]
        raise InputError(
            f"It needs {written}. "
            f"Set {shorten(name, 80)} in the environment or .env, or write its value in its place."
        )


def _mapping(fields: dict[str, Any], name: str) -> dict[str, Any]:
    values = fields.get(name) or {}
    if not isinstance(values, dict):
        raise InputError(f'Its {name} is no object. Write it like {{"NAME": "value"}}.')
    return values
