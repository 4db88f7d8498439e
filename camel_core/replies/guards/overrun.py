"""Where an instruction or a solution goes on into the other side's turn."""

import re
from collections.abc import Iterable

from camel_core.replies.guards.done_marker import find_verdict
from camel_core.replies.guards.labels import Label, Labels, closings, is_introduced, name_label
from camel_core.replies.guards.likeness import words
from camel_core.replies.guards.result import GuardResult

_SEATS = ("user", "AI user", "human", "assistant", "AI assistant")
_ASKS_FOR_SAMPLES = re.compile(r"(?i)\b(?:example|sample|template|prompt|data ?set|training)")


def own_instruction(text: str, labels: Labels) -> GuardResult:
    """The input is material, and may hold a solution of its own."""
    found, end, marked = labels.find(text), None, False
    if (verdict := find_verdict(text)) and _opens_a_line(text, verdict) and not is_introduced(text, verdict):
        end = verdict
    given = next((label for label in found if label.kind == "input"), None)
    for label in (label for label in found if label.kind == "solution"):
        if not given or label.start < given.start:
            is_material = is_introduced(text, label.start)
        else:
            before = text[given.end : label.start]
            is_material = not before.strip() or not (_is_nothing(before) or closings(text[label.end :]))
            has_fields = any(other.kind == "other" and other.start > given.start for other in found)
            is_plain = (
                has_fields or not before.strip() or labels.find(before) or _names(text[: given.start], label)
            )
            marked |= is_material and not is_plain
        if not is_material:
            end = min(label.start, end or label.start)
            break
    return _up_to(text, end, marked)


def own_solution(text: str, labels: Labels, order: str, roles: Iterable[str]) -> GuardResult:
    found, ends = labels.find(text), closings(text)
    for closing in ends:
        rest = text[closing.end() :].strip()
        has_label = any(label.kind != "other" for label in labels.find(rest))
        has_name = any(name_label(role).search(rest) for role in (*roles, *_SEATS))
        if has_label or has_name or find_verdict(rest) is not None:
            return _up_to(text, closing.end())
    solved = bool(found) and found[0].start > 0
    for index, label in enumerate(found):
        solved |= label.kind == "solution"
        after = {later.kind for later in found[index + 1 :]}
        if solved and label.kind == "instruction" and "input" in after and (not ends or "solution" in after):
            is_asked_for = asks_for_samples(order, label)
            is_shown = is_introduced(text, label.start) or not labels.body(text[: label.start])
            if not (is_asked_for or is_shown):
                return _up_to(text, label.start)
            names_its_parts = all(_names(order, part) for part in found[index : index + 2])
            return _up_to(text, None, marked=not (names_its_parts or (is_asked_for and is_shown)))
    return _up_to(text, None)


def asks_for_samples(order: str, label: Label) -> bool:
    """Whether a solution may rightly hold instructions."""
    return _names(order, label) or bool(_ASKS_FOR_SAMPLES.search(order))


def _names(text: str, label: Label) -> bool:
    return label.name in text.casefold()


def _is_nothing(given: str) -> bool:
    """Such as "None", in any language."""
    return len(words(given)) <= 1 or given.strip(" .\n").casefold() in ("n/a", "no input")


def _opens_a_line(text: str, place: int) -> bool:
    return not text[:place].rpartition("\n")[2].strip()


def _up_to(text: str, end: int | None, marked: bool = False) -> GuardResult:
    return GuardResult(
        text[:end].strip(), repaired="overrun" if end else None, marked="overrun" if marked else None
    )
