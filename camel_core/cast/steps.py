"""What a pattern can yield, and what it gets back.

    Request          the Call (or TooLong)        Question     the Answer
    Together     the Calls, in order          Listen       the person's Notes and Takeovers
    Inspect      the model's Traits           Decide       the event, or None
    UseTool      the ToolResult
    any other event: that event as the log has it, which a branch may have edited

A pattern must depend on nothing but its spec and these outcomes: resuming starts it again and
answers from the log. It never returns. After `Ended`, it goes on only if the person resumes it.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from camel_core.cast.request import Request
from camel_core.log.events import Event, Limit, Rejected
from camel_core.tools.tool import Tool


@dataclass(frozen=True)
class Together:
    """Requests that do not depend on each other, and so are made at the same time."""

    asks: list[Request]


@dataclass(frozen=True)
class UseTool:
    """A call whose arguments have been checked."""

    tool: Tool
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Inspect:
    speaker: str


@dataclass(frozen=True)
class Listen:
    """A point at which the pattern can take in what the person has sent."""


@dataclass(frozen=True)
class Decide:
    """Logs `event` if it `applies`. On replay the log decides, so that later rules or limits cannot."""

    event: Rejected | Limit
    applies: bool


Step = Request | Together | UseTool | Inspect | Listen | Decide | Event
Outcome = TypeVar("Outcome")
Steps = Generator[Step, Any, Outcome]
Pattern = Steps[NoReturn]


def at_limit(turns_taken: int, limit: int) -> Steps[bool]:
    return (yield Decide(Limit(turns=turns_taken), turns_taken >= limit)) is not None
