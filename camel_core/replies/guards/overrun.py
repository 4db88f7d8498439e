"""Where an instruction or a solution goes on into the other side's turn.

An instruction ends with "Input: None", and a solution with "Next request.". The other side's label after
those words is cut off. Before them it may be material, such as a quiz card, and is at most marked.
"""

from collections.abc import Iterable

from camel_core.replies.guards.done_marker import MARKER, find_done_marker
from camel_core.replies.guards.labels import Kind, Label, Labels, closings, empty_input_end, is_introduced
from camel_core.replies.guards.likeness import words
from camel_core.replies.guards.names import is_listing, named_lines
from camel_core.replies.guards.result import GuardResult

_GENERIC_ROLES = ("user", "AI user", "human", "assistant", "AI assistant")


def own_instruction(text: str, labels: Labels, roles: Iterable[str]) -> GuardResult:
    """Returns the AI user's reply without a solution that it went on to write itself."""
    found = labels.find(text)
    instructions = [label for label in found if label.kind == "instruction"]
    input_label = labels.first(text, "input")
    # An input that follows a second instruction is quoted material, such as a quiz card.
    if input_label and not any(label.start < input_label.start for label in instructions[1:]):
        end = empty_input_end(text, input_label)
        next_turn = end and _next_turn(text, end, labels, "solution", roles)
        if next_turn:
            return _cut(text, next_turn)
    if marker_start := _early_done_marker(text):
        return _cut(text, marker_start)
    solution = labels.first(text, "solution")
    if not solution or is_in_material(text, solution, found):
        return GuardResult(text)
    if closings(text[solution.end :]):
        return _cut(text, solution.start)
    has_fields = any(label.kind == "other" for label in found[1:])
    mentions_the_label = solution.name in labels.instruction_only(text[: solution.start]).casefold()
    is_material = has_fields or len(instructions) > 1 or mentions_the_label
    return GuardResult(text, marked=None if is_material else "overrun")


def own_solution(text: str, labels: Labels, asked: str, roles: Iterable[str]) -> GuardResult:
    """Returns the assistant's reply to `asked`, without a next instruction that it wrote itself."""
    closing = next(iter(closings(text)), None)  # "Next request."
    next_turn = _next_turn(text, closing.end(), labels, "instruction", roles) if closing else None
    if next_turn:
        return _cut(text, next_turn)
    lines = named_lines(text, roles)
    for line in lines:  # "Teacher: Instruction: ..."
        if line.start > 0 and [label.kind for label in labels.find(line.entry)] == ["instruction"]:
            return _cut(text, line.start)
    may_be_a_script = lines and lines[0].start > 0 and not is_listing(text, lines)
    if not closing and may_be_a_script:
        return GuardResult(text, marked=None if is_introduced(text, lines[0].start) else "overrun")
    return _without_instruction(text, labels, asked)


def _without_instruction(text: str, labels: Labels, asked: str) -> GuardResult:
    """Cuts off an instruction and its input that end a solution, or marks them if they may be material."""
    found = labels.find(text)
    instruction = labels.first(text, "instruction")
    if not instruction or is_in_material(text, instruction, found) or instruction.name in asked.casefold():
        return GuardResult(text)
    inputs = [label for label in found if label.kind == "input" and label.start > instruction.start]
    if not inputs or not labels.solution(text[: instruction.start]):
        return GuardResult(text)
    end = empty_input_end(text, inputs[0])
    if end and not text[end:].strip():  # the reply stops where the AI user would wait for an answer
        return _cut(text, instruction.start)
    return GuardResult(text, marked="overrun" if end or not closings(text) else None)


def is_in_material(text: str, label: Label, found: list[Label]) -> bool:
    """Whether a label belongs to content such as a quiz card: it is announced, or under another field."""
    line_above = text.rfind("\n", 0, max(label.start - 1, 0)) + 1
    is_under_a_field = any(other.kind == "other" and other.start == line_above for other in found)
    return is_under_a_field or is_introduced(text, label.start)


def _early_done_marker(text: str) -> int | None:
    """Finds a done marker that ends an instruction on a line of its own, before any solution has come.

    One that a colon introduces is only being quoted.
    """
    place = find_done_marker(text)
    if not place or text[place - 1] != "\n" or is_introduced(text, place):
        return None
    return place if words(text[place:]) == words(MARKER) else None


def _next_turn(text: str, end: int, labels: Labels, kind: Kind, roles: Iterable[str]) -> int | None:
    """Returns where another turn starts after `end`: at a label of this kind, a name or the marker."""
    rest = text[end:]
    starts = [label.start for label in labels.find(rest) if label.kind == kind]
    lines = named_lines(rest, [*roles, *_GENERIC_ROLES])
    if lines and not is_listing(rest, lines):
        starts.append(lines[0].start)
    marker_start = find_done_marker(rest)
    if marker_start is not None:
        starts.append(marker_start)
    return end + min(starts) if starts else None


def _cut(text: str, start: int) -> GuardResult:
    """Cuts the text off at `start`, as a repaired overrun."""
    return GuardResult(text[:start].strip(), repaired="overrun")
