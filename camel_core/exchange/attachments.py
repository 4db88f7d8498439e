"""A spec's files in a JSON export: their bytes in base64, by their hash, under `attachments`."""

from base64 import b64decode, b64encode
from typing import Any

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment, every_version
from camel_core.log.specs import Spec


def packed(spec: Spec, exported: set[str]) -> dict[str, dict[str, str]]:
    """Returns a record's `attachments` field: the spec's files in base64, by hash.

    `exported` has the hashes that earlier records hold. Those files are skipped, and the new hashes join it.
    """
    files = (file for file in every_version(spec.files) if file.sha256 not in exported and not file.left_out)
    new = {file.sha256: b64encode(file.data).decode() for file in files}
    exported.update(new)
    return {"attachments": new} if new else {}


def unpacked(
    files: list[Attachment], record: dict[str, Any], name: str, contents: dict[str, bytes]
) -> list[Attachment]:
    """Returns the files with their bytes from the record. Those that it lacks are marked as left out.

    `contents` caches the bytes by hash across the records of one import, as only the first holds them.
    A hash alone never fetches a file from the store.
    """
    for file in every_version(files):
        if file.sha256 in contents:
            continue
        try:
            decoded = Attachment.of(file.name, b64decode(record["attachments"][file.sha256]))
        except KeyError:
            continue
        except (TypeError, ValueError):
            decoded = None
        if not decoded or (decoded.sha256, decoded.size) != (file.sha256, file.size):
            raise InputError(f"The file {file.name} in {name} is damaged or changed. Export it again.")
        contents[file.sha256] = decoded.data
    return [_filled(file, contents) for file in files]


def _filled(file: Attachment, contents: dict[str, bytes]) -> Attachment:
    """Returns a file and its earlier versions with their bytes from `contents`, or marked as left out."""
    file = file.but(earlier=tuple(_filled(version, contents) for version in file.earlier))
    if file.sha256 not in contents:
        return file.but(left_out=True, data=b"")
    return file.but(data=contents[file.sha256], size=len(contents[file.sha256]), left_out=False)
