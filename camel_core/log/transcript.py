"""A run as a reader sees it, built up one event at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from camel_core.log import events as log
from camel_core.log.casting import with_casting
from camel_core.log.events import Call, Ended, Event, Halted, Message, StopReason, ToolResult, Usage
from camel_core.log.specs import Spec
from camel_core.log.state import State


@dataclass
class Entry:
    """The calls that went into one message. Without a message, work that was never accepted."""

    calls: list[Call] = field(default_factory=list)
    rejected: dict[int, log.Rejected] = field(default_factory=dict)
    choice: log.Choice | None = None
    message: Message | None = None
    number: int = 0

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.calls), Usage())

    @property
    def seconds(self) -> float:
        """The time of the first draft's calls. The other drafts are written alongside it."""
        first = min((call.slot for call in self.calls), default=0)
        return sum(call.seconds for call in self.calls if call.slot == first)

    @property
    def cost(self) -> float | None:
        """In US dollars; None unless every call that was not broken off had a known price."""
        costs = [call.cost for call in self.calls if call.is_complete]
        return sum(filter(None, costs)) if costs and None not in costs else None


Aside = (
    log.Checked | log.Required | log.Verdict | log.FileWritten | log.Casting
    | log.Note | log.Takeover | log.Passed | log.Notice | log.Judged | Ended | Halted
)  # fmt: skip
Item = Entry | ToolResult | Aside


class Transcript(State):
    """A run's state, with its `items` in the order in which they are shown, and its totals."""

    def __init__(self, run_id: str, spec: Spec, events: Iterable[Event] = (), created: float = 0) -> None:
        self.id = run_id
        self.spec = spec
        self.created = created
        self.items: list[Item] = []
        self.entries: list[Entry] = []
        self.pending = Entry()
        self.usage = Usage()
        self.seconds = 0.0
        self.known_cost = 0.0
        self._priced_calls = 0
        super().__init__(events)

    def add(self, event: Event) -> None:
        """Folds the next event into the state, and adds what a reader sees of it to `items`."""
        written = self._written_by_tool  # read now, as a tool's result clears it
        if self.judged and not isinstance(event, log.Judged):  # the verdicts stay where the run stood
            self.items.append(self.judged)
        super().add(event)
        match event:
            case Call():
                self._add_call(event)
            case log.Rejected():
                self.pending.rejected[event.call] = event
            case log.Choice():
                self.pending.choice = event
            case Message():
                self.pending.message, self.pending.number = event, len(self.entries) + 1
                self.entries.append(self.pending)
                self._close_entry(event.speaker)
            case log.Passed():
                self._close_entry(event.speaker)
                self.items.append(event)
            case log.Casting():
                self.spec = with_casting(self.spec, event)
                self._close_entry()
                self.items.append(event)
            case Halted(reason="waiting"):
                pass
            case ToolResult(details={"called_by": _}):  # the bot's call stays with its message
                self.items.append(event)
            case ToolResult():
                self._close_entry()
                self.items += [event, *written.values()]
            case log.Checked() | log.Required() | log.Verdict() | Ended() | Halted():
                self._close_entry()
                self.items.append(event)
            case log.Note(to=[_, *_]) | log.Notice() | log.Takeover() | log.FileWritten(tool=""):
                self.items.append(event)

    def _add_call(self, call: Call) -> None:
        """Files a call under the message that is being made, and adds it to the run's totals."""
        self.pending.calls.append(call)
        self.usage += call.usage
        # Drafts are written at the same time, so only the first counts towards the clock.
        self.seconds += 0 if call.slot else call.seconds
        self.known_cost += call.cost or 0
        # `cost` compares this count with that of the whole calls, so one that was broken off is left out.
        if call.is_complete and call.cost is not None:
            self._priced_calls += 1

    def _close_entry(self, speaker: str = "") -> None:
        """Moves the pending entry to `items`. In a scene, other seats' calls wait for their own messages."""
        is_turn_in_scene = speaker and self.spec.pattern == "scene"
        other_seats = self.spec.seats.keys() - {speaker} if is_turn_in_scene else set()
        entry = self.pending
        self.pending = Entry([call for call in entry.calls if call.speaker in other_seats])
        entry.calls = [call for call in entry.calls if call.speaker not in other_seats]
        if entry.calls or entry.message:
            self.items.append(entry)

    def with_notes(self, sent: Iterable[Event]) -> "Transcript":
        """Returns a copy to export, with the notes in `sent` put before its open question or ending."""
        notes = [event for event in sent if isinstance(event, log.Note)]
        if not notes:
            return self
        closing = self.question or self.ending
        start = closing.seq if closing else len(self.events)
        tail = [event.but(seq=seq) for seq, event in enumerate([*notes, *self.events[start:]], start)]
        return Transcript(self.id, self.spec, [*self.events[:start], *tail], self.created)

    @property
    def last_message_seq(self) -> int:
        return self.history[-1].message.seq if self.history else -1

    @property
    def tool_calls(self) -> list[ToolResult]:
        return [item for item in self.items if isinstance(item, ToolResult)]

    @property
    def stop_reason(self) -> StopReason | None:
        return self.ending.reason if self.ending else None

    @property
    def result(self) -> str | None:
        return self.ending.result if isinstance(self.ending, Ended) else None

    @property
    def written_result(self) -> str | None:
        """The result, or None if it is only a role-play's instructions and solutions joined together."""
        is_written_up = any(message.speaker == "summarizer" for message in self.messages)
        is_joined = self.spec.pattern == "role_play" and not (self.requirements or is_written_up)
        return None if is_joined else self.result

    @property
    def checks(self) -> list[log.Check]:
        """The ending's checks or, if there are none, the progress on each requirement."""
        if isinstance(self.ending, Ended) and self.ending.checks:
            return self.ending.checks
        return self.progress

    @property
    def grades(self) -> list[log.Check]:
        return [grade.final for grade in self.judged.grades] if self.judged else []

    @property
    def citations(self) -> list[log.Citation]:
        return list(dict.fromkeys(citation for check in self.checks for citation in check.citations))

    @property
    def cost(self) -> float | None:
        """In US dollars; None unless every call had a known price."""
        are_all_priced = self.complete_calls > 0 and self._priced_calls == self.complete_calls
        return self.known_cost if are_all_priced else None
