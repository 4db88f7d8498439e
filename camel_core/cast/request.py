"""A request for one reply, as an agent makes it: its whole history, before any window is applied."""

from collections.abc import Callable
from dataclasses import dataclass, field

from langchain_core.messages import BaseMessage

from camel_core.models.connection import Sampling


@dataclass(frozen=True)
class Request:
    speaker: str
    role: str
    messages: list[BaseMessage]
    sampling: Sampling = field(default_factory=Sampling)
    # The larger reply cap for a model that thinks. None if the cap is fixed, as when the person set it.
    thinking_cap: int | None = None
    # A second try or another draft, which must not come out the same as the first.
    varied: bool = False
    # Whose old messages are listed in short when they leave the window: "ai" or "human".
    recap_of: str = "human"
    # How many messages after the system prompt are worked examples, which a recap passes over.
    examples: int = 0
    # A task that is not in the system prompt, to be said again if its message leaves the window.
    task: str = ""
    # The person's words. Where a message holds them, they are never cut or left out.
    never_cut: tuple[str, ...] = ()
    # Answer with TooLong rather than leave anything out.
    must_fit: bool = False
    # The reply is for code to read, so it is not shown as speech.
    unseen: bool = False
    # Gives what can be shown of an unseen reply while it is being written.
    preview: Callable[[str], str] | None = None
