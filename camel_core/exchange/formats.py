"""The formats that one run can be exported in."""

from collections.abc import Callable
from typing import NamedTuple

from camel_core.errors import InputError
from camel_core.exchange.documents import as_html_page, as_markdown, as_text, result_so_far
from camel_core.exchange.markdown import safe_markdown
from camel_core.exchange.run_record import as_json
from camel_core.log.transcript import Transcript
from camel_core.text import printable


class Format(NamedTuple):
    title: str
    mime: str
    write: Callable[[Transcript], str]


def result_text(transcript: Transcript) -> str:
    """Returns the result as it was written or, of an unfinished checklist, the part that there is."""
    if not (transcript.result or transcript.result_so_far):
        other = "its files with --format zip" if transcript.files else "it whole"
        raise InputError(f"This run has no result. Let it finish, or export {other}.")
    has_items_left = bool(transcript.requirements) and transcript.stop_reason == "turn_limit"
    return transcript.result if transcript.result and not has_items_left else result_so_far(transcript)


def as_result(transcript: Transcript) -> str:
    return printable(safe_markdown(result_text(transcript))).rstrip() + "\n"


FORMATS = {
    "md": Format("Markdown", "text/markdown", as_markdown),
    "html": Format("Web page", "text/html", as_html_page),
    "txt": Format("Plain text", "text/plain", as_text),
    "json": Format("JSON (can be imported)", "application/json", as_json),
}
