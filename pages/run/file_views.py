"""The agents' files as HTML for the panel: each as it will look, with its changes and its buttons."""

import csv
import io
from difflib import unified_diff
from functools import lru_cache
from html import escape
from itertools import islice
from pathlib import PurePosixPath

from camel_core.exchange.deliverables import formats_for
from camel_core.exchange.markup import as_html
from camel_core.exchange.pictures import chart_html, with_charts
from camel_core.log.events import FileWritten
from camel_core.log.transcript import Transcript
from camel_core.text import plural
from camel_core.workspace.charts import is_a_chart
from camel_core.workspace.projects import original_of

SHOWN_CHARACTERS = 50_000
ROWS_SHOWN = 100


def copy_and_download(
    text_id: str, file_name: str, title: str, note: str = "", download_id: str = "", more_buttons: str = ""
) -> str:
    """Returns a row of buttons that copy and download a text. The ids are keys of the panel's `texts`."""
    return (
        f'<div class="actions"><span class="meta">{note}</span>{more_buttons}'
        f'<button data-text="{text_id}" aria-label="Copy {escape(title)}">Copy</button>'
        f'<button data-text="{download_id or text_id}" data-save="{escape(file_name)}" '
        f'aria-label="Download {escape(title)}">Download</button></div>'
    )


def conversion_buttons(versions: list[FileWritten], transcript: Transcript) -> str:
    """Returns the buttons that download a file in another format, once the run has stopped."""
    if not transcript.ending:
        return ""
    first = versions[0]
    return "".join(
        f'<button data-press="convert-{first.seq}-{extension}" aria-label="Download {escape(first.path)} as '
        f'{extension.upper()}">{extension.upper()}</button>'
        for extension in formats_for(first.path)
    )


def file_html(versions: list[FileWritten], transcript: Transcript) -> str:
    """Returns a file's fold in the panel: its buttons, its latest version and its history."""
    latest = versions[-1]
    facts = f"{plural(len(latest.text.splitlines()), 'line')} · {plural(len(versions), 'version')}"
    name, conversions = PurePosixPath(latest.path).name, conversion_buttons(versions, transcript)
    buttons = copy_and_download(str(latest.seq), name, latest.path, more_buttons=conversions)
    history = _history_html(versions, name) if len(versions) > 1 else ""
    return (
        f'<details class="file" id="file-{versions[0].seq}" open><summary><strong>{escape(latest.path)}'
        f'</strong> <span class="meta">{facts}</span></summary>'
        f"{buttons}{_preview(latest, transcript)}{history}</details>"
    )


def _history_html(versions: list[FileWritten], file_name: str) -> str:
    """Returns a fold for each version, newest first, with its changes from the one before."""
    folds = []
    for index, version in enumerate(versions):
        counts, body = _diff(versions[index - 1].text, version.text) if index else ("", _text(version.text))
        buttons = copy_and_download(str(version.seq), file_name, f"version {index + 1} of {version.path}")
        folds.append(
            f'<details id="version-{version.seq}"><summary>Version {index + 1}{counts}</summary><div>'
            f"{buttons}{body}</div></details>"
        )
    return "".join(reversed(folds))


def _preview(file: FileWritten, transcript: Transcript) -> str:
    """Returns a file as it will look or, if it rewrites one of the person's, as its changes."""
    path, text = file.path, file.text
    original = original_of(path, transcript.spec.files)
    if original is not None:
        counts, changes = _diff(original, text)
        return f'<p class="meta">Beside your own file{counts}</p>{changes}'
    if is_a_chart(path):
        source = f"<details><summary>Its Vega-Lite</summary>{_text(text)}</details>"
        return chart_html(path, transcript) + source
    if path.lower().endswith(".md") and len(text) <= SHOWN_CHARACTERS:
        return f'<div dir="auto">{with_charts(as_html(text), transcript, path)}</div>'
    return _table_html(text) if path.lower().endswith(".csv") else _text(text)


def _table_html(text: str) -> str:
    """Returns the first rows of a CSV text as a table."""
    reader = csv.reader(io.StringIO(text[:SHOWN_CHARACTERS], newline=""))
    header: list[str] = next(reader, [])
    rows = list(islice(reader, ROWS_SHOWN + 1))
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows[:ROWS_SHOWN]]
    is_cut = rows[ROWS_SHOWN:] or len(text) > SHOWN_CHARACTERS
    note = '<p class="meta">These are its first rows. Every download has them all.</p>' if is_cut else ""
    return f'<table tabindex="0">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>{note}'


def code_box(html: str, *sources: str) -> str:
    """Wraps HTML in a code block, with a note if any of the texts that it was made from was cut."""
    box = f'<pre tabindex="0"><code>{html}</code></pre>'
    if all(len(text) <= SHOWN_CHARACTERS for text in sources):
        return box
    note = f"Only the first {SHOWN_CHARACTERS:,} characters are used here. Copy and Download give it whole."
    return f'{box}<p class="meta">{note}</p>'


def _text(text: str) -> str:
    return code_box(escape(text[:SHOWN_CHARACTERS]), text)


@lru_cache(maxsize=200)
def _diff(old: str, new: str) -> tuple[str, str]:
    """Returns a title's suffix, such as ": 2 lines added, 1 removed", and the diff as a code block."""
    before, after = (text[:SHOWN_CHARACTERS].splitlines() for text in (old, new))
    lines = list(unified_diff(before, after, lineterm=""))[2:]  # without the two file headers
    tags = [{"+": "ins", "-": "del"}.get(line[0], "span") for line in lines]
    html = "\n".join(f"<{tag}>{escape(line)}</{tag}>" for tag, line in zip(tags, lines, strict=True))
    counts = f": {plural(tags.count('ins'), 'line')} added, {tags.count('del'):,} removed"
    return counts if lines else "", code_box(html or "No line that is shown has changed.", old, new)
