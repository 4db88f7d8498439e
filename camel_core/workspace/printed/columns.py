"""Puts a page that is set in columns into reading order."""

from collections import Counter
from itertools import pairwise
from statistics import median

from camel_core.workspace.printed.runs import Line, Run, lines_of

# In characters: a line of running text is at least this long.
PROSE = 22
FEWEST_LINES = 3


def regions_of(runs: list[Run]) -> list[list[Line]]:
    """Divides a page into parts that are each read from the top down, and gives those in order."""
    for edge in _edges(runs):
        bands = _bands(runs, edge)
        sides = [
            ([run for run in band if run.left < edge], [run for run in band if run.left >= edge])
            for band in bands
        ]
        are_columns = [_are_columns(left, right, edge) for left, right in sides]
        if not any(are_columns):
            continue
        regions: list[list[Line]] = []
        across: list[Run] = []
        for band, (left, right), is_split in zip(bands, sides, are_columns, strict=True):
            if is_split:
                regions += regions_of(across) + regions_of(left) + regions_of(right)
                across = []
            else:
                across += band
        return regions + regions_of(across)
    return [lines_of(runs)] if runs else []


def _edges(runs: list[Run]) -> list[float]:
    """Finds where a second column may start: just left of where several long runs do."""
    long = [run for run in runs if _is_prose(run)]
    if len(long) < 2 * FEWEST_LINES:
        return []
    size, margin = median(run.height for run in long), min(run.left for run in runs)
    starts = Counter(round(run.left / size) for run in long if run.left > margin + 6 * size)
    near = {start: count + starts[start + 1] for start, count in starts.items()}
    return [(start - 0.75) * size for start in sorted(starts) if near[start] >= FEWEST_LINES]


def _is_prose(run: Run) -> bool:
    return len(run.text.encode()) >= PROSE  # a Chinese character says as much as three letters


def _bands(runs: list[Run], edge: float) -> list[list[Run]]:
    """Cuts the page across, above and below each run that reaches over the edge."""
    walls = [run for run in runs if run.left < edge < run.right - 0.3 * run.height]
    bands: list[list[Run]] = []
    was_beside_a_wall = None
    for run in sorted(runs, key=lambda run: run.middle):
        is_beside_a_wall = any(wall.top <= run.middle <= wall.bottom for wall in walls)
        if is_beside_a_wall != was_beside_a_wall:
            bands.append([])
        bands[-1].append(run)
        was_beside_a_wall = is_beside_a_wall
    return bands


def _are_columns(left: list[Run], right: list[Run], edge: float) -> bool:
    """Whether two sides are read one after the other. A table's columns are read row by row."""
    if any(run.right - 0.3 * run.height > edge for run in left):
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
    return sum(width > 0.8 * widths[len(widths) * 9 // 10] for width in widths) >= max(0.6 * len(side), 4)
