"""The Python among a person's files, and the patch that holds what the agents changed in them."""

import re
from collections.abc import Mapping, Sequence
from difflib import diff_bytes, unified_diff

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.text import decode, encode_like
from camel_core.workspace.paths import copies

_TESTS = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")


def _python(attachments: Sequence[Attachment]) -> dict[str, str]:
    named = copies(attachments).items()
    return {
        path: decode(file.data, path) for path, file in named if path.endswith(".py") and not file.left_out
    }


def their_tests(attachments: Sequence[Attachment]) -> dict[str, str]:
    """Gives the files that pytest would collect, by their paths in the workspace."""
    return {path: text for path, text in _python(attachments).items() if _TESTS.search(path)}


def their_modules(attachments: Sequence[Attachment]) -> dict[str, str]:
    is_for_tests = re.compile(rf"{_TESTS.pattern}|(?:^|/)conftest\.py$").search
    return {path: text for path, text in _python(attachments).items() if not is_for_tests(path)}


def original_of(path: str, attachments: Sequence[Attachment]) -> str | None:
    """Gives the text of the person's file that an agent's file replaces, if there is one."""
    file = copies(attachments).get(path)
    try:
        return decode(file.data, path) if file and not file.left_out else None
    except InputError:
        return None


def as_bytes(files: Mapping[str, str], attachments: Sequence[Attachment]) -> dict[str, bytes]:
    """Gives the agents' files. One that replaces a person's keeps its encoding and its line ends."""
    theirs = copies(attachments)
    return {
        path: encode_like(text, theirs[path].data if path in theirs else b"") for path, text in files.items()
    }


def patch_of(files: Mapping[str, str], attachments: Sequence[Attachment]) -> bytes:
    """Gives what `git apply` takes in the person's folder. Empty unless it changes or joins their code."""
    theirs = copies(attachments)
    is_about_their_code = files.keys() & theirs.keys() or (
        any(file.path for file in attachments) and _python(attachments)
    )
    if not is_about_their_code or any(file.left_out for file in attachments):
        return b""
    parts = []
    for path, new in sorted(as_bytes(files, attachments).items()):
        old, name = theirs[path].data if path in theirs else None, path.encode()
        if new == old:
            continue
        parts.append(
            b"diff --git a/%s b/%s\n" % (name, name) + (b"new file mode 100644\n" if old is None else b"")
        )
        names = b"/dev/null" if old is None else b"a/" + name, b"b/" + name
        for line in diff_bytes(unified_diff, _lines(old or b""), _lines(new), *names):
            parts.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(parts)


def _lines(data: bytes) -> list[bytes]:
    """Splits as Git does, only after a line feed."""
    return re.findall(rb"[^\n]*\n|[^\n]+", data)
