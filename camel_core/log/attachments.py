"""A file of the person's, as a spec holds it."""

import hashlib

from pydantic import Field

from camel_core.log.events import Count, Frozen

MAX_FILES = 20


class Attachment(Frozen):
    name: str = Field(min_length=1, max_length=1000)
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    size: Count
    # Kept apart from the spec, once for all the runs that use it.
    data: bytes = Field(default=b"", exclude=True, repr=False)

    @classmethod
    def of(cls, name: str, data: bytes) -> "Attachment":
        return cls(name=name, sha256=hashlib.sha256(data).hexdigest(), size=len(data), data=data)
