"""The default role-play's speed, beside that of another checkout on the same model."""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import print_table
from camel_core.settings import app_folder, cache_folder

ROLES = "--assistant", "Accountant", "--user", "Entrepreneur", "--task", "Preparing and filing tax returns."


def play(checkout: Path, cache: Path, *options: str) -> tuple[int, float]:
    """The tokens written, and the seconds of the whole command."""
    with tempfile.TemporaryDirectory() as home:
        variables = {**os.environ, "CAMEL_HOME": home, "CAMEL_CACHE": str(cache)}
        command = [sys.executable, "-m", "camel_core.cli", "play", *ROLES, "--seed", "1", "--json", *options]
        started = time.perf_counter()
        printed = subprocess.run(command, cwd=checkout, env=variables, check=True, capture_output=True).stdout
    return json.loads(printed)["usage"]["output_tokens"], time.perf_counter() - started


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--model", default="local:HuggingFaceTB/SmolLM2-1.7B-Instruct")
    arguments = parser.parse_args()
    rows = []
    # Each converts the model in its own way, which is not timed.
    for checkout, cache in (app_folder(), cache_folder()), (arguments.checkout, arguments.checkout / "cache"):
        play(checkout, cache.resolve(), "--model", arguments.model, "--token-budget", "1")
        tokens, seconds = play(checkout, cache.resolve(), "--model", arguments.model)
        rows.append([checkout.name, tokens, f"{seconds:.0f} s", f"{tokens / seconds:.1f}"])
    print_table(["Checkout", "Tokens written", "Time", "Tokens a second"], rows)


if __name__ == "__main__":
    main()
