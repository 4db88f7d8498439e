"""Puts a page that is set in columns into reading order."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from camel_core.workspace.printed.runs import Line, Run, lines_of

# In characters: a line of running text is at least this long.
SHORTEST_PROSE = 22
FEWEST_LINES = 3


def regions_of(runs: list[Run]) -> list[list[Line]]:
    """Splits a page into regions that are each read from the top down, and returns those in order."""
    for edge in _column_edges(runs):
        regions: list[list[Line]] = []
        full_width: list[Run] = []
        for band in _bands(runs, edge):
            left = [run for run in band if run.left < edge]
            right = [run for run in band if run.left >= edge]
            if _are_columns(left, right, edge):
                regions += regions_of(full_width) + regions_of(left) + regions_of(right)
                full_width = []
            else:
                full_width += band
        if regions:
            return regions + regions_of(full_width)
    return [lines_of(runs)] if runs else []


def _column_edges(runs: list[Run]) -> list[float]:
    """Finds where a second column may start: just left of where several long runs do."""
    long = [run for run in runs if _is_prose(run)]
    if len(long) < 2 * FEWEST_LINES:
        return []
    line_height, margin = median(run.height for run in long), min(run.left for run in runs)
    # Starts are rounded to whole line heights, so that those which nearly agree count together.
    starts = Counter(round(run.left / line_height) for run in long if run.left > margin + 6 * line_height)
    shared = [start for start in sorted(starts) if starts[start] + starts[start + 1] >= FEWEST_LINES]
    return [(start - 0.75) * line_height for start in shared]


def _is_prose(run: Run) -> bool:
    return len(run.text.encode()) >= SHORTEST_PROSE  # a Chinese character says as much as three letters


def _crosses(run: Run, edge: float) -> bool:
    """Whether a run starts left of a column's edge, and ends clearly right of it."""
    return run.left < edge < run.right - 0.3 * run.height


def _bands(runs: list[Run], edge: float) -> list[list[Run]]:
    """Cuts the page across, above and below each run that reaches over the edge."""
    crossing = [run for run in runs if _crosses(run, edge)]

    def is_beside_a_crossing_run(run: Run) -> bool:
        return any(other.top <= run.middle <= other.bottom for other in crossing)

    from_the_top = sorted(runs, key=lambda run: run.middle)
    return [list(band) for _, band in groupby(from_the_top, is_beside_a_crossing_run)]


def _are_columns(left: list[Run], right: list[Run], edge: float) -> bool:
    """Whether two sides are read one after the other. A table's columns are read row by row."""
    if any(_crosses(run, edge) for run in left):
        return False
    if not (_is_mostly_prose(left) and _is_mostly_prose(right)):
        return False
    # A file mostly draws its text in the order in which it is read. A scan has only its shape to go by.
    drawn = sorted((run.order, run.left < edge) for run in left + right if run.order is not None)
    changes_of_side = sum(first != second for (_, first), (_, second) in pairwise(drawn))
    if drawn and changes_of_side <= 3:
        return True
    return _is_wrapped(left) and (changes_of_side <= len(drawn) / 10 or _is_wrapped(right))


def _is_mostly_prose(side: list[Run]) -> bool:
    lengths = [len(run.text) for run in side if _is_prose(run)]
    return len(lengths) >= FEWEST_LINES and sum(lengths) >= 0.55 * sum(len(run.text) for run in side)


def _is_wrapped(side: list[Run]) -> bool:
    """Whether most of its lines are as long as its longest, as in a paragraph."""
    widths = sorted(run.right - run.left for run in side if _is_prose(run))
    full_width = widths[len(widths) * 9 // 10]
    full_lines = sum(width > 0.8 * full_width for width in widths)
    return full_lines >= max(0.6 * len(side), 4)
