"""Finds the GGUF file for a name: on disk or on the hub, converting safetensors once."""

import errno
import hashlib
import os
import re
from pathlib import Path

from camel_core.errors import InputError, StudioError
from camel_core.models.connection import Progress
from camel_core.models.local.shards import shards_of
from camel_core.models.locking import locked
from camel_core.settings import cache_folder

# Beside a downloaded model, this holds the name that its file had on the hub.
_CHOSEN = "chosen.txt"
# OWNER/NAME, or OWNER/NAME/FILE.gguf
_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+\.gguf))?")


def check_name(name: str) -> None:
    """Raises InputError unless the name is a GGUF file, a safetensors folder or a repository."""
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
    """Returns a model's GGUF file, which is first downloaded or converted if need be."""
    check_name(name)
    path = Path(name).expanduser()
    if path.is_file():
        return _first_shard(path)
    try:
        if path.is_dir():
            stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(path.iterdir())]
            return _make_once(_folder(path.resolve().name, f"{path.resolve()}{stamps}"), path, progress)
        return _make_once(_folder(name, name), name, progress)
    except OSError as error:
        cure = "Free some space" if error.errno == errno.ENOSPC else "Check that it can be written to"
        raise StudioError(
            f"The model could not be saved under {cache_folder()}: {error.strerror or error}. "
            f"{cure} and try again."
        ) from error


def _first_shard(path: Path) -> Path:
    """Returns the first of a model's files, and raises InputError if any is missing."""
    shards = [path.with_name(name) for name in shards_of(path.name)]
    for shard in shards:
        if not shard.is_file():
            raise InputError(
                f"This model is split into {len(shards)} files. Put {shard.name} beside the others."
            )
    # A link's target may have a name by which the other files cannot be found.
    return shards[0].absolute() if len(shards) > 1 else shards[0].resolve()


def download_size(name: str) -> int:
    """Returns how many bytes a model's download has, or 0 if it is on this computer."""
    from camel_core.models.local.hub import size_of

    check_name(name)
    match = _REPOSITORY.fullmatch(name)
    is_here = Path(name).expanduser().exists() or _finished(_folder(name, name))
    return size_of(match[1], match[2]) if match and not is_here else 0


def _folder(name: str, identity: str) -> Path:
    """Returns a model's cache folder, named after the model and a hash of `identity`."""
    title = name.rpartition("/")[2].removesuffix(".gguf")
    return cache_folder() / "models" / f"{title}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"


def _make_once(folder: Path, source: Path | str, progress: Progress) -> Path:
    """Returns the GGUF file in `folder`, first converting or downloading `source` into it under a lock."""
    if finished := _finished(folder):
        return finished
    folder.mkdir(parents=True, exist_ok=True)
    waiting = f"Waiting for another run that is fetching {folder.name.rpartition('-')[0]}"
    with locked(folder / "lock", lambda: progress(waiting, None)):
        if finished := _finished(folder):
            return finished
        if isinstance(source, Path):
            return _convert(source, folder, progress)
        return _download(source, folder, progress)


def _finished(folder: Path) -> Path | None:
    """Returns the folder's GGUF file, or None. A file gets this name only once it is complete."""
    return next(iter([*folder.glob("model.gguf"), *folder.glob("model-00001-of-*.gguf")]), None)


def chosen_for(name: str, file: Path) -> str:
    """Returns a note of which GGUF file was picked from a repository, or "" if the name gave the file."""
    if not (note := file.with_name(_CHOSEN)).is_file() or name.endswith(".gguf"):
        return ""
    return f"Of {name}, the file {note.read_text(encoding='utf-8')} is used. For another, add its name."


def _download(name: str, folder: Path, progress: Progress) -> Path:
    """Fetches a repository's model into the folder, as GGUF."""
    from camel_core.models.local.hub import download

    match = _REPOSITORY.fullmatch(name)
    assert match
    repository, file_name = match.groups()
    fetched = download(repository, file_name, folder / "download", progress)
    if fetched[0].suffix != ".gguf":
        converted = _convert(fetched[0].parent, folder, progress)
        for file in fetched:
            file.unlink()
        return converted
    (folder / _CHOSEN).write_text(fetched[0].name, encoding="utf-8")
    names = shards_of(f"model-00001-of-{len(fetched):05}.gguf" if len(fetched) > 1 else "model.gguf")
    # The first file is moved last, since its name marks the download as finished.
    for file, final_name in reversed(list(zip(fetched, names, strict=True))):
        file.replace(folder / final_name)
    return folder / names[0]


def _convert(source: Path, folder: Path, progress: Progress) -> Path:
    """Converts the safetensors folder `source` into `folder`/model.gguf, and returns that path."""
    from camel_core.models.local.convert import convert

    partial = folder / "model.partial"
    try:
        convert(source, partial, progress)
        return partial.replace(folder / "model.gguf")
    finally:
        partial.unlink(missing_ok=True)
