"""A reply that says the same words over and over."""

import re
from dataclasses import dataclass

from camel_core.replies.fences import without_blocks
from camel_core.replies.guards.likeness import WORD, words

# A refrain or a chant is shorter than this.
LEAST_ROUNDS, LEAST_WORDS = 4, 24
# A list may rightly go round a few times, as the intervals of a workout do.
LEAST_ROUNDS_OF_A_LIST = 12
_ITEM_NUMBER = re.compile(r"^[ \t]*\d+[.)] ", re.M)
_COUNTER = re.compile(r"(?<!\S)\d+[.:)](?=\s)")
_BULLET = re.compile(r"^[ \t]*[-*+•] ", re.M)
_DATA = re.compile(r"[·|{}\[\]<>=\t]|\w\(|[^\W\d][,;]\w|\w[,;]\w+[,;]\w|^ {2,}\w|\"\s*[,:]", re.M)


@dataclass(frozen=True)
class Loop:
    """`end` is where the last round ends. `second` is where the second begins."""

    start: int
    second: int
    end: int
    rounds: int


def without_loop(text: str, asked: str, hit_the_cap: bool) -> str | None:
    """The text to keep if it has a loop, or None if it has none.

    A loop that runs into the cap is cut to one round. Any other may be meant, so its text stays whole.
    Code, tables, numbered items and words that were asked for are a loop only if they run into the cap.
    """
    plain = _ITEM_NUMBER.sub(lambda number: " " * len(number[0]), text) if hit_the_cap else text
    if not (loops := _loops(plain)):
        return text if _only_counts(text, asked) else None
    if hit_the_cap and len(words(plain[loops[-1].end :])) <= 1:
        loop = loops[-1]
        return text[: loop.start] + _ITEM_NUMBER.sub("", text[loop.start : loop.second]).rstrip()
    prose, asked = without_blocks(text), " ".join(words(asked))
    for loop in loops:
        repeated = prose[loop.second : loop.end]
        if not (
            _DATA.search(repeated)
            or not any(map(str.isalpha, repeated))
            or (_BULLET.search(repeated) and loop.rounds < LEAST_ROUNDS_OF_A_LIST)
            or " ".join(words(text[loop.start : loop.second])) in asked
        ):
            return text
    return None


def _only_counts(text: str, asked: str) -> bool:
    """Whether one line says a sentence over and over, each time under a new number."""
    for line in without_blocks(text).splitlines():
        if len(_COUNTER.findall(line)) >= LEAST_ROUNDS_OF_A_LIST and not _DATA.search(line):
            line = _COUNTER.sub("", line)
            for loop in _loops(line):
                said = words(line[loop.start : loop.second])
                is_asked_for = " ".join(said[1:]) in " ".join(words(asked))
                if loop.rounds >= LEAST_ROUNDS_OF_A_LIST and len(said) > 3 and not is_asked_for:
                    return True
    return False


def _loops(text: str) -> list[Loop]:
    found = list(WORD.finditer(text))
    said = [word[0].casefold() for word in found]
    loops: list[Loop] = []
    last_seen: dict[tuple[str, ...], int] = {}
    period = since = 0
    for index in range(len(said) + 1):
        phrase = tuple(said[index : index + 3])
        if not (period and index < len(said) and said[index] == said[index - period]):
            start = since - period
            rounds = (index - start) // period if period else 0
            if rounds >= LEAST_ROUNDS and index - start >= LEAST_WORDS:
                # A round that was broken off counts only at the very end.
                last = index if index >= len(said) - 1 else start + rounds * period
                loops.append(Loop(found[start].start(), found[since].start(), found[last - 1].end(), rounds))
            period, since = index - last_seen.get(phrase, index), index
        last_seen[phrase] = index
    return loops
