"""Names the files that items are handed over as."""

from collections.abc import Container
from itertools import count
from pathlib import PurePosixPath

from camel_core.workspace.paths import name_problem

_ENDINGS = {"chart": "vl.json", "clean": "csv", "query": "csv", "work": "md", "summary": "md"}
_USUAL_NAMES = {"chart": "chart", "clean": "cleaned"}
_DOCUMENTS = ("", "md", "txt", "docx", "doc", "odt", "pdf")


def path_for(kind: str, suggested: str) -> str:
    """Returns the file name for an item: the suggested stem with its kind's suffix. Empty if it has none."""
    stem, _, ending = PurePosixPath(suggested).name.partition(".")
    if not stem or name_problem(stem):
        stem = _USUAL_NAMES.get(kind, "")
    # A web page or a script is no document, and its author names it.
    if not stem or kind not in _ENDINGS or (_ENDINGS[kind] == "md" and ending.lower() not in _DOCUMENTS):
        return ""
    return f"{stem}.{_ENDINGS[kind]}"


def numbered_if_taken(path: str, taken: Container[str]) -> str:
    """Returns the path or, if that is taken, the first free one such as letter-2.md."""
    stem, _, ending = path.partition(".")
    names = (f"{stem}-{number}.{ending}" if number > 1 else path for number in count(1))
    return next(name for name in names if name not in taken)
