"""What each person may run and spend in an app that is shared with a team."""

import threading

from camel_core.engine.live import Live
from camel_core.engine.watcher import Funds
from camel_core.errors import InputError, OverBudget
from camel_core.log.events import Call, Event
from camel_core.log.model_choice import ModelChoice
from camel_core.log.specs import ActSpec, SceneSpec, Spec, ToolsSpec
from camel_core.log.wording import money
from camel_core.settings import list_setting, number_setting, setting
from camel_core.store.runs import Store
from camel_core.store.spending import tokens_spent
from camel_core.text import plural


def offered_models() -> list[str]:
    """Returns the only models that visitors can use. They run on the host's keys and files."""
    return [
        ModelChoice(name=name).name
        for name in dict.fromkeys([setting("CAMEL_MODEL"), *list_setting("CAMEL_SHARED_MODELS")])
    ]


def runs_per_person() -> int:
    return int(number_setting("CAMEL_RUNS_PER_PERSON", 2))


def check_settings(spec: Spec) -> None:
    """Raises InputError if a visitor's spec would use another model, a bot or a file on the host."""
    for choice in spec.models.choices():
        if choice.name not in offered_models() or choice.base_url or choice.project or choice.location:
            raise InputError(
                "Only the host's models can be used here. Choose one under Model, and go on with that."
            )
    if isinstance(spec, SceneSpec) and any(member.played_by == "bot" for member in spec.cast):
        raise InputError("A shared app calls no bot of your own. Run CAMEL Studio on your computer for that.")
    if _names_a_host_file(spec):
        raise InputError("Files on the host cannot be used here. Start a new run without them.")


def _names_a_host_file(spec: Spec) -> bool:
    """Tells whether a spec names any file but the tools and the MCP servers that the host offers."""
    if isinstance(spec, ActSpec) and any(role.file for role in spec.roles):
        return True
    return isinstance(spec, ToolsSpec) and (
        spec.tools_from not in ("", setting("CAMEL_TOOLS_FROM")) or spec.mcp not in ("", setting("CAMEL_MCP"))
    )


def _daily_funds() -> Funds:
    return Funds(number_setting("CAMEL_TOKENS_PER_DAY", 500_000), number_setting("CAMEL_COST_PER_DAY", 5))


def check_spending(store: Store) -> None:
    """Raises OverBudget if the store's owner has used up today's tokens or money."""
    tokens, cost = store.spent_today()
    daily = _daily_funds()
    if tokens >= daily.tokens or cost >= daily.cost:
        limit = f"{daily.tokens:,.0f} tokens" if tokens >= daily.tokens else money(daily.cost)
        raise OverBudget(
            f"You have used today's {limit}. Go on after midnight UTC, or ask the host for more."
        )


def check_room(store: Store) -> None:
    """Raises InputError if the store's owner may start no further run now."""
    if len(store.running()) >= runs_per_person():
        raise InputError(
            f"You may have {plural(runs_per_person(), 'run')} going at once. Wait for one to end, or stop it."
        )


class Metered(Live):
    """Holds a visitor to the day's limits before every call, and counts the calls that no run stores."""

    def __init__(self, store: Store, stored: bool = True) -> None:
        super().__init__()
        self._store = store
        self._stored = stored
        # Small jobs may share this watcher, each with a thread and a log of its own.
        self._logs: dict[int, list[Event]] = {}

    def before_request(self) -> None:
        """Refuses the request if the visitor has used up the day's allowance."""
        check_spending(self._store)

    def remaining_funds(self) -> Funds:
        """Returns the tokens and the money that the visitor may still spend today."""
        tokens, cost = self._store.spent_today()
        daily = _daily_funds()
        return Funds(daily.tokens - tokens, daily.cost - cost)

    def event(self, event: Event) -> None:
        """Counts a call against the day's allowance, unless its run is stored and so counted already."""
        super().event(event)
        if self._stored:
            return
        # An estimate of tokens needs the earlier events, so each thread keeps its run's log.
        log = self._logs.setdefault(threading.get_ident(), [])
        log[event.seq :] = [event]  # not appended, so that a new run's event 0 clears the last run's log
        if isinstance(event, Call):
            self._store.count_spending(tokens_spent(event, lambda: log), event.cost)
