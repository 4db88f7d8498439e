"""A run as a document to read: Markdown, plain text, or one self-contained HTML file."""

import json
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from camel_core.exchange import bubbles
from camel_core.exchange.markdown import code_block, inert_markdown, safe_markdown
from camel_core.log.events import Checked, ToolResult
from camel_core.log.transcript import Entry, Transcript
from camel_core.log.wording import FLAGS, aside, evidence_lines, set_aside, speaker_title, totals
from camel_core.text import printable

_PAGE_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }
"""


def as_html_page(transcript: Transcript) -> str:
    title = escape(transcript.spec.title)
    blocks = [bubbles.task_card(transcript)]
    blocks += [bubbles.item_html(item, last=item is transcript.ending) for item in transcript.items]
    blocks.append(bubbles.result_card(transcript))
    if transcript.checklist:
        blocks.append(bubbles.checklist_card(transcript.checklist))
    blocks.append(f'<p class="notice">{escape(_footer(transcript))}</p>')
    body = "\n".join(blocks)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        "style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{_PAGE_STYLE}{bubbles.stylesheet()}</style></head>\n"
        f'<body><h1>{title}</h1><main class="transcript">\n{body}\n</main></body></html>\n'
    )


class _Section(NamedTuple):
    """An aside has no title."""

    title: str
    text: str
    # Written by a tool or a check, where * and # are not formatting.
    verbatim: bool = False


def as_text(transcript: Transcript) -> str:
    sections = [f"[{title}]\n{text}" if title else text for title, text, _ in _sections(transcript)]
    return printable("\n\n".join([transcript.spec.title, *sections])) + "\n"


def as_markdown(transcript: Transcript) -> str:
    parts = [f"# {inert_markdown(transcript.spec.title)}"]
    for title, text, verbatim in _sections(transcript):
        if not title:
            parts.append(f"*{inert_markdown(text)}*")
            continue
        parts.append(f"## {inert_markdown(title)}")
        if text:
            parts.append(code_block(text) if verbatim else safe_markdown(text, keep_lines=True))
    return printable("\n\n".join(parts)) + "\n"


def _sections(transcript: Transcript) -> Iterator[_Section]:
    yield _Section("Task", transcript.spec.task)
    for item in transcript.items:
        if isinstance(item, Entry):
            if message := item.message:
                title, *remarks = speaker_title(message) + [FLAGS[flag] for flag in message.flags]
                title += f" ({', '.join(remarks)})" if remarks else ""
                yield _Section(f"{item.number}. {title}", message.text)
            else:
                for reason, call in set_aside(item):
                    yield _Section(f"{call.role} ({reason.lower()})", call.text)
        elif isinstance(item, Checked):
            yield _Section(aside(item), "\n".join(evidence_lines(item)), verbatim=True)
        elif isinstance(item, ToolResult):
            title = f"Tool {item.tool} ({'worked' if item.ok else 'failed'})"
            arguments = json.dumps(item.arguments, ensure_ascii=False)
            yield _Section(title, f"{arguments}\n{item.output}", verbatim=True)
        else:
            yield _Section("", aside(item))
    if result := bubbles.separate_result(transcript):
        yield _Section("Result", result)
    yield _Section("", _footer(transcript))


def _footer(transcript: Transcript) -> str:
    models = ", ".join(dict.fromkeys(event.model for event in transcript.events if event.type == "call"))
    return " · ".join(filter(None, [f"CAMEL Studio run {transcript.id}", models, totals(transcript)]))
