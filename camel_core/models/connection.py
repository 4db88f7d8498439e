"""A chat model together with what the rest of the app needs to know about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage

from camel_core.models.profile import SMALL_PARAMETERS, Profile, parameters_in
from camel_core.models.silence import silence_limit

# Called with a label for slow work, and the fraction done if that is known. It may raise Stopped.
Progress = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Sampling:
    """How one reply is to be written. A model ignores what it cannot do: see LOCAL_ONLY."""

    temperature: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    # A JSON Schema for the whole reply.
    schema: dict[str, Any] | None = None
    # Native tools, as OpenAI function definitions.
    tools: Sequence[dict[str, Any]] = ()
    # The reply's first words, and an llguidance Lark grammar for the rest.
    prefill: str = ""
    grammar: str = ""
    # Texts that end the reply, and are left out of it.
    stop: Sequence[str] = ()
    fresh: bool = False  # penalises repeated phrases
    # After this many tokens, the reply ends at the next full stop.
    wrap_up_after: int | None = None
    # Two words. The reply is then a number: the log odds of starting with the first and not the second.
    odds_of: Sequence[str] = ()
    # How many of the first messages are our own prompts alone, so that their cache may be kept on disk.
    cacheable_messages: int = 0
    # Part of a batch, which gives way to a person who is watching.
    background: bool = False


YES_OR_NO = Sampling(0, odds_of=("Yes", "No"))
LONGEST_REPLY = 50_000
LOCAL_ONLY = ("prefill", "grammar", "stop", "fresh", "wrap_up_after", "odds_of", "cacheable_messages")


# The user and password in an address, and its query or fragment.
_PRIVATE_PARTS = re.compile(r"(?:^|(?<=//))[^/]*@|[?#].*")


def estimate_tokens(text: str) -> int:
    """Estimates a text's tokens on the high side, since a true count costs a request or a download."""
    return len(text.encode(errors="replace")) * 2 // 7 + 1  # 3.5 bytes a token


@dataclass
class Connection:
    """Works for any LangChain chat model. Providers subclass it to pass on more of `Sampling`."""

    chat: BaseChatModel
    name: str = ""
    profile: Profile = field(default_factory=Profile)
    # In this process, where it costs nothing and cannot stall.
    local: bool = False
    # The provider's id in the price list; empty where its prices do not apply.
    priced_as: str = ""
    # Something to tell the person, such as that this is not the model they might expect.
    caveat: str = ""
    key: str = field(default="", repr=False)
    # What to tell the person if the server rejects the key.
    key_cure: str = "Check the API key"
    # The number of parameters, where the model's file or its server gave that on connecting.
    parameters: float | None = None
    # Where its requests go; empty for a model in this process.
    address: str = field(default="", repr=False)

    @property
    def title(self) -> str:
        """The model and its address, for an error's text, without any password or key."""
        address = _PRIVATE_PARTS.sub("", self.address).rstrip("/")
        return f"{self.name} at {self.scrub(address)}" if address else self.name

    @cached_property
    def is_small(self) -> bool:
        """Whether it has under 10 billion parameters. A model of unknown size is taken to be large."""
        size = self.parameters or self.ask_for_size() or parameters_in(self.name)
        return size is not None and size < SMALL_PARAMETERS

    def patience(self) -> float:
        """Returns how many seconds the server may send nothing before a request times out."""
        # A local model cannot stall, but may take minutes to read a long prompt.
        return float("inf") if self.local else silence_limit()

    def ask_for_size(self) -> float | None:
        """Asks the server for the model's number of parameters. None where it cannot say."""
        return None

    def options(self, sampling: Sampling) -> dict[str, Any]:
        """Returns the keyword arguments for one call of the chat model."""
        return {}

    def stream(
        self, messages: list[BaseMessage], sampling: Sampling, cancelled: Callable[[], bool]
    ) -> Iterator[BaseMessage]:
        chat = self.chat.bind_tools(list(sampling.tools)) if sampling.tools else self.chat
        return chat.stream(messages, **self.options(sampling))

    def cap(self, sampling: Sampling) -> int:
        """Returns the most tokens that a reply may have, even if the server does not keep to that."""
        return sampling.max_tokens or LONGEST_REPLY

    def override(self, settings: set[str]) -> None:
        """Makes these fields of Sampling replace the chat model's own. Only ForeignConnection needs it."""

    def count(self, text: str) -> int:
        return estimate_tokens(text)

    def list_models(self) -> list[str]:
        """Returns the names that the server offers, or none where it cannot say."""
        return []

    def scrub(self, text: str) -> str:
        """Blanks the key in a text, since servers repeat a rejected key in their errors."""
        return text.replace(self.key, "[key]") if len(self.key) > 3 else text
