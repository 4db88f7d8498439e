"""Where the local model's time goes: what one pass of llama.cpp costs, with none of the app around it."""

import statistics
from argparse import ArgumentParser
from collections.abc import Iterator

from benchmarks.common import SMALL_MODEL, print_table, timed
from camel_core.models.local.context import Context, Piece
from camel_core.models.local.files import gguf_file

# Sequences, and the tokens that each has read.
SHAPES = [(1, 64), (1, 512), (1, 1024), (3, 64), (8, 64), (8, 512)]
PASSES = 15


def rows(contexts: list[Context]) -> Iterator[list[str]]:
    for sequences, length in SHAPES:
        reading: list[list[float]] = [[] for _ in contexts]
        writing: list[list[float]] = [[] for _ in contexts]
        for sequence in range(sequences):
            for position in range(0, length, 64):
                for context, seconds in zip(contexts, reading, strict=True):
                    seconds.append(timed(context.decode, [Piece(sequence, position, range(100, 164), True)]))
        for position in range(length, length + PASSES):
            pieces = [Piece(sequence, position, [100], True) for sequence in range(sequences)]
            for context, seconds in zip(contexts, writing, strict=True):
                seconds.append(timed(context.decode, pieces))
        for context in contexts:
            context.forget(-1)
        yield [
            f"{sequences} of {length:,} tokens",
            *(f"{1000 * statistics.median(seconds) / sequences:.1f}" for seconds in writing),
            *(f"{1000 * statistics.median(seconds) / 64:.1f}" for seconds in reading),
        ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SMALL_MODEL)
    file = gguf_file(parser.parse_args().model.removeprefix("local:"), print)
    plain, flash = Context(file), Context(file)
    flash.arrange(for_crowd=True)
    header = ["Sequences", "ms to write a token, plain", "flash", "ms to read one, plain", "flash"]
    print_table(header, rows([plain, flash]))


if __name__ == "__main__":
    main()
