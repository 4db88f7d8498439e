"""Which model answers each speaker of a run, and with what settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import inf

from camel_core.cast import calling
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.models import connect as connecting
from camel_core.models.connection import Connection, Progress

# In tokens: for a plain reply, and for one with thoughts where the model's own limit is not known.
LOCAL_REPLY_CAP, HOSTED_REPLY_CAP = 1024, 8192
LOCAL_THINKING_CAP, HOSTED_THINKING_CAP = 8192, 32_768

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
        """Returns a speaker's connection, which speakers with the same model share."""
        for_any_speaker = self.given.get("")
        if ready := self.given.get(speaker) or for_any_speaker:
            return ready
        choice = models.choice(speaker)
        if choice not in self._open:
            self._open.setdefault(choice, self.connect(choice, self.keys, progress))
        return self._open[choice]


def tuned(request: Request, models: Models, connection: Connection, affordable: float = inf) -> Request:
    """Sets a request's caps and temperature: the person's, else the model's, else the pattern's.

    `affordable` is how many tokens may still be paid for. It lowers only the larger cap for thinking.
    """
    settings, sampling, profile = models.settings(request.speaker), request.sampling, connection.profile
    if connection.local:  # a pattern's own cap is meant for local models
        usual_cap, largest_cap = sampling.max_tokens or LOCAL_REPLY_CAP, LOCAL_THINKING_CAP
    else:
        usual_cap, largest_cap = HOSTED_REPLY_CAP, profile.max_reply or HOSTED_THINKING_CAP
    chosen_cap = settings.max_tokens or models.max_tokens
    cannot_think = connection.local and (sampling.prefill or sampling.grammar or sampling.schema)
    thinking_cap = None if chosen_cap or cannot_think else max(usual_cap, int(min(largest_cap, affordable)))
    usual_temperature = None if profile.keeps_temperature else sampling.temperature
    sampling = replace(
        sampling,
        temperature=usual_temperature if settings.temperature is None else settings.temperature,
        max_tokens=chosen_cap or usual_cap,
        wrap_up_after=None if settings.max_tokens else sampling.wrap_up_after,
    )
    return replace(request, sampling=sampling, thinking_cap=thinking_cap)
