"""A task queue (after BabyAGI): create subtasks, rank them, solve the first, and go round again."""

from camel_core.cast.agent import CAMELAgent
from camel_core.cast.prompts import Prompts
from camel_core.cast.speaking import insist
from camel_core.cast.steps import Inspect, Listen, Pattern, Steps, at_limit
from camel_core.log.events import Checklist, Ended, Message, Note, Traits
from camel_core.log.specs import QueueSpec
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import list_of, ranking_of
from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.likeness import overlap, same
from camel_core.replies.guards.result import GuardResult
from camel_core.replies.lists import list_items, numbered
from camel_core.text import plural, shorten

MAX_QUEUED = 8


def run(spec: QueueSpec, prompts: Prompts) -> Pattern:
    traits: Traits = yield Inspect("planner")
    work = Work(spec, prompts, traits.small)
    while True:
        if (yield from at_limit(len(work.results), spec.turns)):
            detail = (
                f"The run stopped after {plural(len(work.results), 'subtask')}, with "
                f"{len(work.queue)} still queued."
            )
            yield Ended(reason="turn_limit", detail=detail, result=work.result)
            continue
        yield from work.listen()
        if (yield from work.create()) and len(work.queue) > 1:
            yield from work.rank()
        yield work.checklist
        if not work.queue:
            detail = "The queue is empty, and the planner has nothing to add."
            yield Ended(
                reason="done", detail=detail, result=work.result, unproven=traits.small or not work.results
            )
            continue
        yield from work.solve_first()
        yield work.checklist


class Work:
    def __init__(self, spec: QueueSpec, prompts: Prompts, small: bool) -> None:
        self.spec = spec
        self.prompts = prompts
        self.small = small
        self.queue: list[str] = []
        self.results: dict[str, str] = {}
        self._notes: dict[str, list[str]] = {"user": [], "assistant": []}
        self._guards = InstructionGuards(translated=bool(spec.language))
        self._solver = self._agent("assistant", spec.assistant)

    @property
    def checklist(self) -> Checklist:
        return Checklist(title="Queue", items=[*self.results, *self.queue], done=len(self.results))

    @property
    def result(self) -> str | None:
        return "\n\n".join(f"**{subtask}**\n{result}" for subtask, result in self.results.items()) or None

    def _agent(self, speaker: str, role: str, examples: str = "") -> CAMELAgent:
        spec, prompts = self.spec, self.prompts
        system = prompts.system(
            prompts(f"queue/{speaker}", assistant_role=spec.assistant, user_role=spec.user, task=spec.task)
        )
        return CAMELAgent(
            system, speaker=speaker, role=role, examples=prompts.examples(examples) if examples else ()
        )

    def _with_notes(self, request: str, to: str) -> str:
        return "\n\n".join([request, *(self.prompts("common/note", note=note) for note in self._notes[to])])

    def listen(self) -> Steps[None]:
        for note in (yield Listen()):
            for speaker in self._notes.keys() & note.to if isinstance(note, Note) else ():
                self._notes[speaker].append(note.text)

    def create(self) -> Steps[bool]:
        """Whether anything was added."""
        if len(self.queue) >= MAX_QUEUED:
            return False
        known = [*self.results, *self.queue]
        # A small model never says that nothing is left, so it adds one subtask, until that is a repeat.
        count = 1 if known else 3
        request = self.prompts(
            "guided/planner", task=self.spec.task, count=count, assistant_role=self.spec.assistant
        )
        if self.small and known:
            request += "\n" + self.prompts("role_play/planner_more", steps=numbered(known))
        elif not self.small:
            done = "\n".join(
                f"- {subtask} Result: {shorten(result, 300)}" for subtask, result in self.results.items()
            )
            request = self.prompts("queue/create", done=done or "none", queue=numbered(self.queue) or "none")
        agent = self._agent("planner", "Task creator", "guided/planner_examples" if self.small else "")
        sampling = list_of(count, self.prompts) if self.small else Sampling(temperature=0.2)
        speech = yield from insist(agent, self._with_notes(request, "user"), self.prompts, sampling)
        message: Message = yield speech.message(agent, heading="New subtasks")
        for subtask in list_items(message.text, plain_lines=not known):
            if not any(same(subtask, other) for other in [*self.results, *self.queue]):
                self.queue.append(subtask)
        return len(self.results) + len(self.queue) > len(known)

    def rank(self) -> Steps[None]:
        """The ranker can only reorder: what it leaves out or rewords stays in the queue."""
        agent = self._agent("ranker", "Ranker")
        request = self.prompts("queue/rank", queue="\n".join(f"- {subtask}" for subtask in self.queue))
        speech = yield from insist(agent, request, self.prompts, ranking_of(self.queue))
        message: Message = yield speech.message(agent, heading="Ranking")
        nearest = [
            max(self.queue, key=lambda subtask, line=line: (same(subtask, line), overlap(subtask, line)))  # type: ignore[misc]
            for line in list_items(message.text)
        ]
        self.queue = list(dict.fromkeys(nearest + self.queue))

    def solve_first(self) -> Steps[None]:
        yield from self.listen()
        subtask = self.queue.pop(0)
        self._guards.accept("user", subtask)
        request = self._with_notes(subtask, "assistant")
        sampling = Sampling(0.2, fresh=self.small, wrap_up_after=130 if self.small else None)

        def read(text: str) -> GuardResult:
            return self._guards.read("assistant", text)

        speech = yield from insist(
            self._solver, request, self.prompts, sampling, read, retry_cut=not self.small
        )
        message: Message = yield speech.message(
            self._solver, heading=shorten(subtask, 120), turn=len(self.results) + 1
        )
        self._solver.remember(request, message.text)
        self._guards.accept("assistant", message.text)
        self.results[subtask], self._notes["assistant"] = message.text, []
