"""Small jobs for a model that are not runs of their own, such as suggesting roles."""

from collections.abc import Callable
from typing import Any, TypeVar

from camel_core.agents.prompts import Prompts
from camel_core.errors import StudioError
from camel_core.models.connect import Keys
from camel_core.patterns import prompts_for
from camel_core.patterns.steps import Steps
from camel_core.record.events import Ended
from camel_core.record.specs import Spec
from camel_core.record.transcript import Transcript
from camel_core.runs.engine import Engine
from camel_core.runs.journal import Journal
from camel_core.runs.speakers import Speakers
from camel_core.runs.watcher import Watcher

Outcome = TypeVar("Outcome")


def run_errand(
    spec: Spec, keys: Keys, errand: Callable[[Prompts], Steps[Outcome]], watcher: Watcher | None = None
) -> Outcome:
    """Drives the steps on the spec's models, with the engine's retries and nothing stored."""
    outcomes: list[Outcome] = []

    def pattern() -> Any:
        outcomes.append((yield from errand(prompts_for(spec))))
        yield Ended(reason="done", detail="")

    journal = Journal()
    Engine(spec, journal, Speakers(keys), watcher, pattern=pattern()).run()
    if not outcomes:
        ending = Transcript("", spec, journal.events).ending
        raise StudioError(
            ending.detail.replace("then resume", "then try again") if ending else "Nothing came back."
        )
    return outcomes[0]
