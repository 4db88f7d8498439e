"""Pairs of a better and a worse reply, in the shapes that trainers read."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from camel_core.batches.datasets.camel_records import specified_task
from camel_core.batches.datasets.examples import Chat, Conversation, openai_messages
from camel_core.batches.datasets.packing import Entry
from camel_core.store.batches import Batch
from camel_core.store.outcomes import Outcome, outcomes_of
from camel_core.store.selection import CUT_SHORT


class Pair(NamedTuple):
    """Two replies to one chat, which starts and ends with the user."""

    system: str
    chat: Chat
    chosen: str
    rejected: str

    @property
    def prompt(self) -> list[dict[str, str]]:
        return openai_messages(self.chat, self.system)

    @property
    def last_request(self) -> str:
        return self.chat[-1][1]

    @property
    def text(self) -> str:
        return "\n".join([self.last_request, self.chosen, self.rejected])


def _reply(text: str) -> list[dict[str, str]]:
    return openai_messages([("assistant", text)])


SHAPES: dict[str, Callable[[Pair], Entry]] = {
    "preference": lambda pair: {
        "system": pair.system,
        "prompt": pair.last_request,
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


def critics_pairs(conversation: Conversation) -> Iterator[Pair]:
    """Pairs each draft that a critic picked with each of the others, unless its verdict was unreadable."""
    earlier: Chat = []
    for entry in conversation.run.entries:
        message, choice = entry.message, entry.choice
        if not message or message.speaker not in ("user", "assistant"):
            continue
        speaker = message.speaker
        if choice and not choice.fallback:
            chat = _from_the_side_of(speaker, earlier, specified_task(conversation.run))
            system = conversation.system_prompt(speaker)
            drafts = [conversation.export_text(draft, speaker) for draft in choice.drafts]
            chosen = drafts[choice.picked]
            yield from (Pair(system, chat, chosen, draft) for draft in drafts if draft != chosen)
        earlier.append((speaker, conversation.export_text(message.text, speaker)))


def _from_the_side_of(speaker: str, earlier: Chat, task: str) -> Chat:
    """Returns a chat with `speaker` as the assistant. Where no request precedes its turn, the task does."""
    chat: Chat = []

    def ensure_a_request() -> None:
        if not chat or chat[-1][0] == "assistant":
            chat.append(("user", task))

    for author, text in earlier:
        if author == speaker:
            ensure_a_request()
        chat.append(("assistant" if author == speaker else "user", text))
    ensure_a_request()
    return chat


def worse_repeats(batch: Batch) -> dict[str, str]:
    """Maps the run id of each row's best repeat to that of its worst, within each arm.

    A row is left out unless the worst would score lower even with all its unchecked checks met.
    """
    if batch.experiment.repeats == 1:
        return {}
    groups: dict[tuple[int, int], list[Outcome]] = defaultdict(list)
    for outcome in outcomes_of(batch):
        if outcome.marks and outcome.stop_reason not in (None, *CUT_SHORT):
            place = batch.place(outcome.number)
            groups[place.row, place.arm].append(outcome)
    worse_runs = {}
    for repeats in groups.values():
        best = max(repeats, key=lambda outcome: outcome.score or 0)
        worst = min(repeats, key=_highest_possible_score)
        if (best.score or 0) > _highest_possible_score(worst):
            worse_runs[best.run] = worst.run
    return worse_runs


def _highest_possible_score(outcome: Outcome) -> float:
    """Returns the score that a conversation would have if all its unchecked checks were met."""
    return sum(mark.passed is not False for mark in outcome.marks) / len(outcome.marks)


def pair_of_repeats(better: Conversation, worse: Conversation) -> Iterator[Pair]:
    """Pairs two repeats' whole answers. The prompt is the task alone, since that is all that they share."""
    chosen, rejected = map(_answer, (better, worse))
    if chosen and rejected and chosen != rejected:
        yield Pair("", [("user", better.run.spec.task)], chosen, rejected)


def _answer(conversation: Conversation) -> str:
    """Returns a run's own result, or else all its solutions. A scene's result is only a comment on it."""
    run = conversation.run
    if run.written_result and run.spec.pattern != "scene":
        return conversation.without_paths(run.written_result)
    solutions = [conversation.labels.solution(answer.text) for _, answer in conversation.turns]
    return conversation.without_paths("\n\n".join(solutions))
