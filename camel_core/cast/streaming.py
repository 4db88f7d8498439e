"""Reads one reply on a thread of its own, so that a silent server cannot hold up Stop or a timeout."""

import threading
import time
from collections.abc import Callable
from contextvars import copy_context

from langchain_core.messages import BaseMessage

from camel_core.errors import Stopped
from camel_core.models.connection import Connection, Sampling
from camel_core.models.reply import Reply
from camel_core.models.silence import Watch, current_watch

POLL_SECONDS = 0.1
# A prompt that is read in less time than this shows no progress.
LONG_READ_SECONDS = 3


class Stream:
    def __init__(
        self, connection: Connection, on_chunk: Callable[[Reply], None], on_read: Callable[[float], None]
    ) -> None:
        self.reply = Reply()
        self.started = time.monotonic()
        self.first_token_seconds: float | None = None
        self._connection = connection
        self._on_chunk = on_chunk
        self._on_read = on_read
        self._share_reported = 0.0
        self._watch = Watch(connection.address, connection.patience())
        self._ended = threading.Event()
        self._error: BaseException | None = None

    def read(self, messages: list[BaseMessage], sampling: Sampling, stopped: Callable[[], bool]) -> None:
        """Fills `reply`, or raises and leaves in it what had arrived."""
        pump = threading.Thread(target=copy_context().run, args=(self._pump, messages, sampling), daemon=True)
        pump.start()
        try:
            while not self._ended.wait(POLL_SECONDS):
                if stopped():
                    raise Stopped
                self._watch.check()
                self._report_reading()
        finally:
            self._ended.set()
        if self._error:
            raise self._error

    def _report_reading(self) -> None:
        """Reports how much of a long prompt a local model has read."""
        share = self._watch.share_read
        if share > self._share_reported and time.monotonic() - self.started > LONG_READ_SECONDS:
            self._share_reported = share
            self._on_read(share)

    def _pump(self, messages: list[BaseMessage], sampling: Sampling) -> None:
        """Gathers the reply's chunks. It runs on the stream's own thread."""
        try:
            current_watch.set(self._watch)
            cap = self._connection.cap(sampling)
            for chunk in self._connection.stream(messages, sampling, self._ended.is_set):
                if self._ended.is_set():
                    return
                self.reply.add(chunk)
                has_text = bool(self.reply.text or self.reply.reasoning)
                self._watch.got_chunk(has_text)
                if has_text and self.first_token_seconds is None:
                    self.first_token_seconds = time.monotonic() - self.started
                self._on_chunk(self.reply)
                if not self._connection.local and self.reply.exceeds(cap):
                    self.reply.cut = True
                    return
        except BaseException as error:
            self._error = error
        finally:
            self._ended.set()
