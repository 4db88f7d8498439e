"""A batch on Dask. The conversations and the store stay here, and each model call is a task.

So a finished call is stored as soon as it is back, and a worker that dies loses only its own calls.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from secrets import token_hex
from typing import Any, Self, TypeVar, cast
from urllib.parse import urlsplit

from camel_core.batches import cluster_worker
from camel_core.batches.pace import MAX_WORKERS, Pace
from camel_core.cast.calling import CallListener, CallResult
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.engine.connections import Connections
from camel_core.errors import InputError, Stopped, StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.connection import Connection
from camel_core.text import shorten

CONNECT_SECONDS = 10
POLL_SECONDS = 2
FEWEST_WORKERS = 16
Result = TypeVar("Result")


def checked_address(address: str) -> str:
    """Returns a scheduler's address as a URL with a host and a port, or raises InputError.

    Without a host, Dask would start a cluster of its own or go looking for this machine's address.
    """
    if find_spec("distributed") is None:
        raise InputError('A scheduler needs Dask. Run pip install ".[cluster]" in the project\'s folder.')
    address = address.strip() if "://" in address else f"tcp://{address.strip()}"
    try:
        url = urlsplit(address)
        if url.scheme in ("tcp", "tls") and url.hostname and url.port:
            return address
    except ValueError:
        pass
    raise InputError(
        f"{shorten(address, 60)!r} is not an address. Give the scheduler's, like tcp://127.0.0.1:8786."
    )


class Cluster:
    """A client of a Dask scheduler, whose `connections` make their calls on its workers."""

    def __init__(self, address: str, pace: Pace) -> None:
        self._address = checked_address(address)
        self.pace = pace
        self.connections = Connections(background=True, connect=self._connect, call=self._call_on_a_worker)
        self.topic = f"camel-studio-{token_hex(4)}"

    def __enter__(self) -> Self:
        """Connects to the scheduler, and reports its workers' rate limits to the batch's pace."""
        from distributed import Client

        try:
            self._client: Any = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError, TypeError) as error:
            raise StudioError(
                f"No Dask scheduler answers at {self._address}. Check the address, and that it runs."
            ) from error
        # Dask gives each event as (timestamp, message), and the message is the seconds to wait.
        self._client.subscribe_topic(self.topic, lambda event: self.pace.rate_limited(event[1]))
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def usual_workers(self) -> int:
        """Returns how many conversations to run at once by default: two for each thread of the cluster."""
        return min(max(2 * sum(self._client.nthreads().values()), FEWEST_WORKERS), MAX_WORKERS)

    def _on_a_worker(self, task: Callable[[], Result]) -> Result:
        """Runs a task on the cluster and waits for it. Any fault of Dask's becomes a StudioError."""
        try:
            future = self._client.submit(task, key=f"camel-call-{token_hex(8)}")
            return cast(Result, self._wait_for(future))
        except (Stopped, StudioError):
            raise
        except Exception as error:
            raise StudioError(
                f"The cluster could not make a call ({type(error).__name__}: {shorten(str(error), 200)}). "
                "Check that it runs and that its workers have this version of CAMEL Studio, then resume."
            ) from error

    def _wait_for(self, future: Any) -> Any:
        """Waits for a task's result. While the cluster has no worker, a pause of the batch ends the wait."""
        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                if future.done():  # the error may be the task's own
                    return future.result()
                if not self._client.nthreads():
                    self.pace.activity = "waiting for a worker to join the cluster"
                    if self.pace.stop_cause:
                        raise Stopped(self.pace.stop_cause) from None

    def _connect(self, choice: ModelChoice, *_: object) -> Connection:
        return self._on_a_worker(partial(cluster_worker.describe, choice))

    def _call_on_a_worker(
        self, remote: Connection, request: Request, prompts: Prompts, listener: CallListener
    ) -> CallResult | None:
        assert isinstance(remote, cluster_worker.RemoteConnection)
        listener.before_request()
        task = partial(cluster_worker.make_call, remote.choice, request, prompts, self.topic)
        return self._on_a_worker(task).replay(listener)
