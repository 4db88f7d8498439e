"""One of a scene's cast."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from camel_core.log.events import Frozen
from camel_core.log.fields import RequiredName, RequiredText, Text
from camel_core.log.model_choice import ModelChoice

MAX_MEMBERS = 8
MAX_SCRIPTED_LINES = 50


class Member(Frozen):
    name: RequiredName
    # Private: no other member is sent these three.
    background: Text = ""
    aim: Text = ""
    secret: Text = ""
    # Said as they are written, at the first turns of a seat that a model plays.
    first_message: Text = ""
    later_messages: list[RequiredText] = Field(default=[], max_length=MAX_SCRIPTED_LINES)
    played_by: Literal["model", "me", "bot"] = "model"
    # A bot is one of these: a server, FILE.py:NAME, or a Python caller's own object, which is not stored.
    server: ModelChoice | None = None
    function: str = Field(default="", max_length=2000)
    own_bot: Any = Field(default=None, exclude=True)

    @property
    def script(self) -> list[str]:
        """The lines that it says before its model takes over."""
        return [*filter(None, [self.first_message]), *self.later_messages]


def scripted(lines: list[str]) -> dict[str, Any]:
    """Returns the fields of a Member that is to say these lines first."""
    return {"first_message": lines[0] if lines else "", "later_messages": lines[1:]}


def free_name(name: str, taken: Iterable[str]) -> str:
    """Returns the name, with a number after it if a seat has it already."""
    used = {other.casefold() for other in taken}
    candidate = name = " ".join(name.split())
    number = 1
    while candidate.casefold() in used:
        number += 1
        candidate = f"{name} {number}"
    return candidate


# The seats from which the planner casts a rehearsal, and the trial of a bot.
ME = Member(name="Me", played_by="me")
BOT = Member(name="Bot", played_by="bot")
