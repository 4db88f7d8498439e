"""How a speaker is shown the person's files: `SmallSteps` for a small model, or else `WholeFiles`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.steps import Steps
from camel_core.log.events import Citation
from camel_core.models.connection import Sampling
from camel_core.models.profile import Profile
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.style import Exchange
from camel_core.text import paragraphs
from camel_core.tools.tool import Tool


@dataclass
class Asking:
    """How the assistant is asked for an item."""

    agent: CAMELAgent
    cue: str
    sampling: Sampling
    # Beside those that the person chose. None where it can use no tools at all.
    tools: dict[str, Tool] | None = field(default_factory=dict)


class Material(ABC):
    # Whether the speaker can be left to tell which of two queries is right, or that the files lack an answer.
    reviews_unaided = True

    def __init__(self, item: Item, profile: Profile) -> None:
        self.item, self.profile = item, profile
        self.spec, self.prompts = item.spec, item.prompts

    @abstractmethod
    def for_assistant(self) -> Steps[Asking]:
        """Sets up the request for an answer."""

    @abstractmethod
    def for_reviewer(self, citations: list[Citation]) -> str:
        """Gives what the AI user reads of the files, beside an answer's own sources."""

    def with_sources(self, answer: str) -> str:
        """Gives the assistant's answer with the labels of its sources, which a larger model writes itself."""
        return answer

    @property
    @abstractmethod
    def is_whole(self) -> bool:
        """Whether the documents can be shown whole, in one request."""

    @property
    def short_table(self) -> str:
        """The run's only table, if it is to be read as a check on a query."""
        return ""

    @property
    def has_more(self) -> bool:
        """Whether another try would be shown more of the files than this one was."""
        return False


def with_memory(agent: CAMELAgent, exchanges: list[Exchange], cue: str, opening: str = "") -> str:
    """Puts earlier exchanges into the agent's memory, and returns the cue to send next.

    `opening` goes before the first thing that it hears, so that every request starts alike and can be cached.
    """
    cues = [*(exchange.instruction for exchange in exchanges), cue]
    if opening:
        cues[0] = f"{opening}\n\n{cues[0]}"
    for instruction, exchange in zip(cues, exchanges, strict=False):
        agent.remember(instruction, paragraphs(exchange.answer, exchange.warning))
    return cues[-1]
