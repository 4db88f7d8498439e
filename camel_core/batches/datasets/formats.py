"""The formats that a batch can be exported in, and the names that people know them by."""

from pathlib import PurePath
from typing import NamedTuple

from camel_core.errors import InputError
from camel_core.text import shorten


class Format(NamedTuple):
    title: str
    suffix: str
    other_names: tuple[str, ...] = ()
    # Half a conversation is no example to learn from, so these formats hold only finished ones.
    for_training: bool = True


FORMATS = {
    "chat": Format("Chat messages", ".jsonl", ("jsonl", "messages", "openai", "chat-jsonl")),
    "sharegpt": Format("ShareGPT", ".jsonl"),
    "alpaca": Format("Instruction, input and output", ".jsonl", ("instruction", "instructions")),
    "preference": Format("Preference pairs from the critic", ".jsonl", ("dpo", "preferences", "pairs")),
    "csv": Format("CSV, a message a row", ".csv", for_training=False),
    "camel": Format("CAMEL's records", ".zip"),
    "records": Format("Whole records (can be imported)", ".json", ("json",), for_training=False),
}
_BY_SUFFIX = {".jsonl": "chat", ".ndjson": "chat", ".csv": "csv", ".zip": "camel", ".json": "records"}


def format_for(name: str | None, file_name: str = "") -> str:
    """The format with that name or, without one, the usual one for such a file."""
    suffix = PurePath(file_name).suffix.lower()
    if not name and file_name and suffix not in _BY_SUFFIX:
        raise InputError(f"The name {shorten(file_name, 60)!r} does not tell the format. Add --format.")
    wanted = (name or _BY_SUFFIX.get(suffix, "chat")).lower()
    for key, found in FORMATS.items():
        if wanted == key or wanted in found.other_names:
            if suffix == ".zip" and key not in ("camel", "records"):
                raise InputError(f"Only records can be zipped. End the file's name with {found.suffix}.")
            return key
    raise InputError(f"There is no format {shorten(wanted, 40)!r}. Use one of {', '.join(FORMATS)}.")
