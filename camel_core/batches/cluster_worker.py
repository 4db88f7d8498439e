"""What runs on a Dask worker: one model call, with that machine's own keys and server. It stores nothing."""

import threading
from dataclasses import dataclass
from typing import Any, cast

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
    """Returns this worker's connection to a model, which is made only once."""
    with _connecting:
        if choice not in _connections:
            load_env()
            _connections[choice] = connect(choice)
        return _connections[choice]


@dataclass(kw_only=True)
class RemoteConnection(Connection):
    """Says what the workers' model is like. It has no chat model of its own, and no key."""

    choice: ModelChoice


def describe(choice: ModelChoice) -> RemoteConnection:
    """Connects on the worker, and returns what the batch needs to know of that model."""
    real = _connection(choice)
    remote = RemoteConnection(
        chat=cast(Any, None),  # the chat model stays on the worker
        name=real.name,
        profile=real.profile,
        local=real.local,
        priced_as=real.priced_as,
        caveat=real.caveat,
        choice=choice,
    )
    remote.is_small = real.is_small
    return remote


class Report(CallListener):
    """What a call on a worker sends back: its result or error, and its notices and partial replies."""

    def __init__(self, topic: str) -> None:
        self.result: CallResult | None = None
        self.error: StudioError | None = None
        self.updates: list[str | CallResult] = []
        self._topic = topic

    def unfinished(self, result: CallResult) -> None:
        """Keeps a partial reply, for the process that runs the batch to log."""
        self.updates.append(result)

    def notice(self, text: str) -> None:
        """Keeps a notice, for the process that runs the batch to log."""
        self.updates.append(text)

    def rate_limited(self, seconds: float) -> None:
        """Publishes a rate limit at once, so that the whole batch holds back."""
        from distributed import get_worker

        get_worker().log_event(self._topic, seconds)

    def replay(self, listener: CallListener) -> CallResult | None:
        """Tells the batch's own listener what happened on the worker, and ends as the call did."""
        for update in self.updates:
            if isinstance(update, str):
                listener.notice(update)
            else:
                listener.unfinished(update)
        if self.error:
            raise self.error
        return self.result


def make_call(choice: ModelChoice, request: Request, prompts: Prompts, topic: str) -> Report:
    """Makes one model call. A rate limit is published under `topic`, and the rest is in the report."""
    report = Report(topic)
    try:
        report.result = call(_connection(choice), request, prompts, report)
    except StudioError as error:
        # A copy, since the original drags along the client's request, and with it the key.
        report.error = type(error)(str(error))
    return report
