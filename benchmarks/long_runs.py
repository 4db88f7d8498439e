"""The CPU time of resuming and of branching a long run, beside a short one, each as a whole command."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.processes import instant_server
from camel_core.engine import runs
from camel_core.engine.connections import Connections
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.log.specs import RolePlaySpec
from camel_core.store.runs import Store

SHORT, REPEATS = 20, 3


def cpu_seconds(home: str, *arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "camel_core.cli", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "CAMEL_HOME": home})
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def costs(home: str, url: str, turns: int) -> list[float]:
    """Each command adds one turn."""
    models = Models(default=ModelChoice(name="openai:whole", base_url=url, window=8192))
    spec = RolePlaySpec(
        assistant="Joiner", user="Teacher", task="Build a desk.", specify=False, turns=turns, models=models
    )
    made = runs.start(Store(Path(home)), spec).drive(Connections())
    assert made.turns == turns, made.ending
    resuming = [cpu_seconds(home, "resume", made.id, "--turns", turns + 1 + more) for more in range(REPEATS)]
    at = "--at", 2 * turns - 2, "--turns", turns
    branching = [cpu_seconds(home, "fork", made.id, *at) for _ in range(REPEATS)]
    return [statistics.median(resuming), statistics.median(branching)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=2000)
    parser.add_argument("--home", help="keep the runs in this folder")
    arguments = parser.parse_args()
    with instant_server() as url, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        short, long = (costs(arguments.home or folder, url, turns) for turns in (SHORT, arguments.turns))
    rows = zip(["Resuming", "Branching"], long, short, strict=True)
    print_table(
        ["Work", f"{arguments.turns:,} turns", f"{SHORT} turns", "Ratio"],
        [[work, f"{ours:.2f} s", f"{other:.2f} s", f"{ours / other:.2f}"] for work, ours, other in rows],
    )


if __name__ == "__main__":
    main()
