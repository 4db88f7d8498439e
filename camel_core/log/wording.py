"""One vocabulary for endings, faults and figures, shared by the page, the terminal and the exports."""

import json
import re
from textwrap import indent

from camel_core.log import events as log
from camel_core.log.events import Call, Ended, Flag, Halted, Message, StopReason
from camel_core.log.model_choice import SPEAKERS
from camel_core.log.specs import SceneSpec, Spec
from camel_core.log.transcript import Aside, Entry, Transcript
from camel_core.text import plural, shorten

ENDINGS: dict[StopReason, str] = {
    "done": "Done",
    "incomplete": "Incomplete",
    "turn_limit": "Turn limit reached",
    "budget": "Budget spent",
    "role_flip": "The roles flipped",
    "no_progress": "No progress",
    "refused": "Refused",
    "waiting": "Waiting for you",
    "stopped": "Stopped",
    "interrupted": "Interrupted",
    "failed": "Failed",
}
_PLAIN_NAMES = {"set_room_color": "Light the room", "date_time": "Date and time", "run_python": "Run Python"}
FLAGS: dict[Flag, str] = {
    "role_flip": "took the other role",
    "no_instruction": "gave no instruction",
    "echo": "echoed the instruction",
    "flake": "promised without doing",
    "repeat": "repeated itself",
    "empty": "empty or unreadable",
    "cut": "cut by the reply cap",
    "overthought": "spent the reply cap on thoughts",
    "overrun": "wrote the other side's turn",
    "critic_fallback": "critic unreadable: first draft used",
    "no_answer": "the bot gave no answer",
}
OUTCOMES = {True: "passed", False: "failed", None: "could not be checked"}
_PASSES = {
    "finished": "{} has nothing more to say.",
    "unusable": "{} gave no usable reply, and is passed over.",
    "leaving": "You ended the scene.",
}
CORRECT_AN_ASSUMPTION = "If an assumption is wrong, say so at any time, and the work will follow."
UNFINISHED = {
    "stopped": "Stopped before the end",
    "dropped": "Broke off before the end",
    "refused": "Blocked by the provider",
}


def ending_name(reason: StopReason | None, unproven: bool = False) -> str:
    if unproven:
        return "Finished, unchecked"
    return ENDINGS[reason] if reason else "Running"


def headline(ending: Ended | Halted) -> str:
    return ending_name(ending.reason, isinstance(ending, Ended) and ending.unproven)


def argument_text(value: object) -> str:
    """Returns a tool's argument for display: a text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def money(dollars: float) -> str:
    if 0 < dollars < 1e-4:
        return "under $0.0001"
    return f"${dollars:,.2f}" if dollars >= 0.1 else f"${dollars:.4f}"


def totals(work: Transcript | Entry | Call) -> str:
    """Returns a line such as "412 tokens in (380 cached), 96 out · 3.2 s · $0.0004"."""
    usage, tokens = work.usage, "tokens unknown"
    if usage.input_tokens is not None:
        cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
        tokens = f"{usage.input_tokens:,} tokens in{cached}, {usage.output_tokens or 0:,} out"
    cost = f" · {money(work.cost)}" if work.cost else ""
    return f"{tokens} · {work.seconds:.1f} s{cost}"


def plain_name(name: str) -> str:
    """Returns a tool's or an action's name as words: WriteCode and write_code become "Write code"."""
    if name in _PLAIN_NAMES:
        return _PLAIN_NAMES[name]
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|_+", " ", name).split()
    phrase = " ".join(word if word.isupper() else word.lower() for word in words)
    return phrase[:1].upper() + phrase[1:] or name


def speaker_title(message: Message) -> list[str]:
    """Returns a message's title, followed by its author if the title does not tell."""
    title = message.heading or message.role
    if message.action and message.heading:
        title = plain_name(message.action)
    if message.by_person:
        author = "written by you"
    elif message.heading:
        author = message.role
    else:
        author = {"user": "AI user", "assistant": "AI assistant"}.get(message.speaker, "")
    return [title] if author in ("", title) or message.speaker == "human" else [title, author]


def set_aside(entry: Entry) -> list[tuple[str, Call]]:
    """Returns the reason and the call for each reply that was not used as it was written."""
    reasons = {seq: f"Rejected draft: {FLAGS[rejected.fault]}" for seq, rejected in entry.rejected.items()}
    reasons |= {call.seq: "The reply before it was changed" for call in _changed_replies(entry)}
    reasons |= {call.seq: UNFINISHED[call.finish] for call in entry.calls if not call.is_complete}
    return [(reasons[call.seq], call) for call in entry.calls if call.seq in reasons]


def _changed_replies(entry: Entry) -> list[Call]:
    """Returns the accepted replies that a guard, a word limit or the person has cut or replaced."""
    message = entry.message
    if not message:
        return []
    calls = [
        call for call in entry.calls if call.speaker == message.speaker and call.seq not in entry.rejected
    ]
    if entry.choice:  # a critic picked among several drafts, each of which may have been cut
        return [call for call in calls if not any(_is_intact(call, draft) for draft in entry.choice.drafts)]
    if not calls or _is_intact(calls[-1], message.text):
        return []
    was_cut = calls[-1].text.startswith(message.text.removesuffix("…"))
    return [calls[-1]] if message.by_person or message.flags or was_cut else []


