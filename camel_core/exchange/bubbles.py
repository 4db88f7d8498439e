"""A transcript's items as HTML. The page and the HTML export draw exactly these."""

from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path

from camel_core.exchange import event_cards
from camel_core.exchange.markup import as_html, assembled_html, folded_html, plain_html
from camel_core.log import events as log
from camel_core.log import wording
from camel_core.log.specs import SceneSpec
from camel_core.log.transcript import Entry, Item, Transcript
from camel_core.text import paragraphs

_AVATARS = {
    "user": "🧑‍💼", "assistant": "🤖", "human": "🙂", "specifier": "🎯", "planner": "🗺️", "ranker": "📊",
    "critic": "🧐", "summarizer": "📝", "corrector": "🖊️", "judge": "⚖️", "moderator": "🎙️", "coach": "🧭",
}  # fmt: skip


@cache
def stylesheet() -> str:
    return Path(__file__).with_name("transcript.css").read_text(encoding="utf-8")


def task_card(transcript: Transcript) -> str:
    spec = transcript.spec
    files = f'<p class="meta">{escape(wording.attached(spec))}</p>' if spec.files else ""
    if spec.pattern == "tool_use":  # its task is its first message
        return files
    head = f'<header><strong>Task</strong><span class="meta">{escape(spec.title)}</span></header>'
    return f'<section class="card">{head}{as_html(spec.task)}{files}</section>'


def cast_of(transcript: Transcript) -> list[str]:
    """Returns a scene's speakers, who get a colour and an avatar by their place. Other runs have none."""
    return list(transcript.spec.seats) if transcript.spec.pattern == "scene" else []


def item_html(item: Item, cast: Sequence[str] = (), *, last: bool = False, actions: bool = False) -> str:
    """Returns one item of a transcript as HTML.

    An ending gets its card only if it is the `last`. With `actions`, a message has a button for the page.
    """
    match item:
        case Entry(message=log.Message() as message):
            return _message_bubble(item, message, cast, actions)
        case Entry():
            return _unaccepted_html(item, cast)
        case log.ToolResult():
            return event_cards.tool_card(item)
        case log.Checked():
            return event_cards.check_card(item)
        case log.Required():
            return event_cards.plan_card(item)
        case log.Verdict():
            return event_cards.verdict_card(item)
        case log.Judged():
            return grades_card(item, title="Criteria, as judged at this point")
        case log.Ended() | log.Halted() if last:
            return event_cards.ending_card(item)
        case log.Ended(result=str(result)) if cast and result:  # a coach's feedback is in no message
            return folded_html("The result at this point", assembled_html(result))
        case log.Ended(reason="done", unproven=False):
            return ""
        case _:
            return f'<p class="notice">{escape(wording.event_line(item))}</p>'


def _header(speaker: str, title: str, cast: Sequence[str], meta: str = "", badges: str = "") -> str:
    """Returns a bubble's header. A seat of a scene has its initials as its avatar."""
    initials = "".join(word[0] for word in speaker.split()[:2])
    sign = initials if speaker in cast else _AVATARS.get(speaker, "💬")
    avatar = f'<span class="avatar" aria-hidden="true">{escape(sign)}</span>'
    heading = f'<strong>{escape(title)}</strong><span class="meta">{escape(meta)}</span>'
    return f"<header>{avatar}{heading}{badges}</header>"


def _bubble(speaker: str, cast: Sequence[str], html: str, state: str = "", number: int = 0) -> str:
    """Wraps HTML in a bubble of the speaker's colour. With a `number`, it can be linked to."""
    kind = speaker if speaker in _AVATARS else "other"
    if speaker in cast:
        kind = f"seat seat-{cast.index(speaker) + 1}"
    elif cast and speaker == "human":
        kind += " host"
    anchor = f' id="message-{number}" tabindex="-1"' if number else ""
    return f'<article class="bubble {kind} {state}"{anchor}>{html}</article>'


