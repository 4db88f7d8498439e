"""Which model answers each speaker of a run, and with what settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from camel_core.cast import calling
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.models import connect as connecting
from camel_core.models.connection import Connection, Progress

# In tokens. Thinking models spend most of a hosted cap unheard.
LOCAL_REPLY_CAP, HOSTED_REPLY_CAP = 1024, 8192

Connect = Callable[[ModelChoice, connecting.Keys | None, Progress], Connection]
MakeCall = Callable[[Connection, Request, Prompts, calling.CallListener], calling.CallResult | None]


@dataclass
class Connections:
    """Connects on first use. With its own `connect` and `call`, the models can be on other machines."""

    keys: connecting.Keys | None = field(default=None, repr=False)
    # Ready connections by speaker, with "" for all the rest.
    given: Mapping[str, Connection] = field(default_factory=dict)
    background: bool = False
    connect: Connect = connecting.connect
    call: MakeCall = calling.call
    _open: dict[ModelChoice, Connection] = field(default_factory=dict)

    def of(self, models: Models, speaker: str, progress: Progress) -> Connection:
        if given := self.given.get(speaker) or self.given.get(""):
            return given
        choice = models.choice(speaker)
        if choice not in self._open:
            self._open.setdefault(choice, self.connect(choice, self.keys, progress))
        return self._open[choice]

    def tuned(self, request: Request, models: Models, connection: Connection, seed: int) -> Request:
        """The request with the person's settings in place of the pattern's."""
        own, sampling = models.settings(request.speaker), request.sampling
        # A pattern's own cap is meant for local models, and some servers reject a seed.
        cap = own.max_tokens or models.max_tokens or (sampling.max_tokens if connection.local else None)
        seeded = connection.local or request.varied or models.seed is not None
        sampling = replace(
            sampling,
            temperature=sampling.temperature if own.temperature is None else own.temperature,
            max_tokens=cap or (LOCAL_REPLY_CAP if connection.local else HOSTED_REPLY_CAP),
            wrap_up_after=None if own.max_tokens else sampling.wrap_up_after,
            seed=seed % 2**31 if seeded else None,
            background=self.background,
        )
        return replace(request, sampling=sampling)


def takes_small_steps(models: Models, connection: Connection) -> bool:
    return connection.is_small if models.small_steps == "auto" else models.small_steps == "on"
