"""The one rule for a file in the workspace. A name that keeps it means the same file on every system."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from camel_core.log.attachments import Attachment
from camel_core.text import printable, shorten

MAX_COUNT = 200
MAX_FILE_BYTES = 10_000_000
MAX_TOTAL_BYTES = 20_000_000
MAX_PATH_BYTES = 200
MAX_DEPTH = 8

_SIGNS = r'[\\<>:"|?*]'
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\..*)?|\.git")
# A model that quotes or invents a few rows under such a name must not replace the real ones.
_DATA = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".pdf", ".docx", ".odt", ".pptx", ".db", ".sqlite")


def name_problem(path: str) -> str:
    """Why no file may have this name; empty if one may."""
    parts = path.split("/")
    if any(unicodedata.category(sign) in ("Cc", "Cf", "Cs", "Zl", "Zp") for sign in path):
        return "its name has a control character"
    if re.match(r"[/\\~]|[A-Za-z]:", path) or ".." in re.split(r"[/\\]", path):
        return "its name leads out of the workspace"
    if found := re.search(_SIGNS, path):
        return f"its name has the sign {found[0]}"
    if any(not part or part != part.strip().rstrip(".") for part in parts):
        return "a part of its name is empty, or ends in a dot or a space"
    if any(map(_RESERVED.fullmatch, parts)):
        return "its name is reserved by Windows or Git"
    if len(path.encode()) > MAX_PATH_BYTES or len(parts) > MAX_DEPTH:
        return f"its name is longer than {MAX_PATH_BYTES} bytes or {MAX_DEPTH} parts"
    return ""


def clash(path: str, others: Iterable[str]) -> str:
    """Another path that cannot be beside this one: only its case differs, or one is the other's folder."""
    for other in others:
        for ours, theirs in zip(path.split("/"), other.split("/"), strict=False):
            if ours != theirs:
                if _folded(ours) == _folded(theirs):
                    return other
                break
        else:
            if other != path:
                return other
    return ""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def refusal(path: str, text: str, files: Mapping[str, str], attachments: Sequence[Attachment] = ()) -> str:
    """A sentence on why this file may not join or replace one of `files`; empty if it may."""
    problem = name_problem(path) or _no_room(path, text, files, copies(attachments))
    return problem and not_kept(path, problem)


def not_kept(path: str, problem: str) -> str:
    return f"The file {shorten(printable(path), 80)} was not kept: {problem}."


def _no_room(path: str, text: str, files: Mapping[str, str], theirs: Mapping[str, Attachment]) -> str:
    if other := clash(path, [*files, *theirs]):
        return f"its name clashes with {other}"
    if path in theirs and path.lower().endswith(_DATA):
        return "an attached table or document has that name, and cannot be replaced"
    if _size(text) > MAX_FILE_BYTES:
        return f"it is larger than {MAX_FILE_BYTES // 10**6} MB"
    after = {**files, path: text}
    if len(after) > MAX_COUNT or sum(map(_size, after.values())) > MAX_TOTAL_BYTES:
        return f"the workspace holds at most {MAX_COUNT} files and {MAX_TOTAL_BYTES // 10**6} MB"
    return ""


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name itself or, if that is in use, the same with underscores before it."""
    tops = {_folded(path.partition("/")[0]) for path in taken}
    while _folded(name) in tops:
        name = f"_{name}"
    return name


def copies(attachments: Sequence[Attachment]) -> dict[str, Attachment]:
    """Gives the person's files by their names in the workspace: a path in a folder, or a base name."""
    return dict(_copies(tuple(attachments)))


@lru_cache(maxsize=4)
def _copies(attachments: tuple[Attachment, ...]) -> dict[str, Attachment]:
    named: dict[str, Attachment] = {}
    for attachment in attachments:
        if attachment.path and not (
            name_problem(attachment.path) or attachment.path in named or clash(attachment.path, named)
        ):
            named[attachment.path] = attachment
            continue
        name = re.split(r"[/\\]", attachment.name)[-1]
        if name_problem(name):
            name = "_" + re.sub(r"[^\w.-]|\.$", "_", name)[-45:]
        named[free_name(name, named)] = attachment
    return named


def last_changed(file: Path) -> float:
    """Gives when a file on disk last changed. For Python, the modules and packages beside it count too."""
    files = [file]
    if file.suffix == ".py":
        files += file.parent.glob("*.py")
        for package in file.parent.glob("*/__init__.py"):
            files += package.parent.rglob("*.py")
    stats = [path.stat() for path in files if path.is_file()]
    # A file that is moved into place keeps its older mtime, but not its ctime.
    return max((max(stat.st_mtime, stat.st_ctime) for stat in stats), default=0)
