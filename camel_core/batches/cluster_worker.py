"""What runs on a Dask worker: one model call, with that machine's own keys and server. It stores nothing."""

import threading
from typing import Any

from camel_core.cast.calling import CallListener, CallResult, call
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connect import connect
from camel_core.models.connection import Connection
from camel_core.settings import load_env

_connecting = threading.Lock()
_connections: dict[ModelChoice, Connection] = {}


def _connection(choice: ModelChoice) -> Connection:
    with _connecting:
        if choice not in _connections:
            load_env()
            _connections[choice] = connect(choice)
        return _connections[choice]


def describe(choice: ModelChoice) -> dict[str, Any]:
    connection = _connection(choice)
    return {name: getattr(connection, name) for name in ("name", "local", "small", "native_tools", "caveat")}


class Report(CallListener):
    """How a call went. `asides` are its notices and unfinished replies, in order."""

    def __init__(self, topic: str) -> None:
        self.attempt: CallResult | None = None
        self.error: StudioError | None = None
        self.asides: list[str | CallResult] = []
        self._topic = topic

    def unfinished(self, attempt: CallResult) -> None:
        self.asides.append(attempt)

    def notice(self, text: str) -> None:
        self.asides.append(text)

    def rate_limited(self, seconds: float) -> None:
        """Sent at once, so that the whole batch holds back."""
        from distributed import get_worker

        get_worker().log_event(self._topic, seconds)

    def retell(self, listener: CallListener) -> CallResult | None:
        """Back at the batch: tells its listener what happened, and ends as the call did."""
        for aside in self.asides:
            if isinstance(aside, str):
                listener.notice(aside)
            else:
                listener.unfinished(aside)
        if self.error:
            raise self.error
        return self.attempt


def answer(choice: ModelChoice, ask: Request, prompts: Prompts, topic: str) -> Report:
    report = Report(topic)
    try:
        report.attempt = call(_connection(choice), ask, prompts, report)
    except StudioError as error:
        # A copy, since the original drags along the client's request, and with it the key.
        report.error = type(error)(str(error))
    return report
