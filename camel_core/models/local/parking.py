"""Attention caches of agents that are not speaking, kept outside llama.cpp within a memory bound.

Left in the shared pool, they would slow every other sequence's attention.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    """Counts the tokens that two sequences begin with alike."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


@dataclass(eq=False)
class Parked:
    tokens: list[int]
    state: NDArray[np.uint8]


class Parking:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._caches: list[Parked] = []  # least recently used first

    @property
    def size(self) -> int:
        return sum(cache.state.size for cache in self._caches)

    def best(self, prompt: Sequence[int], can_roll_back: bool) -> tuple[Parked | None, int]:
        """Returns the cache with the longest prefix in common with the prompt, and that prefix's length."""
        best, covered = None, 0
        for cache in self._caches:
            length = common_length(cache.tokens, prompt)
            if length >= max(covered, 1) and (can_roll_back or length == len(cache.tokens)):
                best, covered = cache, length
        return best, covered

    def park(self, tokens: list[int], state: NDArray[np.uint8]) -> None:
        """Keeps a cache in place of any that it extends, and drops the oldest while over the bound."""
        self._caches = [cache for cache in self._caches if cache.tokens != tokens[: len(cache.tokens)]]
        if state.size <= self.max_bytes:
            self._caches.append(Parked(tokens, state))
        while self.size > self.max_bytes:
            del self._caches[0]

    def clear(self) -> None:
        self._caches = []
