"""What the benchmarks share."""

import json
import os
import platform
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from camel_core.engine.connections import Connections
from camel_core.engine.engine import Engine
from camel_core.engine.run_log import RunLog
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import Spec
from camel_core.log.transcript import Transcript

# The speed of the local engine is measured on a model that is quick to fetch, and quality on one of 3B.
SMALL_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
QUALITY_MODEL = "local:HuggingFaceTB/SmolLM3-3B"
Case = TypeVar("Case")
Outcome = TypeVar("Outcome")


def quality_parser(description: str | None, data: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help=data)
    parser.add_argument("--model", default=QUALITY_MODEL)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, help="use only this many, evenly spread")
    parser.add_argument("--log", type=Path, help="write what the agents said to this file")
    return parser


def models(name: str, seed: int) -> Models:
    return Models(default=ModelChoice(name=name), seed=seed)


def read_lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]


def spread(cases: Sequence[Case], count: int | None) -> list[Case]:
    count = min(count or len(cases), len(cases))
    return [cases[index * len(cases) // count] for index in range(count)]


def run(spec: Spec, background: bool = True) -> Transcript:
    """As a row of a batch would be run, unless it is not to be in the `background`."""
    transcript = Engine(RunLog(Transcript("", spec)), Connections(background=background)).run()
    if transcript.ending and transcript.ending.reason == "failed":
        raise SystemExit(transcript.ending.detail)
    return transcript


def together(work: Callable[[Case], Outcome], cases: Iterable[Case], workers: int = 8) -> list[Outcome]:
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, cases))


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.0%})" if total else "0/0"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python "
        f"{platform.python_version()}"
    )
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