def _is_intact(call: Call, kept: str) -> bool:
    """Whether `kept` is the call's whole reply, but for the speaker's own name before it."""
    return call.text.removesuffix(kept).strip(" \n*_#:：").casefold() in ("", call.role.casefold())


def speaker_phrase(speaker: str) -> str:
    """Returns a speaker's name for a sentence: "the critic" for the app's own, "Ann" for a scene's."""
    return f"the {speaker}" if speaker in SPEAKERS else speaker


def event_line(event: Aside) -> str:
    """Returns one line that describes an event other than a message."""
    match event:
        case log.Note():
            return f"Your note to {' and '.join(map(speaker_phrase, event.to))}: {event.text}"
        case log.Takeover():
            verb = "took over" if event.taken else "handed back"
            return f"You {verb} {speaker_phrase(event.speaker)}'s part."
        case log.Passed():
            return _PASSES[event.why].format(event.speaker)
        case log.Casting():
            return f"The planner has cast {', '.join(part.name for part in event.parts)}."
        case log.Checked(version=0):
            return f"The same checks on it: {tally(event.evidence)}."
        case log.Checked():
            return f"Version {event.version} {OUTCOMES[event.passed]}."
        case log.Required(follows_up=True):
            count = len(event.items) + len(event.revised)
            return f"{plural(count, 'change')} to the checklist" if count else "The checklist stays as it is"
        case log.Required():
            return f"Checklist of {plural(len(event.items), 'item')}"
        case log.Verdict():
            # Each part of a rule has a line. Of any other check, the first line says most.
            lines = event.check.lines if event.check.source == "rules" else event.check.lines[:1]
            evidence = shorten(" ".join(lines), 300)
            # An item that is met follows its own instruction. Any other may not, so it is named.
            named = "" if event.check.passed else f", “{shorten(event.check.text, 60)}”,"
            return f"Item {event.item + 1}{named} is {event.check.status}. {evidence}".rstrip()
        case log.FileWritten():
            return f"Wrote {event.path} ({plural(len(event.text.splitlines()), 'line')})."
        case log.Judged():
            return f"Judged at this point: {tally([grade.final for grade in event.grades])}."
        case log.Notice():
            return event.text
        case _:
            return f"{headline(event)}. {event.detail}"


def tally(checks: list[log.Check]) -> str:
    """Returns a count such as "4 met, 1 unmet, 0 unchecked"."""
    statuses = [check.status for check in checks]
    return ", ".join(f"{statuses.count(status)} {status}" for status in ("met", "unmet", "unchecked"))


def attached(spec: Spec) -> str:
    return f"Attached: {', '.join(file.name for file in spec.files)}"


def brief_of(spec: Spec, speaker: str) -> list[tuple[str, str]]:
    """Lists what the person who plays this seat of a scene should have in mind, as labels and texts."""
    if not isinstance(spec, SceneSpec) or speaker not in spec.seats:
        return []
    member = next(member for member in spec.cast if member.name == speaker)
    rows = {
        "The situation": spec.situation,
        "You know": member.background if member.background != spec.task else "",
        "You want": member.aim,
        "Keep to yourself": member.secret,
        "A good outcome": " ".join(spec.coach_criteria) if member.played_by == "me" else "",
    }
    return [(label, text) for label, text in rows.items() if text]


def requirement_lines(required: log.Required) -> list[str]:
    """Returns a line for each item, rule and assumption that the planner added or changed."""
    labels = {"withdrawn": "Withdrawn", "rule": "Changed rule"}
    lines = [f"{labels.get(item.kind, 'Again')}: {item.text}" for item in required.revised.values()]
    lines += [f"Rule: {item.text}" if item.kind == "rule" else item.text for item in required.items]
    lines += [f"No longer assumed: {assumption}" for assumption in required.corrected]
    return lines + [f"Assumed: {assumption}" for assumption in required.assumptions]


def check_line(check: log.Check) -> str:
    return f"[{check.status}] {check.text or check.source}"


def with_evidence(checks: list[log.Check]) -> str:
    """Returns the checks as a numbered list, each with who decided it and why."""
    lines = []
    for number, check in enumerate(checks, 1):
        decided = f"Decided by: {check.source}\n" if check.source else ""
        lines += [f"{number}. {check_line(check)}", indent(decided + "\n".join(check.lines), "   ")]
    return "\n".join(lines)


def place_of(citation: log.Citation) -> str:
    return shorten(", ".join(filter(None, [citation.file, citation.where])), 300)


def evidence_lines(checked: log.Checked) -> list[str]:
    return [f"{check.source}: {line}" for check in checked.evidence for line in check.lines]
