"""Reads an e-mail, or a web page that was saved as a single file."""

from collections.abc import Iterator
from email import message_from_bytes, policy
from typing import Any

from camel_core.text import decode
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.formats.web_pages import read_web_page

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read_mail(data: bytes, draft: Draft) -> list[tuple[str, bytes]]:
    """Adds a mail's headers and body to the draft. Returns each attachment's name and bytes."""
    with if_damaged(f"{draft.name} is a mail that cannot be read. Save it again, or print it to a PDF."):
        message: Any = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
        draft.paragraph("\n".join(f"{name}: {message[name]}" for name in _HEADERS if message[name]))
        attachments = []
        for part in _parts(message):
            kind, filename = part.get_content_type(), part.get_filename()
            if kind == "message/rfc822":
                stem = (filename or "mail").removesuffix(".eml")
                attachments.append((f"{stem}.eml", bytes(part.get_content())))
            elif filename or kind not in ("text/html", "text/plain"):
                attachments.append((filename or kind, part.get_payload(decode=True) or b""))
            elif kind == "text/html":
                read_web_page(_text(part, draft.name), draft)
            else:
                draft.paragraph(_text(part, draft.name))
        return attachments


def _parts(part: Any) -> Iterator[Any]:
    """Yields the parts that a mail program shows, without the pictures and styles that decorate a body."""
    if part.get_content_maintype() != "multipart":
        yield part
    elif part.get_content_subtype() == "alternative":  # the last is the fullest, and has the tables
        shown = [inner for inner in part.iter_parts() if inner.get_content_type() != "text/calendar"]
        if shown:
            yield from _parts(shown[-1])
    else:
        for position, inner in enumerate(part.iter_parts()):
            follows_the_body = position > 0 and part.get_content_subtype() == "related"
            is_decoration = follows_the_body and not inner.is_attachment()
            if not is_decoration:
                yield from _parts(inner)


def _text(part: Any, name: str) -> str:
    """Decodes a part by the charset that it declares, or else as any text file."""
    if part.get_content_charset():
        return str(part.get_content()).replace("\r\n", "\n")
    return decode(part.get_payload(decode=True), name)
