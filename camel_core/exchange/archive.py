"""All that a run made, as one zip file."""

import io
import time
import zipfile

from camel_core.errors import InputError
from camel_core.exchange.documents import as_checklist, as_markdown
from camel_core.exchange.formats import as_result
from camel_core.log.transcript import Transcript
from camel_core.workspace.paths import free_name, name_problem, not_kept


def as_zip(transcript: Transcript) -> bytes:
    """The agents' files have the first claim to a name."""
    files = transcript.files
    for path in filter(name_problem, files):
        raise InputError(f"{not_kept(path, name_problem(path))} Export this damaged run as JSON.")
    ours = {
        "result.md": as_result(transcript) if transcript.result or transcript.result_so_far else "",
        "checklist.md": as_checklist(transcript),
        "transcript.md": as_markdown(transcript),
    }
    files |= {free_name(name, files): text for name, text in ours.items() if text}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            entry = zipfile.ZipInfo(path, time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # an ordinary file that others can read
            archive.writestr(entry, text.encode(errors="replace"), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
