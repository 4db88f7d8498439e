"""Small jobs for a model that are not runs of their own, such as suggesting roles."""

from collections.abc import Callable
from typing import Any, TypeVar

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import Steps
from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.engine.watcher import Watcher
from camel_core.errors import StudioError
from camel_core.log.events import Ended
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript
from camel_core.models.connect import Keys
from camel_core.patterns import prompts_for

Outcome = TypeVar("Outcome")


def run_unstored(
    spec: Spec, keys: Keys, errand: Callable[[Prompts], Steps[Outcome]], watcher: Watcher | None = None
) -> Outcome:
    """Drives the steps on the spec's models, with the engine's retries and nothing stored."""
    outcomes: list[Outcome] = []

    def pattern() -> Any:
        outcomes.append((yield from errand(prompts_for(spec))))
        yield Ended(reason="done", detail="")

    journal = RunLog()
    Engine(spec, journal, Connections(keys), watcher, pattern=pattern()).run()
    if not outcomes:
        ending = Transcript("", spec, journal.events).ending
        raise StudioError(
            ending.detail.replace("then resume", "then try again") if ending else "Nothing came back."
        )
    return outcomes[0]
