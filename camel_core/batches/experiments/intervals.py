"""95% intervals for scores from 0 to 1. Each value is one row's mean, as its repeats are not independent."""

from collections.abc import Sequence
from math import fsum, sqrt
from statistics import NormalDist, fmean

Interval = tuple[float, float]
ALPHA = 0.05
EPSILON = 1e-9


def interval_of_scores(scores: Sequence[float]) -> Interval:
    """Returns Wilson's interval for the mean score, with a sample size adjusted to the scores' variance.

    The variance includes one pseudo-observation of 0 or 1, so that equal scores do not look certain.
    """
    count, mean = len(scores), fmean(scores)
    max_variance = mean * (1 - mean)
    squares = fsum((score - mean) ** 2 for score in scores)
    # This is count * max_variance / variance, where variance = (squares + max_variance) / (count + 1).
    sample_size = count * (count + 1) / (squares / max_variance + 1) if max_variance > EPSILON else count
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    scale = 1 + z * z / sample_size
    middle = (mean + z * z / (2 * sample_size)) / scale
    half_width = z * sqrt(max_variance / sample_size + (z / (2 * sample_size)) ** 2) / scale
    return _clamped_interval(middle, half_width, mean, lowest=0)


def interval_of_differences(differences: Sequence[float], comparisons: int = 1) -> Interval:
    """Returns Student's interval for the mean difference, with Bonferroni's correction for `comparisons`.

    Half a pseudo-observation is added on each side of 0, as large as a typical difference, so that equal
    differences do not look certain (after Agresti and Min, 2005).
    """
    from scipy.special import stdtrit

    count, mean = len(differences), fmean(differences)
    typical = fmean([abs(value) for value in differences if abs(value) > EPSILON] or [1])
    middle = mean * count / (count + 1)
    squares = fsum(value**2 for value in differences) + typical**2 - (count + 1) * middle**2
    # With those added, the usual degrees of freedom give too wide an interval in simulation.
    t = float(stdtrit(2 * count, 1 - ALPHA / comparisons / 2))
    return _clamped_interval(middle, t * sqrt(squares / count / (count + 1)), mean, lowest=-1)


def _clamped_interval(middle: float, half_width: float, mean: float, lowest: float) -> Interval:
    """Returns an interval that holds the mean, and lies between `lowest` and 1."""
    low, high = min(middle - half_width, mean), max(middle + half_width, mean)
    return max(low, lowest), min(high, 1)
