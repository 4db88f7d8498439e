"""Holds a run to its budgets, before each call."""

from collections.abc import Callable
from math import inf

from camel_core.engine.watcher import Funds
from camel_core.errors import OverBudget
from camel_core.log.events import Call, Usage
from camel_core.log.transcript import Transcript
from camel_core.log.wording import money
from camel_core.models.connection import Connection
from camel_core.models.prices import cost_of
from camel_core.store.spending import tokens_spent


class Budget:
    def __init__(self, state: Transcript, notify: Callable[[str], None]) -> None:
        self._state = state
        self._notify = notify
        self._events_counted = 0
        self._tokens = 0

    def check(self) -> None:
        """Counts the calls since the last check, and raises OverBudget if a budget is used up."""
        spec, events, cost = self._state.spec, self._state.events, self._state.known_cost
        if not (spec.token_budget or spec.cost_budget):
            return
        for call in [event for event in events[self._events_counted :] if isinstance(event, Call)]:
            self._tokens += tokens_spent(call, lambda: events)
            if spec.cost_budget and call.is_complete and call.cost is None:
                cure = "so the cost budget cannot count it. Set a token budget."
                self._notify(f"The price of {call.model} is unknown, {cure}")
        self._events_counted = len(events)
        cure = "Raise the budget to go on."
        if spec.token_budget and self._tokens >= spec.token_budget:
            raise OverBudget(f"The run has used {self._tokens:,} tokens of its {spec.token_budget:,}. {cure}")
        if spec.cost_budget and cost >= spec.cost_budget:
            raise OverBudget(f"The run has cost {money(cost)} of its {money(spec.cost_budget)}. {cure}")

    @property
    def total(self) -> Funds:
        return Funds(self._state.spec.token_budget or inf, self._state.spec.cost_budget or inf)

    @property
    def remaining(self) -> Funds:
        """What was left of the budgets at the last `check`."""
        return Funds(self.total.tokens - self._tokens, self.total.cost - self._state.known_cost)


def tokens_for(funds: Funds, connection: Connection, *, written: bool) -> float:
    """Returns how many output tokens (if `written`) or input tokens the funds pay for. May be infinite."""
    if funds.cost == inf:
        return funds.tokens
    usage = Usage(input_tokens=0, output_tokens=1000) if written else Usage(input_tokens=1000)
    price = cost_of(connection, usage)
    return min(funds.tokens, 1000 * funds.cost / price) if price else funds.tokens
