"""The local back end's speed, each figure beside its baseline. Run it on a quiet machine."""

import random
import statistics
import time
import warnings
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from benchmarks.common import SMALL_MODEL, print_table, together
from benchmarks.llama_server import tokens_a_second_on_llama_server
from camel_core import chat_model
from camel_core.agents.prompts import Prompts
from camel_core.models.local.chat import ChatLocal
from camel_core.models.local.context import core_count
from camel_core.models.local.files import gguf_file

TURNS = 10
REPLY_TOKENS = {"user": 16, "assistant": 48}
TOPICS = ["lighthouses", "bees", "glaciers", "bread", "chess", "tides", "violins", "deserts"]
Row = list[str]
# Every reply to this runs to its cap, and so has the same length everywhere.
STORY = "Tell a very long story about {}."


@dataclass
class Request:
    messages: list[BaseMessage]
    cap: int
    speaker: str


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def converse(chat: ChatLocal) -> tuple[list[Request], float, int, list[float]]:
    """From cold: the requests, the seconds, the prompt tokens read, and each first token's wait."""
    chat.scheduler.parking.clear()
    values = {"assistant_role": "Historian", "user_role": "Novelist", "task": STORY.format("a lighthouse")}
    memory: dict[str, list[BaseMessage]] = {
        name: [SystemMessage(Prompts()(f"role_play/{name}", **values))] for name in REPLY_TOKENS
    }
    heard, requests, waits, read, started = "Begin.", [], [], 0, time.perf_counter()
    for speaker in [*REPLY_TOKENS] * TURNS:
        memory[speaker].append(HumanMessage(heard))
        requests.append(Request(list(memory[speaker]), 0, speaker))
        asked, heard = time.perf_counter(), ""
        for chunk in chat.stream(
            memory[speaker], max_tokens=REPLY_TOKENS[speaker], temperature=0, grammar="start: /(?s:.{2000,})/"
        ):
            if not heard:
                wait = time.perf_counter() - asked
            heard += chunk.text
            if usage := chunk.usage_metadata:
                read += usage["input_tokens"] - usage["input_token_details"]["cache_read"]
                requests[-1].cap = usage["output_tokens"]
        waits.append(wait)
        memory[speaker].append(AIMessage(heard))
    return requests, time.perf_counter() - started, read, waits


def plain_loop(file: str, requests: list[Request]) -> float:
    with warnings.catch_warnings(action="ignore"):
        from langchain_community.chat_models import ChatLlamaCpp

    threads = core_count()
    settings: Any = {
        "n_ctx": 4096,
        "n_batch": 512,
        "n_threads": threads,
        "rope_freq_base": 0,
        "rope_freq_scale": 0,
        "verbose": False,
    }
    chat = ChatLlamaCpp(model_path=file, temperature=0, model_kwargs={"n_threads_batch": threads}, **settings)
    never_end = {chat.client.token_eos(): -100}
    return timed(
        lambda: [chat.invoke(one.messages, max_tokens=one.cap, logit_bias=never_end) for one in requests]
    )


def the_limit(file: str, chat: ChatLocal, requests: list[Request]) -> tuple[float, int]:
    """The bare library with a context for each agent, reading each token once and sampling nothing."""
    from llama_cpp import Llama

    roles, threads = {"human": "user", "ai": "assistant"}, core_count()
    seconds, read = 0.0, 0
    for speaker in REPLY_TOKENS:
        bare = Llama(
            file, n_ctx=4096, n_threads=threads, n_threads_batch=threads, flash_attn=True, verbose=False
        )
        for one in (request for request in requests if request.speaker == speaker):
            prompt = chat.scheduler.context.vocabulary.prompt(
                [(roles.get(said.type, said.type), said.text) for said in one.messages]
            )
            unread, started = prompt[bare.n_tokens :], time.perf_counter()
            bare.eval(unread)
            for _ in range(one.cap - 1):
                bare.eval(prompt[-1:])
            seconds, read = seconds + time.perf_counter() - started, read + len(unread)
    return seconds, read


