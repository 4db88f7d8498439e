"""A run's state: plain data, folded from its events. A pattern takes its next turn from this alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from camel_core.log import events as log
from camel_core.log.events import Answer, Call, Checklist, Ended, Event, Halted, Message, Question, ToolResult
from camel_core.log.result import result_of


@dataclass
class Work:
    """The calls and tool results that lead up to the next message. They are kept across an ending."""

    # Whole replies that no guard has rejected.
    calls: list[Call] = field(default_factory=list)
    # The results of those replies' tool calls, and how many of them came before the last ending.
    results: list[ToolResult] = field(default_factory=list)
    results_before_ending: int = 0
    choice: log.Choice | None = None


@dataclass
class Turn:
    """A message, with what led to it and what came of it before the next one."""

    message: Message
    work: Work
    notes: list[str]
    plan: Checklist | None
    outcomes: list[Event] = field(default_factory=list)


class State:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = []
        self.history: list[Turn] = []
        # Every turn that was taken, with or without a message.
        self.moves: list[Message | log.Passed] = []
        self.moves_before_ending = 0
        self.work = Work()
        # The logged steps of the unfinished turn, which are all that is ever replayed.
        self.steps: list[Event] = []
        self.turns = 0
        self.complete_calls = 0
        self.checklist: Checklist | None = None
        # By speaker, until that speaker's next message. The person's own next message is under "human".
        self.notes: dict[str, list[str]] = {}
        self.taken_over: set[str] = set()
        self.profiles: dict[str, log.ProfileUsed] = {}
        self.question: Question | None = None
        # What the person has decided, until it has been acted on.
        self.answered: tuple[Question, Answer] | None = None
        self.pick: int | None = None
        # In a scene: whom its latest question was put to, and the try that the coach compares it with.
        self.asked: log.Asked | None = None
        self.earlier_try: log.EarlierTry | None = None
        self.running_tool: log.ToolStart | None = None
        self.requirements: list[log.Requirement] = []
        self.assumptions: list[str] = []
        # The latest for each requirement, by its position.
        self.verdicts: dict[int, log.Verdict] = {}
        # Every version of each file that the agents made, by its path.
        self.versions: dict[str, list[log.FileWritten]] = {}
        self._written_by_tool: dict[str, log.FileWritten] = {}
        # Both are cleared by the next event.
        self.ending: Ended | Halted | None = None
        self.judged: log.Judged | None = None
        # The latest verdicts, even if the run has gone on since.
        self.last_judged: log.Judged | None = None
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        """Folds the next event into the state."""
        self.events.append(event)
        if isinstance(event, log.Judged):
            self.judged = self.last_judged = event
            return
        self.ending = event if isinstance(event, Ended | Halted) else None
        self.judged = None
        match event:
            case Call(is_complete=True):
                self.complete_calls += 1
                self.work.calls.append(event)
                self.steps.append(event)
            case log.Rejected():
                self.work.calls = [call for call in self.work.calls if call.seq != event.call]
                self.steps.append(event)
            case log.TooLong() | Question():
                self.steps.append(event)
            case log.Choice():
                self.work.choice = event
            case Answer() if self.question:
                self.answered = self.question, event
            case log.ToolStart():
                self.running_tool, self._written_by_tool = event, {}
            case ToolResult():
                self._add_result(event)
            case Message():
                self.history.append(Turn(event, self.work, self.notes.pop(event.speaker, []), self.checklist))
                self._add_move(event)
            case log.Passed():
                self._add_move(event)
            case log.Asked():
                self.asked = event
            case log.EarlierTry():
                self.earlier_try = event
            case log.Casting():
                self._finish_turn()
                self.work = Work()
            case Checklist() | log.Checked() | log.Limit() | Ended():
                self._add_outcome(event)
                self._finish_turn()
            case log.Required():
                self._add_requirements(event)
                self._add_outcome(event)
                self._finish_turn()
            case log.Verdict():
                self.verdicts[event.item], self.work = event, Work()
                self._add_outcome(event)
                self._finish_turn()
            case log.FileWritten() if event.tool:
                self._written_by_tool[event.path] = event
            case log.FileWritten():
                self.versions.setdefault(event.path, []).append(event)
            case log.Note():
                for speaker in event.to or ["human"]:
                    self.notes.setdefault(speaker, []).append(event.text)
            case log.Takeover():
                if event.taken:
                    self.taken_over.add(event.speaker)
                else:
                    self.taken_over.discard(event.speaker)
                self.answered = None
            case log.Pick():
                self.pick = event.version
            case log.ProfileUsed():
                self.profiles[event.speaker] = event
        if not isinstance(event, Halted | log.Notice | log.Resumed | log.ProfileUsed):
            self.question = event if isinstance(event, Question) else None

    def _add_move(self, move: Message | log.Passed) -> None:
        self.moves.append(move)
        self.work, self.turns = Work(), max(self.turns, move.turn)
        self._finish_turn()

    def _add_requirements(self, required: log.Required) -> None:
        """Extends the checklist and its assumptions, and reopens or drops the lines that were revised."""
        self.requirements += required.items
        kept = [text for text in self.assumptions if text not in required.corrected]
        self.assumptions = list(dict.fromkeys(kept + required.assumptions))
        for position, requirement in required.revised.items():
            self.requirements[position] = requirement
            if requirement.kind == "withdrawn":
                self.verdicts.pop(position, None)
                self.versions.pop(requirement.path, None)
            elif position in self.verdicts:
                self.verdicts[position] = self.verdicts[position].but(settled=False)

    def _add_result(self, result: ToolResult) -> None:
        """Takes in a tool's result and the files that it wrote.

        A model asked for the tool if `result.call` has the number of that model's reply. Otherwise the
        pattern ran it, as a step of a turn or as a role's action, which is a whole turn.
        """
        for path, written in self._written_by_tool.items():
            self.versions.setdefault(path, []).append(written)
        self.running_tool, self._written_by_tool = None, {}
        self.answered = None  # the person's approval held for this call alone
        if result.call is not None:
            self.work.results.append(result)
            # The steps since that reply are done with, and must not be replayed when the run resumes.
            self.steps = [step for step in self.steps if step.seq < result.call]
            return
        self._add_outcome(result)
        self.steps.append(result)
        if result.action:
            self._finish_turn()

    def _add_outcome(self, event: Event) -> None:
        """Records an event as an outcome of the latest message. An ending also notes how far the run got."""
        if self.history:
            self.history[-1].outcomes.append(event)
        if isinstance(event, Checklist):
            self.checklist = event
        if isinstance(event, Ended):
            self.pick, self.work.results_before_ending = None, len(self.work.results)
            self.moves_before_ending = len(self.moves)

    def _finish_turn(self) -> None:
        self.steps, self.answered, self.running_tool = [], None, None

    @property
    def messages(self) -> list[Message]:
        return [turn.message for turn in self.history]

    @property
    def files(self) -> dict[str, str]:
        return {path: versions[-1].text for path, versions in self.versions.items()}

    @property
    def positions_in_force(self) -> list[int]:
        """The positions of the requirements that have not been withdrawn."""
        return [index for index, item in enumerate(self.requirements) if item.kind != "withdrawn"]

    @property
    def progress(self) -> list[log.Check]:
        """A check for each requirement that is not withdrawn. One not yet worked on has an empty source."""
        not_begun = log.Check(source="", passed=None, lines=["It has not been worked on."])
        return [
            self.verdicts[at].check if at in self.verdicts else not_begun.but(text=self.requirements[at].text)
            for at in self.positions_in_force
        ]

    @property
    def result_so_far(self) -> str:
        return result_of(self.verdicts, self.files)

    @property
    def is_decided(self) -> bool:
        """Whether the next message is settled, by a critic's choice or the person's answer."""
        if self.work.choice:
            return True
        if not self.answered:
            return False
        question, _ = self.answered
        return question.text is not None  # it let the person write, and not only pick an option
