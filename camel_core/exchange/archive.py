"""All that a run made, as one zip file."""

import io
import time
import zipfile
from contextlib import suppress

from camel_core.errors import InputError
from camel_core.exchange.documents import as_checklist, as_markdown
from camel_core.exchange.formats import as_result
from camel_core.log.transcript import Transcript
from camel_core.workspace.charts import SUFFIX, ChartError, is_a_chart, render_chart
from camel_core.workspace.paths import files_by_path, free_name, name_problem, not_kept
from camel_core.workspace.projects import as_bytes, patch_of, their_tests


def as_zip(transcript: Transcript) -> bytes:
    """Returns a zip file of the agents' files and charts, the person's tests, a patch and the result."""
    files, attached = transcript.files, transcript.spec.files
    for path in files:
        if problem := name_problem(path):
            raise InputError(f"{not_kept(path, problem)} Export this damaged run as JSON.")
    contents = {path: files_by_path(attached)[path].data for path in their_tests(attached)}
    contents |= as_bytes(files, attached)
    tests = getattr(transcript.spec, "tests", "")
    result = as_result(transcript) if transcript.result or transcript.result_so_far else ""
    for chart in filter(is_a_chart, files):
        with suppress(ChartError):  # the checklist says why it cannot be drawn
            picture = free_name(f"{chart.removesuffix(SUFFIX)}.png", contents)
            contents[picture] = render_chart(chart, files, attached, "png")
            result = result.replace(f"]({chart.replace(' ', '%20')})", f"]({picture.replace(' ', '%20')})")
    texts = {
        "result.md": result,
        "checklist.md": as_checklist(transcript),
        "transcript.md": as_markdown(transcript),
        "test_given.py": f"{tests}\n" if tests else "",
    }
    extras = {name: text.encode(errors="replace") for name, text in texts.items()}
    extras["changes.patch"] = patch_of(files, attached)
    contents |= {free_name(name, contents): data for name, data in extras.items() if data}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, data in contents.items():
            entry = zipfile.ZipInfo(path, time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # an ordinary file that others can read
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
