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
    """Opens a zip file. Raises InputError if it would unpack to too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
    return archive


def unzipped(data: bytes, name: str) -> dict[str, bytes]:
    """Returns the files in a zip file, by their paths. A path that is listed twice is unpacked once."""
    with opened(data, name) as archive:
        return {path: archive.read(path) for path in dict.fromkeys(archive.namelist())}


def zipped(parts: dict[str, bytes]) -> io.BytesIO:
    """Packs files, by their paths, into an uncompressed zip file."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    file.seek(0)
    return file


@contextmanager
def if_damaged(message: str) -> Iterator[None]:
    """Turns any failure into an InputError, since a damaged file can make its library raise anything."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        raise InputError(message) from error


def locked(name: str) -> InputError:
    return InputError(f"{name} is locked with a password. Save a copy without one.")
