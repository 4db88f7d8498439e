"""A run as a document to read: Markdown, plain text, or one self-contained HTML file."""

import json
import re
from collections.abc import Iterator
from html import escape

from camel_core.exchange import bubbles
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


def as_text(transcript: Transcript) -> str:
    sections = [f"[{title}]\n{text}" if title else text for title, text in _sections(transcript)]
    return printable("\n\n".join([transcript.spec.title, *sections])) + "\n"


def as_markdown(transcript: Transcript) -> str:
    sections = [
        f"## {inert_markdown(title)}\n\n{inert_markdown(text)}"
        if title
        else f"*{inert_markdown(' '.join(text.split()))}*"
        for title, text in _sections(transcript)
    ]
    return printable("\n\n".join([f"# {inert_markdown(transcript.spec.title)}", *sections])) + "\n"


def _sections(transcript: Transcript) -> Iterator[tuple[str, str]]:
    """Each part's title and text. Asides have no title."""
    yield "Task", transcript.spec.task
    for item in transcript.items:
        if isinstance(item, Entry):
            if message := item.message:
                title, *remarks = speaker_title(message) + [FLAGS[flag] for flag in message.flags]
                yield (
                    f"{item.number}. {title}" + (f" ({', '.join(remarks)})" if remarks else ""),
                    message.text,
                )
            else:
                yield from (
                    (f"{call.role} ({reason.lower()})", call.text) for reason, call in set_aside(item)
                )
        elif isinstance(item, Checked):
            yield aside(item), "\n".join(evidence_lines(item))
        elif isinstance(item, ToolResult):
            arguments = json.dumps(item.arguments, ensure_ascii=False)
            yield f"Tool {item.tool} ({'worked' if item.ok else 'failed'})", f"{arguments}\n{item.output}"
        else:
            yield "", aside(item)
    if result := bubbles.separate_result(transcript):
        yield "Result", result
    yield "", _footer(transcript)


def _footer(transcript: Transcript) -> str:
    models = ", ".join(dict.fromkeys(event.model for event in transcript.events if event.type == "call"))
    return " · ".join(filter(None, [f"CAMEL Studio run {transcript.id}", models, totals(transcript)]))


_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+#.-]*)\s*")
_SPECIAL = re.compile(r"[\\`*_\[\]<>&$|~#!]|^[=+-](?! )|:(?=[\w+-]+:|//)|(?<=www)\.|@")


def inert_markdown(text: str) -> str:
    """Markdown that any viewer shows as this very text. Code blocks and lists stay what they are."""
    lines: list[str] = []
    remaining = iter(text.replace("\r", "").split("\n"))
    for line in remaining:
        if fence := _FENCE.fullmatch(line):
            code = []
            for inner in remaining:
                if re.fullmatch(rf"\s*{fence[1]}{fence[1][0]}*\s*", inner):
                    break
                code.append(inner)
            ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", "\n".join(code)))])
            lines += ["", ticks + fence[2], *code, ticks, ""]
        else:
            content = line.strip(" \t")
            indent = "&nbsp;" * (len(line) - len(line.lstrip(" \t"))) if content else ""
            escaped = indent + _SPECIAL.sub(r"\\\g<0>", content)
            # Two spaces keep a line break.
            lines.append(escaped + "  " if content else "")
    return "\n".join(lines).rstrip(" ").strip("\n")
