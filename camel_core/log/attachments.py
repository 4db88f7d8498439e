"""A file of the person's, as a spec holds it."""

import hashlib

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
    # Set where a record came without it, until the person brings it.
    left_out: bool = Field(default=False, exclude_if=lambda left_out: not left_out)
    # Its path in the folder that it came in, which it also has in the workspace.
    path: str = Field(default="", max_length=MAX_NAME_LENGTH, exclude_if=lambda path: not path)
    # Where the person says that its tables stand, such as Sales!A5:F20.
    ranges: tuple[str, ...] = Field(default=(), max_length=1000, exclude_if=lambda ranges: not ranges)

    @classmethod
    def of(cls, name: str, data: bytes) -> "Attachment":
        return cls(name=name, sha256=hashlib.sha256(data).hexdigest(), size=len(data), data=data)


def weight_of(data: bytes) -> int:
    """Gives the room that a file is counted to take in a cache. Even an empty one takes some."""
    return len(data) + 10_000


def distinct(files: list[Attachment]) -> list[Attachment]:
    """Gives the files of one run, each once. One that was left out is filled from a copy of it."""
    awaited = {file.sha256 for file in files if file.left_out}
    brought = {file.sha256: file for file in files if file.sha256 in awaited and not file.left_out}
    files = [
        file.but(data=brought[file.sha256].data, left_out=False) if file.sha256 in brought else file
        for file in files
        if file.left_out or file.sha256 not in brought
    ]
    by_name: dict[str, Attachment] = {}
    for file in files:
        if by_name.setdefault(file.name, file).sha256 != file.sha256:
            raise ValueError(f"Two different files are called {file.name}. Rename one of them.")
        if file.ranges:  # a correction
            by_name[file.name] = file
    if sum(file.size for file in by_name.values()) > MAX_TOTAL_BYTES:
        raise ValueError(f"The files come to more than {MAX_TOTAL_BYTES // 10**6} MB together. Give fewer.")
    return list(by_name.values())
