"""Where an instruction or a solution goes on into the other side's turn.

An instruction ends with "Input: None", and a solution with "Next request.". The other side's label after
those words is cut off. Before them it may be material, such as a quiz card, and is at most marked.
"""

from collections.abc import Iterable

from camel_core.replies.guards.done_marker import MARKER, find_verdict
from camel_core.replies.guards.labels import Kind, Label, Labels, closings, empty_input_end, is_introduced
from camel_core.replies.guards.likeness import words
from camel_core.replies.guards.names import is_listing, named_lines
from camel_core.replies.guards.result import GuardResult

_SEATS = ("user", "AI user", "human", "assistant", "AI assistant")


def own_instruction(text: str, labels: Labels, roles: Iterable[str]) -> GuardResult:
    """The AI user's reply, without a solution that it went on to write itself."""
    found = labels.find(text)
    instructions = [label for label in found if label.kind == "instruction"]
    given = next((label for label in found if label.kind == "input"), None)
    # An input that follows a second instruction belongs to a card inside the first.
    if given and not any(label.start < given.start for label in instructions[1:]):
        end = empty_input_end(text, given)
        if end and (start := _next_turn(text, end, labels, "solution", roles)):
            return _cut(text, start)
    if verdict := _early_verdict(text):
        return _cut(text, verdict)
    solution = next((label for label in found if label.kind == "solution"), None)
    if not solution or is_shown(text, solution, found):
        return GuardResult(text)
    if closings(text[solution.end :]):
        return _cut(text, solution.start)
    has_fields = any(label.kind == "other" and label.start > found[0].start for label in found)
    order = labels.order(text[: solution.start]).casefold()
    is_material = has_fields or len(instructions) > 1 or solution.name in order
    return GuardResult(text, marked=None if is_material else "overrun")


def own_solution(text: str, labels: Labels, order: str, roles: Iterable[str]) -> GuardResult:
    """The assistant's reply to `order`, without a next instruction that it went on to write itself."""
    ends = closings(text)
    if ends and (start := _next_turn(text, ends[0].end(), labels, "instruction", roles)):
        return _cut(text, start)
    lines = named_lines(text, roles)
    for line in lines:
        if line.start and [label.kind for label in labels.find(line.entry)] == ["instruction"]:
            return _cut(text, line.start)
    if not ends and lines and lines[0].start and not is_listing(text, lines):
        return GuardResult(text, marked=None if is_introduced(text, lines[0].start) else "overrun")
    found = labels.find(text)
    turns = [label for label in found if label.kind == "instruction"]
    if not turns or is_shown(text, turns[0], found) or turns[0].name in order.casefold():
        return GuardResult(text)
    given = next((label for label in found if label.kind == "input" and label.start > turns[0].start), None)
    if not given or not labels.solution(text[: turns[0].start]):
        return GuardResult(text)
    end = empty_input_end(text, given)
    if end and not text[end:].strip():  # the reply stops where the AI user would wait for an answer
        return _cut(text, turns[0].start)
    return GuardResult(text, marked="overrun" if end or not ends else None)


def is_shown(text: str, label: Label, found: list[Label]) -> bool:
    """Whether the label is part of some material: announced by the line above, or under another field."""
    line_above = text.rfind("\n", 0, max(label.start - 1, 0)) + 1
    is_under_a_field = any(other.kind == "other" and other.start == line_above for other in found)
    return is_under_a_field or is_introduced(text, label.start)


def _early_verdict(text: str) -> int | None:
    """Where the marker is added under an instruction, as if the solution had already come."""
    place = find_verdict(text)
    if not place or text[place - 1] != "\n" or is_introduced(text, place):
        return None
    return place if words(text[place:]) == words(MARKER) else None


def _next_turn(text: str, end: int, labels: Labels, kind: Kind, roles: Iterable[str]) -> int | None:
    """Where another turn starts after `end`: at a label of this kind, a speaker's name or the marker."""
    rest = text[end:]
    starts = [label.start for label in labels.find(rest) if label.kind == kind]
    lines = named_lines(rest, [*roles, *_SEATS])
    if lines and not is_listing(rest, lines):
        starts.append(lines[0].start)
    if (verdict := find_verdict(rest)) is not None:
        starts.append(verdict)
    return end + min(starts) if starts else None


def _cut(text: str, start: int) -> GuardResult:
    return GuardResult(text[:start].strip(), repaired="overrun")
