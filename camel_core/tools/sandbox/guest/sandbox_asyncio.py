"""An event loop for tasks and timers. The usual one cannot start, as it opens a pair of sockets."""

import asyncio
import sys
import time


class _Sleeper:
    def select(self, timeout: float | None) -> None:
        time.sleep(3600 if timeout is None else timeout)


class _TimerLoop(asyncio.BaseEventLoop):
    _selector = _Sleeper()

    def _process_events(self, events: None) -> None:
        """There is no input or output to wait for."""

    def _write_to_self(self) -> None:
        """There is no other thread to be woken by."""


def install_event_loop() -> None:
    sys.modules["asyncio.unix_events"]._DefaultEventLoopPolicy._loop_factory = _TimerLoop
