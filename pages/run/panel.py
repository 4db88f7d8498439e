"""What a run makes, as HTML for the panel beside it: the result, its sources, the checklist and the files."""

import hashlib
import re
from functools import partial
from html import escape
from typing import Any

from camel_core.exchange.bubbles import separate_result
from camel_core.exchange.deliverables import formats_for
from camel_core.exchange.formats import as_result
from camel_core.exchange.markup import as_html, assembled_html, plain_html
from camel_core.exchange.pictures import with_charts
from camel_core.log.events import Check, Citation, FileWritten, Required, ToolResult, Verdict
from camel_core.log.transcript import Transcript
from camel_core.log.wording import place_of, tally
from camel_core.workspace.charts import is_a_chart
from camel_core.workspace.cleaned import CHANGES_SUFFIX
from camel_core.workspace.projects import patch_of
from pages.run.file_views import code_box, conversion_buttons, copy_and_download, file_html

_SIGNS = {"met": "✓", "unmet": "✗", "unchecked": "◐", "not reached": "○"}
# Finds a source's mark, such as "[2]". In code, or straight after a name, brackets are an index.
_CODE_OR_MARK = re.compile(r"<code>.*?</code>|(?<![A-Za-z_])\[([1-9]\d{0,3})\]", re.S)


def has_panel(transcript: Transcript) -> bool:
    return bool(transcript.requirements or transcript.versions)


def changes_panel(event: object) -> bool:
    return isinstance(event, Required | Verdict | FileWritten | ToolResult)


def panel(transcript: Transcript) -> dict[str, Any]:
    """Returns what panel.js draws: the `html`, the `texts` that its buttons copy, and the `newest` answer."""
    checks, citations = transcript.checks, transcript.citations
    if transcript.requirements:
        result = transcript.result or transcript.result_so_far
    else:
        result = separate_result(transcript)
    panes, texts = {}, {}
    if result or transcript.requirements:
        panes["result"] = "Result", _result_pane(transcript, result, citations)
        texts = {"result": result, "result.md": as_result(transcript) if result else ""}
    if transcript.versions:
        files = ""
        for versions in transcript.versions.values():
            files += file_html(versions, transcript)
            texts |= {str(version.seq): version.text for version in versions}
        panes["files"] = f"Files ({len(transcript.versions)})", files
    if checks:
        positions = transcript.positions_in_force or range(len(checks))
        items = [
            _checklist_item(position, check, transcript, citations)
            for position, check in zip(positions, checks, strict=False)
        ]
        panes["checklist"] = "Checklist", f'<ol class="checks">{"".join(items)}</ol>'
    html = _tab_bar({name: title for name, (title, _) in panes.items()}) + _tally_line(checks)
    for name, (_, body) in panes.items():
        html += f'<div id="{name}" role="tabpanel" aria-labelledby="tab-{name}" tabindex="0">{body}</div>'
    html += "".join(_source_popover(number, citation) for number, citation in enumerate(citations, 1))
    html = f'<div class="transcript panel">{html}</div>'
    return {"html": html, "texts": texts, "newest": _newest_answer(transcript)}


def _tab_bar(titles: dict[str, str]) -> str:
    """Returns the row of tabs for these panes, after one for the conversation."""
    tabs = "".join(
        f'<button role="tab" id="tab-{name}" aria-controls="{name}">{title}</button>'
        for name, title in ({"conversation": "Conversation"} | titles).items()
    )
    return f'<div class="tabs" role="tablist" aria-label="Parts of the run">{tabs}</div>'


def _tally_line(checks: list[Check]) -> str:
    """Returns the line that counts the checks by their status."""
    reached = [check for check in checks if check.source]  # one not yet worked on has no source
    counts = [tally(reached)] if reached else []
    if waiting := len(checks) - len(reached):
        counts.append(f"{waiting} not reached")
    return f'<p id="tally" class="meta" role="status">{", ".join(counts)}</p>'


def _newest_answer(transcript: Transcript) -> dict[str, Any] | None:
    """Returns the latest answer's `seq` and `title`, or None until the person has asked a follow-up."""
    answers = [verdict for verdict in transcript.verdicts.values() if verdict.section]
    if not (answers and any(isinstance(item, Required) and item.follows_up for item in transcript.items)):
        return None
    latest = max(answers, key=lambda verdict: verdict.seq)
    return {"seq": latest.seq, "title": " ".join(latest.title.split())}


