"""Fits a request into a model's window. The system prompt and the task always stay."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from langchain_core.messages import BaseMessage, HumanMessage

from camel_core.cast.prompts import Prompts
from camel_core.cast.request import Request
from camel_core.cast.steps import GetProfile, Steps
from camel_core.errors import StudioError
from camel_core.models.connection import Sampling
from camel_core.models.profile import Profile
from camel_core.text import shorten

Counter = Callable[[str], int]

TOKENS_AROUND_A_MESSAGE = 6
LEAST_ROOM = 48
# In characters. What is shorter than this beside a task says what to do with it, and is not cut.
LONGEST_INSTRUCTION = 600
# Where LangChain keeps the thoughts that go back to a model beside its tool calls.
_THOUGHTS = "reasoning_content"


@dataclass(frozen=True)
class Fitted:
    messages: list[BaseMessage]
    tokens: int
    left_out: int = 0
    shortened: bool = False


def size_of(message: BaseMessage, count: Counter) -> int:
    """Counts a message's tokens, with its tool calls and the thoughts that go with them."""
    tokens = count(str(message.text)) + TOKENS_AROUND_A_MESSAGE
    if message.type == "ai" and (calls := getattr(message, "tool_calls", None)):
        tokens += count(f"{calls}{message.additional_kwargs.get(_THOUGHTS, '')}")
    return tokens


def reply_cap(request: Request, profile: Profile) -> int | None:
    """Returns the most tokens that the reply may have, whatever the window."""
    thinking_cap = request.thinking_cap if profile.thinks else None
    wanted = thinking_cap or request.sampling.max_tokens
    return min(filter(None, [wanted, profile.max_reply]), default=None)


