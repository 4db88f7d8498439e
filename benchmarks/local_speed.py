"""The local back end's speed, each figure beside its baseline. Run it on a quiet machine."""

import math
import random
import statistics
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from benchmarks import local_jobs
from benchmarks.common import SMALL_MODEL, models, print_table, run, timed, together
from benchmarks.llama_server import llama_server
from benchmarks.local_turns import NEVER_ENDS, system_prompt, ten_turns
from camel_core import chat_model
from camel_core.log.specs import RolePlaySpec
from camel_core.models.local.chat import ChatLocal
from camel_core.models.local.files import gguf_file

TOPICS = ["lighthouses", "bees", "glaciers", "bread", "chess", "tides", "violins", "deserts"]
STORY = "Tell a very long story about {}."
REPLY_TOKENS = 64
PARTS = ["json", "drafts", "replies", "cache", "turns", "batch", "lookup", "steps"]
Row = list[str]
Prompt = list[BaseMessage]
# Does some work, and gives the number of tokens that it wrote.
Work = Callable[[], int]


def written(chat: ChatLocal, prompt: Prompt | str, **options: Any) -> int:
    usage = chat.invoke(prompt, max_tokens=REPLY_TOKENS, **options).usage_metadata
    return usage["output_tokens"] if usage else 0


def reset(chat: ChatLocal, for_batch: bool = False) -> None:
    """Empties the caches, and has the context arranged before a clock starts: a real batch does that once."""
    chat.scheduler.last_crowded = -math.inf
    chat.invoke("Hello.", max_tokens=1, background=for_batch)
    chat.scheduler.parking.clear()


def compared(
    chat: ChatLocal, title: str, ours: Work, baselines: dict[str, Work], repeats: int, batch: bool = False
) -> list[Row]:
    """Tokens a second from cold. The methods take turns, so that a changing load hits them alike."""

    def rate(work: Work) -> float:
        reset(chat, for_batch=batch and work is ours)
        tokens: list[int] = []
        seconds = timed(lambda: tokens.append(work()))
        return tokens[0] / seconds

    runs = [[rate(work) for work in (ours, *baselines.values())] for _ in range(repeats)]
    own, *others = map(statistics.median, zip(*runs, strict=True))
    return [
        [f"{title}, beside {name}", f"{own:.1f} tokens/s", f"{other:.1f} tokens/s", f"{own / other:.2f}"]
        for name, other in zip(baselines, others, strict=True)
    ]


def constrained(chat: ChatLocal, repeats: int) -> list[Row]:
    """One long string, so that the grammar leaves every token to the model."""
    story = {"type": "string", "minLength": 900}
    schema = {"type": "object", "properties": {"story": story}, "required": ["story"]}
    free = partial(written, chat, STORY.format("a fox"), temperature=0)
    return compared(chat, "Constrained JSON", partial(free, schema=schema), {"free decoding": free}, repeats)


def drafts(chat: ChatLocal, repeats: int, prompt: Prompt) -> list[Row]:
    def draft(seed: int) -> int:
        return written(chat, prompt, seed=seed, temperature=0.7, grammar=NEVER_ENDS)

    def draft_from_cold(seed: int) -> int:
        chat.scheduler.parking.clear()
        return draft(seed)

    baselines: dict[str, Work] = {
        "3 separate calls": lambda: sum(map(draft_from_cold, range(3))),
        "3 calls in turn that share a cache": lambda: sum(map(draft, range(3))),
    }
    title = f"3 drafts after {len(chat.prompt_tokens(prompt))} tokens"
    return compared(chat, title, lambda: sum(together(draft, range(3))), baselines, repeats)


