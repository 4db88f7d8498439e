"""The talk style: a role-play in which the two speak freely, as in a scene."""

from camel_core.patterns.role_play.styles import Style
from camel_core.patterns.scene.seats import SPEECH
from camel_core.replies.guards.talk import TalkGuards


class Talk(Style):
    folder = "talk"
    sampling = SPEECH

    def new_guards(self) -> TalkGuards:
        """Returns the guards for free talk, which expect no Instruction or Solution labels."""
        return TalkGuards(self.seats)
