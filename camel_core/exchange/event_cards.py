"""HTML cards for the events between messages: plans, tool calls, checks and endings."""

from html import escape

from camel_core.exchange.markup import code_html, folded_html, plain_html
from camel_core.log import wording
from camel_core.log.events import Checked, Ended, Halted, Required, ToolResult, Verdict

# The CSS class and the sign for what passed, failed or could not be checked.
TONES = {True: ("good", "✓"), False: ("bad", "✗"), None: ("open", "◐")}


def plan_card(required: Required) -> str:
    title = f"<strong>{wording.event_line(required)}</strong>"
    lines = "".join(f'<li dir="auto">{escape(line)}</li>' for line in wording.requirement_lines(required))
    hint = f'<p class="meta">{wording.CORRECT_AN_ASSUMPTION}</p>' if required.assumptions else ""
    return f'<section class="card planner">{title}<ul>{lines}</ul>{hint}</section>'


def tool_card(result: ToolResult) -> str:
    """Returns a tool call's card. A call that the person's bot made itself has no outcome or time."""
    bot = result.details.get("called_by")
    if bot:
        title, meta = result.tool, f"called by {bot}"
    else:
        failure = "✗ declined" if result.details.get("not_run") == "declined" else "✗ failed"
        title = wording.plain_name(result.tool)
        meta = f"{'✓ worked' if result.ok else failure} · {result.seconds:.2f} s"
    head = f'<header>🔧 <strong>{escape(title)}</strong><span class="meta">{escape(meta)}</span></header>'
    body = "".join(_argument_html(name, value) for name, value in result.arguments.items())
    if result.output or not bot:
        body += code_html(result.output)
    return f'<section class="card tool {"" if result.ok else "bad"}">{head}{body}</section>'


def _argument_html(name: str, value: object) -> str:
    text = wording.argument_text(value)
    if "\n" in text or len(text) > 200:
        return folded_html(name, code_html(text))
    return f'<div><span class="meta">{escape(name)}</span> <code>{escape(text)}</code></div>'


def check_card(checked: Checked) -> str:
    """Returns the card for one check: its outcome, any score, and the evidence."""
    tone, sign = TONES[checked.passed]
    score = "" if checked.score is None else f'<span class="meta">score {checked.score:.2f}</span>'
    html = f"<header><strong>{sign} {wording.event_line(checked)}</strong>{score}</header>"
    for check in checked.evidence:
        html += f'<div class="meta">{escape(check.source)}: {wording.OUTCOMES[check.passed]}</div>'
        html += plain_html("\n".join(check.lines))
    return f'<section class="card check {tone}">{html}</section>'


def verdict_card(verdict: Verdict) -> str:
    tone, sign = TONES[verdict.check.passed]
    return f'<p class="card verdict {tone}">{sign} {escape(wording.event_line(verdict))}</p>'


def ending_card(ending: Ended | Halted) -> str:
    """Returns the card for a run's ending, marked as a success, a failure or neither."""
    passed = None
    if isinstance(ending, Ended) and ending.reason == "done" and not ending.unproven:
        passed = True
    elif ending.reason in ("failed", "refused", "role_flip", "no_progress"):
        passed = False
    tone, sign = TONES[passed]
    title = f"<strong>{sign} {wording.headline(ending)}</strong>"
    return f'<section class="card ending {tone}" role="status">{title}{plain_html(ending.detail)}</section>'
