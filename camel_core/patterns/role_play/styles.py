"""The styles of a role-play: what each agent is told, and how its replies are shaped and checked."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.log.events import Checklist, Ended, Message
from camel_core.log.specs import RolePlaySpec
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.preparation import MAX_PLAN_STEPS, coding_note, make_plan
from camel_core.replies.guards.dialogue import InstructionGuards, TalkGuards
from camel_core.replies.guards.likeness import overlap
from camel_core.replies.lists import numbered

TEMPERATURE = 0.2


class Classic:
    """The paper's method: both agents follow their inception prompts unaided."""

    folder = "role_play"
    retry_cut = True

    def __init__(self, spec: RolePlaySpec, prompts: Prompts, small: bool) -> None:
        self.spec = spec
        self.prompts = prompts
        self.small = small
        self.task = spec.task
        self.roles = {"user": spec.user, "assistant": spec.assistant}
        self.guards: InstructionGuards | TalkGuards = InstructionGuards(translated=bool(spec.language))
        self.plan: list[str] = []
        self.steps_done = 0

    def prepare(self) -> Steps[None]:
        if self.spec.plan:
            yield from self.extend_plan()

    def extend_plan(self) -> Steps[None]:
        count = min(max(self.spec.turns - self.steps_done, 3), MAX_PLAN_STEPS)
        self.plan += yield from make_plan(self.spec, self.prompts, self.task, self.small, count, self.plan)
        yield Checklist(title="Plan", items=self.plan, done=self.steps_done)

    def agent(self, speaker: str) -> CAMELAgent:
        return CAMELAgent(self.system_prompt(speaker), speaker=speaker, role=self.roles[speaker])

    def system_prompt(self, speaker: str) -> str:
        spec, prompts = self.spec, self.prompts
        background = spec.user_background if speaker == "user" else spec.assistant_background
        return prompts.system(
            prompts(
                f"{self.folder}/{speaker}", assistant_role=spec.assistant, user_role=spec.user, task=self.task
            ),
            coding_note(spec, prompts),
            background and prompts("role_play/background", background=background),
            prompts("role_play/plan", plan=numbered(self.plan)) if spec.plan else "",
        )

    def before_turn(self) -> Steps[Ended | None]:
        """An ending of the style's own, if there is one."""
        yield from ()
        return None

    def cue(self, speaker: str, heard: str, notes: list[str]) -> str:
        """What the speaker is sent in place of the bare words that it heard."""
        told = [self.prompts("common/note", note=note) for note in notes]
        return "\n\n".join([heard or self.prompts(f"{self.folder}/opening"), *told])

    def sampling(self, speaker: str) -> Sampling:
        return Sampling(temperature=TEMPERATURE)

    def after_turn(self, instruction: Message) -> Steps[None]:
        """Ticks the plan off as far as the step that the instruction was about."""
        scores = [overlap(step, instruction.text) for step in self.plan]
        reached = scores.index(max(scores)) + 1 if scores and max(scores) >= 0.4 else 0
        yield from self.tick(max(self.steps_done, min(reached, self.steps_done + 1)))

    def tick(self, steps_done: int) -> Steps[None]:
        if steps_done != self.steps_done:
            self.steps_done = steps_done
            yield Checklist(title="Plan", items=self.plan, done=steps_done)


class Talk(Classic):
    """Free dialogue, with no instructions and solutions."""

    folder = "talk"

    def __init__(self, spec: RolePlaySpec, prompts: Prompts, small: bool) -> None:
        super().__init__(spec, prompts, small)
        self.guards = TalkGuards(self.roles)
        self.retry_cut = not small

    def cue(self, speaker: str, heard: str, notes: list[str]) -> str:
        if self.small and heard:  # or it takes the other's words for its own
            other = self.roles["user" if speaker == "assistant" else "assistant"]
            heard = self.prompts("talk/cue", role=self.roles[speaker], other_role=other, heard=heard)
        return super().cue(speaker, heard, notes)

    def sampling(self, speaker: str) -> Sampling:
        if not self.small:
            return Sampling(temperature=0.7)
        return Sampling(
            0.5, prefill=f"{self.roles[speaker]}:", grammar=r'start: / [^\n"]+/', fresh=True, wrap_up_after=45
        )
