"""Parts a dataset into a train and a test set, so that no task is on both sides."""

import hashlib
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from camel_core.batches.datasets.dataset import Entries, Written
from camel_core.batches.datasets.packing import Entry
from camel_core.errors import InputError


def _key(task: str) -> bytes:
    """Case, spacing and punctuation make no other task."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", task.casefold())).encode()).digest()[:12]


@contextmanager
def sides_of(
    conversations: Iterable[Entries], share: float, written: Written
) -> Iterator[dict[str, Iterator[Entry]]]:
    """Each side's entries, to be read one side after the other. They wait in a file, not in memory."""
    sizes: Counter[bytes] = Counter()
    with tempfile.TemporaryFile() as spool:
        for task, entries in conversations:
            sizes[key := _key(task)] += len(entries)
            pickle.dump((key, entries), spool)
        if len(sizes) == 1:
            raise InputError(
                "What is left has only one task, which cannot be on both sides. Do not split it."
            )
        tested = _tested(sizes, share)

        def side(name: str) -> Iterator[Entry]:
            spool.seek(0)
            for _ in range(written.conversations):
                key, entries = pickle.load(spool)
                yield from entries if (key in tested) == (name == "test") else ()

        for key, size in sizes.items():
            written.sides[name := "test" if key in tested else "train"] += size
            written.tasks[name] += 1
        yield {name: side(name) for name in ("train", "test") if sizes}


def _tested(sizes: Counter[bytes], share: float) -> set[bytes]:
    """In the order of their hashes, so that a task mostly keeps its side when the dataset grows."""
    tested: set[bytes] = set()
    room = share * sizes.total()
    for key in sorted(sizes)[:-1]:
        if not tested or sizes[key] / 2 < room:
            tested.add(key)
            room -= sizes[key]
    return tested
