"""A run as a document to read: Markdown, plain text, or one self-contained HTML file."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from textwrap import indent
from typing import NamedTuple

from camel_core.exchange import bubbles
from camel_core.exchange.markdown import inert_markdown, safe_markdown
from camel_core.exchange.markup import as_html, code_html
from camel_core.exchange.pictures import chart_html, with_charts
from camel_core.log import wording
from camel_core.log.events import Checked, Message, Required, ToolResult
from camel_core.log.result import fenced
from camel_core.log.transcript import Entry, Item, Transcript
from camel_core.text import plural, printable
from camel_core.workspace.charts import is_a_chart

_PAGE_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }
"""


def as_html_page(transcript: Transcript) -> str:
    """Returns the whole run as one HTML file, which loads nothing."""
    cast = bubbles.cast_of(transcript)
    blocks = [bubbles.task_card(transcript)]
    blocks += [bubbles.item_html(item, cast, last=item is transcript.ending) for item in transcript.items]
    blocks.append(with_charts(bubbles.result_card(transcript), transcript))
    blocks.append(bubbles.grades_card(transcript.judged))
    if transcript.checklist:
        blocks.append(bubbles.checklist_card(transcript.checklist))
    for heading, text, verbatim in _work_sections(transcript):
        html = code_html(text) if verbatim else with_charts(as_html(text), transcript)
        path = heading.removeprefix("File ")
        if is_a_chart(path) and path in transcript.versions:
            html = chart_html(path, transcript) + html
        blocks.append(f'<section class="card"><strong>{escape(heading)}</strong>{html}</section>')
    blocks.append(f'<p class="notice">{escape(_footer(transcript))}</p>')
    # The language is read from the text, as a model may ignore the language that was set.
    texts = [transcript.spec.task, *(message.text for message in transcript.messages)]
    return html_page(transcript.spec.title, blocks, *language_of(" ".join(texts)[:20_000]))


def language_of(text: str) -> tuple[str, str]:
    """Returns a text's language and direction, such as ("ar", "rtl"). A very short one counts as "en"."""
    from py3langid import classify

    letters = Counter(map(unicodedata.bidirectional, text))
    left_to_right, right_to_left = letters["L"], letters["R"] + letters["AL"]
    language = classify(text)[0] if left_to_right + right_to_left >= 10 else "en"
    return language, "rtl" if right_to_left > left_to_right else "ltr"


def html_page(
    title: str, blocks: list[str], language: str = "en", direction: str = "ltr", has_a_heading: bool = True
) -> str:
    """Wraps blocks of HTML in a page with the transcript's styles, which may load nothing."""
    title, body = escape(title), "\n".join(blocks)
    heading = f"<h1>{title}</h1>" if has_a_heading else ""
    return (
        f'<!doctype html>\n<html lang="{language}" dir="{direction}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'; img-src data:\">"
        f"<title>{title}</title><style>{_PAGE_STYLE}{bubbles.stylesheet()}</style></head>\n"
        f'<body>{heading}<main class="transcript">\n{body}\n</main></body></html>\n'
    )


class _Section(NamedTuple):
    """A part of a text or Markdown export. One with no title is a remark between messages."""

    title: str
    text: str
    # Written by a tool or a check, where * and # are not formatting.
    verbatim: bool = False


def as_text(transcript: Transcript) -> str:
    sections = [f"[{title}]\n{text}" if title else text for title, text, _ in _sections(transcript)]
    return printable("\n\n".join([transcript.spec.title, *sections])) + "\n"


def as_markdown(transcript: Transcript) -> str:
    return _markdown(transcript.spec.title, _sections(transcript))


def as_checklist(transcript: Transcript) -> str:
    """Returns each check with its evidence, and the sources, as Markdown. It is empty if there are none."""
    sections = list(_evidence(transcript))
    return _markdown(transcript.spec.title, sections) if sections else ""


