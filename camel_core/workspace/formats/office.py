"""Opens the containers that office programs save, and names the fault when one is damaged."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from camel_core.errors import InputError
from camel_core.workspace.limits import MAX_UNPACKED_BYTES

ZIP = b"PK\x03\x04"
# Office keeps its old formats in this container, and also any file that has a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def opened(data: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
    return archive


@contextmanager
def if_damaged(message: str) -> Iterator[None]:
    """A damaged file can make its library raise nearly anything."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # which is all that a panic in a Rust library is
        raise InputError(message) from error


def locked(name: str) -> InputError:
    return InputError(f"{name} is locked with a password. Save a copy without one.")