def kept_for_reply(sampling: Sampling, profile: Profile) -> int:
    """Returns the tokens reserved for the reply: its cap, but at most a quarter of the window."""
    return min(filter(None, [sampling.max_tokens, profile.max_reply, (profile.window or 0) // 4]))


def room_for(sampling: Sampling, profile: Profile, count: Counter) -> int:
    """Returns how many tokens of the window the messages may take."""
    extras = [str(sampling.tools or ""), sampling.prefill if profile.prefill else ""]
    return (profile.window or 0) - kept_for_reply(sampling, profile) - sum(map(count, filter(None, extras)))


def check_room(requests: Iterable[Request], prompts: Prompts, spare: int = 0) -> Steps[None]:
    """Raises StudioError if a request cannot fit its speaker's window, so that no call is wasted first.

    `spare` tokens are kept free for what will be added to the task, such as a plan.
    """
    for request in requests:
        profile: Profile = yield GetProfile(request.speaker)
        if profile.window:
            fit(request, room_for(request.sampling, profile, profile.count) - spare, profile.count, prompts)


def fit(request: Request, budget: int, count: Counter, prompts: Prompts) -> Fitted:
    """Fits the messages into `budget` tokens.

    The oldest give way to a recap first, then thoughts are dropped, and last a long message is shortened.
    """
    system = [message for message in request.messages[:1] if message.type == "system"]
    turns = request.messages[len(system) :]
    system_tokens = sum(size_of(message, count) for message in system)
    sizes = [size_of(message, count) for message in turns]
    room = budget - system_tokens
    if sum(sizes) <= room:
        return Fitted(request.messages, system_tokens + sum(sizes))
    tasks = _tasks_in(turns, system, request)
    task_tokens = sum(map(count, tasks))
    if room < task_tokens + LEAST_ROOM:
        raise _too_long_error(request, system_tokens + task_tokens + LEAST_ROOM, budget)
    recap_room = (room - task_tokens) // 5
    start = _first_kept(turns, sizes, room, room - recap_room - task_tokens)
    kept = turns[start:]
    if start:
        lost_tasks = [task for task in tasks if not _is_in_a_human_message(task, kept)]
        recap = _recap(turns[:start], request, recap_room, count, prompts)
        kept[0] = HumanMessage("\n\n".join([*lost_tasks, recap, kept[0].text]))
    shortened = False
    while (tokens := system_tokens + sum(size_of(message, count) for message in kept)) > budget:
        if _drop_oldest_thoughts(kept):
            continue
        shortened = _shorten(kept, tasks, tokens - budget, count)
        if not shortened:
            raise _too_long_error(request, tokens, budget)
    return Fitted(system + kept, tokens, start, shortened)


def _tasks_in(turns: list[BaseMessage], system: list[BaseMessage], request: Request) -> list[str]:
    """Lists the texts in `turns` that must never be cut: the task, and the person's own words.

    One that is inside the system prompt, or inside a longer one, is safe already.
    """
    tasks: list[str] = []
    for task in sorted(filter(None, [request.task, *request.never_cut]), key=len, reverse=True):
        is_safe = any(task in other for other in [*tasks, *(message.text for message in system)])
        if not is_safe and _is_in_a_human_message(task, turns):
            tasks.append(task)
    return tasks


def _is_in_a_human_message(text: str, messages: list[BaseMessage]) -> bool:
    return any(message.type == "human" and text in message.text for message in messages)


def _too_long_error(request: Request, needed: int, budget: int) -> StudioError:
    return StudioError(
        f"The task and the {request.role}'s prompt need about {needed - budget:,} more tokens than the "
        "model's window has room for. Shorten the task, or choose a model with a larger window."
    )


def _first_kept(turns: list[BaseMessage], sizes: list[int], room: int, room_after_recap: int) -> int:
    """Returns the index of the oldest message to keep.

    It replays the history, and whenever that overflows, drops the oldest messages until half the room is
    free. The index then stays the same for many turns in a row, which keeps prefix caches useful.
    """
    start = tokens = 0
    for index, message in enumerate(turns):
        tokens += sizes[index]
        limit = room_after_recap if start else room  # a recap is needed once anything is dropped
        if message.type != "ai" and tokens > limit:
            for next_start in range(start + 1, index + 1):  # what is kept must open with a human message
                if turns[next_start].type == "human" and tokens > room_after_recap // 2:
                    tokens -= sum(sizes[start:next_start])
                    start = next_start
    return start


def _recap(dropped: list[BaseMessage], request: Request, room: int, count: Counter, prompts: Prompts) -> str:
    """Lists the first lines of the dropped messages, as many of the latest as there is room for."""
    texts = [
        str(message.text).removeprefix("Instruction:")
        for message in dropped[request.examples :]
        if message.type == request.recap_of  # "human" or "ai"
    ]
    room -= count(prompts("common/recap", count=len(texts), lines=""))
    lines: list[str] = []
    for text in reversed(texts):
        line = "- " + shorten(text.strip().partition("\n")[0], 100)
        room -= count(line) + 1
        if room < 0:
            break
        lines.insert(0, line)
    return prompts("common/recap", count=len(texts), lines="\n".join(lines))


def _drop_oldest_thoughts(kept: list[BaseMessage]) -> bool:
    """Takes the thoughts off the oldest tool call that has any. False if none has."""
    for index, message in enumerate(kept):
        if message.additional_kwargs.get(_THOUGHTS):
            extras = {name: value for name, value in message.additional_kwargs.items() if name != _THOUGHTS}
            kept[index] = message.model_copy(update={"additional_kwargs": extras})
            return True
    return False


def _shorten(kept: list[BaseMessage], tasks: list[str], excess: int, count: Counter) -> bool:
    """Cuts about `excess` tokens from the middle of the longest stretch of `kept` that is not a task.

    Returns False if even that stretch is too short to cut.
    """
    index = start = end = 0
    for position, message in enumerate(kept):
        for span_start, span_end in _spans_outside(tasks, str(message.text)):
            if span_end - span_start > end - start:
                index, start, end = position, span_start, span_end
    text = str(kept[index].text) if kept else ""
    min_length = LONGEST_INSTRUCTION if any(task in text for task in tasks) else 40
    if end - start < min_length:
        return False
    excess_share = excess / max(1, count(text[start:end]))
    share_kept = max(0.2, 0.9 - excess_share)  # cuts a tenth more than the excess, but keeps a fifth
    half = int((end - start) * share_kept / 2)
    shortened = f"{text[: start + half]} […] {text[end - half :]}"
    kept[index] = kept[index].model_copy(update={"content": shortened})
    return True


def _spans_outside(tasks: list[str], text: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each stretch of the text that lies outside the tasks."""
    start = 0
    for at, task in sorted((text.index(task), task) for task in tasks if task in text):
        yield start, at
        start = max(start, at + len(task))
    yield start, len(text)
