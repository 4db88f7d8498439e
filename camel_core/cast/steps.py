"""What a turn can yield, and what it gets back.

    Request      the Call (or TooLong)        UseTool      the ToolResult
    Together     the Calls, in order          Question     the Answer; until there is one, the run waits
    GetProfile   the speaker's Profile        AskBot       the Call
    any event    that event, logged           Once         what its steps gave, now or in an earlier run

If a run stops in mid-turn, the turn is taken again, and a step with the same input is answered from the log.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from camel_core.cast.request import Request
from camel_core.errors import StudioError
from camel_core.log.events import Ended, Event, Halted, Notice
from camel_core.log.members import Member
from camel_core.log.sent import SentMessages
from camel_core.log.state import State
from camel_core.tools.tool import USUAL_ROOM, Tool


@dataclass(frozen=True)
class Together:
    """Requests that do not depend on each other, and so are made at the same time."""

    requests: list[Request]


@dataclass(frozen=True)
class UseTool:
    """A call whose arguments have been checked. `cause` has the ToolEvent's `call` or `action`."""

    tool: Tool
    arguments: dict[str, Any]
    cause: dict[str, Any] = field(default_factory=dict)
    # In characters: how much of a result its reader has room for.
    room: int = USUAL_ROOM


@dataclass(frozen=True)
class AskBot:
    """The roles and texts go to the person's bot exactly as they are."""

    member: Member
    messages: SentMessages


@dataclass(frozen=True)
class GetProfile:
    speaker: str


@dataclass(frozen=True)
class Once:
    """Steps that find something out about a speaker's model. Their answer is kept under `name`."""

    speaker: str
    name: str
    steps: Generator[Any, Any, str]


class EndRun(StudioError):
    """Ends the run from within a turn."""

    def __init__(self, ending: Ended | Halted) -> None:
        super().__init__(ending.detail)
        self.ending = ending


Step = Request | Together | UseTool | AskBot | GetProfile | Once | Event
Outcome = TypeVar("Outcome")
Steps = Generator[Step, Any, Outcome]


def takes_small_steps(speaker: str) -> Steps[bool]:
    """Tells whether a speaker's model is treated as small, by its size or by the run's setting."""
    return bool((yield GetProfile(speaker)).small_steps)


def notify_once(state: State, text: str) -> Steps[None]:
    """Logs a notice, unless the run already has it."""
    if not any(isinstance(event, Notice) and event.text == text for event in state.events):
        yield Notice(text=text)
