"""Splits a dataset into a train and a test set, so that no task is on both sides."""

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


def _task_key(task: str) -> bytes:
    """Hashes a task's words, so that case, spacing and punctuation make no other task."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", task.casefold())).encode()).digest()[:12]


@contextmanager
def split_by_task(
    conversations: Iterable[Entries], share: float, written: Written
) -> Iterator[dict[str, Iterator[Entry]]]:
    """Yields the entries of "train" and "test", with about `share` of them in "test".

    The entries wait in one temporary file, so read one split to its end before the other.
    """
    sizes: Counter[bytes] = Counter()
    with tempfile.TemporaryFile() as spool:
        for task, entries in conversations:
            key = _task_key(task)
            sizes[key] += len(entries)
            pickle.dump((key, entries), spool)
        if len(sizes) == 1:
            raise InputError(
                "What is left has only one task, which cannot be on both sides. Do not split it."
            )
        test_tasks = _test_tasks(sizes, share)
        split_of = {key: "test" if key in test_tasks else "train" for key in sizes}
        for key, size in sizes.items():
            written.split_entries[split_of[key]] += size
            written.split_tasks[split_of[key]] += 1

        def read(split: str) -> Iterator[Entry]:
            """Yields one split's entries from the temporary file, which has a pickle per conversation."""
            spool.seek(0)
            for _ in range(written.conversations):
                key, entries = pickle.load(spool)
                if split_of[key] == split:
                    yield from entries

        yield {"train": read("train"), "test": read("test")} if sizes else {}


def _test_tasks(sizes: Counter[bytes], share: float) -> set[bytes]:
    """Picks the test set's tasks: at least one, and never all.

    They are taken in the order of their hashes, so that a task mostly keeps its side when the dataset grows.
    """
    picked: set[bytes] = set()
    entries_wanted = share * sizes.total()
    for key in sorted(sizes)[:-1]:
        brings_the_share_nearer = sizes[key] / 2 < entries_wanted
        if not picked or brings_the_share_nearer:
            picked.add(key)
            entries_wanted -= sizes[key]
    return picked
