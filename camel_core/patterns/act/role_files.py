"""Roles by name, from YAML and from Python files."""

from pathlib import Path

import yaml

from camel_core.errors import InputError
from camel_core.log.fields import build
from camel_core.log.roles import RoleSpec
from camel_core.settings import app_folder
from camel_core.text import as_keyword, decode, shorten, unfenced
from camel_core.tools.python_files import names_in
from camel_core.workspace.yaml_fields import read_yaml

MAX_FILE_BYTES = 100_000


def ready_made() -> dict[str, RoleSpec]:
    """Reads the roles under prompts/roles, by their files' names."""
    files = sorted((app_folder() / "prompts" / "roles").glob("*.yaml"))
    return {file.stem: from_yaml(file.read_bytes(), file.name) for file in files}


def from_yaml(data: bytes, name: str) -> RoleSpec:
    """Reads a role from a YAML file. `name` is for the error messages."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // 1000} kB, the most for a role. Shorten it."
        )
    fields = read_yaml(unfenced(decode(data, name)), name, prose=("goal", "prompt", "description"))
    if not isinstance(fields, dict) or "file" in fields:
        raise InputError(f"{name} is not a role. Give it the fields name, profile, goal and actions.")
    if isinstance(fields.get("actions"), dict):
        raise InputError(f"In {name}, the actions are not a list. Start each one with a dash: - name: Write")
    if isinstance(fields.get("mode"), str):
        fields["mode"] = as_keyword(fields["mode"])
    try:
        return build(RoleSpec, fields)
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def as_yaml(role: RoleSpec) -> str:
    fields = role.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True)


def roles_named(name_or_file: str) -> list[RoleSpec]:
    """Finds a ready-made role, or reads a file. A Python file may hold several, which keep their order."""
    if role := ready_made().get(name_or_file):
        return [role]
    path = Path(name_or_file)
    if not path.is_file():
        raise InputError(
            f"There is no role or file called {shorten(name_or_file, 80)!r}. "
            f"Use {', '.join(ready_made())}, or a file."
        )
    if path.suffix.lower() != ".py":
        with path.open("rb") as file:
            return [from_yaml(file.read(MAX_FILE_BYTES + 1), name_or_file)]
    roles = [value for value in names_in(name_or_file).values() if isinstance(value, RoleSpec)]
    if not roles:
        raise InputError(f"{name_or_file} holds no role. Define one with camel_core.Role.")
    return [role.but(file=str(path.resolve())) for role in roles]


def with_functions(role: RoleSpec) -> RoleSpec:
    """Gives a stored role its Python actions back, by reading its file again."""
    if not any(action.is_python and not action.function for action in role.actions):
        return role
    if role.file:
        for candidate in roles_named(role.file):
            if candidate.name == role.name:
                return candidate
    raise InputError(
        f"The Python actions of the role {role.name} cannot be found. Give the .py file that defines it."
    )
