"""Fits a request into a model's window. The system prompt and the task always stay."""

from collections.abc import Callable
from dataclasses import dataclass

from langchain_core.messages import BaseMessage, HumanMessage

from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.errors import StudioError
from camel_core.text import shorten

Counter = Callable[[str], int]

TOKENS_AROUND_A_MESSAGE = 6
LEAST_ROOM = 48


@dataclass(frozen=True)
class Fitted:
    messages: list[BaseMessage]
    tokens: int
    left_out: int = 0
    shortened: bool = False


def size_of(message: BaseMessage, count: Counter) -> int:
    calls = message.type == "ai" and getattr(message, "tool_calls", None)
    return count(str(message.text)) + (count(str(calls)) if calls else 0) + TOKENS_AROUND_A_MESSAGE


def fit(ask: Request, budget: int, count: Counter, prompts: Prompts) -> Fitted:
    head = [message for message in ask.messages[:1] if message.type == "system"]
    turns = ask.messages[len(head) :]
    fixed = sum(size_of(message, count) for message in head)
    sizes = [size_of(message, count) for message in turns]
    room = budget - fixed
    if sum(sizes) <= room:
        return Fitted(ask.messages, fixed + sum(sizes))
    needed = count(ask.task) + LEAST_ROOM
    if room < needed:
        raise StudioError(
            f"The task and its prompt take about {fixed + needed:,} tokens, and the model's "
            "window has room for "
            f"{budget:,} beside the reply. Shorten the task, or choose a model with a larger window."
        )
    recap_room = room // 5
    start = _first_kept(turns, sizes, room, room - recap_room - count(ask.task))
    kept = turns[start:]
    if start:
        recap = _recap(turns[:start], ask, recap_room, count, prompts)
        kept[0] = HumanMessage(f"{recap}\n\n{kept[0].text}")
    kept, shortened = _shorten(kept, room, count)
    return Fitted(head + kept, fixed + sum(size_of(message, count) for message in kept), start, shortened)


def _first_kept(turns: list[BaseMessage], sizes: list[int], room: int, room_after_recap: int) -> int:
    """Goes through the history as it grew, halving it whenever it was full.

    The answer then stays the same for many turns in a row, which keeps prefix caches useful.
    """
    start = held = 0
    for index, message in enumerate(turns):
        held += sizes[index]
        if message.type != "ai" and held > (room_after_recap if start else room):
            for next_start in range(start + 1, index + 1):
                if turns[next_start].type == "human" and held > room_after_recap // 2:
                    held -= sum(sizes[start:next_start])
                    start = next_start
    return start


def _recap(gone: list[BaseMessage], ask: Request, room: int, count: Counter, prompts: Prompts) -> str:
    said = [
        str(message.text).removeprefix("Instruction:")
        for message in gone[ask.examples :]
        if message.type == ask.recap_of
    ]
    room -= count(prompts("common/recap", count=len(said), lines=""))
    lines: list[str] = []
    for text in reversed(said):
        line = "- " + shorten(text.strip().partition("\n")[0], 100)
        room -= count(line) + 1
        if room < 0:
            break
        lines.insert(0, line)
    recap = prompts("common/recap", count=len(said), lines="\n".join(lines))
    task_is_gone = ask.task and any(ask.task in message.text for message in gone)
    return f"{ask.task}\n\n{recap}" if task_is_gone else recap


def _shorten(kept: list[BaseMessage], room: int, count: Counter) -> tuple[list[BaseMessage], bool]:
    """A last resort for messages larger than the window: the longest loses its middle."""
    shortened = False
    while (excess := sum(sizes := [size_of(message, count) for message in kept]) - room) > 0:
        index = max(range(len(kept)), key=lambda at: len(kept[at].text))
        text = str(kept[index].text)
        if len(text) < 40:
            raise StudioError(
                "The model's window is too small for this conversation. Choose a model with a larger one."
            )
        half = int(len(text) * max(0.2, 0.9 - excess / sizes[index]) / 2)
        kept[index] = kept[index].model_copy(update={"content": f"{text[:half]} […] {text[-half:]}"})
        shortened = True
    return kept, shortened
