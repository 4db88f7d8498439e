"""CAMEL Studio's Python API. Names load on first use, which keeps the command quick to start."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from camel_core.agents.agent import CAMELAgent as CAMELAgent
    from camel_core.api.role_playing import RolePlaying as RolePlaying
    from camel_core.errors import InputError as InputError
    from camel_core.errors import StudioError as StudioError
    from camel_core.models.connect import chat_model as chat_model

_HOMES = {
    "CAMELAgent": "agents.agent",
    "RolePlaying": "api.role_playing",
    "InputError": "errors",
    "StudioError": "errors",
    "chat_model": "models.connect",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'camel_core' has no attribute {name!r}")
    return getattr(import_module(f"camel_core.{_HOMES[name]}"), name)
