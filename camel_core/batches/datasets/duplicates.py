"""Finds near-duplicate texts with MinHash, in linear time."""

import re
import zlib

from datasketch import LeanMinHash, MinHash, MinHashLSH

# The Jaccard similarity of their word triples from which two texts are near-duplicates.
MIN_SIMILARITY = 0.8
PERMUTATIONS = 128
# The index also offers texts that are only somewhat alike. Only this many, the latest, are compared.
MOST_CANDIDATES = 50
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Seen:
    """The texts that have been kept so far, as MinHash sketches."""

    def __init__(self) -> None:
        # The weights are those of false positives and of false negatives.
        self._index = MinHashLSH(MIN_SIMILARITY, PERMUTATIONS, weights=(0.3, 0.7))
        self._blank = MinHash(PERMUTATIONS, hashfunc=zlib.crc32)
        self._kept: list[LeanMinHash] = []
        self._digests: set[int] = set()

    def is_new(self, text: str) -> bool:
        """Whether a text is unlike every earlier one. If so, it is remembered."""
        sketch = self._sketch(text)
        digest = hash(sketch.digest().tobytes())
        if digest in self._digests:  # finds an exact copy, however many candidates there are
            return False
        candidates = sorted(self._index.query(sketch))[-MOST_CANDIDATES:]
        if any(sketch.jaccard(self._kept[key]) >= MIN_SIMILARITY for key in candidates):
            return False
        self._index.insert(len(self._kept), sketch, check_duplication=False)
        self._kept.append(sketch)
        self._digests.add(digest)
        return True

    def _sketch(self, text: str) -> LeanMinHash:
        """Returns the MinHash of a text's word triples. A text of fewer than three words counts as one."""
        words = _WORD.findall(text.casefold()) or [text]
        triples = {" ".join(words[start : start + 3]) for start in range(max(len(words) - 2, 1))}
        sketch = self._blank.copy()
        sketch.update_batch([triple.encode() for triple in triples])
        return LeanMinHash(sketch)
