"""What the app itself costs beside camel-ai: CPU a turn against an instant server, and start-up."""

import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.processes import instant_server
from camel_core.engine import runs
from camel_core.engine.connections import Connections
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import RolePlaySpec
from camel_core.store.runs import Store


def milliseconds_a_turn(store: Store, url: str, turns: int) -> float:
    """With every guard on and every event stored. As for the peer, making the client is not counted."""
    models = Models(default=ModelChoice(name="openai:whole", base_url=url))
    spec = RolePlaySpec(
        assistant="Joiner", user="Teacher", task="Build a desk.", specify=False, turns=turns, models=models
    )
    connections = Connections()
    connections.of(models, "user", print)
    started = time.process_time()
    transcript = runs.start(store, spec).drive(connections)
    assert transcript.turns == turns, transcript.ending
    return (time.process_time() - started) * 1000 / turns


def seconds_for(*command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="the Python of an environment with camel-ai==0.2.90 and mcp<2")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    repeats, table = range(arguments.repeats), []
    with instant_server() as url, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = Store(Path(folder))
        milliseconds_a_turn(store, url, 2)
        for turns in (20, 200):
            ours = statistics.median(milliseconds_a_turn(store, url, turns) for _ in repeats)
            peer = [arguments.peer, "-m", "benchmarks.camel_ai_peer", url, str(turns), str(arguments.repeats)]
            theirs = float(subprocess.run(peer, check=True, capture_output=True).stdout.split()[-1])
            table.append(
                [
                    f"CPU a turn, over {turns} turns",
                    f"{ours:.1f} ms",
                    f"{theirs:.1f} ms",
                    f"{ours / theirs:.2f}",
                ]
            )
    ours = statistics.median(
        seconds_for(str(Path(sys.executable).with_name("camel-studio")), "--help") for _ in repeats
    )
    theirs = statistics.median(seconds_for(arguments.peer, "-c", "import camel.societies") for _ in repeats)
    table.append(
        ["--help, beside import camel.societies", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"]
    )
    print_table(["Work", "CAMEL Studio", "camel-ai", "Ratio"], table)


if __name__ == "__main__":
    main()
