"""The guards of a conversation between an AI user and an AI assistant."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from camel_core.log.events import Flag
from camel_core.replies.guards.done_marker import MARKER, find_done_marker
from camel_core.replies.guards.labels import Label, Labels, closings, empty_input_end, is_none
from camel_core.replies.guards.likeness import SHORT_WORDS, same, words
from camel_core.replies.guards.overrun import is_in_material, own_instruction, own_solution
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.tool_calls import calls_a_tool

# How often the same instruction or solution may come back, as in rounds of checking and repairing.
REPAIR_ROUNDS = 3


class InstructionGuards:
    """Checks instructions and solutions against the messages accepted so far.

    `translated` allows labels in an unknown language, and `roles` are the two speakers' names.
    """

    def __init__(self, translated: bool = False, roles: Iterable[str] = ()) -> None:
        self.labels = Labels()
        self._translated = translated
        self._roles = list(roles)
        self._instructions: list[str] = []
        # The last instruction, without its input.
        self._bare_instruction = ""
        self._solutions: list[str] = []
        self._last_flags: dict[str, Collection[Flag]] = {}

    def accept(self, speaker: str, text: str, flags: Collection[Flag] = ()) -> None:
        """Records a message that has become part of the conversation, and learns its labels."""
        self._last_flags[speaker] = flags
        if speaker == "user":
            self.labels = self.labels.learn(text, "instruction", "input")
            self._instructions.append(self.labels.instruction_with_input(text))
            self._bare_instruction = self.labels.instruction_only(text)
            return
        if self._translated and not self._solutions:
            self.labels = self.labels.learn(text, "solution")
        self._solutions.append(self.labels.solution(text))

    def is_done(self, text: str) -> bool:
        """Whether the AI user ends the task. A marker after a new instruction is too early to count."""
        place = find_done_marker(text)
        if place is None:
            return False
        instruction = self.labels.first(text, "instruction")
        if place == 0 or not instruction:
            return True
        # "Instruction: <CAMEL_TASK_DONE>"
        return instruction.end <= place and not words(text[instruction.end : place])

    def read(self, speaker: str, text: str) -> GuardResult:
        """Checks the form of a reply: an instruction from "user", and a solution from anyone else."""
        if not text.strip():
            return GuardResult(text, "empty")
        return self._read_instruction(text) if speaker == "user" else self._read_solution(text)

    def _with_unsure_fault(self, speaker: str, result: GuardResult, fault: Flag) -> GuardResult:
        """Adds a fault that the last try may keep, unless the speaker's previous message had it too."""
        return replace(result, fault=fault, unsure=fault not in self._last_flags.get(speaker, ()))

    def _read_instruction(self, text: str) -> GuardResult:
        """Checks that the AI user gives a new instruction, or ends the task."""
        if self.is_done(text):
            return GuardResult(text)
        found = self.labels.find(text)
        first = next((label for label in found if label.kind in ("instruction", "solution")), None)
        if first and first.kind == "solution":
            return GuardResult(text, "role_flip")
        if not first and not self._has_unusual_label(text, found):
            return GuardResult(text, "role_flip" if closings(text) else "no_instruction")
        result = own_instruction(text, self.labels, self._roles)
        instruction = self.labels.instruction_only(result.text)
        if not words(instruction) or is_none(instruction):
            return GuardResult(text, "no_instruction")
        repeats = self._asked_before(self.labels.instruction_with_input(result.text))
        if not repeats:
            return result
        if len(repeats) >= REPAIR_ROUNDS or repeats[-1] == len(self._instructions) - 1:
            return self._with_unsure_fault("user", result, "repeat")
        return replace(result, marked="repeat")

    def _has_unusual_label(self, text: str, found: list[Label]) -> bool:
        """Whether there is an instruction inside a line, or under labels in an unknown language."""
        if self.labels.has_inline_instruction(text):
            return True
        opens_with_a_label = bool(found) and found[0].start == 0
        may_be_translated = self._translated or len(found) > 1
        return opens_with_a_label and may_be_translated

    def _asked_before(self, instruction: str) -> list[int]:
        """Returns the indexes of earlier copies of an instruction. Empty if a new one came after the last."""
        earlier = self._instructions
        copies = [index for index, old in enumerate(earlier) if same(instruction, old)]
        if not copies:
            return []
        for index in range(copies[-1] + 1, len(earlier)):
            is_new = not any(same(earlier[index], old) for old in earlier[:index])
            if is_new:
                return []
        return copies

    def _read_solution(self, text: str) -> GuardResult:
        """Checks that the assistant gives a solution, and no instruction, echo, tool call or repeat."""
        if flip := self._role_flip(text):
            return flip
        instruction = self._instructions[-1] if self._instructions else ""
        result = own_solution(text, self.labels, self._bare_instruction, self._roles)
        body = self.labels.solution(result.text)
        if not body.strip(". \n"):
            return GuardResult(text, "empty")
        if words(body) == words(MARKER):
            return GuardResult(text, "role_flip")
        if same(body, self._bare_instruction) or same(body, instruction):
            return replace(result, fault="echo")
        if calls_a_tool(body, instruction):  # nobody here can run one
            return replace(result, fault="empty", unsure=True)
        return self._with_unsure_fault("assistant", result, "repeat") if self._repeats(body) else result

    def _role_flip(self, text: str) -> GuardResult | None:
        """Returns the fault if the assistant's reply is an instruction and no solution, or else None."""
        body = self.labels.solution(text)
        found = self.labels.find(body)
        first = next((label for label in found if label.kind != "other"), None)
        if not first or first.kind != "instruction" or self.labels.first(body, "solution"):
            return None
        input_label = self.labels.first(body, "input")
        has_no_input = bool(input_label and empty_input_end(body, input_label))
        has_solution_label_or_closing = body != text.strip()
        if has_solution_label_or_closing:  # the instruction inside it may be a sample
            is_sample = not has_no_input or first.name in self._bare_instruction.casefold()
            if first.start > 0 or is_sample or body.startswith(("-", "•")):
                return None
            return self._with_unsure_fault("assistant", GuardResult(text), "role_flip")
        if closings(body[: first.start]):
            return None
        is_flip = first.start == 0 or has_no_input or (input_label and not is_in_material(body, first, found))
        return GuardResult(text, "role_flip") if is_flip else None

    def _repeats(self, body: str) -> bool:
        """Whether a long solution repeats the previous one, or an older one that has come too often.

        Only an exact copy counts, since an edit may change just a comma. An older solution may rightly
        come back as a restored version, or as the same result of a check.
        """
        if len(words(body)) < SHORT_WORDS or body not in self._solutions:
            return False
        return body == self._solutions[-1] or self._solutions.count(body) >= REPAIR_ROUNDS
