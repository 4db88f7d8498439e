"""Reads one reply on a thread of its own, so that a silent server cannot hold up Stop or a timeout."""

import threading
import time
from collections.abc import Callable
from contextvars import copy_context

from langchain_core.messages import BaseMessage

from camel_core.errors import Stopped
from camel_core.models.connection import Connection, Sampling, silence_limit
from camel_core.models.reply import Reply

POLL_SECONDS = 0.1


class Stream:
    def __init__(self, connection: Connection, on_chunk: Callable[[Reply], None]) -> None:
        self.reply = Reply()
        self.started = self._last_heard = time.monotonic()
        self.first_token_seconds: float | None = None
        self._connection = connection
        self._on_chunk = on_chunk
        self._over = threading.Event()
        self._error: BaseException | None = None

    def read(self, messages: list[BaseMessage], sampling: Sampling, stopped: Callable[[], bool]) -> None:
        """Fills `reply`, or raises and leaves in it what had arrived."""
        # A local model cannot stall, but may take minutes to read a long prompt.
        patience = float("inf") if self._connection.local else silence_limit()
        pump = threading.Thread(target=copy_context().run, args=(self._pump, messages, sampling), daemon=True)
        pump.start()
        try:
            while not self._over.wait(POLL_SECONDS):
                if stopped():
                    raise Stopped
                if time.monotonic() - self._last_heard > patience:
                    raise TimeoutError(f"nothing came for {patience:g} s")
        finally:
            self._over.set()
        if self._error:
            raise self._error

    def _pump(self, messages: list[BaseMessage], sampling: Sampling) -> None:
        try:
            cap = self._connection.cap(sampling)
            for chunk in self._connection.stream(messages, sampling, self._over.is_set):
                if self._over.is_set():
                    return
                self._last_heard = time.monotonic()
                self.reply.add(chunk)
                if self.first_token_seconds is None and (self.reply.text or self.reply.reasoning):
                    self.first_token_seconds = self._last_heard - self.started
                self._on_chunk(self.reply)
                if not self._connection.local and self.reply.passes(cap):
                    self.reply.cut = True
                    return
        except BaseException as error:
            self._error = error
        finally:
            self._over.set()
