"""The guards of a conversation between an AI user and an AI assistant."""

import re

from camel_core.replies.fences import without_blocks
from camel_core.replies.guards.done_marker import find_verdict
from camel_core.replies.guards.labels import Label, Labels, closings
from camel_core.replies.guards.likeness import echoes, same, words
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.guards.substance import only_asks, only_courtesy, only_promises

# A shorter answer, such as "Yes", can rightly be given twice.
SHORT_ANSWER_WORDS = 5


class InstructionGuards:
    """For instructions and solutions. They judge each reply against the messages accepted so far."""

    def __init__(self, translated: bool = False) -> None:
        self.labels = Labels()
        self._translated = translated
        self._instructions: list[str] = []
        self._orders: list[str] = []
        self._solutions: list[str] = []

    def accept(self, speaker: str, text: str) -> None:
        if speaker == "user":
            self.labels = self.labels.learn(text, "instruction", "input")
            self._instructions.append(self.labels.body(text))
            self._orders.append(self.labels.order(text))
        else:
            if self._translated and not self._solutions:
                self.labels = self.labels.learn(text, "solution")
            self._solutions.append(self.labels.body(text))

    def is_done(self, text: str) -> bool:
        """A marker after a new instruction is no verdict: that work has not been done yet."""
        place = find_verdict(text)
        if place is None:
            return False
        starts = [label.end for label in self.labels.find(text) if label.kind == "instruction"]
        return not starts or (starts[0] <= place and not words(text[starts[0] : place])) or place == 0

    def read(self, speaker: str, text: str) -> GuardResult:
        if not text.strip():
            return GuardResult(text, "empty")
        return self._read_instruction(text) if speaker == "user" else self._read_solution(text)

    def _read_instruction(self, text: str) -> GuardResult:
        if self.is_done(text):
            return GuardResult(text)
        found = self.labels.find(text)
        first = next((label for label in found if label.kind in ("instruction", "solution")), None)
        if first and first.kind == "solution":
            return GuardResult(text, "role_flip")
        if not first and not self._has_the_shape(text, found):
            return GuardResult(text, "role_flip" if closings(text) else "no_instruction")
        ends = [
            label.start for label in found if label.kind == "solution" and not _is_input(text, label, found)
        ]
        if (verdict := find_verdict(text)) and not text[:verdict].rpartition("\n")[2].strip():
            ends.append(verdict)
        kept = text[: min(ends, default=None)].strip()
        order = self.labels.order(kept)
        if not words(order) or only_courtesy(order) or words(order) == ["none"]:
            return GuardResult(text, "no_instruction")
        body = self.labels.body(kept)
        if any(same(body, earlier) for earlier in self._instructions):
            return GuardResult(text, "repeat")
        return GuardResult(kept, repaired="overrun" if ends else None)

    def _has_the_shape(self, text: str, found: list[Label]) -> bool:
        """Labels in a language that we have no words for still have the form of labels."""
        if re.search(r"[.!] +[*_]*Instruction[*_]*:", text):
            return True
        return bool(found) and found[0].start == 0 and (self._translated or len(found) > 1)

    def _read_solution(self, text: str) -> GuardResult:
        if self._instructs(text):
            return GuardResult(text, "role_flip")
        end = self._start_of_overrun(text)
        kept = text[:end].strip()
        body = self.labels.body(kept)
        instruction, order = (self._instructions or [""])[-1], (self._orders or [""])[-1]
        if not body.strip(". \n") or (find_verdict(body) == 0 and len(words(body)) <= 3):
            return GuardResult(text, "empty" if not words(body) else "role_flip")
        if echoes(body, order) or echoes(body, instruction):
            return GuardResult(text, "echo")
        # Words that the instruction itself asked for are work, whatever they look like.
        asked_for_words = re.search(
            r"(?i)\b(translate|rephrase|rewrite|word|sentence|question|say|reply)", order
        )
        if not asked_for_words and only_promises(body, instruction):
            return GuardResult(text, "flake")
        if not asked_for_words and body == kept and only_asks(body):
            return GuardResult(text, "role_flip")
        if self._repeats(body):
            return GuardResult(text, "repeat")
        return GuardResult(kept, repaired="overrun" if end else None)

    def _instructs(self, text: str) -> bool:
        found = [label for label in self.labels.find(text) if label.kind != "other"]
        if found and found[0].kind == "solution":
            inner = text[found[0].end :].lstrip()
            found = self.labels.find(inner)
            return [label.kind for label in found[:2]] == ["instruction", "input"] and found[0].start == 0
        kinds = [label.kind for label in found]
        if (
            "instruction" not in kinds
            or "solution" in kinds
            or any(end.end() <= found[0].start for end in closings(text))
        ):
            return False
        return "input" in kinds or (found[0].start == 0 and not closings(text))

    def _start_of_overrun(self, text: str) -> int | None:
        found = self.labels.find(text)
        ends = closings(text)
        for closing in ends:
            rest = text[closing.end() :].strip()
            if self.labels.find(rest) or find_verdict(rest) is not None:
                return closing.end()
        solved = bool(found) and found[0].start > 0
        for index, label in enumerate(found):
            solved |= label.kind == "solution"
            after = {later.kind for later in found[index + 1 :]}
            if (
                solved
                and label.kind == "instruction"
                and "input" in after
                and (not ends or "solution" in after)
            ):
                return label.start
        return None

    def _repeats(self, body: str) -> bool:
        if len(words(body)) >= SHORT_ANSWER_WORDS:
            return any(same(body, earlier) for earlier in self._solutions)
        one_order = len(self._orders) > 1 and same(self._orders[-1], self._orders[-2])
        return (
            len(self._solutions) > 1
            and not one_order
            and all(same(body, earlier) for earlier in self._solutions[-2:])
        )


