"""A task queue (after BabyAGI): create subtasks, rank them, solve the first, and go round again."""

from functools import partial

from pydantic import BaseModel

from camel_core.cast.agent import agent_from
from camel_core.cast.files import keep_last_files
from camel_core.cast.prompts import prompts_for
from camel_core.cast.speaking import speak, structured_reply
from camel_core.cast.steps import Steps
from camel_core.cast.window import check_room
from camel_core.log.events import Checklist, Ended, Event, Limit, Message, Notice
from camel_core.log.specs import QueueSpec
from camel_core.log.state import State, Turn
from camel_core.models.connection import Sampling
from camel_core.patterns.listing import ITEM_TOKENS, items_in, new_items
from camel_core.replies.guards.dialogue import InstructionGuards
from camel_core.replies.guards.likeness import same
from camel_core.replies.lists import numbered
from camel_core.text import plural, shorten

MAX_QUEUED = 8
SAMPLING = Sampling(temperature=0.2)


class Ranking(BaseModel):
    """The subtasks' numbers, with the one to do next first."""

    order: list[int]


def next_turn(spec: QueueSpec, state: State) -> Steps[Event]:
    """Takes the next step of the cycle: new subtasks, their ranking, the updated queue, or a solution."""
    queue = Queue(spec, state)
    if not state.history:
        yield from queue.check_room()
    else:
        last = state.history[-1]
        yield from keep_last_files(state, "assistant")
        if not any(isinstance(outcome, Checklist) for outcome in last.outcomes):
            return (yield from queue.update_after(last))
        is_planned = last.message.speaker != "assistant"
        if is_planned and queue.waiting:
            return (yield from queue.solve_first())
        if is_planned and not isinstance(last.outcomes[-1], Ended):
            detail = "The queue is empty, and the planner has nothing to add. Nothing has checked the work."
            return Ended(reason="done", detail=detail, result=queue.result, unproven=True)
    # A note from the person gets an answer even past the turn limit.
    if len(queue.done) >= spec.turns and not state.notes.get("assistant"):
        yield Limit(turns=len(queue.done))
        solved = plural(len(queue.done), "subtask")
        detail = f"The run stopped after {solved}, with {len(queue.waiting)} still queued."
        return Ended(reason="turn_limit", detail=detail, result=queue.result)
    if len(queue.waiting) < MAX_QUEUED:
        return (yield from queue.create_subtasks())
    return (yield from queue.solve_first())


class Queue:
    """The subtasks that are `done` and `waiting`, as the log has them."""

    def __init__(self, spec: QueueSpec, state: State) -> None:
        self.spec = spec
        self.state = state
        self.prompts = prompts_for(spec)
        checklist = state.checklist or Checklist(title="Queue", items=[])
        self.done = checklist.items[: checklist.done]
        self.waiting = checklist.items[checklist.done :]
        solutions = [turn for turn in state.history if turn.message.speaker == "assistant"]
        self.solved = list(zip(self.done, solutions, strict=False))

    @property
    def result(self) -> str | None:
        return "\n\n".join(f"**{subtask}**\n{turn.message.text}" for subtask, turn in self.solved) or None

    def check_room(self) -> Steps[None]:
        """Refuses a task that is too long for any of the three agents' models."""
        roles = {"planner": "Task creator", "ranker": "Ranker", "assistant": self.spec.assistant}
        agents = [
            agent_from(self.prompts, f"queue/{speaker}", speaker, role) for speaker, role in roles.items()
        ]
        yield from check_room([agent.ask("") for agent in agents], self.prompts, 2 * ITEM_TOKENS)

    def create_subtasks(self) -> Steps[Message]:
        """Asks the planner for new subtasks, given the results so far."""
        prompts = self.prompts
        done = "\n".join(f"- {task} Result: {shorten(turn.message.text, 300)}" for task, turn in self.solved)
        request = prompts("queue/create", done=done or "none", queue=numbered(self.waiting) or "none")
        # Notes to the AI user go to the planner. The user never speaks here, so they are never cleared.
        request = prompts.with_notes(request, self.state.notes.get("user", []))
        agent = agent_from(prompts, "queue/planner", "planner", "Task creator")
        return (yield from speak(agent, request, prompts, SAMPLING)).message(heading="New subtasks")

    def update_after(self, last: Turn) -> Steps[Event]:
        """Returns the queue as updated by the last message or, if that added subtasks, their ranking."""
        known = self.done + self.waiting
        if last.message.speaker == "assistant":
            return Checklist(title="Queue", items=known, done=len(self.done) + 1)
        proposal = next(turn for turn in reversed(self.state.history) if turn.message.speaker == "planner")
        # Later on, a line with no number may only say that there is nothing to add.
        added = new_items(proposal, known, plain_lines=not known)
        waiting = self.waiting + added
        if last is not proposal:  # it is the ranker's
            waiting = _in_ranked_order(waiting, last)
        # The order of a list that the person has edited is their ranking.
        elif added and len(waiting) > 1 and not last.message.by_person:
            if ranking := (yield from self.rank(waiting)):
                return ranking
            yield Notice(text="The ranker gave no readable order, so the subtasks stay as they were listed.")
        return Checklist(title="Queue", items=self.done + waiting, done=len(self.done))

    def rank(self, waiting: list[str]) -> Steps[Message | None]:
        """Asks for an order by number. The message spells the subtasks out, so that a person can edit it."""
        request = self.prompts("queue/rank", queue=numbered(waiting))
        agent = agent_from(self.prompts, "queue/ranker", "ranker", "Ranker")
        ranking, drafts = yield from structured_reply(agent, request, self.prompts, Ranking)
        numbers = dict.fromkeys(ranking.order if ranking else [])
        ranked = [waiting[number - 1] for number in numbers if 1 <= number <= len(waiting)]
        return drafts.message(numbered(ranked), heading="Ranking") if ranked else None

    def solve_first(self) -> Steps[Message]:
        """Has the assistant solve the first waiting subtask, with the earlier ones in its memory."""
        solver = agent_from(self.prompts, "queue/assistant", "assistant", self.spec.assistant)
        subtask = self.waiting[0]
        guards = InstructionGuards(translated=bool(self.spec.language))
        for earlier, turn in self.solved:
            solver.remember(self.prompts.with_notes(earlier, turn.notes), turn.message.text)
            guards.accept("user", earlier)
            guards.accept("assistant", turn.message.text, turn.message.flags)
        guards.accept("user", subtask)
        request = self.prompts.with_notes(subtask, self.state.notes.get("assistant", []))
        drafts = yield from speak(solver, request, self.prompts, SAMPLING, partial(guards.read, "assistant"))
        return drafts.message(heading=shorten(subtask, 120), turn=len(self.done) + 1)


def _in_ranked_order(waiting: list[str], ranking: Turn) -> list[str]:
    """Returns the subtasks that a ranking names, then those it leaves out. Only the person can add one."""
    ranked, unranked = [], list(waiting)
    for item in items_in(ranking):
        subtask = next((subtask for subtask in unranked if same(subtask, item.text)), None)
        if subtask:
            unranked.remove(subtask)
            ranked.append(subtask)
        elif item.by_person:
            ranked.append(item.text)
    return ranked + unranked
