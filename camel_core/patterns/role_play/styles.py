"""The styles of a role-play: what each agent is told, and how its replies are shaped and checked."""

from functools import cached_property
from itertools import count
from typing import Any

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.participants import Participant
from camel_core.cast.prompts import prompts_for
from camel_core.cast.steps import Steps
from camel_core.log.events import Checklist, Ended, Event
from camel_core.log.specs import RolePlaySpec
from camel_core.log.state import State, Turn
from camel_core.models.connection import Sampling
from camel_core.replies.guards.coverage import coverage
from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.labels import Labels
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.guards.talk import TalkGuards
from camel_core.replies.lists import numbered

TEMPERATURE = 0.2
# The share of a plan step's own words that an instruction about it has.
ON_THE_STEP = 0.6


class Style:
    """A role-play as it stands. Each turn makes one, so a run changes style when its model does."""

    folder: str
    # The name of each speaker's worked examples.
    examples: dict[str, str] = {}
    # Whether a specifier and a planner may go first.
    prepares = True
    needs_a_plan = False
    retry_cut = True

    def __init__(self, spec: RolePlaySpec, state: State, small_steps: bool = False) -> None:
        self.spec = spec
        self.state = state
        self.small_steps = small_steps
        self.prompts = prompts_for(spec)
        self.seats = spec.seats
        self.dialogue = [turn for turn in state.history if turn.message.speaker in self.seats]
        self.task = next((one.text for one in state.messages[:1] if one.speaker == "specifier"), spec.task)
        self.prompts.values["task"] = self.task
        self.plan = state.checklist or Checklist(title="Plan", items=[])

    @cached_property
    def guards(self) -> InstructionGuards | TalkGuards:
        guards = self.new_guards()
        for turn in self.dialogue:
            guards.accept(turn.message.speaker, turn.message.text, turn.message.flags)
        return guards

    def new_guards(self) -> InstructionGuards | TalkGuards:
        return InstructionGuards(bool(self.spec.language), self.seats.values(), self.task)

    def guard(self, speaker: str, text: str) -> GuardResult:
        return self.guards.read(speaker, text)

    @property
    def coding_note(self) -> str:
        values = {"language": self.spec.programming_language, "domain": self.spec.domain or self.spec.user}
        return self.prompts("role_play/code", **values) if self.spec.task_type == "code" else ""

    def prompt_name(self, speaker: str) -> str:
        return f"{self.folder}/{speaker}"

    def system_prompt(self, speaker: str) -> str:
        spec, prompts = self.spec, self.prompts
        background = getattr(spec, f"{speaker}_background")
        return prompts.system(
            prompts(self.prompt_name(speaker)),
            self.coding_note,
            background and prompts("role_play/background", background=background),
            prompts("role_play/plan", plan=numbered(self.plan.items)) if self.shows_the_plan else "",
        )

    @property
    def shows_the_plan(self) -> bool:
        return bool(self.plan.items)

    def agent(self, speaker: str) -> CAMELAgent:
        system, examples = self.system_prompt(speaker), self.prompts.examples(self.examples.get(speaker, ""))
        return CAMELAgent(system, speaker=speaker, role=self.seats[speaker], examples=examples)

    def stand_in(self, speaker: str) -> Steps[Participant | None]:
        """Who speaks in place of the seat's model, where its next message needs none."""
        yield from ()
        return None

    def recalled(self, speaker: str) -> Steps[list[Turn]]:
        """The turns that the speaker remembers, each of its own with what it had heard."""
        yield from ()
        return self.dialogue

    def cue(self, speaker: str, heard: str, notes: list[str], plan: Checklist | None) -> str:
        """What the speaker is sent in place of the bare words that it heard. `plan` is as it then stood."""
        return self.prompts.with_notes(heard or self.prompts(f"{self.folder}/opening"), notes)

    def steer(self, speaker: str) -> str:
        """Said once, to the one who can change the subject or end the run, when the talk adds nothing."""
        is_due = speaker == "user" and self.guards.progress.is_stalling
        return self.prompts("corrections/stalled") if is_due else ""

    def as_written(self, speaker: str, text: str) -> str:
        """A message as its speaker remembers it."""
        return text

    def sampling(self, speaker: str) -> Sampling:
        return Sampling(temperature=TEMPERATURE)

    def options(self, speaker: str) -> dict[str, Any]:
        """For `speak`."""
        return {"retry_cut": self.retry_cut}

    def before_turn(self, turn: int) -> Steps[Event | None]:
        yield from ()
        return None

    def ending(self) -> Ended | None:
        """One of the style's own, before an instruction."""
        return None

    def ticked_plan(self, instruction: Turn) -> Checklist:
        """With a tick for the step that the instruction was about, now that it has an answer."""
        plan, order = self.plan, Labels().order(instruction.message.text)
        scores = [coverage(step, order, self.task) for step in plan.items]
        best = [index for index, score in enumerate(scores) if score == max(scores) >= ON_THE_STEP]
        ticked = plan.ticked.union(best if len(best) == 1 else [])
        done = next(index for index in count() if index not in ticked)
        return plan.but(done=done, also_done=sorted(index for index in ticked if index > done))


class Classic(Style):
    """The paper's method: both agents follow their inception prompts unaided."""

    folder = "role_play"
