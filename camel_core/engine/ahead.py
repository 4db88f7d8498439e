"""Calls that are begun before their turn, so that a local model writes several replies in the same passes."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

from camel_core.cast.calling import CallListener, CallResult


class CallAhead(CallListener):
    """Nothing of it is shown or logged until its turn, when `finish` hands it a listener."""

    def __init__(self, call: Callable[[CallListener], CallResult | None]) -> None:
        self._listener = CallListener()
        self._outcome: Future[CallResult | None] = Future()
        self._text = "", ""
        self.is_dropped = False
        threading.Thread(target=self._work, args=(call,), daemon=True).start()

    def _work(self, call: Callable[[CallListener], CallResult | None]) -> None:
        try:
            self._outcome.set_result(call(self))
        except Exception as error:
            self._outcome.set_exception(error)

    def finish(self, listener: CallListener) -> CallResult | None:
        listener.before_request()
        self._listener = listener
        listener.text(*self._text)
        started = time.monotonic()
        try:
            result = self._outcome.result()
        except KeyboardInterrupt:  # the words so far are still to be logged
            self.is_dropped = True
            with suppress(Exception):
                self._outcome.result()
            raise
        # The time that it shared is already in an earlier call's.
        waited = round(time.monotonic() - started, 3)
        return result and replace(result, call=result.call.but(seconds=waited, first_token_seconds=None))

    def stopped(self) -> bool:
        return self.is_dropped or self._listener.stopped()

    def text(self, speech: str, thoughts: str) -> None:
        self._text = speech, thoughts
        self._listener.text(speech, thoughts)

    def unfinished(self, result: CallResult) -> None:
        self._listener.unfinished(result)
