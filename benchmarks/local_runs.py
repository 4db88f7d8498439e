"""Whole runs on a local model: how much they read twice, and how long a person waits. Use a quiet machine."""

import statistics
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any
from unittest.mock import patch

from benchmarks.common import QUALITY_MODEL, models, print_table, timed
from camel_core import chat_model
from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.engine.watcher import Watcher
from camel_core.log.events import Message, Note
from camel_core.log.specs import RolePlaySpec
from camel_core.log.transcript import Transcript
from camel_core.models.local.chat import ChatLocal
from camel_core.models.local.context import Piece
from camel_core.models.local.scheduler import Job
from camel_core.settings import app_folder
from camel_core.workspace.reading import attach

BRIEF = (
    "1. When does the last boat leave the island?\n2. What does an adult ticket cost?\n3. May I bring a dog?"
)
FOLLOW_UP = "And when does the first one leave?"
TALK = "The Buyer wants the Seller's old bicycle for less than its price of 120 euros."
GOALS = ["Plan a picnic for six.", "Help me to sleep better.", "Write a toast for a retiring baker."]
# A shorter match between two prompts is chance.
LEAST_MATCH = 8
Row = list[str]


@contextmanager
def recorded(chat: ChatLocal) -> Iterator[list[Job]]:
    """Collects the model's jobs."""
    jobs: list[Job] = []
    stream = chat.scheduler.stream

    def record(job: Job) -> Iterator[str]:
        jobs.append(job)
        return stream(job)

    with patch.object(chat.scheduler, "stream", record):
        yield jobs


def tokens_read(jobs: list[Job]) -> int:
    return sum(len(job.prompt) - job.reused for job in jobs)


def least_read(jobs: list[Job], earlier: list[Job]) -> int:
    """Counts the prompts' tokens that the same agent has not read or written before, in any position."""
    total, earlier = 0, list(earlier)
    for job in jobs:
        known = job.reused
        for other in earlier:
            if _is_the_same_agent(job, other):
                blocks = SequenceMatcher(None, other.read, job.prompt, autojunk=False).get_matching_blocks()
                known = max(known, sum(block.size for block in blocks if block.size >= LEAST_MATCH))
        total += len(job.prompt) - known
        earlier.append(job)
    return total


def _is_the_same_agent(job: Job, other: Job) -> bool:
    """Tells agents apart by their system prompts, which begin within the first tokens."""
    return job.prompt[:48] == other.prompt[:48]


def bare_seconds(chat: ChatLocal, tokens: list[int]) -> tuple[float, float]:
    """Times llama.cpp alone, with no sampling: the seconds to read a token, and to write one."""
    context, step = chat.scheduler.context, chat.scheduler.context.step_size
    chunks = [Piece(0, start, tokens[start : start + step], 0) for start in range(0, len(tokens), step)]
    reading = sum(timed(context.decode, [chunk]) for chunk in chunks)
    singles = [Piece(0, len(tokens) + offset, tokens[-1:], 1) for offset in range(16)]
    writing = statistics.median(timed(context.decode, [single]) for single in singles)
    context.forget(0)
    return reading / len(tokens), writing


def play(spec: RolePlaySpec, watcher: Watcher | None = None) -> RunLog:
    log = RunLog(Transcript("", spec), watcher)
    Engine(log, Connections()).run()
    return log


def spec_for(chat: ChatLocal, task: str, **fields: Any) -> RolePlaySpec:
    fields = {"assistant": "Guide", "user": "Visitor", **fields}
    return RolePlaySpec(task=task, models=models(f"local:{chat.model_name}", seed=1), **fields)


def brief(chat: ChatLocal) -> Iterator[Row]:
    """Three questions on a document, and then a follow-up. Another question has loaded the encoders."""
    ferry, campsite = (
        attach(name, (app_folder() / "samples" / name).read_bytes())
        for name in ("ferry-guide.md", "campsite-rules.md")
    )
    play(spec_for(chat, "When must it be quiet?", files=[campsite]))
    with recorded(chat) as jobs:
        started = time.perf_counter()
        log = play(spec_for(chat, BRIEF, files=[ferry]))
        seconds = time.perf_counter() - started
    to_read, to_write = bare_seconds(chat, max((job.prompt for job in jobs), key=len))
    limit = least_read(jobs, []) * to_read + sum(job.writer.count for job in jobs) * to_write
    yield ["A whole brief, beside the limit", f"{seconds:.1f} s", f"{limit:.1f} s", f"{seconds / limit:.2f}"]
    log.append(Note(to=[], text=FOLLOW_UP))
    with recorded(chat) as later:
        Engine(log, Connections()).run()
    yield _reading_row("Tokens read for a follow-up, beside the new ones", later, jobs)


def free_talk(chat: ChatLocal) -> Iterator[Row]:
    with recorded(chat) as jobs:
        play(spec_for(chat, TALK, assistant="Seller", user="Buyer", style="talk", specify=False, turns=5))
    yield _reading_row("Tokens read in free talk, beside the least", jobs, [])


def _reading_row(title: str, jobs: list[Job], earlier: list[Job]) -> Row:
    read, least = tokens_read(jobs), least_read(jobs, earlier)
    return [title, str(read), str(least), f"{read / least:.2f}"]


class FirstWord(Watcher):
    """Notes when a person would first see words on the page, be they those of the plan."""

    seen_at: float | None = None

    def text(self, speaker: str, role: str, slot: int, speech: str, thoughts: str) -> None:
        if speech and not self.seen_at:
            self.seen_at = time.perf_counter()

    def preview(self, speaker: str, text: str) -> None:
        self.text(speaker, "", 0, text, "")


def first_word(chat: ChatLocal) -> Iterator[Row]:
    """A default run and a plain call, each as in a new process whose model has been loaded."""
    ours, plain = [], []
    for goal in GOALS:
        chat.scheduler.parking.clear()
        plain.append(timed(lambda text: chat.invoke(text, max_tokens=1), goal))
        chat.scheduler.parking.clear()
        watcher = FirstWord()
        log = RunLog(Transcript("", spec_for(chat, goal)), watcher)
        engine, started = Engine(log, Connections()), time.perf_counter()
        while not (watcher.seen_at or any(isinstance(event, Message) for event in log.state.events)):
            engine.take_turn()
        ours.append((watcher.seen_at or time.perf_counter()) - started)
    seconds, baseline = statistics.median(ours), statistics.median(plain)
    yield [
        "The first word, beside a plain call",
        f"{seconds:.1f} s",
        f"{baseline:.1f} s",
        f"{seconds / baseline:.2f}",
    ]


def main() -> None:
    parts = {"brief": brief, "talk": free_talk, "first": first_word}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--model", default=QUALITY_MODEL)
    arguments = parser.parse_args()
    chat = chat_model(arguments.model)
    assert isinstance(chat, ChatLocal)
    chat.invoke("Warm up.", schema={"type": "boolean"})
    rows = (row for name in arguments.only for row in parts[name](chat))
    print_table(["Work", "CAMEL Studio", "Baseline", "Ratio"], rows)


if __name__ == "__main__":
    main()
