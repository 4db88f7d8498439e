"""What all of a batch's conversations share: a rate limit, a budget, and one way to pause."""

import threading
import time
from collections.abc import Callable, Sequence
from math import inf

from pydantic import Field

from camel_core.engine.watcher import Funds, Watcher
from camel_core.errors import InputError, Stopped
from camel_core.log.events import Call, Event, Frozen
from camel_core.log.wording import money
from camel_core.store.spending import tokens_spent

MAX_WORKERS = 512
PAUSED = "The batch was paused."
# After a 429, requests are spaced this far apart at least. The gap doubles with each further one.
FIRST_GAP_SECONDS = 0.05
LONGEST_GAP_SECONDS = 10
# Each reply that comes through multiplies that gap by this.
EASING = 0.9


class Limits(Frozen):
    """The limits of one start of a batch. The totals count all that it has used, in earlier starts too."""

    workers: int | None = Field(default=None, ge=1, le=MAX_WORKERS)
    # Requests a minute.
    rate: float | None = Field(default=None, gt=0)
    total_tokens: int | None = Field(default=None, ge=1)
    total_cost: float | None = Field(default=None, gt=0)


class Pace:
    """Spaces a batch's requests, and refuses them once it is paused or its budget is spent.

    Calls that are under way finish and are kept. `permit` refuses a request by raising InputError.
    """

    def __init__(
        self, limits: Limits, tokens: int = 0, cost: float = 0, permit: Callable[[], None] = lambda: None
    ) -> None:
        self._permit = permit
        self.limits = limits
        self.tokens = tokens
        self.cost = cost
        # Why no more requests are made, once that is so.
        self.stop_cause = ""
        self.activity = ""
        # Whether the batch stopped because it has a cost limit and a model's price is unknown.
        self.unpriced = False
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._next_request = 0.0
        self._held_until = 0.0
        self._gap = 0.0
        self._check_budget()

    def stop(self, cause: str = PAUSED) -> None:
        """Refuses all further requests. The first cause is kept."""
        self.stop_cause = self.stop_cause or cause
        self._stopped.set()

    @property
    def is_held(self) -> bool:
        """Whether a server's rate limit is being waited out."""
        return time.monotonic() < self._held_until

    def before_request(self) -> None:
        """Waits until the next request may be made. Raises Stopped if the batch is paused."""
        try:
            self._permit()
        except InputError as refusal:
            self.stop(str(refusal))
        usual_gap = 60 / self.limits.rate if self.limits.rate else 0
        while not self.stop_cause:
            with self._lock:
                now = time.monotonic()
                wait = max(self._next_request, self._held_until) - now
                if wait <= 0:
                    self._next_request = now + max(self._gap, usual_gap)
                    return
            self._stopped.wait(wait)
        raise Stopped(self.stop_cause)

    def rate_limited(self, seconds: float) -> None:
        """Holds every request back for so long after a server's 429, and widens the gap between them."""
        with self._lock:
            if not self.is_held:  # the other requests that were under way report the same limit
                self._gap = min(max(2 * self._gap, FIRST_GAP_SECONDS), LONGEST_GAP_SECONDS)
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    def count(self, call: Call, tokens: int) -> None:
        """Adds a call to what the batch has spent, and pauses the batch at its budget."""
        with self._lock:
            self.activity = ""
            self._gap *= EASING  # a reply came through, so requests may come closer together again
            self.tokens += tokens
            self.cost += call.cost or 0
        self._check_budget()
        # A budget that cannot be counted would never be reached.
        if call.is_complete and self.limits.total_cost and call.cost is None:
            self.unpriced = True
            self.stop(f"The price of {call.model} is unknown. Limit the batch's tokens instead of its cost.")

    def _check_budget(self) -> None:
        """Stops the batch if it has reached its limit of tokens or of cost."""
        tokens, cost = self.limits.total_tokens, self.limits.total_cost
        if tokens and self.tokens >= tokens:
            self.stop(
                f"The batch has used {self.tokens:,} tokens of its {tokens:,}. Raise its budget to go on."
            )
        if cost and self.cost >= cost:
            self.stop(
                f"The batch has cost {money(self.cost)} of its {money(cost)}. Raise its budget to go on."
            )


class Paced(Watcher):
    """Watches one conversation: holds its requests to the batch's pace, and adds its calls to the totals.

    `events` is its log so far. `record` is also given the tokens and the cost of each call.
    """

    def __init__(
        self, pace: Pace, events: Sequence[Event] = (), record: Callable[[int, float], None] = lambda *_: None
    ) -> None:
        self._record = record
        self._pace = pace
        self._events = list(events)

    def before_request(self) -> None:
        self._pace.before_request()

    def remaining_funds(self) -> Funds:
        """Returns the tokens and the money that the whole batch may still spend."""
        pace, limits = self._pace, self._pace.limits
        return Funds((limits.total_tokens or inf) - pace.tokens, (limits.total_cost or inf) - pace.cost)

    def rate_limited(self, seconds: float) -> None:
        self._pace.rate_limited(seconds)

    def status(self, text: str, fraction: float | None) -> None:
        """Keeps the text as the batch's current activity."""
        self._pace.activity = text

    def event(self, event: Event) -> None:
        """Adds each call's tokens and cost to the batch's totals."""
        self._events.append(event)
        if isinstance(event, Call):
            tokens = tokens_spent(event, lambda: self._events)
            self._pace.count(event, tokens)
            self._record(tokens, event.cost or 0)
