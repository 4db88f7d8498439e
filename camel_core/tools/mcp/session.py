"""One server's session, which stays open across calls and is opened anew after it breaks."""

import asyncio
import atexit
import logging
import math
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack
from pathlib import Path
from typing import IO, Any, TextIO, TypeVar, cast

import httpx2
from mcp import Client, ConnectionClosedError, MCPError, SessionNotFoundError, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from camel_core.errors import Stopped
from camel_core.models.silence import silence_limit
from camel_core.text import shorten, well_formed
from camel_core.tools.event_loops import background_loop
from camel_core.tools.mcp.config import Entry
from camel_core.tools.tool import ToolFailure, UnknownOutcome

MAX_TOOLS, MAX_PAGES = 1000, 200
MAX_RESULT_BYTES = 50 * 10**6
POLL_SECONDS, LISTING_SECONDS, CLOSING_SECONDS = 0.1, 5, 6
# Any other error, such as a gateway's or an unreadable answer, may come after the work was done.
_NOT_RUN = (types.METHOD_NOT_FOUND, types.INVALID_PARAMS)
Outcome = TypeVar("Outcome")

# Their tracebacks would print over the conversation, and every fault is reported anyway.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Session:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        # As last listed. They stay on offer while the server is down.
        self.tools: list[types.Tool] = []
        self.problem = entry.problem
        self._lock = threading.Lock()
        self._opened: Future[Client] | None = None
        self._task: Future[None] | None = None
        self._closed = threading.Event()
        self._errors: IO[bytes] | None = None
        atexit.register(self.close)

    @property
    def has_been_started(self) -> bool:
        return self._opened is not None

    @property
    def is_starting(self) -> bool:
        return bool(self._opened and not self._opened.done())

    def start(self) -> "Future[Client] | None":
        """Starts the server unless it is running, and returns a future for its client."""
        with self._lock:
            if not self.entry.problem and (not self._task or self._task.done()):
                self._opened, self._closed, self.problem = Future(), threading.Event(), ""
                self._task = asyncio.run_coroutine_threadsafe(
                    self._serve(self._opened, self._closed), background_loop("mcp")
                )
            return self._opened

    def refresh_tools(self) -> None:
        """Brings a running server's tools up to date, or closes the session if the server has gone."""
        if not (self._opened and self._opened.done()) or self._opened.exception() or self._closed.is_set():
            return
        listing = asyncio.run_coroutine_threadsafe(_list_tools(self._opened.result()), background_loop("mcp"))
        try:
            self.tools = listing.result(LISTING_SECONDS)
        except (ConnectionClosedError, SessionNotFoundError):
            self.close()
        except Exception:  # it may be busy with another run's call, which must go on
            listing.cancel()

    def wait(self, seconds: float | None = None) -> None:
        """Waits until the server has started, or failed to."""
        if self._opened:
            wait([self._opened], seconds)

    def close(self) -> None:
        if self._task and self._task.cancel():
            self._closed.wait(CLOSING_SECONDS)

    async def _serve(self, opened: "Future[Client]", closed: threading.Event) -> None:
        """Holds the connection open until it is cancelled, since one task must enter and leave it."""
        try:
            async with AsyncExitStack() as stack:
                async with asyncio.timeout(silence_limit()):
                    client = await self._connect(stack)
                    self.tools = await _list_tools(client)
                opened.set_result(client)
                await asyncio.Future()
        except Exception as error:
            self.problem = f"It {'broke off' if opened.done() else 'did not start'}: {self._cause(error)}"
        finally:
            if not opened.done():
                opened.set_exception(
                    ToolFailure(f"The server {self.entry.name} is not there. {self.problem}")
                )
            closed.set()

    async def _connect(self, stack: AsyncExitStack) -> Client:
        """Connects to the entry's address, or else starts its command."""
        if self.entry.url:
            return await self._connect_over_http(stack)
        try:
            return await _client(stack, self._stdio_transport())
        except* MCPError:  # some older servers exit when they are asked for the newer handshake
            pass
        return await _client(stack, self._stdio_transport(), mode="legacy")

    async def _connect_over_http(self, stack: AsyncExitStack) -> Client:
        """Connects over streamable HTTP or, where that is refused, over SSE."""
        entry, headers = self.entry, dict(self.entry.headers)
        refusal = None
        if not entry.uses_sse:
            http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(None, connect=silence_limit()))
            await stack.enter_async_context(http)
            transport = streamable_http_client(
                entry.url, http_client=http, max_sse_event_size=MAX_RESULT_BYTES
            )
            try:
                return await _client(stack, transport)
            except* MCPError as refused:
                refusal = refused
        # The stream is silent between calls, for as long as the app runs.
        events = sse_client(
            entry.url,
            headers,
            silence_limit(),
            sse_read_timeout=math.inf,
            max_sse_event_size=MAX_RESULT_BYTES,
        )
        try:
            return await _client(stack, events, mode="legacy")  # SSE has only the older handshake
        except Exception as error:
            raise refusal or error from None

    def _stdio_transport(self) -> Any:
        """Returns the transport that runs the entry's command under keeper.py, which ends it with the app."""
        entry = self.entry
        self._errors = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (it is read after the server has ended)
        keeper = ["-I", str(Path(__file__).with_name("keeper.py")), str(os.getpid()), *entry.command]
        server = StdioServerParameters(
            command=sys.executable, args=keeper, env=dict(entry.env), cwd=entry.folder
        )
        return stdio_client(server, cast(TextIO, self._errors))

    def _cause(self, error: BaseException) -> str:
        """Describes a failure, with the last line that the server wrote to its standard error."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        words = str(error) or type(error).__name__
        if isinstance(error, TimeoutError):
            words = f"it gave no answer in {silence_limit():g} s (CAMEL_TIMEOUT)"
        cause = shorten(self.entry.scrub(well_formed(words)), 300).rstrip(".") + "."
        if self._errors:
            size = self._errors.seek(0, os.SEEK_END)
            self._errors.seek(max(size - 5000, 0))
            tail = self.entry.scrub(self._errors.read().decode(errors="replace"))
            if last_line := tail.strip().rpartition("\n")[2]:
                cause += f" It last wrote: {shorten(last_line, 300)}"
        return cause

    def call(self, name: str, arguments: dict[str, Any], stopped: Callable[[], bool]) -> types.CallToolResult:
        """Calls a tool, and retries only if it surely did not run. Raises ToolFailure or Stopped."""
        for _ in range(2):
            try:
                return self._call(name, arguments, stopped)
            except SessionNotFoundError:  # the server has restarted, and ran nothing
                self.close()
        raise ToolFailure(f"The server {self.entry.name} keeps forgetting its session. Restart it.")

    def _call(
        self, name: str, arguments: dict[str, Any], stopped: Callable[[], bool]
    ) -> types.CallToolResult:
        """Sends one call in the open session, which is started if need be."""
        opened = self.start()
        assert opened
        client = _wait_for(opened, stopped, math.inf)
        progressed = threading.Event()

        async def on_progress(progress: float, total: float | None, message: str | None) -> None:
            progressed.set()

        call = client.call_tool(name, arguments, progress_callback=on_progress)
        calling = asyncio.run_coroutine_threadsafe(call, background_loop("mcp"))
        try:
            return _wait_for(calling, stopped, silence_limit(), progressed)
        except (Stopped, SessionNotFoundError):
            raise
        except Exception as error:
            # The client raises an MCPError of its own, with a cause, when it cannot send.
            came_from_server = not (isinstance(error, ConnectionClosedError) or error.__cause__)
            if isinstance(error, MCPError) and came_from_server:
                failure = ToolFailure if error.code in _NOT_RUN else UnknownOutcome
                raise failure(f"The server gave an error: {self.entry.scrub(str(error))}") from None
            self.problem = f"It broke off: {self._cause(error)}"
        finally:
            calling.cancel()
        problem = self.problem
        self.close()
        raise UnknownOutcome(
            f"The server {self.entry.name} failed, so this call may or may not have taken effect. {problem}"
        )


async def _client(stack: AsyncExitStack, transport: Any, **options: Any) -> Client:
    """Opens a client on the stack. Results are not validated, since the tool has already run by then."""
    return await stack.enter_async_context(Client(transport, validate_tool_results=False, **options))


def _wait_for(
    future: "Future[Outcome]",
    stopped: Callable[[], bool],
    seconds: float,
    progressed: threading.Event | None = None,
) -> Outcome:
    """Waits for a future's result. Raises Stopped, or TimeoutError after `seconds` without progress."""
    deadline = time.monotonic() + seconds
    while not wait([future], POLL_SECONDS).done:
        if stopped():
            raise Stopped
        if progressed and progressed.is_set():
            progressed.clear()
            deadline = time.monotonic() + seconds
        if time.monotonic() > deadline:
            raise TimeoutError
    return future.result()


async def _list_tools(client: Client) -> list[types.Tool]:
    """Fetches every page of the server's tools."""
    if client.server_capabilities.tools is None:
        return []
    tools: dict[str, types.Tool] = {}
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor, cache_mode="refresh")
        for tool in page.tools:
            # We cannot call a tool that runs only as one of the protocol's background tasks.
            if not (tool.execution and tool.execution.task_support == "required"):
                tools[tool.name] = tool
        if len(tools) > MAX_TOOLS:
            break
        # An empty cursor is a valid one, but some servers end every page with it.
        if page.next_cursor in (None, cursor):
            return list(tools.values())
        cursor = page.next_cursor
    raise ValueError(f"its list of tools does not end within {MAX_TOOLS:,} tools and {MAX_PAGES} pages")