def ten_turns(chat: ChatLocal, file: str, repeats: int) -> list[Row]:
    runs = [converse(chat) for _ in range(repeats)]
    requests, ours, read = runs[0][0], statistics.median(run[1] for run in runs), runs[0][2]
    limits = [the_limit(file, chat, requests) for _ in range(repeats)]
    limit, least = statistics.median(seconds for seconds, _ in limits), limits[0][1]
    early, late = (
        statistics.median(sum(run[3][2 * turn - 2 : 2 * turn]) / 2 for run in runs) for turn in (2, TURNS)
    )
    plain = plain_loop(file, requests)
    return [
        [
            "10 turns, beside one ChatLlamaCpp (run once)",
            f"{ours:.1f} s",
            f"{plain:.1f} s",
            f"{plain / ours:.2f} times faster",
        ],
        ["10 turns, beside the limit", f"{ours:.1f} s", f"{limit:.1f} s", f"{ours / limit:.2f} times"],
        ["Prompt tokens read, beside the limit", str(read), str(least), f"{read / least:.2f} times"],
        [
            "First token at turn 10, beside turn 2",
            f"{late:.2f} s",
            f"{early:.2f} s",
            f"{late / early:.2f} times",
        ],
    ]


def from_cold(chat: ChatLocal, work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        chat.scheduler.parking.clear()
        return timed(work)

    return statistics.median(once() for _ in range(repeats))


def drafts(chat: ChatLocal, repeats: int) -> list[Row]:
    prompt = " ".join(random.Random(1).choices(TOPICS, k=120)) + "\n" + STORY.format("these")

    def draft(seed: int, forget: bool = False) -> BaseMessage:
        reply = chat.invoke(prompt, seed=seed, temperature=0.7, max_tokens=64)
        if forget:
            chat.scheduler.parking.clear()
        return reply

    ours = from_cold(chat, lambda: together(draft, range(3)), repeats)
    rows = []
    for title, forget in (("3 separate calls", True), ("3 calls in turn that share a cache", False)):
        apart = from_cold(chat, lambda: [draft(seed, forget) for seed in range(3)], repeats)  # noqa: B023
        rows.append(
            [
                f"3 drafts, beside {title}",
                f"{ours:.1f} s",
                f"{apart:.1f} s",
                f"{apart / ours:.2f} times faster",
            ]
        )
    return rows


def eight_at_once(chat: ChatLocal, file: str, repeats: int, llama_server: str | None) -> list[Row]:
    prompts, cap = [STORY.format(topic) for topic in TOPICS], 64

    def tell(prompt: str) -> None:
        chat.invoke(prompt, temperature=0, max_tokens=cap, background=True)

    ours = 8 * cap / from_cold(chat, lambda: together(tell, prompts), repeats)
    baselines = {"one after another": 8 * cap / from_cold(chat, lambda: list(map(tell, prompts)), repeats)}
    if llama_server:
        baselines["llama-server --parallel 8"] = tokens_a_second_on_llama_server(
            llama_server, file, prompts, cap, repeats
        )
    return [
        [
            f"8 at once, beside {title}",
            f"{ours:.0f} tokens/s",
            f"{rate:.0f} tokens/s",
            f"{ours / rate:.2f} times",
        ]
        for title, rate in baselines.items()
    ]


def constrained(chat: ChatLocal, repeats: int) -> list[Row]:
    """One long string, so that the grammar leaves every token to the model."""
    schema = {
        "type": "object",
        "properties": {"story": {"type": "string", "minLength": 900}},
        "required": ["story"],
    }
    rates: dict[str, list[float]] = {"held": [], "free": []}
    for _ in range(repeats):
        for name, held in (("held", schema), ("free", None)):
            rates[name].append(
                64
                / timed(
                    partial(chat.invoke, STORY.format("a fox"), schema=held, temperature=0, max_tokens=64)
                )
            )
    ours, free = map(statistics.median, rates.values())
    return [
        [
            "Constrained JSON, beside free decoding",
            f"{ours:.1f} tokens/s",
            f"{free:.1f} tokens/s",
            f"{ours / free:.0%}",
        ]
    ]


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
    parser.add_argument("--model", default=SMALL_MODEL)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--llama-server", help="the path of llama-server, to compare with it too")
    arguments = parser.parse_args()
    chat, repeats = chat_model(arguments.model), arguments.repeats
    assert isinstance(chat, ChatLocal)
    file = str(gguf_file(chat.model_name, print))
    chat.invoke("Warm up.", schema={"type": "boolean"})

    def rows() -> Any:
        yield from constrained(chat, repeats)
        yield from drafts(chat, repeats)
        yield from eight_at_once(chat, file, repeats, arguments.llama_server)
        yield from same_answers(chat)
        yield from ten_turns(chat, file, repeats)

    print_table(["Work", "CAMEL Studio", "Baseline", "Ratio"], rows())


if __name__ == "__main__":
    main()