def writing_bubble(speaker: str, role: str, drafts: list[tuple[str, str]], cast: Sequence[str] = ()) -> str:
    """Returns the bubble of the replies in progress, each given as its speech and its thoughts."""
    bodies = [_thoughts(thoughts) + _speech(speech) for speech, thoughts in drafts]
    body = bodies[0] if len(bodies) == 1 else _side_by_side([f"<div>{body}</div>" for body in bodies])
    return _bubble(speaker, cast, _header(speaker, role, cast, "writing…") + body, "writing")


def _message_bubble(entry: Entry, message: log.Message, cast: Sequence[str], actions: bool) -> str:
    """Returns a message's bubble, with its other drafts and rejected replies folded under it."""
    number = entry.number
    badges = "".join(f'<span class="flag">⚠ {wording.FLAGS[flag]}</span>' for flag in message.flags)
    if actions:
        label = f"Options for message {number}"
        badges += f'<button data-message="{number}" aria-label="{label}">Options</button>'
    title, *author = wording.speaker_title(message)
    html = _header(message.speaker, title, cast, " · ".join([f"#{number}", *author]), badges)
    html += _thoughts(*(call.thoughts for call in entry.calls)) + _speech(message.text)
    if entry.choice:
        html += _choice_html(entry.choice)
    for reason, call in wording.set_aside(entry):
        html += folded_html(reason, as_html(call.text))
    html += _surplus_html(entry)
    if entry.calls:
        remark = " · ended early, to keep it short" if entry.calls[-1].wrapped_up else ""
        html += f'<div class="meta">{wording.totals(entry)}{remark}</div>'
    return _bubble(message.speaker, cast, html, number=number)


def _unaccepted_html(entry: Entry, cast: Sequence[str]) -> str:
    """Returns HTML for calls that led to no message. A reply that broke off is shown, and others folded."""
    last, totals = entry.calls[-1], wording.totals(entry)
    reasons = {call.seq: reason for reason, call in wording.set_aside(entry)}
    if not reasons:  # the model asked for a tool or gave a verdict, which the next card shows
        title = f"{last.role}, as written"
        if cast and last.speaker == "planner":
            title = "Spoiler: how the cast was written, with its secrets"
        replies = [paragraphs(call.thoughts, call.text, call.surplus) for call in entry.calls]
        return folded_html(f"{title} · {totals}", plain_html(paragraphs(*replies)))
    badge = f'<span class="flag">⚠ {reasons[last.seq]}</span>' if last.seq in reasons else ""
    html = _header(last.speaker, last.role, cast, badges=badge)
    html += _thoughts(*(call.thoughts for call in entry.calls))
    if not last.is_complete:
        html += _speech(last.text)
    folded_calls = entry.calls if last.is_complete else entry.calls[:-1]
    for call in folded_calls:
        if call.text:
            html += folded_html(reasons.get(call.seq, "The reply as written"), plain_html(call.text))
    html += f'{_surplus_html(entry)}<div class="meta">{totals}</div>'
    return _bubble(last.speaker, cast, html, "unfinished")


def _speech(text: str) -> str:
    return f'<div class="said" dir="auto">{as_html(text)}</div>'


def _thoughts(*texts: str) -> str:
    return folded_html("Thoughts", plain_html(paragraphs(*texts))) if any(texts) else ""


def _surplus_html(entry: Entry) -> str:
    texts = (call.surplus for call in entry.calls if call.surplus)
    return "".join(folded_html("After the end of its turn", plain_html(text)) for text in texts)


def _side_by_side(columns: list[str]) -> str:
    return f'<div class="drafts">{"".join(columns)}</div>'


def drafts_html(drafts: list[str], titles: list[str], picked: int | None = None) -> str:
    """Returns the drafts side by side under their titles, with a tick on the one that was picked."""
    columns = []
    for index, (draft, title) in enumerate(zip(drafts, titles, strict=False)):
        kind, tick = ("picked", " ✓") if index == picked else ("", "")
        columns.append(f'<div class="{kind}"><strong>{escape(title)}{tick}</strong>{as_html(draft)}</div>')
    return _side_by_side(columns)


