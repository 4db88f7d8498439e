"""A file of the person's, as a spec holds it."""

import hashlib
from collections.abc import Iterable
from itertools import product

from pydantic import Field

from camel_core.log.events import Count, Frozen

MAX_FILES = 500
MAX_TOTAL_BYTES = 50_000_000
MAX_NAME_LENGTH = 1000


class Attachment(Frozen):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    size: Count
    # Kept apart from the spec, once for all the runs that use it.
    data: bytes = Field(default=b"", exclude=True, repr=False)
    # True if the run was imported without this file's bytes, until the person attaches it again.
    left_out: bool = Field(default=False, exclude_if=lambda left_out: not left_out)
    # Its path in the folder that it came in, which it also has in the workspace.
    path: str = Field(default="", max_length=MAX_NAME_LENGTH, exclude_if=lambda path: not path)
    # Where the person says that its tables stand, such as Sales!A5:F20.
    ranges: tuple[str, ...] = Field(default=(), max_length=1000, exclude_if=lambda ranges: not ranges)
    # The versions that it has replaced in its run, oldest first. They are kept, and no agent sees them.
    earlier: tuple["Attachment", ...] = Field(default=(), exclude_if=lambda earlier: not earlier)
    # Of an earlier version: the fingerprints of the cleaned tables that went out of date with it.
    cleanings: tuple[str, ...] = Field(default=(), exclude_if=lambda cleanings: not cleanings)

    @classmethod
    def of(cls, name: str, data: bytes) -> "Attachment":
        return cls(name=name, sha256=hashlib.sha256(data).hexdigest(), size=len(data), data=data)


def every_version(files: Iterable[Attachment]) -> list[Attachment]:
    return [version for file in files for version in (*file.earlier, file)]


def announcement(added: list[str], replaced: list[str]) -> str:
    """Words the note that tells the agents which files are new. `files_named` reads it back."""
    sentences = [f"I have added {', '.join(added)}."] if added else []
    if replaced:
        sentences.append(f"I have replaced {', '.join(replaced)} with a new version.")
    return " ".join(sentences)


def files_named(files: Iterable[Attachment], note: str) -> list[Attachment]:
    """Returns the files that an `announcement` names. The lease.md in new-lease.md does not count."""
    text = note.replace("\n", " ") + " "
    surroundings = list(product(("I have added ", "I have replaced ", ", "), (", ", ". ", " with a new")))
    return [
        file for file in files if any(before + file.name + after in text for before, after in surroundings)
    ]


def replacements_named(files: Iterable[Attachment], note: str) -> list[Attachment]:
    """Returns the files that an `announcement` names and that have an earlier version."""
    return [file for file in files_named(files, note) if file.earlier]


def new_versions(before: list[Attachment], after: list[Attachment]) -> list[Attachment]:
    """Returns the files in `after` that replace a file in `before`."""
    known = {(file.name, file.sha256) for file in before}
    changed = (file for file in after if file.earlier and (file.name, file.sha256) not in known)
    return [file for file in changed if (file.earlier[-1].name, file.earlier[-1].sha256) in known]


def weight_of(data: bytes) -> int:
    """Returns the size that a file counts for in a cache. Even an empty one takes some room."""
    return len(data) + 10_000


def distinct(files: list[Attachment]) -> list[Attachment]:
    """Removes duplicates from a run's files. Raises ValueError if names clash or the files are too large."""
    by_name: dict[str, Attachment] = {}
    for file in _restore_left_out(files):
        if by_name.setdefault(file.name, file).sha256 != file.sha256:
            raise ValueError(f"Two different files are called {file.name}. Rename one of them.")
        if file.ranges:  # the same file again, with its tables' places corrected
            by_name[file.name] = file
    if sum(file.size for file in by_name.values()) > MAX_TOTAL_BYTES:
        raise ValueError(f"The files come to more than {MAX_TOTAL_BYTES // 10**6} MB together. Give fewer.")
    return list(by_name.values())


def _restore_left_out(files: list[Attachment]) -> list[Attachment]:
    """Gives each left-out file the bytes of a copy of it in the list, and drops that copy."""
    missing = {file.sha256 for file in files if file.left_out}
    copies = {file.sha256: file for file in files if file.sha256 in missing and not file.left_out}
    filled = []
    for file in files:
        if file.sha256 not in copies:
            filled.append(file)
        elif file.left_out:
            filled.append(file.but(data=copies[file.sha256].data, left_out=False))
    return filled
