"""Attaches the files and folders that a person names."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath

from camel_core.errors import InputError
from camel_core.log.attachments import MAX_FILES, MAX_TOTAL_BYTES, Attachment
from camel_core.text import plural, shorten
from camel_core.workspace.limits import MAX_FILE_BYTES, check_size
from camel_core.workspace.reading import attach

# Patterns, as in a .gitignore, for files that may hold keys and for those that tools make.
_LEFT_OUT = (
    ".* *.pem id_rsa* id_ed25519* ~$* __pycache__/ node_modules/ venv/ *.egg-info/ Thumbs.db desktop.ini"
).split()
# Maps each path in a folder to the file's size, and a function that reads it.
FolderFiles = Mapping[str, tuple[int, Callable[[], bytes]]]


def attach_paths(paths: Iterable[str | PathLike[str]], notes: list[str] | None = None) -> list[Attachment]:
    """Attaches files and folders under their names as given. `notes` gets what a folder leaves out."""
    names: dict[Path, str] = {}
    for path in paths:
        names.setdefault(Path(path).resolve(), str(path))
    _check_count(len(names), "That is")
    files = []
    for name in names.values():
        if Path(name).is_dir():
            files += attach_folder(name, _files_in(Path(name)), [] if notes is None else notes)
        else:
            files.append(attach(name, read_file(name, MAX_FILE_BYTES)))
    _check_count(len(files), "That is")
    return files


def read_file(name: str, limit: int) -> bytes:
    """Reads a file of at most `limit` bytes. Raises InputError if it is larger or cannot be read."""
    try:
        with Path(name).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}. Check the path.") from None
    check_size(name, len(data), limit)
    return data


def attach_folder(folder: str, files: FolderFiles, notes: list[str]) -> list[Attachment]:
    """Attaches a folder's files under their paths in it, but for those that are ignored or cannot be read."""
    is_ignored = _ignore_matcher(files)
    kept = {path: file for path, file in sorted(files.items()) if not is_ignored(path)}
    _check_count(len(kept), f"{folder} has")
    if sum(size for size, _ in kept.values() if size <= MAX_FILE_BYTES) > MAX_TOTAL_BYTES:
        raise InputError(
            f"{folder} holds more than {MAX_TOTAL_BYTES // 10**6} MB. Give only the part that matters."
        )
    if ignored := sorted(files.keys() - kept.keys()):
        listed = shorten(", ".join(ignored), 200)
        notes.append(f"Left out of {folder}, as hidden, ignored by Git, keys or made by a tool: {listed}")
    attached = []
    for path, (size, read) in kept.items():
        name = (Path(folder) / path).as_posix()
        try:
            check_size(name, size)
            attached.append(attach(name, read(), path))
        except InputError as error:
            notes.append(f"Not attached: {error}")
    if not attached:
        raise InputError(f"{folder} has no file that can be read. {' '.join(notes[-1:])}".strip())
    return attached


def _check_count(count: int, message_start: str) -> None:
    if count > MAX_FILES:
        raise InputError(f"{message_start} {plural(count, 'file')}. Give at most {MAX_FILES}.")


def _ignore_matcher(files: FolderFiles) -> Callable[[str], bool]:
    """Returns a function that tells whether `_LEFT_OUT`, or a .gitignore among the files, matches a path."""
    from pathspec import GitIgnoreSpec

    rules = [("", _LEFT_OUT)]
    for path, (_, read) in files.items():
        if PurePosixPath(path).name == ".gitignore":
            rules.append((path.removesuffix(".gitignore"), read().decode(errors="replace").splitlines()))
    try:
        specs = [(folder, GitIgnoreSpec.from_lines(lines)) for folder, lines in rules]
    except ValueError as error:
        raise InputError(f"A .gitignore in the folder cannot be read: {error}. Correct that line.") from None
    return lambda path: any(
        path.startswith(folder) and spec.match_file(path.removeprefix(folder)) for folder, spec in specs
    )


def _files_in(root: Path) -> FolderFiles:
    """Lists a folder's files, outside ignored folders. It follows no link, which could lead anywhere."""
    files: dict[str, tuple[int, Callable[[], bytes]]] = {}
    is_ignored, count = _ignore_matcher(files), 0
    for folder, subfolders, names in os.walk(root):
        here = Path(folder).relative_to(root)
        paths = []
        for name in names:
            file, path = Path(folder, name), (here / name).as_posix()
            if file.is_file() and not file.is_symlink():
                paths.append(path)
                files[path] = file.stat().st_size, partial(read_file, str(file), MAX_FILE_BYTES)
        if ".gitignore" in names:
            is_ignored = _ignore_matcher(files)
        count += sum(not is_ignored(path) for path in paths)
        if count > MAX_FILES:
            raise InputError(f"{root} has more than {MAX_FILES} files. Give only the part that matters.")
        subfolders[:] = [name for name in subfolders if not is_ignored(f"{(here / name).as_posix()}/")]
    return files
