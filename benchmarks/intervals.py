"""How often the report's intervals hold the truth, by simulation, beside the textbook interval over runs."""

import random
from argparse import ArgumentParser
from itertools import product
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from benchmarks.common import print_table
from camel_core.batches.experiments.intervals import interval_of_differences, interval_of_scores
from camel_core.batches.experiments.report import better_than


class Design(NamedTuple):
    rows: int
    repeats: int
    checks: int
    rate: float


# The second arm passes a check that the first would fail this often.
GAIN = 0.25
DESIGNS = [Design(*one) for one in product((12, 20, 60), (1, 3), (1, 4), (0.5, 0.8))]


def _arm(chances: list[float], design: Design, chance: random.Random) -> list[list[float]]:
    def score(rate: float) -> float:
        return sum(chance.random() < rate for _ in range(design.checks)) / design.checks

    return [[score(rate) for _ in range(design.repeats)] for rate in chances]


def simulate(design: Design, trials: int, seed: int) -> list[float]:
    """The shares for a score, for a difference, for two and three equal arms, and for the textbook's."""
    chance, outcomes = random.Random(seed), []
    for _ in range(trials):
        # Rows differ in how hard they are, which is what makes repeats alike.
        chances = [chance.betavariate(2 * design.rate, 2 - 2 * design.rate) for _ in range(design.rows)]
        runs = [_arm(chances, design, chance) for _ in range(3)]
        runs.append(_arm([rate + GAIN * (1 - rate) for rate in chances], design, chance))
        *equal, better = (dict(enumerate(map(fmean, arm))) for arm in runs)
        low, high = interval_of_scores(list(equal[0].values()))
        least, most = interval_of_differences([better[row] - equal[0][row] for row in better])
        flat = [score for row in runs[0] for score in row]
        outcomes.append(
            [
                low <= design.rate <= high,
                least <= GAIN * (1 - design.rate) <= most,
                bool(better_than(equal[:2])[1]),
                bool(better_than(equal)[1]),
                abs(fmean(flat) - design.rate) <= 1.96 * stdev(flat) / sqrt(len(flat)),
            ]
        )
    return [fmean(column) for column in zip(*outcomes, strict=True)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    header = "Score covered", "Difference covered", "2 equal arms differ", "3 differ", "Textbook covers"
    shares = ((one, simulate(one, arguments.trials, arguments.seed)) for one in DESIGNS)
    print_table([*Design._fields, *header], ([*one, *(f"{x:.1%}" for x in row)] for one, row in shares))


if __name__ == "__main__":
    main()
