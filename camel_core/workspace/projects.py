"""The Python among a person's files, and the patch that holds what the agents changed in them."""

from collections.abc import Mapping, Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment
from camel_core.text import decode, encode_like
from camel_core.workspace.paths import files_by_path


def _python_files(attachments: Sequence[Attachment]) -> dict[str, str]:
    files = files_by_path(attachments).items()
    return {
        path: decode(file.data, path) for path, file in files if path.endswith(".py") and not file.left_out
    }


def _is_a_test_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith("test_") or name.endswith("_test.py") or name == "tests.py"


def their_tests(attachments: Sequence[Attachment]) -> dict[str, str]:
    """Returns the person's test files, by their paths in the workspace."""
    return {path: text for path, text in _python_files(attachments).items() if _is_a_test_file(path)}


def their_modules(attachments: Sequence[Attachment]) -> dict[str, str]:
    """Returns the person's Python files, but for tests and conftest.py, by their paths in the workspace."""
    files = {path: text for path, text in _python_files(attachments).items() if not _is_a_test_file(path)}
    return {path: text for path, text in files.items() if path.rpartition("/")[2] != "conftest.py"}


def original_of(path: str, attachments: Sequence[Attachment]) -> str | None:
    """Returns the text of the person's file that an agent's file replaces, if there is one."""
    file = files_by_path(attachments).get(path)
    try:
        return decode(file.data, path) if file and not file.left_out else None
    except InputError:
        return None


def as_bytes(files: Mapping[str, str], attachments: Sequence[Attachment]) -> dict[str, bytes]:
    """Encodes the agents' files. One that replaces a person's keeps its encoding and its line ends."""
    attached = files_by_path(attachments)
    return {
        path: encode_like(text, attached[path].data if path in attached else b"")
        for path, text in files.items()
    }


def patch_of(files: Mapping[str, str], attachments: Sequence[Attachment]) -> bytes:
    """Returns the agents' files as a patch for `git apply` in the person's folder.

    It is empty unless they replace one of the person's files, or join a folder of Python code.
    """
    originals = {path: file.data for path, file in files_by_path(attachments).items()}
    is_a_folder = any(file.path for file in attachments)
    is_about_their_code = files.keys() & originals.keys() or (is_a_folder and _python_files(attachments))
    if not is_about_their_code or any(file.left_out for file in attachments):
        return b""
    changed = sorted(as_bytes(files, attachments).items())
    return b"".join(_diff(path.encode(), originals.get(path), new) for path, new in changed)


def _diff(path: bytes, old: bytes | None, new: bytes) -> bytes:
    """Returns one file's part of a Git patch. `old` is None for a new file."""
    if new == old:
        return b""
    lines = [b"diff --git a/%s b/%s\n" % (path, path)]
    if old is None:
        lines.append(b"new file mode 100644\n")
    old_path = b"/dev/null" if old is None else b"a/" + path
    # Like Git, readlines splits only after a line feed.
    old_lines, new_lines = BytesIO(old or b"").readlines(), BytesIO(new).readlines()
    for line in diff_bytes(unified_diff, old_lines, new_lines, old_path, b"b/" + path):
        lines.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(lines)
