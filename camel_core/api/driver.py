"""Drives one run in memory, for the classes of the Python API."""

from collections.abc import Iterator, Mapping, Sequence

from langchain_core.language_models import BaseChatModel

from camel_core import patterns
from camel_core.api.keyboard import ask_at_keyboard
from camel_core.cast.steps import Pattern
from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.errors import InputError
from camel_core.log.events import Message
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.models.connect import named_connection, wrap
from camel_core.models.connection import Connection

# A LangChain chat model, a name such as "openai:gpt-5-mini", or None for the default model.
AnyModel = BaseChatModel | str | None


def connection_to(model: AnyModel) -> Connection:
    if not isinstance(model, BaseChatModel | str | None):
        raise InputError(
            f"The model is a {type(model).__name__}. "
            "Pass a LangChain chat model, or a name such as 'ollama:qwen3'."
        )
    return wrap(model) if isinstance(model, BaseChatModel) else named_connection(model or "")


def names_and_objects(tools: Sequence[object]) -> tuple[list[str], list[object]]:
    """The names of built-in tools, and the caller's own functions and LangChain tools."""
    return [tool for tool in tools if isinstance(tool, str)], [
        tool for tool in tools if not isinstance(tool, str)
    ]


class Driver:
    def __init__(
        self, spec: Spec, models: Mapping[str, Connection], own_tools: Sequence[object] = ()
    ) -> None:
        self.spec = spec
        self.journal = RunLog()
        self._speakers = Connections(given=models)
        self._extras = {"own_tools": own_tools} if own_tools else {}

    @property
    def transcript(self) -> Transcript:
        return Transcript("", self.spec, self.journal.events)

    def engine(self, pattern: Pattern | None = None) -> Engine:
        pattern = pattern or patterns.start(self.spec, **self._extras)
        return Engine(self.spec, self.journal, self._speakers, pattern=pattern)

    def messages(self) -> Iterator[Message]:
        """Each new message up to the next ending. Questions go to the keyboard."""
        while True:
            yield from self.engine().messages()
            if not (question := self.transcript.question):
                return
            self.journal.append(ask_at_keyboard(question))

    def run(self) -> Transcript:
        for _ in self.messages():
            pass
        return self.transcript
