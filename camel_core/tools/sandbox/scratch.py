"""The folder that a program works in: the files that it is given, and those that it leaves."""

import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from camel_core.errors import InputError
from camel_core.workspace import paths

# Name prefixes of the files that tempfile, pytest and Python leave behind.
_TEMPORARY = ".tmp-", ".pytest", "__pycache__"


def fill(scratch: Path, files: Mapping[str, bytes]) -> int:
    """Makes the folder with these files in it, and returns how many files and folders that is."""
    scratch.mkdir()
    for path, data in files.items():
        if problem := paths.name_problem(path):
            raise InputError(f"{paths.not_kept(path, problem)} Give it a plain, relative name.")
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch / path).write_bytes(data)
    return sum(1 for _ in scratch.rglob("*"))


def written(scratch: Path, originals: Mapping[str, bytes]) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the text of each new or changed file, and why each other one cannot be kept."""
    texts, refused = {}, {}
    for entry in _entries(scratch):
        path, status = entry.relative_to(scratch).as_posix(), entry.lstat()
        if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
            refused[path] = "it is a link"
        elif (data := entry.read_bytes()) != originals.get(path):
            text = data.decode(errors="replace")
            if "\0" in text or text.encode() != data:
                refused[path] = "it is not UTF-8 text"
            else:
                texts[path] = text
    return texts, refused


def _entries(folder: Path) -> Iterator[Path]:
    """Yields the files and links under a folder, except temporary ones. Links are not followed."""
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(_TEMPORARY):
            continue
        if stat.S_ISDIR(entry.lstat().st_mode):
            yield from _entries(entry)
        else:
            yield entry