def _result_pane(transcript: Transcript, result: str, citations: list[Citation]) -> str:
    """Returns the Result pane, in which each source's mark is a button that opens the source."""
    if not result:
        return f'<p class="notice">There is no result{"" if transcript.ending else " yet"}.</p>'

    def link_mark(match: re.Match[str]) -> str:
        """Turns a source's mark, such as "[2]", into its button. Any other match is left as it is."""
        number = int(match[1] or 0)  # a match of code has no number
        return _source_button(number, citations[number - 1]) if 1 <= number <= len(citations) else match[0]

    if transcript.requirements:
        body = assembled_html(result, partial(_CODE_OR_MARK.sub, link_mark))
    else:
        body = as_html(result)
    note = "" if transcript.result else "So far, and not final"
    buttons = copy_and_download("result", f"result-{transcript.id}.md", "the result", note, "result.md")
    if transcript.ending:
        buttons += _deliverable_buttons(transcript)
    return f'{buttons}<div dir="auto">{with_charts(body, transcript)}</div>'


def _deliverable_buttons(transcript: Transcript) -> str:
    """Returns a row of download buttons for each file that can be converted, and for the patch."""
    buttons = {}
    for path, versions in transcript.versions.items():
        if formats_for(path) and not (is_a_chart(path) or path.endswith(CHANGES_SUFFIX)):
            buttons[f"Save {path} as"] = conversion_buttons(versions, transcript)
    if patch_of(transcript.files, transcript.spec.files):
        patch_button = '<button data-press="convert-patch" aria-label="Download the patch">Download</button>'
        buttons["changes.patch"] = patch_button
    return "".join(
        f'<div class="actions"><strong class="meta">{escape(label)}</strong>{html}</div>'
        for label, html in buttons.items()
    )


def _source_id(citation: Citation) -> str:
    """Returns the id of a source's popover. It is a hash, since the number can change while it is open."""
    return f"source-{hashlib.sha256(citation.model_dump_json().encode()).hexdigest()[:12]}"


def _place(citation: Citation) -> str:
    return escape(place_of(citation))


def _source_button(number: int, citation: Citation, words: str = "") -> str:
    return (
        f'<button class="cite" popovertarget="{_source_id(citation)}" '
        f'aria-label="Source {number}: {_place(citation)}">[{number}]{words}</button>'
    )


def _source_popover(number: int, citation: Citation) -> str:
    """Returns the popover that shows a source: its query and rows, or its quote in its passage."""
    if citation.query:
        body = f'<div class="meta">Query</div><pre class="query"><code>{escape(citation.query)}</code></pre>'
        body += f'<div class="meta">Rows</div>{code_box(escape(citation.context))}'
    else:
        body = _highlight_quote(citation.quote, citation.context)
    name = _source_id(citation)
    return (
        f'<div popover id="{name}" class="source" role="dialog" aria-label="Source {number}"><header>'
        f"<strong>[{number}] {_place(citation)}</strong>"
        f'<button popovertarget="{name}" popovertargetaction="hide" autofocus>Close</button>'
        f"</header>{body}</div>"
    )


def _highlight_quote(quote: str, passage: str) -> str:
    """Returns a passage with the quote highlighted, or the quote above it if it is not found there."""
    # The passage may break its lines elsewhere than the quote does.
    match = re.search(r"\s+".join(map(re.escape, quote.split())), passage)
    if match:
        before, quote, after = passage[: match.start()], match[0], passage[match.end() :]
    else:
        before, after = "", f"\n\n{passage}"
    html = f"{escape(before)}<mark>{escape(quote)}</mark>{escape(after.rstrip())}"
    return f'<p class="plain" dir="auto">{html}</p>'


def _checklist_item(position: int, check: Check, transcript: Transcript, citations: list[Citation]) -> str:
    """Returns one item of the checklist, with its status and a fold for its evidence."""
    status = check.status if check.source else "not reached"
    verdict = transcript.verdicts.get(position)
    will_be_retried = verdict and not verdict.settled and not transcript.result
    words = status + (", to be tried again" if will_be_retried else "")
    evidence = f'<div class="meta">Decided by: {escape(check.source)}</div>' if check.source else ""
    evidence += plain_html("\n".join(check.lines))
    for citation in check.citations:
        button = _source_button(citations.index(citation) + 1, citation, f" {_place(citation)}")
        evidence += f"<div>{button}</div>"
    asked = escape(check.text or check.source)
    return (
        f'<li id="check-{position}" value="{position + 1}"><details><summary>'
        f'<span dir="auto">{asked}</span> '
        f'<span class="status {status.split()[0]}"><span aria-hidden="true">{_SIGNS[status]}</span> {words}'
        f"</span></summary><div>{evidence}</div></details></li>"
    )
