"""Limits on the names and sizes of workspace files. A valid name means the same file on every system."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from camel_core.log.attachments import Attachment
from camel_core.text import printable, shorten

MAX_COUNT = 200
MAX_FILE_BYTES = 10_000_000
MAX_TOTAL_BYTES = 20_000_000
MAX_PATH_BYTES = 200
MAX_DEPTH = 8

_FORBIDDEN_CHARS = '\\<>:"|?*'
# Windows takes these names for devices, with any suffix.
_DEVICES = {"con", "prn", "aux", "nul", "conin$", "conout$"}
_DEVICES |= {port + digit for port in ("com", "lpt") for digit in "0123456789¹²³"}
# A model that quotes or invents a few rows under such a name must not replace the real ones.
_DATA = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".pdf", ".docx", ".odt", ".pptx", ".db", ".sqlite")


def name_problem(path: str) -> str:
    """Returns why no file may have this name, or "" if one may."""
    parts = path.split("/")
    if any(unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") for char in path):
        return "its name has a control character"
    windows_path = PureWindowsPath(path)  # which takes both kinds of slash
    if windows_path.anchor or path.startswith("~") or ".." in windows_path.parts:
        return "its name leads out of the workspace"
    for char in path:
        if char in _FORBIDDEN_CHARS:
            return f"its name has the sign {char}"
    if any(not part or part != part.strip().rstrip(".") for part in parts):
        return "a part of its name is empty, or ends in a dot or a space"
    folded = path.casefold().split("/")
    if ".git" in folded or any(part.partition(".")[0].rstrip(" ") in _DEVICES for part in folded):
        return "its name is reserved by Windows or Git"
    if len(path.encode()) > MAX_PATH_BYTES or len(parts) > MAX_DEPTH:
        return f"its name is longer than {MAX_PATH_BYTES} bytes or {MAX_DEPTH} parts"
    return ""


def clash(path: str, others: Iterable[str]) -> str:
    """Returns the first of the other paths that cannot exist beside this one, or "" if all can."""
    return next((other for other in others if other != path and _cannot_both_exist(path, other)), "")


def _cannot_both_exist(first: str, second: str) -> bool:
    """Whether two paths collide on some system, as a/x and A/y do, or a file a and a/x."""
    for first_part, second_part in zip(first.split("/"), second.split("/"), strict=False):
        if first_part != second_part:
            return _folded(first_part) == _folded(second_part)
    return True


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def refusal(path: str, text: str, files: Mapping[str, str], attachments: Sequence[Attachment] = ()) -> str:
    """Returns a sentence on why this file may not join or replace one of `files`, or "" if it may."""
    problem = name_problem(path) or _fit_problem(path, text, files, files_by_path(attachments))
    return not_kept(path, problem) if problem else ""


def not_kept(path: str, problem: str) -> str:
    return f"The file {shorten(printable(path), 80)} was not kept: {problem}."


def _fit_problem(path: str, text: str, files: Mapping[str, str], attached: Mapping[str, Attachment]) -> str:
    """Returns why a file does not fit beside the agents' files and the attached ones, or "" if it does."""
    if other := clash(path, [*files, *attached]):
        return f"its name clashes with {other}"
    if path in attached and path.lower().endswith(_DATA):
        return "an attached table or document has that name, and cannot be replaced"
    if _size_in_bytes(text) > MAX_FILE_BYTES:
        return f"it is larger than {MAX_FILE_BYTES // 10**6} MB"
    after = {**files, path: text}
    if len(after) > MAX_COUNT or sum(map(_size_in_bytes, after.values())) > MAX_TOTAL_BYTES:
        return f"the workspace holds at most {MAX_COUNT} files and {MAX_TOTAL_BYTES // 10**6} MB"
    return ""


def _size_in_bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def free_name(name: str, taken: Iterable[str]) -> str:
    """Returns the name, with as many underscores before it as make it differ from the taken ones."""
    tops = {_folded(path.partition("/")[0]) for path in taken}
    while _folded(name) in tops:
        name = f"_{name}"
    return name


def files_by_path(attachments: Sequence[Attachment]) -> dict[str, Attachment]:
    """Returns the person's files by their names in the workspace: a path in a folder, or a base name."""
    return dict(_files_by_path(tuple(attachments)))


@lru_cache(maxsize=4)
def _files_by_path(attachments: tuple[Attachment, ...]) -> dict[str, Attachment]:
    """Names each file by its path, or by a free base name where that path is invalid or taken."""
    named: dict[str, Attachment] = {}
    for attachment in attachments:
        path = attachment.path
        if name_problem(path) or path in named or clash(path, named):
            path = free_name(_safe_base_name(attachment.name), named)
        named[path] = attachment
    return named


def _safe_base_name(path: str) -> str:
    """Returns a path's last part. An invalid one is cut short, and gets "_" in front and for odd signs."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return "_" + re.sub(r"[^\w.-]|\.$", "_", name)[-45:] if name_problem(name) else name


def last_changed(file: Path) -> float:
    """Returns when a file on disk last changed. For Python, the modules and packages beside it count too."""
    files = [file]
    if file.suffix == ".py":
        files += file.parent.glob("*.py")
        for package in file.parent.glob("*/__init__.py"):
            files += package.parent.rglob("*.py")
    stats = [path.stat() for path in files if path.is_file()]
    # A file that is moved into place keeps its older mtime, but not its ctime.
    return max((max(stat.st_mtime, stat.st_ctime) for stat in stats), default=0)
