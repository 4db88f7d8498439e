"""One of a scene's cast."""

from typing import Any, Literal

from pydantic import Field

from camel_core.log.events import Frozen
from camel_core.log.fields import RequiredName, Text
from camel_core.log.model_choice import ModelChoice

MAX_MEMBERS = 8


class Member(Frozen):
    name: RequiredName
    # Only this member is sent them.
    background: Text = ""
    aim: Text = ""
    # Said as it is written, at the first turn of a seat that a model plays.
    first_message: Text = ""
    played_by: Literal["model", "me", "bot"] = "model"
    # A bot is one of these: a server, FILE.py:NAME, or a Python caller's own object, which is not stored.
    server: ModelChoice | None = None
    function: str = Field(default="", max_length=2000)
    own_bot: Any = Field(default=None, exclude=True)