def result_so_far(transcript: Transcript) -> str:
    """Returns an unfinished run's result, under a line that says how far it has come."""
    items = [position for position, line in enumerate(transcript.requirements) if line.is_an_item]
    settled = sum(verdict.settled for position, verdict in transcript.verdicts.items() if position in items)
    mark = f"**Unfinished:** the work is over on {settled} of {plural(len(items), 'item')}."
    return f"{mark}\n\n{transcript.result_so_far}"


def _markdown(heading: str, sections: Iterable[_Section]) -> str:
    """Joins sections into a Markdown document. One without a title becomes a line in italics."""
    parts = [f"# {inert_markdown(heading)}"]
    for title, text, verbatim in sections:
        if not title:
            parts.append(f"*{inert_markdown(text)}*")
            continue
        parts.append(f"## {inert_markdown(title)}")
        if text:
            parts.append(fenced(text) if verbatim else safe_markdown(text, keep_lines=True))
    return printable("\n\n".join(parts)) + "\n"


def _sections(transcript: Transcript) -> Iterator[_Section]:
    """Yields the whole run, from its task to its footer."""
    yield _Section("Task", transcript.spec.task)
    if transcript.spec.files:
        yield _Section("", wording.attached(transcript.spec))
    for item in transcript.items:
        yield from _item_sections(item)
    if result := bubbles.separate_result(transcript):
        yield _Section("Result", result)
    if grades := transcript.grades:
        yield _Section(f"Criteria: {wording.tally(grades)}", wording.with_evidence(grades), verbatim=True)
    yield from _work_sections(transcript)
    yield _Section("", _footer(transcript))


def _item_sections(item: Item) -> Iterator[_Section]:
    """Yields the sections for one item of a transcript: a message, unused replies or another event."""
    match item:
        case Entry(message=Message() as message):
            title, *remarks = wording.speaker_title(message) + [wording.FLAGS[flag] for flag in message.flags]
            if remarks:
                title += f" ({', '.join(remarks)})"
            yield _Section(f"{item.number}. {title}", message.text)
        case Entry():
            for reason, call in wording.set_aside(item):
                yield _Section(f"{call.role} ({reason.lower()})", call.text)
        case Checked():
            yield _Section(wording.event_line(item), "\n".join(wording.evidence_lines(item)), verbatim=True)
        case Required():
            lines = wording.requirement_lines(item)
            yield _Section(wording.event_line(item), "\n".join(lines), verbatim=True)
        case ToolResult():
            outcome = "worked" if item.ok else "failed"
            if bot := item.details.get("called_by"):
                outcome = f"called by {bot}"
            arguments = json.dumps(item.arguments, ensure_ascii=False)
            yield _Section(f"Tool {item.tool} ({outcome})", f"{arguments}\n{item.output}", verbatim=True)
        case _:
            yield _Section("", wording.event_line(item))


def _work_sections(transcript: Transcript) -> Iterator[_Section]:
    """Yields what the run has made: an unfinished result, the checklist with its sources, and the files."""
    if not transcript.result and transcript.result_so_far:
        yield _Section("Result so far", result_so_far(transcript))
    if transcript.requirements:  # other patterns show their checks as they go
        yield from _evidence(transcript)
    for path, text in transcript.files.items():
        yield _Section(f"File {path}", text.rstrip("\n"), verbatim=True)


def _evidence(transcript: Transcript) -> Iterator[_Section]:
    """Yields the sections for the checklist and the citations, where the run has them."""
    if checks := transcript.checks:
        yield _Section(f"Checklist: {wording.tally(checks)}", wording.with_evidence(checks), verbatim=True)
    if citations := transcript.citations:
        lines = []
        for number, citation in enumerate(citations, 1):
            shown = f"{citation.query}\n{citation.context}" if citation.query else f"“{citation.quote}”"
            lines += [f"[{number}] {wording.place_of(citation)}", indent(shown, "    ")]
        yield _Section("Citations", "\n".join(lines), verbatim=True)


def _footer(transcript: Transcript) -> str:
    models = ", ".join(dict.fromkeys(event.model for event in transcript.events if event.type == "call"))
    return " · ".join(filter(None, [f"CAMEL Studio run {transcript.id}", models, wording.totals(transcript)]))
