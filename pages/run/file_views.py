"""The agents' files as HTML for the panel: each as it will look, with its changes and its buttons."""

import csv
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


def buttons_for(text: str, file_name: str, what: str, note: str = "", saved: str = "", more: str = "") -> str:
    """`text` names what is copied, and what is saved too unless `saved` does."""
    return (
        f'<div class="actions"><span class="meta">{note}</span>{more}'
        f'<button data-text="{text}" aria-label="Copy {escape(what)}">Copy</button>'
        f'<button data-text="{saved or text}" data-save="{escape(file_name)}" '
        f'aria-label="Download {escape(what)}">Download</button></div>'
    )


def conversions(versions: list[FileWritten], transcript: Transcript) -> str:
    """Gives the buttons that hand a file over in another format, once the run has stopped."""
    first = versions[0]
    return "".join(
        f'<button data-press="convert-{first.seq}-{ending}" aria-label="Download {escape(first.path)} as '
        f'{ending.upper()}">{ending.upper()}</button>'
        for ending in (formats_for(first.path) if transcript.ending else [])
    )


def file_html(versions: list[FileWritten], transcript: Transcript) -> str:
    latest, name = versions[-1], PurePosixPath(versions[-1].path).name
    facts = f"{plural(len(latest.text.splitlines()), 'line')} · {plural(len(versions), 'version')}"
    history = ""
    for index, version in reversed(list(enumerate(versions if versions[1:] else []))):
        title, body = _changes(versions[index - 1].text, version.text) if index else ("", _text(version.text))
        buttons = buttons_for(str(version.seq), name, f"version {index + 1} of {latest.path}")
        history += (
            f'<details id="version-{version.seq}"><summary>Version {index + 1}{title}</summary><div>'
            f"{buttons}{body}</div></details>"
        )
    buttons = buttons_for(str(latest.seq), name, latest.path, more=conversions(versions, transcript))
    return (
        f'<details class="file" id="file-{versions[0].seq}" open><summary><strong>{escape(latest.path)}'
        f'</strong> <span class="meta">{facts}</span></summary>'
        f"{buttons}{_view(latest, transcript)}{history}</details>"
    )


def _view(file: FileWritten, transcript: Transcript) -> str:
    path, text = file.path, file.text
    if (original := original_of(path, transcript.spec.files)) is not None:
        title, changes = _changes(original, text)
        return f'<p class="meta">Beside your own file{title}</p>{changes}'
    if is_a_chart(path):
        return (
            f"{chart_html(path, transcript)}<details><summary>Its Vega-Lite</summary>{_text(text)}</details>"
        )
    if path.lower().endswith(".md") and len(text) <= SHOWN_CHARACTERS:
        return f'<div dir="auto">{with_charts(as_html(text), transcript, path)}</div>'
    return _table(text) if path.lower().endswith(".csv") else _text(text)


def _table(text: str) -> str:
    header, *rows = list(islice(csv.reader(text[:SHOWN_CHARACTERS].splitlines()), ROWS_SHOWN + 2)) or [[]]
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows[:ROWS_SHOWN]]
    is_cut = rows[ROWS_SHOWN:] or len(text) > SHOWN_CHARACTERS
    note = '<p class="meta">These are its first rows. Every download has them all.</p>' if is_cut else ""
    return f'<table tabindex="0">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>{note}'


def code_box(html: str, *shown: str) -> str:
    note = f"Only the first {SHOWN_CHARACTERS:,} characters are used here. Copy and Download give it whole."
    is_cut = any(len(text) > SHOWN_CHARACTERS for text in shown)
    return f'<pre tabindex="0"><code>{html}</code></pre>' + f'<p class="meta">{note}</p>' * is_cut


def _text(text: str) -> str:
    return code_box(escape(text[:SHOWN_CHARACTERS]), text)


@lru_cache(maxsize=200)
def _changes(old: str, new: str) -> tuple[str, str]:
    """How many lines differ, and those lines among their neighbours."""
    before, after = (text[:SHOWN_CHARACTERS].splitlines() for text in (old, new))
    lines = list(unified_diff(before, after, lineterm=""))[2:]
    tags = [{"+": "ins", "-": "del"}.get(line[0], "span") for line in lines]
    html = "\n".join(f"<{tag}>{escape(line)}</{tag}>" for tag, line in zip(tags, lines, strict=True))
    counts = f": {plural(tags.count('ins'), 'line')} added, {tags.count('del'):,} removed"
    return counts if lines else "", code_box(html or "No line that is shown has changed.", old, new)
