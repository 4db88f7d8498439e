"""A batch's throughput against a slow server, and its time and memory at scale against an instant one.

python -m benchmarks.batch [throughput|scale]
"""

import logging
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.common import print_table
from benchmarks.lean_server import serve
from camel_core.settings import app_folder
from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from camel_core.store.selection import Selection


@dataclass
class Measured:
    home: Path
    seconds: float
    megabytes: float
    calls: int
    # From the first request to the last reply, and so without the program's start.
    busy_seconds: float


def command(home: Path, *arguments: str) -> tuple[float, float]:
    """Its seconds, and its peak memory in megabytes."""
    began, peak = time.monotonic(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "camel_core.cli", *arguments],
        cwd=home,
        env={**os.environ, "CAMEL_HOME": str(home), "CAMEL_API_KEY": ""},
        stdout=subprocess.DEVNULL,
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.wait():
        raise SystemExit(f"The {arguments[0]} command failed.")
    return time.monotonic() - began, peak / 10**6


@contextmanager
def batch_run(rows: int, turns: int, delay: float, workers: int) -> Iterator[Measured]:
    """Runs the real command in a process of its own, with the server in another."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=(delay, theirs), daemon=True)
    server.start()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        lines = (f"Expert {row % 50},Client {row // 50 % 50},Plan job {row}.\n" for row in range(rows))
        (home / "sheet.csv").write_text("assistant,user,task\n" + "".join(lines))
        options = (
            f"sheet.csv --out out.jsonl --no-specify --turns {turns} --workers {workers} "
            f"--model openai:assistant --model-for user=openai:user --base-url http://127.0.0.1:{ours.recv()}/v1"
        )
        seconds, megabytes = command(home, "batch", *options.split())
        if len((home / "out.jsonl").read_bytes().splitlines()) != rows:
            raise SystemExit("The batch did not finish every row.")
        ours.send("report")
        measured = Measured(home, seconds, megabytes, *ours.recv())
        server.kill()
        yield measured


def seconds_to_open(home: Path, page: str, **address: str) -> float:
    """The page's whole script in a new session, on a server that has already loaded its libraries."""
    from streamlit.testing.v1 import AppTest

    logging.disable(logging.WARNING)  # Streamlit warns that no server runs
    os.environ["CAMEL_HOME"] = str(home)
    main_module = sys.modules["__main__"]
    for _ in range(2):
        app = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=60).run()
        app.switch_page(f"pages/{page}")
        app.query_params.update(address)
        began = time.monotonic()
        if app.run().exception:
            raise SystemExit(app.exception[0].message)
    # Streamlit replaces it, and the next server's process could then not be started.
    sys.modules["__main__"] = main_module
    return time.monotonic() - began


def throughput(rows: int, workers: int = 16, turns: int = 3, delay: float = 0.2) -> None:
    with batch_run(rows, turns, delay, workers) as run:
        ideal = run.calls * delay / workers
        spans = {"First request to last reply": run.busy_seconds, "The whole command": run.seconds}
        print_table(
            [f"{run.calls:,} calls, {workers} workers", "Seconds", "Calls a second", "Of the ideal"],
            [
                [name, f"{seconds:.1f}", f"{run.calls / seconds:.1f}", f"{ideal / seconds:.0%}"]
                for name, seconds in {"Ideal": ideal, **spans}.items()
            ],
        )


def scale(sizes: list[int], workers: int = 16) -> None:
    def row(size: int) -> list[str]:
        with batch_run(size, 1, 0, workers) as run:
            batch = stored_batches(Store(run.home))[0]
            began = time.monotonic()
            Selection(batch, text="nobody said this").figures()
            searching = time.monotonic() - began
            opening = (
                seconds_to_open(run.home, "history.py"),
                seconds_to_open(run.home, "datasets.py", batch=batch.id),
            )
            figures = [f"{run.seconds:.1f}", f"{1000 * run.seconds / size:.1f}", f"{run.megabytes:.0f}"]
            return [f"{size:,}", *figures, *(f"{seconds:.2f}" for seconds in (*opening, searching))]

    header = ["Conversations", "Seconds", "ms each", "Peak MB", "History, s", "Explorer, s", "Text search, s"]
    print_table(header, map(row, sizes))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["throughput", "scale"])
    parser.add_argument("--rows", type=int, default=800, help="three-turn conversations, for the throughput")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_500, 25_000], help="for the scale")
    arguments = parser.parse_args()
    if arguments.part != "scale":
        throughput(arguments.rows)
    if arguments.part != "throughput":
        scale(arguments.sizes)


if __name__ == "__main__":
    main()
