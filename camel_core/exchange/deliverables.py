"""Hands over a run's result as a Word document, or one of the agents' files in a format that people open."""

from pathlib import PurePosixPath, PureWindowsPath

from camel_core.checks.quotes import look_up_sources
from camel_core.errors import InputError
from camel_core.exchange.documents import html_page, language_of
from camel_core.exchange.formats import result_text
from camel_core.exchange.markup import as_html
from camel_core.exchange.pictures import chart_at, with_charts
from camel_core.exchange.sheets import as_csv, as_xlsx, grids_in
from camel_core.log.events import Citation
from camel_core.log.result import SOURCES, fenced, with_numbers_for_marks
from camel_core.log.transcript import Transcript
from camel_core.log.wording import place_of
from camel_core.text import shorten
from camel_core.workspace.charts import SUFFIX, ChartError, is_a_chart, render_chart
from camel_core.workspace.cleaned import changes_path
from camel_core.workspace.projects import as_bytes
from camel_core.workspace.search import index_of

LONGEST_QUOTE = 400
_CONVERSIONS = {".md": ["docx"], ".txt": ["docx"], ".csv": ["xlsx"], ".tsv": ["xlsx"]}


def as_docx(transcript: Transcript) -> bytes:
    """Returns the result as a Word document. If it cites all its sources, they become footnotes."""
    text, footnotes = result_text(transcript), {}
    body, sources_heading, _ = text.rpartition(SOURCES)
    citations = dict(enumerate(transcript.citations, 1))
    if sources_heading and all(f"[{number}]" in body for number in citations):
        text, footnotes = body, {str(number): _footnote(citation) for number, citation in citations.items()}
    return _word_file(text, transcript.spec.task, footnotes, transcript)


def formats_for(path: str) -> list[str]:
    """Lists the formats that a file is usually converted to, besides its own."""
    return ["png", "svg"] if is_a_chart(path) else _CONVERSIONS.get(PurePosixPath(path).suffix.lower(), [])


def stem_of(path: str) -> str:
    name = PurePosixPath(path).name
    return name[: -len(SUFFIX)] if is_a_chart(name) else PurePosixPath(name).stem


def deliverable(transcript: Transcript, name: str, kind: str) -> bytes:
    """Returns the agents' file of this name in the format `kind`, such as "docx"."""
    path = _path_of(name, transcript)
    text, source_kind = transcript.files[path], PurePosixPath(path).suffix[1:].lower()
    try:
        if is_a_chart(path) and kind in ("png", "svg"):
            return render_chart(path, transcript.files, transcript.spec.files, kind)
        if kind in ("xlsx", "csv") and source_kind in ("csv", "tsv", "md"):
            return _as_a_table(transcript, path, kind)
        if kind == "docx" or (source_kind == "md" and kind in ("html", "md")):
            return _as_a_document(transcript, path, kind)
    except ChartError as error:
        raise InputError(f"{error} Ask for it to be put right.") from None
    if kind not in (source_kind, "txt"):
        endings = " or ".join(f".{ending}" for ending in [*formats_for(path), source_kind or "txt"])
        raise InputError(f"{path} cannot be saved as .{kind}. End the name in {endings}.")
    return as_bytes({path: text}, transcript.spec.files)[path]


def _path_of(name: str, transcript: Transcript) -> str:
    """Finds a file by its path, or by its name with or without the ending."""
    files = transcript.files
    if name in files:
        return name
    matches = [path for path in files if name in (PurePosixPath(path).name, stem_of(path))]
    if len(matches) == 1:
        return matches[0]
    advice = "They made none, so leave out --only."
    if files:
        advice = f"Name one of these: {shorten(', '.join(matches or files), 500)}."
    raise InputError(f"“{shorten(name, 80)}” is not one of the agents' files. {advice}")


def _as_a_table(transcript: Transcript, path: str, kind: str) -> bytes:
    """Returns a file's tables as CSV, or as a workbook. A cleaned table also gets its list of changes."""
    files, stem = transcript.files, stem_of(path)
    grids = grids_in(path, files[path])
    if kind == "csv":
        return as_csv(grids)
    sheets = {stem: grids[0]}
    if len(grids) > 1:
        # Excel allows a sheet's name 31 characters, and the number must fit.
        sheets = {f"{stem[:27]} {number}": grid for number, grid in enumerate(grids, 1)}
    changes = changes_path(path)
    if changes in files:
        sheets["What was changed"] = grids_in(changes, files[changes])[0]
    return as_xlsx(sheets, as_text={"What was changed"})


def _as_a_document(transcript: Transcript, path: str, kind: str) -> bytes:
    """Returns a file as DOCX, HTML or Markdown, with its sources as footnotes."""
    text, footnotes = _with_footnotes(_as_markdown(path, transcript.files[path]), transcript)
    if kind == "docx":
        return _word_file(text, stem_of(path), footnotes, transcript, path)
    definitions = [f"[{label}]: {note}" for label, note in footnotes.items()]
    text = "\n\n".join([text.rstrip(), *definitions]).replace("[^source-", "[^s") + "\n"
    if kind == "html":
        body = with_charts(as_html(text), transcript, path)
        text = html_page(stem_of(path), [body], *language_of(text), has_a_heading=False)
    return text.encode(errors="replace")


def _as_markdown(path: str, text: str) -> str:
    """Returns the Markdown that shows a file: a chart as an image, CSV as a table, and code in a fence."""
    suffix = PurePosixPath(path).suffix.lower()
    if is_a_chart(path):
        return f"![](<{path}>)"
    if suffix in (".csv", ".tsv"):
        grid = grids_in(path, text)[0]
        headings, *rows = ([cell.replace("|", r"\|").replace("\n", " ") for cell in row] for row in grid)
        return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])
    return text if suffix in (".md", ".txt") else fenced(text)


def _with_footnotes(text: str, transcript: Transcript) -> tuple[str, dict[str, str]]:
    """Turns source labels such as [S3] into footnote marks. Returns the text, and the notes by label."""
    attached = transcript.spec.files
    can_look_up = "[S" in text and not any(file.left_out for file in attached)
    sourced = look_up_sources(text, index_of(attached).passages if can_look_up else [])
    text, positions = with_numbers_for_marks(sourced.text, "^source-")
    notes = [_footnote(sourced.citations[position]) for position in positions]
    return text, {f"^source-{number}": note for number, note in enumerate(notes, 1)}


def _word_file(text: str, title: str, footnotes: dict[str, str], run: Transcript, path: str = "") -> bytes:
    """Returns Markdown as DOCX, with the run's charts drawn. They are first sought next to `path`."""
    from camel_core.exchange.word import word_file  # python-docx is slow to import

    def chart_png(address: str) -> bytes | None:
        try:
            chart = chart_at(address, run, path)
            return render_chart(chart, run.files, run.spec.files, "png") if chart else None
        except ChartError:
            return None

    return word_file(text, title, chart_png, footnotes)


def _footnote(citation: Citation) -> str:
    source = " ".join(citation.query.split()) or f"“{shorten(citation.quote, LONGEST_QUOTE)}”"
    # The reader of a document has no use for the folder in which its writer keeps a file.
    return f"{place_of(citation.but(file=PureWindowsPath(citation.file).name))}: {source}"
