"""95% intervals for scores from 0 to 1. Each value is one row's mean, as its repeats are not independent."""

from collections.abc import Sequence
from math import fsum, sqrt
from statistics import fmean

Interval = tuple[float, float]
ERROR = 0.05
TINY = 1e-9


def interval_of_scores(scores: Sequence[float]) -> Interval:
    """Wilson's, for as many coin flips as would vary this much.

    One imagined row that is all or nothing keeps equal scores from looking certain.
    """
    from scipy.special import ndtri

    count, mean = len(scores), fmean(scores)
    spread, squares = mean * (1 - mean), fsum((score - mean) ** 2 for score in scores)
    flips = count * (count + 1) / (squares / spread + 1) if spread > TINY else count
    z = float(ndtri(1 - ERROR / 2))
    middle, half = mean + z * z / (2 * flips), z * sqrt(spread / flips + (z / (2 * flips)) ** 2)
    low, high = ((middle + side * half) / (1 + z * z / flips) for side in (-1, 1))
    return max(min(low, mean), 0), min(max(high, mean), 1)


def interval_of_differences(differences: Sequence[float], comparisons: int = 1) -> Interval:
    """Student's, with an imagined half row each way for the same reason (after Agresti and Min, 2005).

    Those are as large as a usual difference. The chance of an error is shared among `comparisons`.
    """
    from scipy.special import stdtrit

    count, mean = len(differences), fmean(differences)
    usual = fmean([abs(value) for value in differences if abs(value) > TINY] or [1])
    middle = mean * count / (count + 1)
    squares = fsum(value**2 for value in differences) + usual**2 - (count + 1) * middle**2
    # With the imagined rows, Student's usual degrees of freedom give too wide an interval in simulation.
    half = float(stdtrit(2 * count, 1 - ERROR / comparisons / 2)) * sqrt(squares / count / (count + 1))
    return max(min(middle - half, mean), -1), min(max(middle + half, mean), 1)
