"""What a model loses and gains at 4 bits, beside 8: its predictions of this manual's text, and its speed.

The two take turns, so that a machine's changing load hits them alike.
"""

import statistics
import time
from argparse import ArgumentParser
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import print_table, timed
from camel_core.models.local.context import Context, Piece
from camel_core.models.local.convert import convert

PAGES = ["role-play", "datasets", "reflection", "sandbox"]
STEP, WRITTEN = 128, 8


@dataclass
class Trial:
    file: Path
    context: Context
    log_odds: list[NDArray[np.float32]] = field(default_factory=list)
    reading: list[float] = field(default_factory=list)
    writing: list[float] = field(default_factory=list)

    def read(self, tokens: list[int], start: int) -> None:
        """Each token is a piece of its own, as only a piece's last one gets logits."""
        pieces = [Piece(0, start + at, [token], True) for at, token in enumerate(tokens)]
        started = time.perf_counter()
        rows = self.context.decode(pieces)
        self.reading.append(len(tokens) / (time.perf_counter() - started))
        logits = np.array([self.context.logits(row) for row in rows])
        logits -= logits.max(axis=1, keepdims=True)
        self.log_odds.append(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))

    def write(self, start: int) -> None:
        for position in range(start, start + WRITTEN):
            self.writing.append(1 / timed(self.context.decode, [Piece(0, position, [100], True)]))


def compare(files: dict[str, Path], tokens_a_page: int) -> list[list[str]]:
    """The first file is the one that the others are held against."""
    trials = {name: Trial(file, Context(file)) for name, file in files.items()}
    first = next(iter(trials.values()))
    following: list[int] = []
    for page in PAGES:
        text = (Path(__file__).parents[1] / "docs" / f"{page}.md").read_text(encoding="utf-8")
        tokens = first.context.vocabulary.tokenize(text)[: tokens_a_page + 1]
        following += tokens[1:]
        for trial in trials.values():
            for start in range(0, len(tokens) - 1, STEP):
                trial.read(tokens[:-1][start : start + STEP], start)
            trial.write(len(tokens) - 1)
            trial.context.forget(0)
    reference, rows = np.concatenate(first.log_odds), []
    for name, trial in trials.items():
        odds = np.concatenate(trial.log_odds)
        rows.append(
            [
                name,
                f"{trial.file.stat().st_size / 1e6:,.0f} MB",
                f"{np.exp(-odds[np.arange(len(following)), following].mean()):.1f}",
                f"{(np.exp(reference) * (reference - odds)).sum(axis=1).mean():.3f}",
                f"{(odds.argmax(axis=1) == reference.argmax(axis=1)).mean():.0%}",
                f"{statistics.median(trial.reading):.0f}",
                f"{statistics.median(trial.writing):.0f}",
            ]
        )
    return rows


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a safetensors model")
    parser.add_argument("--tokens", type=int, default=512)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        files = {f"{bits} bits": Path(scratch, f"{bits}.gguf") for bits in (8, 4)}
        for bits, file in zip((8, 4), files.values(), strict=True):
            convert(arguments.folder, file, lambda *_: None, bits)
        rows = compare(files, arguments.tokens // len(PAGES))
    header = ["Weights", "Size", "Perplexity", "KL divergence", "Same top token", "Reads/s", "Writes/s"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
