"""Cached prompt prefixes on disk: the attention (KV) cache of our own system prompts and worked examples.

Such an "opening" is most of what a first question has to read. Nothing of the person's is stored here.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import numpy as np
from numpy.typing import NDArray

from camel_core.settings import cache_folder, number_setting

_CHECKSUM_BYTES = 32


class Openings:
    """Cached prompt prefixes, in a folder of bounded size, by their tokens and the context's `layout`.

    A full disk or a damaged file only costs the time to read the prefix again.
    """

    def __init__(self) -> None:
        self._folder = cache_folder() / "openings"
        self.max_bytes = int(number_setting("CAMEL_DISK_CACHE_MB", 1024) * 2**20)

    def _file(self, layout: str, tokens: list[int]) -> Path:
        return self._folder / hashlib.sha256(f"{layout} {tokens}".encode()).hexdigest()

    def has(self, layout: str, tokens: list[int]) -> bool:
        """Whether a file is stored for this prefix. Only `load` checks that it is intact."""
        return self._file(layout, tokens).exists()

    def load(self, layout: str, tokens: list[int]) -> NDArray[np.uint8] | None:
        """Returns the cache of this prompt prefix, if one was saved by a context of the same layout."""
        file = self._file(layout, tokens)
        with suppress(OSError):
            stored = np.fromfile(file, np.uint8)
            checksum, state = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(state.data).digest() == checksum.tobytes():
                os.utime(file)
                return state
            file.unlink()
        return None

    def save(self, layout: str, tokens: list[int], state: NDArray[np.uint8]) -> None:
        """Stores a prefix's cache, and deletes the least recently used ones that are then over the bound."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            unfinished = self._folder / token_hex(8)
            with unfinished.open("wb") as stream:
                stream.write(hashlib.sha256(state.data).digest())
                stream.write(state.data)
            unfinished.replace(self._file(layout, tokens))
        with suppress(OSError):
            size = 0
            for file in sorted(self._folder.iterdir(), key=os.path.getmtime, reverse=True):
                size += file.stat().st_size
                if size > self.max_bytes:
                    file.unlink()