def _is_input(text: str, label: Label, found: list[Label]) -> bool:
    """Whether the label opens material that was handed over as the input."""
    return any(
        other.kind == "input" and other.end <= label.start and not text[other.end : label.start].strip()
        for other in found
    )


class TalkGuards:
    """For free dialogue, where the only labels are the speakers' names."""

    def __init__(self, roles: dict[str, str]) -> None:
        self._roles = roles
        self._said: list[str] = []

    def accept(self, speaker: str, text: str) -> None:
        self._said.append(text)

    def is_done(self, text: str) -> bool:
        return find_verdict(text) is not None

    def read(self, speaker: str, text: str) -> GuardResult:
        own = self._roles[speaker]
        if start := _name_label(own).match(text):
            text = text[start.end() :]
        others = (
            _name_label(role).search(without_blocks(text)) for role in self._roles.values() if role != own
        )
        other = next(filter(None, others), None)
        kept = text[: other.start()].strip() if other else text
        if not kept.strip():
            return GuardResult(text, "role_flip" if other else "empty")
        if self._said and len(words(kept)) >= SHORT_ANSWER_WORDS and echoes(kept, self._said[-1]):
            return GuardResult(text, "echo")
        if not self.is_done(kept) and self._goes_nowhere(kept):
            return GuardResult(text, "repeat")
        return GuardResult(kept, repaired="overrun" if other else None)

    def _goes_nowhere(self, text: str) -> bool:
        if len(self._said) > 1 and all(map(only_courtesy, [text, *self._said[-2:]])):
            return True
        repeats = sum(same(text, earlier) for earlier in self._said[-200:])
        if len(words(text)) >= SHORT_ANSWER_WORDS:
            return repeats > 0
        return (
            repeats > 0
            and len(self._said) > 3
            and all(len(words(said)) < SHORT_ANSWER_WORDS for said in self._said[-4:])
        )


def _name_label(role: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t*_#]*(?:the )?{re.escape(role)}[*_]*[:：][*_]*[ \t]*", re.I | re.M)
