"""Hands over a run's result as a Word document, or one of the agents' files in a format that people open."""

from functools import partial
from pathlib import PurePosixPath, PureWindowsPath

from camel_core.checks.quotes import look_up_sources
from camel_core.errors import InputError
from camel_core.exchange.documents import html_page, language_of
from camel_core.exchange.formats import result_text
from camel_core.exchange.markup import as_html
from camel_core.exchange.pictures import chart_at, with_charts
from camel_core.exchange.sheets import as_csv, as_xlsx, grids_in
from camel_core.exchange.word import word_file
from camel_core.log.events import Citation
from camel_core.log.result import SOURCES, fenced, with_numbers_for_marks
from camel_core.log.transcript import Transcript
from camel_core.log.wording import place_of
from camel_core.text import shorten
from camel_core.workspace.charts import SUFFIX, ChartError, drawn, is_a_chart
from camel_core.workspace.projects import as_bytes
from camel_core.workspace.search import index_of

LONGEST_QUOTE = 400


def as_docx(transcript: Transcript) -> bytes:
    """Gives the result, with its sources as footnotes."""
    text, citations = result_text(transcript), transcript.citations
    body, heading, _ = text.rpartition(SOURCES)
    if not (heading and all(f"[{number}]" in body for number in range(1, len(citations) + 1))):
        return word_file(text, transcript.spec.task, partial(_png, transcript, ""), {})
    return word_file(body, transcript.spec.task, partial(_png, transcript, ""), _footnotes(citations))


def formats_for(path: str) -> list[str]:
    """Lists what a file is best handed over as, beside being saved as it is."""
    if is_a_chart(path):
        return ["png", "svg"]
    return {".md": ["docx"], ".txt": ["docx"], ".csv": ["xlsx"], ".tsv": ["xlsx"]}.get(
        PurePosixPath(path).suffix.lower(), []
    )


def stem_of(path: str) -> str:
    name = PurePosixPath(path).name
    return name[: -len(SUFFIX)] if is_a_chart(name) else PurePosixPath(name).stem


def deliverable(transcript: Transcript, name: str, kind: str) -> bytes:
    """Gives the agents' file of this name, as a file whose own name ends in `kind`."""
    path = _path_of(name, transcript)
    text, own_kind = transcript.files[path], PurePosixPath(path).suffix[1:].lower()
    try:
        if is_a_chart(path) and kind in ("png", "svg"):
            return drawn(path, transcript.files, transcript.spec.files, kind)
        if kind in ("xlsx", "csv") and own_kind in ("csv", "tsv", "md"):
            return _as_a_table(transcript, path, kind)
        if kind == "docx" or (own_kind == "md" and kind in ("html", "md")):
            return _as_a_document(transcript, path, kind)
    except ChartError as error:
        raise InputError(f"{error} Ask for it to be put right.") from None
    if kind not in (own_kind, "txt"):
        endings = " or ".join(f".{ending}" for ending in [*formats_for(path), own_kind or "txt"])
        raise InputError(f"{path} cannot be saved as .{kind}. End the name in {endings}.")
    return as_bytes({path: text}, transcript.spec.files)[path]


def _path_of(name: str, transcript: Transcript) -> str:
    """Finds a file by its path, or by its name with or without the ending."""
    files = transcript.files
    found = (
        [name]
        if name in files
        else [path for path in files if name in (PurePosixPath(path).name, stem_of(path))]
    )
    if len(found) != 1:
        others = (
            f"Name one of these: {shorten(', '.join(found or files), 500)}."
            if files
            else "They made none, so leave out --only."
        )
        raise InputError(f"“{shorten(name, 80)}” is not one of the agents' files. {others}")
    return found[0]


def _as_a_table(transcript: Transcript, path: str, kind: str) -> bytes:
    files, stem = transcript.files, stem_of(path)
    grids = grids_in(path, files[path])
    if kind == "csv":
        return as_csv(grids)
    sheets = {f"{stem[:27]} {number}" if grids[1:] else stem: grid for number, grid in enumerate(grids, 1)}
    if (changes := f"{path.rpartition('.')[0]}-changes.csv") in files:
        sheets["What was changed"] = grids_in(changes, files[changes])[0]
    return as_xlsx(sheets, as_text={"What was changed"})


def _as_a_document(transcript: Transcript, path: str, kind: str) -> bytes:
    text, suffix = transcript.files[path], PurePosixPath(path).suffix.lower()
    if is_a_chart(path):
        text = f"![](<{path}>)"
    elif suffix in (".csv", ".tsv"):
        headings, *rows = (
            [cell.replace("|", r"\|").replace("\n", " ") for cell in row] for row in grids_in(path, text)[0]
        )
        text = "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])
    elif suffix not in (".md", ".txt"):
        text = fenced(text)
    # The labels by which a model cites mean nothing to a reader.
    has_its_files = not any(file.left_out for file in transcript.spec.files)
    sourced = look_up_sources(
        text, index_of(transcript.spec.files).passages if "[S" in text and has_its_files else []
    )
    text, numbers = with_numbers_for_marks(sourced.text, "^source-")
    notes = {f"^source-{number}": _footnote(sourced.citations[at]) for number, at in enumerate(numbers, 1)}
    if kind == "docx":
        return word_file(text, stem_of(path), partial(_png, transcript, path), notes)
    text = (
        "\n\n".join([text.rstrip(), *(f"[{label}]: {note}" for label, note in notes.items())]).replace(
            "[^source-", "[^s"
        )
        + "\n"
    )
    if kind == "html":
        text = html_page(
            stem_of(path),
            [with_charts(as_html(text), transcript, path)],
            *language_of(text),
            has_a_heading=False,
        )
    return text.encode(errors="replace")


def _png(transcript: Transcript, beside: str, address: str) -> bytes | None:
    """None for a chart that cannot be drawn, since the rest of a document is still worth having."""
    try:
        path = chart_at(address, transcript, beside)
        return drawn(path, transcript.files, transcript.spec.files, "png") if path else None
    except ChartError:
        return None


def _footnotes(citations: list[Citation]) -> dict[str, str]:
    return {str(number): _footnote(citation) for number, citation in enumerate(citations, 1)}


def _footnote(citation: Citation) -> str:
    source = " ".join(citation.query.split()) or f"“{shorten(citation.quote, LONGEST_QUOTE)}”"
    # The reader of a document has no use for the folder in which its writer keeps a file.
    return f"{place_of(citation.but(file=PureWindowsPath(citation.file).name))}: {source}"
