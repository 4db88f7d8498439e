"""The guided style, for small models: a plan comes first, and the AI user voices one step a turn.

Where the model allows it, each reply is started for it and held to a grammar.
"""

import json
import re

from camel_core.log.events import Checklist, Ended
from camel_core.log.state import Turn
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.patterns.role_play.styles import TEMPERATURE, Style
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.likeness import words
from camel_core.replies.guards.result import GuardResult

# Left free after its label, a small model may write only a title, or blank lines up to the cap.
_WORDY = r'start: / [^\s"](\n{0,2}[^\n]){100}(?s:.*)/'
_LABELS = "\nSolution:", "\nProblem:"
SOLUTION = Sampling(0.4, prefill="Solution:", grammar=_WORDY, stop=_LABELS, fresh=True, wrap_up_after=160)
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


class Guided(Style):
    folder = "guided"
    examples = {"user": "guided/user_examples"}
    needs_a_plan = True
    retry_cut = False

    @property
    def shows_the_plan(self) -> bool:
        return self.spec.plan

    def prompt_name(self, speaker: str) -> str:
        own = f"role_play/{speaker}"
        return own if own in self.spec.prompts else super().prompt_name(speaker)

    def ending(self) -> Ended | None:
        if self.plan.done < len(self.plan.items):
            return None
        detail = (
            "The plan is used up: each of its steps got an answer. "
            "Nobody has judged whether that solves the task."
        )
        return Ended(reason="done", detail=detail, unproven=True)

    def _step(self, notes: list[str], plan: Checklist | None) -> str:
        """A small model would overlook a note beside its step, so a note is the step. Turns that were
        taken in another style had only the task."""
        return " ".join(notes) or (plan.items[plan.done] if plan and plan.items[plan.done :] else self.task)

    def cue(self, speaker: str, heard: str, notes: list[str], plan: Checklist | None) -> str:
        if speaker == "assistant":
            return super().cue(speaker, heard, notes, plan)
        name = "guided/next_step" if heard else "guided/first_step"
        return self.prompts(name, step=self._step(notes, plan), solution=Labels().body(heard))

    def steer(self, speaker: str) -> str:
        """The plan does."""
        return ""

    @property
    def _opening(self) -> str:
        return f"Instruction: {self._step(self.state.notes.get('user', []), self.plan)}\nInput:"

    def guard(self, speaker: str, text: str) -> GuardResult:
        result = super().guard(speaker, text)
        if self.small_steps and speaker == "user" and result.fault in ("no_instruction", "role_flip"):
            # A small model whose reply cannot be started for it may never give the step. So the plan does.
            return GuardResult(f"{self._opening} None", repaired=result.fault)
        return result

    def sampling(self, speaker: str) -> Sampling:
        if speaker == "assistant":
            return SOLUTION
        opening = self._opening
        if self.spec.language or self.spec.user_background:
            return Sampling(TEMPERATURE, prefill=opening, grammar=f'start: " " {SENTENCE}')
        # Free to write its own input, a small model invents nonsense that the assistant then believes.
        # So it reacts by choosing what to follow up, from words that the assistant really said.
        followed_up, solution = ["", "", *(turn.message.text for turn in self.dialogue[-2:])][-2:]
        things = things_in(Labels().body(solution), f"{opening} {self.task} {followed_up}")
        inputs = [
            line for thing in things for line in self.prompts("guided/reactions", thing=thing).splitlines()
        ]
        choices = " | ".join(json.dumps(f" {line}", ensure_ascii=False) for line in inputs or ["None"])
        return Sampling(0.7, prefill=opening, grammar=f"start: {choices}")

    def ticked_plan(self, instruction: Turn) -> Checklist:
        on_plan = instruction.plan == self.plan and not (instruction.notes or instruction.message.by_person)
        return self.plan.but(done=min(self.plan.done + on_plan, len(self.plan.items)))


def things_in(text: str, known: str) -> list[str]:
    """Short noun phrases of an English text that `known` does not have."""
    found = dict.fromkeys(match[1] for match in _THING.finditer(text))
    new = (thing for thing in found if thing.lower() not in known.lower())
    return [thing for thing in new if _SMALL_WORDS.isdisjoint(words(thing))][:20]
