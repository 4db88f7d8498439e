"""Finds the GGUF file for a name: on disk or on the hub, converting safetensors once."""

import errno
import hashlib
import os
import re
from pathlib import Path

from filelock import FileLock, Timeout

from camel_core.errors import InputError, StudioError
from camel_core.models.connection import Progress
from camel_core.models.local.shards import shards_of
from camel_core.settings import cache_folder

_CHOSEN = "chosen.txt"
_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+\.gguf))?")


def check_name(name: str) -> None:
    path = Path(name).expanduser()
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{name} is not a GGUF model file, or is damaged. Download it again.")
    elif os.path.isdir(path):  # noqa: PTH112
        if not (path / "config.json").is_file():
            raise InputError(
                f"{name} holds no config.json. Name a .gguf file or a safetensors model's folder."
            )
    elif not (match := _REPOSITORY.fullmatch(name)) or match[1].endswith(".gguf"):
        raise InputError(
            f"There is no model file at {name}. Check the path, or name a repository as OWNER/NAME."
        )


def gguf_file(name: str, progress: Progress) -> Path:
    check_name(name)
    path = Path(name).expanduser()
    if path.is_file():
        first, *rest = shards = [path.with_name(one) for one in shards_of(path.name)]
        for missing in (one for one in shards if not one.is_file()):
            raise InputError(
                f"This model is split into {len(shards)} files. Put {missing.name} beside the others."
            )
        # A link's target may have a name by which the other files cannot be found.
        return first.absolute() if rest else first.resolve()
    try:
        if path.is_dir():
            stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(path.iterdir())]
            return _made_once(_folder(path.resolve().name, f"{path.resolve()}{stamps}"), path, progress)
        return _made_once(_folder(name, name), name, progress)
    except OSError as error:
        cure = "Free some space" if error.errno == errno.ENOSPC else "Check that it can be written to"
        raise StudioError(
            f"The model could not be saved under {cache_folder()}: {error.strerror or error}. "
            f"{cure} and try again."
        ) from error


def download_size(name: str) -> int:
    """In bytes, and 0 for a model that is on this computer."""
    from camel_core.models.local.hub import size_of

    check_name(name)
    match = _REPOSITORY.fullmatch(name)
    is_here = Path(name).expanduser().exists() or _finished(_folder(name, name))
    return size_of(match[1], match[2]) if match and not is_here else 0


def _folder(name: str, identity: str) -> Path:
    title = name.rpartition("/")[2].removesuffix(".gguf")
    return cache_folder() / "models" / f"{title}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"


def _made_once(folder: Path, source: Path | str, progress: Progress) -> Path:
    """Only a finished file gets its final name, so an interruption costs time and nothing else."""
    if made := _finished(folder):
        return made
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.3)
        except Timeout:
            progress(f"Waiting for another run that is fetching {folder.name.rpartition('-')[0]}", None)
    try:
        return _finished(folder) or _make(source, folder / "model.gguf", progress)
    finally:
        lock.release()


def _finished(folder: Path) -> Path | None:
    return next(iter([*folder.glob("model.gguf"), *folder.glob("model-00001-of-*.gguf")]), None)


def chosen_for(name: str, file: Path) -> str:
    """Says which of a repository's GGUF files is in use, if the person named none."""
    if not (note := file.with_name(_CHOSEN)).is_file() or name.endswith(".gguf"):
        return ""
    return f"Of {name}, the file {note.read_text(encoding='utf-8')} is used. For another, add its name."


def _make(source: Path | str, target: Path, progress: Progress) -> Path:
    from camel_core.models.local.convert import convert
    from camel_core.models.local.hub import download

    fetched: list[Path] = []
    if isinstance(source, str):
        match = _REPOSITORY.fullmatch(source)
        assert match
        fetched = download(match[1], match[2], target.parent / "download", progress)
        if fetched[0].suffix == ".gguf":
            target.with_name(_CHOSEN).write_text(fetched[0].name, encoding="utf-8")
            names = shards_of(f"model-00001-of-{len(fetched):05}.gguf" if fetched[1:] else target.name)
            for file, name in reversed(list(zip(fetched, names, strict=True))):  # the first marks it finished
                file.replace(target.with_name(name))
            return target.with_name(names[0])
        source = fetched[0].parent
    partial = target.with_suffix(".partial")
    try:
        convert(source, partial, progress)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    for file in fetched:
        file.unlink()
    return target
