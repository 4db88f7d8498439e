"""Finds the texts that are nearly one that came before, in time that grows in step with their number."""

import re
import zlib

from datasketch import LeanMinHash, MinHash, MinHashLSH

# The share of their runs of three words that two near-duplicates have in common.
ALIKE = 0.8
PERMUTATIONS = 128
# The index also offers texts that are only somewhat alike. So many of those are looked at.
MOST_CANDIDATES = 50
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Seen:
    def __init__(self) -> None:
        self._index = MinHashLSH(ALIKE, PERMUTATIONS, weights=(0.3, 0.7))
        self._blank = MinHash(PERMUTATIONS, hashfunc=zlib.crc32)
        self._kept: list[LeanMinHash] = []
        self._exactly: set[int] = set()

    def is_new(self, text: str) -> bool:
        """A new one is remembered."""
        words = _WORD.findall(text.casefold()) or [text]
        sketch = self._blank.copy()
        sketch.update_batch({" ".join(words[at : at + 3]).encode() for at in range(max(len(words) - 2, 1))})
        lean, digest = LeanMinHash(sketch), hash(sketch.digest().tobytes())
        candidates = sorted(self._index.query(lean))[-MOST_CANDIDATES:]
        if digest in self._exactly or any(lean.jaccard(self._kept[key]) >= ALIKE for key in candidates):
            return False
        self._index.insert(len(self._kept), lean, check_duplication=False)
        self._kept.append(lean)
        self._exactly.add(digest)
        return True
