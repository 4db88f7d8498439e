"""Writing a file so that a full disk or a kill leaves the earlier one as it was."""

import errno
import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

_MOST_LINKS = 40


def replacing(path: Path) -> AbstractContextManager[IO[bytes]]:
    """Opens a file for writing so that it appears whole or not at all.

    Links to it and its permissions are kept.
    """
    if (descriptor := descriptor_of(path)) is not None:
        return os.fdopen(os.dup(descriptor), "wb")
    if path.exists() and not path.is_file():  # a pipe or a device, which a rename would destroy
        return path.open("wb")
    path = Path(os.path.realpath(path))
    if not can_write(path):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    return _write_by_rename(path) if can_write(path.parent) or not path.exists() else _write_by_copy(path)


def can_write(path: Path) -> bool:
    """Whether the path may be written, or does not exist yet."""
    effective = os.access in os.supports_effective_ids
    return os.access(path, os.W_OK, effective_ids=effective) or not path.exists()


def descriptor_of(path: Path) -> int | None:
    """Returns the open file descriptor that a name such as /dev/stdout leads to, or None."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))


@contextmanager
def _write_by_rename(path: Path) -> Iterator[IO[bytes]]:
    """Yields a draft beside the file, and renames it over the file at the end."""
    stem = f".{path.name[:50]}"
    for stale in path.parent.glob(f"{glob.escape(stem)}.*.part"):  # left by a process that was killed
        pid = stale.suffixes[-2][1:]
        with suppress(OSError, OverflowError):
            if pid.isdecimal() and (int(pid) == os.getpid() or not psutil.pid_exists(int(pid))):
                stale.unlink()
    draft = path.with_name(f"{stem}.{os.getpid()}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                with suppress(OSError):  # not every disk keeps permissions
                    shutil.copymode(path, draft)
                    if os.name == "posix":
                        owner = path.stat().st_uid if os.geteuid() == 0 else -1  # only root can set it
                        os.chown(draft, owner, path.stat().st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _write_by_copy(path: Path) -> Iterator[IO[bytes]]:
    """Yields a temporary draft, and then copies it into the file. This is for a read-only folder.

    The part beyond the old size is written first, as only that can fail for lack of space.
    """
    with tempfile.TemporaryFile() as draft:
        yield draft
        size, old_size = draft.seek(0, os.SEEK_END), path.stat().st_size
        try:
            with path.open("ab") as file:
                draft.seek(old_size)
                shutil.copyfileobj(draft, file)
        except BaseException:
            os.truncate(path, old_size)
            raise
        with path.open("r+b") as file:
            draft.seek(0)
            shutil.copyfileobj(draft, file)
            file.truncate(size)