def _choice_html(choice: log.Choice) -> str:
    titles = [f"Draft {number}" for number in range(1, len(choice.drafts) + 1)]
    verb = "gave no clear verdict, so this is" if choice.fallback else "chose"
    reason = plain_html(choice.reason) if choice.reason else ""
    summary = f"{choice.critic} {verb} draft {choice.picked + 1} of {len(choice.drafts)}"
    return folded_html(summary, reason + drafts_html(choice.drafts, titles, choice.picked))


def separate_result(transcript: Transcript) -> str:
    """Returns the result, or "" if it is simply the last message."""
    if transcript.spec.pattern == "tool_use":  # its result is its answer, and the ending's warning
        return ""
    is_the_last_message = transcript.history and transcript.history[-1].message.text == transcript.result
    return "" if is_the_last_message else transcript.result or ""


def result_card(transcript: Transcript) -> str:
    result = separate_result(transcript)
    if not result:
        return ""
    is_assembled_by_code = transcript.requirements or cast_of(transcript)
    html = assembled_html(result) if is_assembled_by_code else as_html(result)
    return f'<section class="card summarizer result"><strong>Result</strong>{html}</section>'


def grades_card(judged: log.Judged | None, links: bool = True, title: str = "Criteria") -> str:
    """Returns the judge's verdicts. With `links`, each leads to the message that it rests on."""
    if not (judged and judged.grades):
        return ""
    tokens = f"{judged.usage.total:,} tokens" if judged.usage.total else ""
    cost = wording.money(judged.cost) if judged.cost else ""
    tally = wording.tally([grade.final for grade in judged.grades])
    facts = " · ".join(filter(None, [tally, judged.model, tokens, cost]))
    head = f'<header><strong>{title}</strong><span class="meta">{escape(facts)}</span></header>'
    rows = "".join(_grade_row(grade, links) for grade in judged.grades)
    return f'<section class="card">{head}{rows}</section>'


def _grade_row(grade: log.Grade, links: bool) -> str:
    """Returns the card for one criterion's verdict. With `links`, it links to the message concerned."""
    check = grade.final
    tone, sign = event_cards.TONES[check.passed]
    meta: str = check.status
    if check.source and check.passed is not None:
        meta += f", decided by: {escape(check.source)}"
    if links and grade.message:
        meta += f' · <a href="#message-{grade.message}">message {grade.message}</a>'
    head = f'<strong dir="auto">{sign} {escape(check.text)}</strong> <span class="meta">{meta}</span>'
    evidence = plain_html("\n".join(check.lines))
    return f'<div class="card grade {tone}">{head}{evidence}</div>'


def brief_card(run: Transcript) -> str:
    """Returns the card with what the person's seat in a scene knows and wants, or "" if there is none."""
    spec = run.spec
    if not isinstance(spec, SceneSpec):
        return ""
    persons_seats = (member.name for member in spec.cast if member.played_by == "me")
    speaker = run.question.speaker if run.question else next(persons_seats, "")
    rows = "".join(
        f'<p class="plain" dir="auto"><strong>{label}:</strong> {escape(text)}</p>'
        for label, text in wording.brief_of(spec, speaker)
    )
    summary = f"<summary>Your brief, as {escape(speaker)}</summary>"
    return f'<details class="card planner brief" open>{summary}<div>{rows}</div></details>' if rows else ""


def checklist_card(checklist: log.Checklist) -> str:
    """Returns a plan as a numbered list or, once an item is finished, as boxes with ticks."""
    title, ticked = f"<strong>{escape(checklist.title)}</strong>", checklist.ticked
    if not ticked:
        steps = "".join(f"<li>{escape(item)}</li>" for item in checklist.items)
        return f'<section class="card planner">{title}<ol>{steps}</ol></section>'
    items = "".join(
        f'<li class="ticked">☑ {escape(item)}</li>' if index in ticked else f"<li>☐ {escape(item)}</li>"
        for index, item in enumerate(checklist.items)
    )
    count = f'<span class="meta">{len(ticked)} of {len(checklist.items)} covered</span>'
    head = f"<header>{title}{count}</header>"
    return f'<section class="card planner">{head}<ul class="checklist">{items}</ul></section>'
