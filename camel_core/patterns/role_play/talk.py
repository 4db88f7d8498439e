"""The talk style: a scene of two, in a role-play's seats and with its society."""

from typing import Any

from camel_core.cast.steps import Steps
from camel_core.log.events import Checklist, Event
from camel_core.log.state import Turn
from camel_core.models.connection import Sampling
from camel_core.patterns.role_play.styles import Style
from camel_core.patterns.scene import agenda
from camel_core.patterns.scene.voice import SmallVoice, Voice
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.guards.talk import TalkGuards


class Talk(Style):
    folder = "talk"

    def new_guards(self) -> TalkGuards:
        return TalkGuards(self.seats, self.task)

    def voice(self, speaker: str) -> Voice:
        assert isinstance(self.guards, TalkGuards)
        others = [role for seat, role in self.seats.items() if seat != speaker]
        return (SmallVoice if self.small_steps else Voice)(
            self.prompts, self.seats[speaker], others, self.guards
        )

    def guard(self, speaker: str, text: str) -> GuardResult:
        return self.voice(speaker).guard(speaker, text)

    def as_written(self, speaker: str, text: str) -> str:
        return self.voice(speaker).as_written(text)

    def sampling(self, speaker: str) -> Sampling:
        return self.voice(speaker).sampling()

    def options(self, speaker: str) -> dict[str, Any]:
        return self.voice(speaker).options()


class SmallTalk(Talk):
    """Each turn has a point of an agenda, or a step of the plan that was asked for."""

    @property
    def shows_the_plan(self) -> bool:
        return False

    def before_turn(self, turn: int) -> Steps[Event | None]:
        return agenda.before_turn(self.spec, self.state, self.prompts, turn, plans=True)

    def ticked_plan(self, instruction: Turn) -> Checklist:
        return self.plan

    def steer(self, speaker: str) -> str:
        return ""

    def cue(self, speaker: str, heard: str, notes: list[str], plan: Checklist | None) -> str:
        voice, prompts = self.voice(speaker), self.prompts
        heard = heard and prompts("talk/cue", role=voice.name, other_role=voice.others[0], heard=heard)
        point = agenda.point_of(plan, plan.done + 1) if plan else ""
        return prompts.with_notes(voice.cue(heard or prompts("talk/opening"), point), notes)
