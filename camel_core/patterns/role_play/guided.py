"""The guided style, for small models: a plan comes first, and the AI user voices one step a turn.

Where the model allows it, each reply is started for it and held to a grammar.
"""

from camel_core.cast.participants import Line, Participant
from camel_core.cast.steps import Steps, needs_small_steps
from camel_core.checks.tests import check_of
from camel_core.log.events import Checklist, Ended, Message, ToolResult
from camel_core.log.state import Turn
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import SENTENCE
from camel_core.patterns.role_play.styles import TEMPERATURE, Style
from camel_core.patterns.role_play.task_words import facts_in
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.result import GuardResult
from camel_core.text import shorten

# Left free after its label, a small model may write only a title, or blank lines up to the cap. Or it
# announces a list, and then ends or starts over with "Solution". So a colon must lead on to other words.
_WORDY = r"""start: TEXT
TEXT: / [^\s"]/ (/\n{0,2}/ MARK){100} (MARK | "\n")*
MARK: /[^\n:]|: ?\n{0,2}[ \t]*([^\sS]|S[^o]|So[^l]|Sol[^u])/"""
_LABELS = "\nSolution:", "\nProblem:"
SOLUTION = Sampling(0.4, prefill="Solution:", grammar=_WORDY, stop=_LABELS, fresh=True, wrap_up_after=160)
# A person who changes one of these wants a model to speak for the AI user.
_USER_PROMPTS = {
    "role_play/user",
    "guided/user",
    "guided/user_examples",
    "guided/first_step",
    "guided/next_step",
}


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

    @property
    def _instruction(self) -> str:
        """The step, with the facts of the person's own task and what was wrong with the last code."""
        rewritten = any(said.speaker == "specifier" and said.by_person for said in self.state.messages)
        given = [facts_in(self.task if rewritten else self.spec.task)]
        runs = [one for turn in self.dialogue[-1:] for one in turn.outcomes if isinstance(one, ToolResult)]
        if runs and (check := check_of(runs[-1])).passed is False:
            given.append(self.prompts("guided/code_failed", problem=shorten(" ".join(check.lines), 400)))
        return f"{self._opening} {' '.join(given).strip() or 'None'}"

    def stand_in(self, speaker: str) -> Steps[Participant | None]:
        """Free to write its own input, a small model invents nonsense that the assistant then believes."""
        spec = self.spec
        has_drafts = spec.drafts > 1 and spec.critic_for != "assistant"
        needs_a_model = spec.user_background or has_drafts or _USER_PROMPTS & spec.prompts.keys()
        if speaker != "user" or needs_a_model or not (yield from needs_small_steps(speaker)):
            return None
        return Line(Message(speaker=speaker, role=spec.user, text=self._instruction))

    def recalled(self, speaker: str) -> Steps[list[Turn]]:
        """A small model copies any answer that it is shown. So it sees only those that later ones build on:
        code, a tool's work, and the turns that the person stepped into, each with the answer before it."""
        if speaker == "user" or not (yield from needs_small_steps(speaker)):
            return self.dialogue
        steered = {at for at, turn in enumerate(self.dialogue) if turn.notes or turn.message.by_person}
        steered |= {len(self.dialogue)} if self.state.notes.get(speaker) else set()
        return [
            turn
            for at, turn in enumerate(self.dialogue)
            if "```" in turn.message.text or turn.work.results or steered.intersection(range(at - 1, at + 3))
        ]

    def guard(self, speaker: str, text: str) -> GuardResult:
        result = super().guard(speaker, text)
        if self.small_steps and speaker == "user" and result.fault in ("no_instruction", "role_flip"):
            # A small model whose reply cannot be started for it may never give the step. So the plan does.
            return GuardResult(self._instruction, repaired=result.fault)
        return result

    def sampling(self, speaker: str) -> Sampling:
        if speaker == "assistant":
            return SOLUTION
        return Sampling(TEMPERATURE, prefill=self._opening, grammar=f'start: " " ("None" | {SENTENCE})')

    def ticked_plan(self, instruction: Turn) -> Checklist:
        on_plan = instruction.plan == self.plan and not (instruction.notes or instruction.message.by_person)
        return self.plan.but(done=min(self.plan.done + on_plan, len(self.plan.items)))
