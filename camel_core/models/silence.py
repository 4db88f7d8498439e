"""Tells a server that has fallen silent from one that is busy."""

import time
from contextvars import ContextVar

from camel_core.settings import number_setting

# With only keep-alives and no chunk, a request is given up after this many silence limits.
LONGEST_WAIT = 10
# When each address last sent a chunk, to any request.
_last_chunk: dict[str, float] = {}


def silence_limit() -> float:
    """Returns how many seconds a server may send nothing."""
    return number_setting("CAMEL_TIMEOUT", 120) or 120


def longest_wait() -> float:
    return LONGEST_WAIT * silence_limit()


class Watch:
    """Watches one request for silence."""

    def __init__(self, address: str, limit: float) -> None:
        self._address = address
        self._limit = limit
        self._has_begun = False
        # How much of its prompt a local model has read, as a share of what was not in its cache.
        self.share_read = 0.0
        self._byte_at = self._chunk_at = time.monotonic()

    def got_bytes(self) -> None:
        """Notes a sign of life that is no part of the reply, such as a keep-alive comment."""
        self._byte_at = time.monotonic()

    def set_share_read(self, share: float) -> None:
        self.share_read = share

    def got_chunk(self, has_words: bool) -> None:
        """Notes the time of a chunk. The first one with text or reasoning marks the reply as begun."""
        self._has_begun |= has_words
        self._byte_at = self._chunk_at = _last_chunk[self._address] = time.monotonic()

    def check(self) -> None:
        """Raises TimeoutError if the server has been silent for too long."""
        now, last_sign = time.monotonic(), self._byte_at
        # Before the reply begins, chunks sent to other requests show that this one is only queued.
        if self._address and not self._has_begun:
            last_sign = max(last_sign, _last_chunk.get(self._address, 0))
        if now - last_sign > self._limit or now - self._chunk_at > max(self._limit, longest_wait()):
            raise TimeoutError(f"nothing came for {now - self._chunk_at:.0f} s")


# For the HTTP client's hooks, which run on the thread that reads the reply.
current_watch: ContextVar[Watch | None] = ContextVar("current_watch", default=None)
