"""Which model each speaker uses, and how. Keys are never part of this."""

from collections.abc import Callable
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from camel_core.log.events import Frozen
from camel_core.log.fields import build
from camel_core.text import shorten

# The providers that we connect to ourselves. LangChain serves any other.
PROVIDERS = ("local", "vertex", "gemini", "openai", "ollama", "anthropic")
COACH = "coach"
SPEAKERS = (
    "specifier", "planner", "user", "assistant", "critic", "summarizer",
    "ranker", "corrector", "judge", "moderator", COACH,
)  # fmt: skip

Origin = Literal["command", "page", "file"]
MaxTokens = Annotated[int, Field(ge=1, le=200_000)]
Temperature = Annotated[float, Field(ge=0, le=2)]


class ModelChoice(Frozen):
    """A model and where it is served. An empty name asks for the default local model."""

    name: str = Field(default="", max_length=1000)
    base_url: str = Field(default="", max_length=1000)
    # These two become part of a host name and a path.
    project: str = Field(default="", pattern=r"^[\w.:-]*$", max_length=100)
    location: str = Field(default="", pattern=r"^[a-z0-9-]*$", max_length=40)
    window: int | None = Field(default=None, ge=256, le=10_000_000)
    # Decides which keys it gets. A file's choices await consent.
    origin: Origin = "command"

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        """Checks that a name is empty or PROVIDER:NAME, and returns it with the provider in lower case."""
        provider, _, model = (part.strip() for part in name.partition(":"))
        is_a_provider = provider.isidentifier() and len(provider) > 1  # one letter is a drive, as in C:
        if name.strip() and not (is_a_provider and model):
            raise ValueError(
                f"The model {shorten(name, 60)!r} is not in the form PROVIDER:NAME. "
                f"Give its name after one of {', '.join(known + ':' for known in PROVIDERS)}"
            )
        return f"{provider.lower()}:{model}" if model else ""

    @field_validator("base_url")
    @classmethod
    def _check_address(cls, address: str) -> str:
        """Accepts only an http or https address that holds no password or query."""
        address = address.strip()
        if not address:
            return ""
        try:
            url = urlsplit(address)
            usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise ValueError("{} is not a web address. Write it like http://127.0.0.1:8080/v1.")
        if url.username or url.password or url.query:
            raise ValueError(
                "{} holds a password or a query, which would be stored. Give the key separately."
            )
        return address

    @property
    def gets_camel_api_key(self) -> bool:
        """Whether CAMEL_API_KEY may be sent: only to an address that was given on the command line."""
        return bool(self.base_url) and self.origin == "command"

    def with_origin(self, origin: Origin, only_from: Origin | None = None) -> "ModelChoice":
        """Returns a copy with this origin. With `only_from`, a choice of any other origin is unchanged."""
        return self.but(origin=origin) if only_from in (None, self.origin) else self

    def renamed(self, name: str) -> "ModelChoice":
        """Returns the choice of another model. It keeps the server if the provider is the same.

        A server that only an imported file has named is never kept.
        """
        choice = build(ModelChoice, {"name": name})
        if choice.provider == self.provider and self.origin != "file":
            return self.but(name=choice.name)
        return choice.but(origin="page") if self.origin == "page" else choice

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0] or "local"

    @property
    def model(self) -> str:
        return self.name.partition(":")[2]


class SpeakerSettings(Frozen):
    """What differs for one speaker."""

    model: ModelChoice | None = None
    temperature: Temperature | None = None
    max_tokens: MaxTokens | None = None


class Models(Frozen):
    default: ModelChoice = ModelChoice()
    speakers: dict[str, SpeakerSettings] = {}
    max_tokens: MaxTokens | None = None
    seed: int | None = Field(default=None, ge=0, le=2**31 - 1)
    small_steps: Literal["auto", "on", "off"] = "auto"

    def settings(self, speaker: str) -> SpeakerSettings:
        return self.speakers.get(speaker) or SpeakerSettings()

    def choice(self, speaker: str) -> ModelChoice:
        return self.settings(speaker).model or self.default

    def choices(self) -> list[ModelChoice]:
        """Returns the default model and those of single speakers, each once."""
        return list(dict.fromkeys([self.default, *map(self.choice, self.speakers)]))

    def with_origin(self, origin: Origin, *, only_from: Origin | None = None) -> "Models":
        return self.map_choices(lambda choice: choice.with_origin(origin, only_from))

    def trusted_like(self, earlier: "Models") -> "Models":
        """Returns a copy in which servers that had the origin "command" in `earlier` have it again."""
        trusted = {
            (choice.provider, choice.base_url) for choice in earlier.choices() if choice.origin == "command"
        }

        def with_trust(choice: ModelChoice) -> ModelChoice:
            return choice.but(origin="command") if (choice.provider, choice.base_url) in trusted else choice

        return self.map_choices(with_trust)

    def map_choices(self, change: Callable[[ModelChoice], ModelChoice]) -> "Models":
        """Returns a copy with `change` applied to the default model and to each speaker's."""
        speakers = {
            name: settings.but(model=change(settings.model)) if settings.model else settings
            for name, settings in self.speakers.items()
        }
        return self.but(default=change(self.default), speakers=speakers)