def draft_prompts() -> list[Prompt]:
    """A short one, and what the assistant is sent at the second turn of a classic role-play."""
    short = " ".join(random.Random(1).choices(TOPICS, k=120)) + "\n" + STORY.format("these")
    asked = [HumanMessage(f"Instruction: {STORY.format(topic)}\nInput: None") for topic in TOPICS[:2]]
    answer = AIMessage("Solution:" + " and so on" * (REPLY_TOKENS // 3))
    return [[HumanMessage(short)], [system_prompt("assistant"), asked[0], answer, asked[1]]]


def eight_replies(chat: ChatLocal, file: str, repeats: int, server_program: str | None) -> list[Row]:
    prompts, tell = [STORY.format(topic) for topic in TOPICS], partial(written, chat, temperature=0)
    baselines: dict[str, Work] = {"one after another": lambda: sum(map(tell, prompts))}
    with ExitStack() as stack:
        if server_program:
            peer = stack.enter_context(llama_server(server_program, file, len(prompts), REPLY_TOKENS))
            baselines["llama-server --parallel 8"] = lambda: sum(together(peer, prompts))

        def ours() -> int:
            return sum(together(partial(tell, background=True), prompts))

        return compared(chat, "8 replies at once", ours, baselines, repeats, batch=True)


def eight_role_plays(chat: ChatLocal, repeats: int) -> list[Row]:
    """Whole guided conversations of two turns and short replies, whose prompts must be read too."""

    def play(topic: str, background: bool = False) -> int:
        spec = RolePlaySpec(
            assistant="Writer",
            user="Teacher",
            task=f"Prepare a lesson on {topic}.",
            specify=False,
            turns=2,
            models=models(f"local:{chat.model_name}", seed=1).but(max_tokens=2 * REPLY_TOKENS),
        )
        return run(spec, background=background).usage.output_tokens or 0

    def ours() -> int:
        return sum(together(partial(play, background=True), TOPICS))

    baselines: dict[str, Work] = {"one after another": lambda: sum(map(play, TOPICS))}
    return compared(chat, "8 role-plays at once", ours, baselines, repeats, batch=True)


def prompt_lookup(chat: ChatLocal, repeats: int) -> list[Row]:
    """Each is timed from cold, and again with its prompt already read."""
    rows = []
    for title, (request, start) in local_jobs.copying().items():
        texts: set[str] = set()
        ours, plain = (partial(local_jobs.reply, chat, request, start, texts, on) for on in (True, False))
        rows += compared(chat, title, ours, {"token by token": plain}, repeats)
        same = "the same text" if len(texts) == 1 else "another text"
        fast, slow = timed(ours), timed(plain)
        rows.append(
            [f"Its writing alone, with {same}", f"{fast:.1f} s", f"{slow:.1f} s", f"{slow / fast:.2f}"]
        )
    return rows


def independent_steps(chat: ChatLocal, repeats: int) -> list[Row]:
    rows = []
    for title, (ours, in_turn) in local_jobs.independent(chat).items():
        ours()  # the sandbox and the search are then ready for both
        rows += compared(chat, title, ours, {"one call after another": in_turn}, repeats)
    return rows


def same_answers(chat: ChatLocal) -> list[Row]:
    """Greedy replies from a restored cache and from nothing. Rounding can tip a near tie."""
    agree = 0
    for topic in TOPICS:
        first = [HumanMessage(f"Name one fact about {topic}.")]
        follow_up = [*first, chat.invoke(first, temperature=0, max_tokens=12), HumanMessage("And another?")]
        warm = chat.invoke(follow_up, temperature=0, max_tokens=12).text
        chat.scheduler.parking.clear()
        agree += warm == chat.invoke(follow_up, temperature=0, max_tokens=12).text
    return [["Greedy replies that are the same with and without the cache", str(agree), str(len(TOPICS)), ""]]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", default=SMALL_MODEL)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--llama-server", help="the path of llama-server, to compare with it too")
    arguments = parser.parse_args()
    chat, repeats = chat_model(arguments.model), arguments.repeats
    assert isinstance(chat, ChatLocal)
    file = str(gguf_file(chat.model_name, print))
    chat.invoke("Warm up.", schema={"type": "boolean"})
    parts: dict[str, Callable[[], list[Row]]] = {
        "json": partial(constrained, chat, repeats),
        "drafts": lambda: [row for prompt in draft_prompts() for row in drafts(chat, repeats, prompt)],
        "replies": partial(eight_replies, chat, file, repeats, arguments.llama_server),
        "cache": partial(same_answers, chat),
        "turns": partial(ten_turns, chat, file, repeats),
        "lookup": partial(prompt_lookup, chat, repeats),
        "steps": partial(independent_steps, chat, repeats),
        "batch": partial(eight_role_plays, chat, repeats),
    }

    def rows() -> Iterator[Row]:
        for part in arguments.only:
            reset(chat)
            yield from parts[part]()

    print_table(["Work", "CAMEL Studio", "Baseline", "Ratio"], rows())


if __name__ == "__main__":
    main()
