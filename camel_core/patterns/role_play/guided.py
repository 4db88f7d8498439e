"""The guided style, for small models: a plan comes first, and the AI user voices one step a turn.

Each reply is started for the model and held to a grammar. Hosted models get only the prompts.
"""

import json
import re

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.log.events import Ended, Message
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.patterns.role_play.styles import TEMPERATURE, Classic
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.likeness import words

SOLUTION_TOKENS = 160
# Left free after its label, a small model may write only a title, or blank lines up to the cap.
REAL_ANSWER = r'start: / [^\s"](\n{0,2}[^\n]){100}(?s:.*)/'
_THING = re.compile(
    r"(?:\b(?:a|an|the|your|like|as|of|with|and|including) |\*\*)((?:[\w$][\w'’%-]+ ){1,3}?[\w%-]{3,})"
    r"(?=\*\*|[,.:;)\n]| (?:a|an|the|to|of|for|in|on|at|by|with|and|or|that|which|is|are|will"
    r"|can|from|such|you|like)\b)"
)
_SMALL_WORDS = frozenset(
    "a an the to of for in on and or your you my is are it this that following few more well then them "
    "into each any some all such as with can will be from these their other "
    "simple straightforward approach way process step steps".split()
)


class Guided(Classic):
    folder = "guided"
    retry_cut = False

    def __init__(self, spec: RolePlaySpec, prompts: Prompts, small: bool) -> None:
        super().__init__(spec, prompts, small)
        self._step = ""
        self._solution = ""
        self._followed_up = ""
        self._on_plan = True
        self._plan_is_used_up = False

    def prepare(self) -> Steps[None]:
        yield from self.extend_plan()

    def agent(self, speaker: str) -> CAMELAgent:
        examples = self.prompts.examples("guided/user_examples") if speaker == "user" else []
        return CAMELAgent(
            self.system_prompt(speaker), speaker=speaker, role=self.roles[speaker], examples=examples
        )

    def before_turn(self) -> Steps[Ended | None]:
        if self._plan_is_used_up:  # and yet the person has resumed the run
            yield from self.extend_plan()
        self._plan_is_used_up = self.steps_done >= len(self.plan)
        if not self._plan_is_used_up:
            return None
        detail = (
            "The plan is used up: each of its steps got an answer. "
            "Nobody has judged whether that solves the task."
        )
        return Ended(reason="done", detail=detail, unproven=True)

    def cue(self, speaker: str, heard: str, notes: list[str]) -> str:
        if speaker == "assistant":
            return super().cue(speaker, heard, notes)
        # A small model would overlook a note beside its step, so the note is this turn's step.
        self._on_plan = not notes
        self._step = " ".join(notes) or self.plan[self.steps_done]
        self._solution = Labels().body(heard)
        if not heard:
            return self.prompts("guided/first_step", step=self._step)
        return self.prompts("guided/next_step", step=self._step, solution=self._solution)

    def sampling(self, speaker: str) -> Sampling:
        if speaker == "assistant":
            return Sampling(
                0.4,
                prefill="Solution:",
                grammar=REAL_ANSWER,
                stop=("\nSolution:", "\nProblem:"),
                fresh=True,
                wrap_up_after=SOLUTION_TOKENS,
            )
        opening = f"Instruction: {self._step}\nInput:"
        if self.spec.language or self.spec.user_background:
            return Sampling(TEMPERATURE, prefill=opening, grammar=f'start: " " {SENTENCE}')
        # Free to write its own input, a small model invents nonsense that the assistant then believes.
        # So it reacts by choosing what to follow up, from words that the assistant really said.
        things = things_in(self._solution, f"{self._step} {self.task} {self._followed_up}")
        inputs = [
            line for thing in things for line in self.prompts("guided/reactions", thing=thing).splitlines()
        ]
        choices = " | ".join(json.dumps(f" {line}", ensure_ascii=False) for line in inputs or ["None"])
        return Sampling(0.7, prefill=opening, grammar=f"start: {choices}")

    def after_turn(self, instruction: Message) -> Steps[None]:
        self._followed_up = instruction.text
        if self._on_plan and not instruction.by_person:
            yield from self.tick(self.steps_done + 1)


def things_in(text: str, known: str) -> list[str]:
    """Short noun phrases of an English text that `known` does not have."""
    found = dict.fromkeys(match[1] for match in _THING.finditer(text))
    new = (thing for thing in found if thing.lower() not in known.lower())
    return [thing for thing in new if _SMALL_WORDS.isdisjoint(words(thing))][:20]
