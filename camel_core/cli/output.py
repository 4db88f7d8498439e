"""Where a command's output goes: standard output, standard error or a file."""

import json
import sys
from pathlib import Path

from camel_core.errors import InputError
from camel_core.store.files import can_write, descriptor_of, replacing
from camel_core.text import escaped, printable


def print_note(*lines: str) -> None:
    """Prints each line that is not empty on standard error, where all but a command's result goes."""
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr)


def print_text(*lines: str) -> None:
    """Prints lines on standard output, without the characters that could steer a terminal."""
    print(printable("\n".join(lines)))


def print_json(value: object) -> None:
    print(escaped(json.dumps(value, ensure_ascii=False, indent=2)))


def write_file(name: str, data: bytes) -> None:
    with replacing(Path(name)) as file:
        file.write(data)


def check_writable(name: str) -> None:
    """Raises InputError if the file cannot be written, so that this is not found after hours of calls."""
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir() or not can_write(path if path.exists() else path.parent):
        raise InputError(f"{name} cannot be written. Give a file's name in a folder that exists.")


def goes_to_stdout(out: str | None) -> bool:
    return not out or descriptor_of(Path(out)) == 1


def would_replace(out: str) -> bool:
    """Whether writing there would replace a file. Writing to a stream such as /dev/stdout never does."""
    return Path(out).is_file() and descriptor_of(Path(out)) is None
