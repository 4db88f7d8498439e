"""The guards of a conversation between an AI user and an AI assistant."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from camel_core.log.events import Flag
from camel_core.replies.guards.courtesy import only_courtesy
from camel_core.replies.guards.done_marker import find_verdict
from camel_core.replies.guards.labels import Label, Labels, closings
from camel_core.replies.guards.likeness import echoes, overlap, same, same_words, words
from camel_core.replies.guards.overrun import asks_for_samples, own_instruction, own_solution
from camel_core.replies.guards.progress import Progress
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.guards.substance import (
    asks_for_a_check,
    asks_for_an_edit,
    asks_for_words,
    asks_to_go_back,
    only_asks,
    only_promises,
)
from camel_core.replies.tool_calls import calls_a_tool

# A shorter answer, such as "Yes", can rightly be given twice.
SHORT_ANSWER_WORDS = 5
REPAIR_ROUNDS = 3
# The share of its words that a text has in common with another version of itself.
ONE_TEXT = 0.7


class InstructionGuards:
    """For instructions and solutions. They judge each reply against the messages accepted so far."""

    def __init__(self, translated: bool = False, roles: Iterable[str] = (), task: str = "") -> None:
        self.labels = Labels()
        self.progress = Progress(
            task, lapses=0
        )  # an edit rightly adds no words, so every other message may be idle
        self._translated = translated
        self._roles = list(roles)
        self._instructions: list[str] = []
        self._orders: list[str] = []
        self._solutions: list[str] = []
        # Those of the last solution.
        self._flags: Collection[Flag] = ()

    def accept(self, speaker: str, text: str, flags: Collection[Flag] = ()) -> None:
        if speaker == "user":
            self.labels = self.labels.learn(text, "instruction", "input")
            self._instructions.append(self.labels.body(text))
            self._orders.append(self.labels.order(text))
            self.progress.said.append(self.labels.request(text))
        else:
            if self._translated and not self._solutions:
                self.labels = self.labels.learn(text, "solution")
            self._solutions.append(self.labels.body(text))
            self._flags = flags
            self.progress.said.append(self._solutions[-1])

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
        result = own_instruction(text, self.labels)
        order = self.labels.order(result.text)
        if not words(order) or only_courtesy(order) or words(order) == ["none"]:
            return GuardResult(text, "no_instruction")
        if again := self._asked_before(self.labels.body(result.text), order):
            # Checking and repairing may go round a few times in the same words.
            if len(again) >= REPAIR_ROUNDS or not self._is_a_repair_round(again[-1]):
                return GuardResult(text, "repeat")
            return replace(result, marked="repeat")
        return self.progress.judge(result, self.labels.request(result.text))

    def _has_the_shape(self, text: str, found: list[Label]) -> bool:
        """Labels in a language that we have no words for still have the form of labels."""
        if self.labels.has_inline_instruction(text):
            return True
        return bool(found) and found[0].start == 0 and (self._translated or len(found) > 1)

    def _asked_before(self, body: str, order: str) -> list[int]:
        """Where it was, unless new work has been asked for since: a check may follow each repair."""
        earlier = self._instructions
        places = [at for at, old in enumerate(earlier) if same(body, old) and same(order, self._orders[at])]
        since = range(places[-1] + 1, len(earlier)) if places else ()
        return places if all(any(same(earlier[at], old) for old in earlier[:at]) for at in since) else []

    def _is_a_repair_round(self, start: int) -> bool:
        orders = self._orders[start:]
        return len(orders) > 1 and any(map(asks_for_a_check, orders))

    def _read_solution(self, text: str) -> GuardResult:
        instruction, order = (self._instructions or [""])[-1], (self._orders or [""])[-1]
        if self._instructs(text, order):
            return GuardResult(text, "role_flip")
        result = own_solution(text, self.labels, order, self._roles)
        body = self.labels.body(result.text)
        if not body.strip(". \n") or (find_verdict(body) == 0 and len(words(body)) <= 3):
            return GuardResult(text, "empty" if not words(body) else "role_flip")
        if echoes(body, order) or echoes(body, instruction):
            is_exact = same_words(body, order) or same_words(body, instruction)
            return replace(result, fault="echo", unsure=not is_exact and "echo" not in self._flags)
        if not asks_for_words(order):
            if only_promises(body, instruction):
                return GuardResult(text, "flake")
            if body == result.text and only_asks(body):
                return GuardResult(text, "role_flip")
        if calls_a_tool(body, instruction):  # nobody here can run one
            return replace(result, fault="flake", unsure=True)
        if self._goes_back(body, order):
            return result
        if self._repeats(body):  # it may have been asked for again, but not turn after turn
            *earlier, last = self._solutions
            lasts = "repeat" in self._flags and any(same_words(last, old) for old in earlier)
            return replace(result, fault="repeat", unsure=not lasts)
        if self._only_rewords(body, instruction):
            result = replace(result, marked="repeat")
        return self.progress.judge(result, body)

    def _instructs(self, text: str, order: str) -> bool:
        found = [label for label in self.labels.find(text) if label.kind != "other"]
        if found and found[0].kind == "solution":
            inner = text[found[0].end :].lstrip()
            found = self.labels.find(inner)
            opens_with_one = [label.kind for label in found[:2]] == ["instruction", "input"] and not found[
                0
            ].start
            return opens_with_one and not asks_for_samples(order, found[0])
        kinds = [label.kind for label in found]
        if (
            "instruction" not in kinds
            or "solution" in kinds
            or any(end.end() <= found[0].start for end in closings(text))
        ):
            return False
        return "input" in kinds or (found[0].start == 0 and not closings(text))

    def _goes_back(self, body: str, order: str) -> bool:
        """Whether an earlier version is restored. Going to and fro for ever is a loop."""
        solutions = self._solutions
        if not 0 < solutions.count(body) < REPAIR_ROUNDS or body == solutions[-1]:
            return False
        undoes_an_edit = len(words(body)) >= SHORT_ANSWER_WORDS and overlap(solutions[-1], body) >= ONE_TEXT
        return asks_to_go_back(order) or (undoes_an_edit and solutions.count(body) == 1)

    def _repeats(self, body: str) -> bool:
        """Only to the letter: an edit may change no more than a comma or the order."""
        orders, solutions = self._orders, self._solutions
        if len(words(body)) >= SHORT_ANSWER_WORDS:
            if body not in solutions:
                return False
            # A check that is made again after other work may come out the same.
            return body == solutions[-1] or not any(same(orders[-1], order) for order in orders[:-1])
        one_order = len(orders) > 1 and same(orders[-1], orders[-2])
        return len(solutions) > 1 and not one_order and all(same(body, last) for last in solutions[-2:])

    def _only_rewords(self, body: str, instruction: str) -> bool:
        """Whether this is a near copy of a recent solution, with no sign that an edit was asked for."""
        copied = [earlier for earlier in self._solutions[-20:] if earlier != body and same(body, earlier)]
        is_long = len(words(body)) >= SHORT_ANSWER_WORDS
        if not is_long or not copied or asks_for_an_edit(instruction, copied[-1]):
            return False
        # A model that is stuck does not set the commas or capitals of its last reply anew.
        last = self._solutions[-1]
        return words(body) != words(last) or body.rstrip(".!").split() == last.rstrip(".!").split()
