"""Drives one run in memory, for the classes of the Python API."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from langchain_core.language_models import BaseChatModel

from camel_core.api.keyboard import ask_at_keyboard, show_brief
from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.errors import InputError
from camel_core.log.events import Ended, Event, Halted
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.models.connect import named_connection, wrap
from camel_core.models.connection import Connection
from camel_core.tools.tool import as_tool

# A LangChain chat model, a name such as "openai:gpt-5-mini", or None for the default model.
AnyModel = BaseChatModel | str | None


def connection_to(model: AnyModel) -> Connection:
    """Wraps a chat model, or connects to the model of that name."""
    if not isinstance(model, BaseChatModel | str | None):
        raise InputError(
            f"The model is a {type(model).__name__}. "
            "Pass a LangChain chat model, or a name such as 'ollama:qwen3'."
        )
    return wrap(model) if isinstance(model, BaseChatModel) else named_connection(model or "")


def as_list(values: Any) -> list[Any]:
    """Returns the values as a list. A lone string or path is one value, and not its characters."""
    return [values] if isinstance(values, str | PathLike) else list(values)


def tool_fields(tools: Sequence[object]) -> dict[str, Any]:
    """Sorts tools into a spec's fields: built-in ones by name, and the caller's functions and tools."""
    tools = as_list(tools)
    return {
        "tools": [tool for tool in tools if isinstance(tool, str)],
        "own_tools": [as_tool(tool) for tool in tools if not isinstance(tool, str)],
    }


class Driver:
    """A run that is never stored. `models` are by speaker, with "" for all the others."""

    def __init__(self, spec: Spec, models: Mapping[str, Connection]) -> None:
        self._connections = Connections(given=models)
        self.restart(spec, [])

    def restart(self, spec: Spec, events: Iterable[Event]) -> None:
        """Starts a new engine on this spec and log."""
        self.engine = Engine(RunLog(Transcript("", spec, events)), self._connections)
        self.state = self.engine.state

    @property
    def transcript(self) -> Transcript:
        """A copy, which later turns leave as it is."""
        return Transcript("", self.state.spec, self.state.events)

    def take_turn(self) -> Event | None:
        """Takes one turn, and puts any question in it to the person at the keyboard."""
        while True:
            event = self.engine.take_turn()
            if not (isinstance(event, Halted) and event.reason == "waiting"):
                return event
            assert self.state.question
            show_brief(self.state)
            self.engine.log.append(ask_at_keyboard(self.state.question))
            self.restart(self.state.spec, self.state.events)

    def run(self) -> Transcript:
        """Takes turns until the run ends."""
        self.restart(self.state.spec, self.state.events)
        while not isinstance(self.take_turn(), Ended | Halted):
            pass
        return self.transcript
