"""Builds the sandbox's image once, in a cache folder that only this user can write to."""

import errno
import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Callable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from camel_core.errors import StudioError
from camel_core.models.locking import locked
from camel_core.settings import cache_folder
from camel_core.tools.sandbox.process import PACKAGES, Child

Progress = Callable[[str, float | None], None]

_GUEST = Path(__file__).parent / "guest"
# pytest and what it needs are pure Python, so the installed ones are built in. Each has its modules.
_BUILT_IN = {
    "pytest": ("pytest", "_pytest", "py"),
    **{name: (name,) for name in ("iniconfig", "packaging", "pluggy", "pygments")},
}


def prepare(progress: Progress = lambda *_: None) -> Path:
    """Builds the sandbox's image if need be, and returns its path. `progress` may raise `Stopped`."""
    folder = cache_folder().absolute() / "sandbox"
    image = folder / f"python-{_fingerprint()}.cwasm"
    try:
        _make_private(folder)
        if not image.is_file():
            waiting = "Waiting for another run that is building the Python sandbox"
            with locked(folder / "lock", lambda: progress(waiting, None)):
                if not image.is_file():
                    _build(image, progress)
    except OSError as error:
        cure = "Free some space" if error.errno == errno.ENOSPC else "Set CAMEL_CACHE to a folder of your own"
        raise StudioError(
            f"The sandbox could not be built in {folder}: {error.strerror or error}. {cure} and try again."
        ) from error
    return image


def _guest_files() -> list[Path]:
    return sorted([*_GUEST.glob("*.py"), *_GUEST.glob("*.wit")])


@cache
def _fingerprint() -> str:
    """Returns a hash of all that the image depends on. The host's Python version is no part of that."""
    try:
        versions = [metadata.version(package) for package in (*PACKAGES, *_BUILT_IN)]
    except metadata.PackageNotFoundError as error:
        raise StudioError(
            f"Code cannot be run, because the sandbox needs {error.name}. "
            "Install it with: pip install wasmtime componentize-py pytest"
        ) from error
    sources = [file.read_text("utf-8") for file in _guest_files()]
    identity = "\0".join([sys.platform, platform.machine(), *versions, *sources])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def _make_private(folder: Path) -> None:
    """Makes the folder, and raises if others can write to it: the image runs with the user's rights."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":  # There, mkdir's mode or the user's profile sets the access list.
        status = folder.stat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise StudioError(
                f"Other users can write to {folder}, so the sandbox in it cannot be trusted. "
                "Delete that folder, or set CAMEL_CACHE to a folder of your own."
            )


def _copy_sources(folder: Path) -> None:
    """Copies the guest's source, and the packages that are built in, into a new folder."""
    folder.mkdir()
    specs = [find_spec(module) for modules in _BUILT_IN.values() for module in modules]
    for file in [*_guest_files(), *(Path(spec.origin) for spec in specs if spec and spec.origin)]:
        if file.name == "__init__.py":
            shutil.copytree(file.parent, folder / file.parent.name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copyfile(file, folder / file.name)


def _build(image: Path, progress: Progress) -> None:
    """Builds the image in a child process. It gets its final name only when it is finished."""
    for abandoned in image.parent.glob("building-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with TemporaryDirectory(prefix="building-", dir=image.parent, ignore_cleanup_errors=True) as folder:
        work = Path(folder)
        _copy_sources(work / "guest")
        with Child("compile_image.py", work, {}) as child:
            while not child.ends_within(0.25):
                step = 2 if (work / "component.wasm").exists() else 1
                progress(f"Building the Python sandbox, first use only (step {step} of 2)", None)
        if not child.succeeded:
            raise StudioError(
                f"The sandbox could not be built: {child.failure}. Check that memory and disk space are "
                "free, then run: pip install --force-reinstall wasmtime componentize-py"
            )
        (work / "image").replace(image)
