"""Pairs of a better and a worse reply, in the shapes that trainers read."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from camel_core.batches.datasets.camel_records import specified_task
from camel_core.batches.datasets.examples import Conversation, Said, messages, with_system
from camel_core.batches.datasets.packing import Entry
from camel_core.store.batches import Batch
from camel_core.store.outcomes import Outcome, outcomes_of
from camel_core.store.selection import CUT_SHORT


class Pair(NamedTuple):
    """`said` starts and ends with the user."""

    system: str
    said: Said
    chosen: str
    rejected: str

    @property
    def prompt(self) -> list[dict[str, str]]:
        return messages(with_system(self.system, self.said))

    @property
    def text(self) -> str:
        return "\n".join([self.said[-1][1], self.chosen, self.rejected])


def _reply(text: str) -> list[dict[str, str]]:
    return messages([("assistant", text)])


SHAPES: dict[str, Callable[[Pair], Entry]] = {
    "preference": lambda pair: {
        "system": pair.system,
        "prompt": pair.said[-1][1],
        "chosen": pair.chosen,
        "rejected": pair.rejected,
    },
    "trl-preference": lambda pair: {
        "prompt": pair.prompt,
        "chosen": _reply(pair.chosen),
        "rejected": _reply(pair.rejected),
    },
    "openai-preference": lambda pair: {
        "input": {"messages": pair.prompt},
        "preferred_output": _reply(pair.chosen),
        "non_preferred_output": _reply(pair.rejected),
    },
}


def critics_pairs(talk: Conversation) -> Iterator[Pair]:
    """The picked draft against each of the others. Where the critic was unreadable, nothing was preferred."""
    earlier: Said = []
    for entry in talk.run.entries:
        message, choice = entry.message, entry.choice
        if not message or message.speaker not in ("user", "assistant"):
            continue
        if choice and not choice.fallback:
            said = _as_heard_by(message.speaker, earlier, specified_task(talk.run))
            drafts = [talk.words(draft, message.speaker) for draft in choice.drafts]
            system, chosen = talk.system(message.speaker), drafts[choice.picked]
            yield from (Pair(system, said, chosen, draft) for draft in drafts if draft != chosen)
        earlier.append((message.speaker, talk.words(message.text, message.speaker)))


def _as_heard_by(speaker: str, earlier: Said, task: str) -> Said:
    """Whoever is trained is the assistant. The task is what it hears where nobody else has spoken."""
    said: Said = []
    for who, text in [*earlier, (speaker, "")]:
        if who == speaker and (not said or said[-1][0] == "assistant"):
            said.append(("user", task))
        said.append(("assistant" if who == speaker else "user", text))
    return said[:-1]


def worse_repeats(batch: Batch) -> dict[str, str]:
    """For the best repeat of each row and arm, the worst one, by their runs. Only checked scores count."""
    repeats: dict[tuple[int, int], list[Outcome]] = defaultdict(list)
    for one in outcomes_of(batch) if batch.experiment.repeats > 1 else ():
        if one.marks and one.stop_reason not in (None, *CUT_SHORT):
            place = batch.place(one.number)
            repeats[place.row, place.arm].append(one)

    def at_most(one: Outcome) -> float:
        return sum(mark.passed is not False for mark in one.marks) / len(one.marks)

    ends = ((max(some, key=lambda one: one.score or 0), min(some, key=at_most)) for some in repeats.values())
    return {best.run: worst.run for best, worst in ends if (best.score or 0) > at_most(worst)}


def pair_of_repeats(better: Conversation, worse: Conversation) -> Iterator[Pair]:
    """Their turns differ from the first, so the prompt is the task, and the reply all that answered it."""
    chosen, rejected = map(_answer, (better, worse))
    if chosen and rejected and chosen != rejected:
        yield Pair("", [("user", better.run.spec.task)], chosen, rejected)


def _answer(talk: Conversation) -> str:
    result = talk.run.own_result if talk.run.spec.pattern != "scene" else None
    return talk.unpathed(result or "\n\n".join(talk.labels.solution(answer.text) for _, answer in talk.turns))
