"""A spec's files in a JSON export: their bytes in base64, by their hash, under `attachments`."""

from base64 import b64decode, b64encode
from typing import Any

from camel_core.errors import InputError
from camel_core.log.attachments import Attachment, every_version
from camel_core.log.specs import Spec


def packed(spec: Spec, carried: set[str]) -> dict[str, dict[str, str]]:
    """Returns a record's `attachments` field, for the files whose hashes are not in `carried`.

    Their hashes are then added to it.
    """
    files = (file for file in every_version(spec.files) if file.sha256 not in carried and not file.left_out)
    new = {file.sha256: b64encode(file.data).decode() for file in files}
    carried.update(new)
    return {"attachments": new} if new else {}


def unpacked(
    files: list[Attachment], record: dict[str, Any], name: str, carried: dict[str, bytes]
) -> list[Attachment]:
    """Returns the files with their bytes from the record. Those that it lacks are marked as left out.

    `carried` has the bytes that earlier records of the same import decoded, and gains the new ones.
    A hash alone never fetches a file from the store.
    """
    for file in every_version(files):
        if file.sha256 in carried:
            continue
        try:
            decoded = Attachment.of(file.name, b64decode(record["attachments"][file.sha256]))
        except KeyError:
            continue
        except (TypeError, ValueError):
            decoded = None
        if not decoded or (decoded.sha256, decoded.size) != (file.sha256, file.size):
            raise InputError(f"The file {file.name} in {name} is damaged or changed. Export it again.")
        carried[file.sha256] = decoded.data
    return [_filled(file, carried) for file in files]


def _filled(file: Attachment, carried: dict[str, bytes]) -> Attachment:
    """Returns a file and its earlier versions with the bytes that were carried, or as left out."""
    file = file.but(earlier=tuple(_filled(version, carried) for version in file.earlier))
    if file.sha256 not in carried:
        return file.but(left_out=True, data=b"")
    return file.but(data=carried[file.sha256], size=len(carried[file.sha256]), left_out=False)
