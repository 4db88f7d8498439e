"""The styles of a role-play: what each agent is told, and how its replies are shaped and checked."""

from functools import cached_property

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import prompts_for
from camel_core.log.events import Checklist, Message
from camel_core.log.specs import RolePlaySpec
from camel_core.log.state import State
from camel_core.models.connection import Sampling
from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.talk import TalkGuards
from camel_core.replies.lists import numbered


class Style:
    """A role-play as it stands. Each turn makes one anew from the log."""

    # Where its prompts are, under prompts/.
    folder: str
    # Whether a specifier and a planner may go first.
    prepares = True
    sampling = Sampling(temperature=0.2)

    def __init__(self, spec: RolePlaySpec, state: State) -> None:
        self.spec = spec
        self.state = state
        self.prompts = prompts_for(spec)
        self.seats = spec.seats
        self.dialogue = [turn for turn in state.history if turn.message.speaker in self.seats]
        first = state.history[0].message if state.history else None
        self.task = first.text if first and first.speaker == "specifier" else spec.task
        self.prompts.values["task"] = self.task
        self.plan = state.checklist or Checklist(title="Plan", items=[])

    @cached_property
    def guards(self) -> InstructionGuards | TalkGuards:
        """The guards of this style, which have been shown the dialogue so far."""
        guards = self.new_guards()
        for turn in self.dialogue:
            guards.accept(turn.message.speaker, turn.message.text, turn.message.flags)
        return guards

    def says_done(self, message: Message) -> bool:
        """Whether a message from the AI user's seat only says that the task is done."""
        # A model's is logged with no turn number. What the person typed or edited has to be read.
        return self.guards.is_done(message.text) if message.by_person else message.turn == 0

    def new_guards(self) -> InstructionGuards | TalkGuards:
        return InstructionGuards(bool(self.spec.language), self.seats.values())

    @property
    def coding_note(self) -> str:
        """The paragraph that every system prompt of a coding task has, or "" for another task."""
        spec = self.spec
        if spec.task_type != "code":
            return ""
        domain = spec.domain or spec.user
        return self.prompts("role_play/code", language=spec.programming_language, domain=domain)

    def prompt_name(self, speaker: str) -> str:
        return f"{self.folder}/{speaker}"

    def system_prompt(self, speaker: str, name: str = "") -> str:
        """Joins a speaker's prompt, or else the one called `name`, with its background and the plan."""
        spec, prompts = self.spec, self.prompts
        background = spec.assistant_background if speaker == "assistant" else spec.user_background
        return prompts.system(
            prompts(name or self.prompt_name(speaker)),
            self.coding_note,
            prompts("role_play/background", background=background) if background else "",
            prompts("role_play/plan", plan=numbered(self.plan.items)) if self.shows_the_plan else "",
        )

    @property
    def shows_the_plan(self) -> bool:
        return bool(self.plan.items)

    def agent(self, speaker: str) -> CAMELAgent:
        return CAMELAgent(self.system_prompt(speaker), speaker=speaker, role=self.seats[speaker])

    def cue(self, message: str, notes: list[str]) -> str:
        """Returns what a speaker is sent: the other's message or else the opening, and the person's notes."""
        notes = [note for note in notes if note != message]  # a follow-up may have become the message
        return self.prompts.with_notes(message or self.prompts(f"{self.folder}/opening"), notes)


class Classic(Style):
    """The paper's method: both agents follow their inception prompts unaided."""

    folder = "role_play"
