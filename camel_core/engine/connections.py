"""Which model answers each speaker of a run, and with what settings."""

from collections.abc import Mapping
from dataclasses import replace

from camel_core.cast.calling import CallListener, CallResult, call
from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.models.connect import Keys, connect
from camel_core.models.connection import Connection, Progress

# Thinking models spend most of a hosted cap before they speak.
HOSTED_REPLY_CAP = 8192
LOCAL_REPLY_CAP = 1024
SMALL_REPLY_CAP = 400


class Connections:
    """Connects on first use. `given` holds ready connections by speaker, with "" for all the rest."""

    def __init__(
        self,
        keys: Keys | None = None,
        given: Mapping[str, Connection] | None = None,
        background: bool = False,
    ) -> None:
        self._keys = keys
        self._given = given or {}
        self._background = background
        self._connections: dict[ModelChoice, Connection] = {}

    def connection(self, models: Models, speaker: str, progress: Progress) -> Connection:
        if given := self._given.get(speaker) or self._given.get(""):
            return given
        choice = models.choice(speaker)
        if choice not in self._connections:
            self._connections.setdefault(choice, connect(choice, self._keys, progress))
        return self._connections[choice]

    def call(
        self, connection: Connection, ask: Request, prompts: Prompts, listener: CallListener
    ) -> CallResult | None:
        """Here, unless a subclass has the call made elsewhere."""
        return call(connection, ask, prompts, listener)

    def tuned(self, ask: Request, models: Models, connection: Connection, seed: int) -> Request:
        """The request with the person's settings in place of the pattern's."""
        own, sampling = models.settings(ask.speaker), ask.sampling
        usual = (
            SMALL_REPLY_CAP if connection.small else LOCAL_REPLY_CAP if connection.local else HOSTED_REPLY_CAP
        )
        # A pattern's own cap is meant for local models, and some servers reject a seed.
        cap = own.max_tokens or models.max_tokens or (sampling.max_tokens if connection.local else None)
        seeded = connection.local or ask.varied or models.seed is not None
        sampling = replace(
            sampling,
            temperature=sampling.temperature if own.temperature is None else own.temperature,
            max_tokens=cap or usual,
            wrap_up_after=None if own.max_tokens else sampling.wrap_up_after,
            seed=seed % 2**31 if seeded else None,
            background=self._background,
        )
        return replace(ask, sampling=sampling)
