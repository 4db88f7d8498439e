"""A run as a reader sees it, built up one event at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from camel_core.log.events import (
    Call,
    Checked,
    Checklist,
    Choice,
    Ended,
    Event,
    Halted,
    Message,
    Note,
    Notice,
    Question,
    Rejected,
    Resumed,
    StopReason,
    Takeover,
    ToolResult,
    Usage,
)  # fmt: skip
from camel_core.log.specs import Spec


@dataclass
class Entry:
    """The calls that went into one message. Without a message, work that was never accepted."""

    calls: list[Call] = field(default_factory=list)
    rejected: dict[int, Rejected] = field(default_factory=dict)
    choice: Choice | None = None
    message: Message | None = None
    number: int = 0

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.calls), Usage())

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.calls if not call.slot)

    @property
    def cost(self) -> float | None:
        costs = [call.cost for call in self.calls if call.whole]
        return None if None in costs or not costs else sum(cost or 0 for cost in costs)


Item = Entry | Checked | ToolResult | Note | Takeover | Notice | Ended | Halted


class Transcript:
    def __init__(self, run_id: str, spec: Spec, events: Iterable[Event] = (), created: float = 0) -> None:
        self.id = run_id
        self.spec = spec
        self.created = created
        self.events: list[Event] = []
        self.items: list[Item] = []
        self.entries: list[Entry] = []
        self.pending = Entry()
        self.checklist: Checklist | None = None
        self.question: Question | None = None
        self.taken_over: set[str] = set()
        self.usage = Usage()
        self.seconds = 0.0
        self.turns = 0
        self.last_message_seq = -1
        self.known_cost = 0.0
        self._priced: set[bool] = set()
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        self.events.append(event)
        match event:
            case Call():
                self._add_call(event)
            case Rejected():
                self.pending.rejected[event.call] = event
            case Choice():
                self.pending.choice = event
            case Message():
                self.pending.message, self.pending.number = event, len(self.entries) + 1
                self.entries.append(self.pending)
                self.turns, self.last_message_seq = max(self.turns, event.turn), event.seq
                self._settle()
            case Checklist():
                self.checklist = event
            case ToolResult() | Checked() | Ended() | Halted():
                if not (isinstance(event, Halted) and event.reason == "waiting"):
                    self._settle()
                    self.items.append(event)
            case Note(to=[_, *_]) | Notice():
                self.items.append(event)
            case Takeover():
                (self.taken_over.add if event.taken else self.taken_over.discard)(event.speaker)
                self.items.append(event)
        if not isinstance(event, Halted | Notice | Resumed):
            self.question = event if isinstance(event, Question) else None

    def _add_call(self, call: Call) -> None:
        self.pending.calls.append(call)
        self.usage += call.usage
        # Drafts are written at the same time, so only the first counts towards the clock.
        self.seconds += 0 if call.slot else call.seconds
        self.known_cost += call.cost or 0
        if call.whole:
            self._priced.add(call.cost is not None)

    def _settle(self) -> None:
        if self.pending.calls or self.pending.message:
            self.items.append(self.pending)
        self.pending = Entry()

    @property
    def messages(self) -> list[Message]:
        return [entry.message for entry in self.entries if entry.message]

    @property
    def tool_calls(self) -> list[ToolResult]:
        return [item for item in self.items if isinstance(item, ToolResult)]

    @property
    def ending(self) -> Ended | Halted | None:
        last = self.events[-1] if self.events else None
        return last if isinstance(last, Ended | Halted) else None

    @property
    def stop_reason(self) -> StopReason | None:
        return self.ending.reason if self.ending else None

    @property
    def result(self) -> str | None:
        return self.ending.result if isinstance(self.ending, Ended) else None

    @property
    def cost(self) -> float | None:
        """In US dollars; None unless every call had a known price."""
        return self.known_cost if self._priced == {True} else None
