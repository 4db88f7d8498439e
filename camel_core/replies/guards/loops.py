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
# A number inside a line that counts its sentences, as in "Step 2: ".
_COUNTER = re.compile(r"(?<!\S)\d+[.:)](?=\s)")
# Signs of code, a table, CSV or JSON.
_DATA = re.compile(r"[·|{}\[\]<>=\t]|\w\(|[^\W\d][,;]\w|\w[,;]\w+[,;]\w|^ {2,}\w|\"\s*[,:]", re.M)


@dataclass(frozen=True)
class Loop:
    """A repeated phrase: where its first and second rounds start, and where its last ends."""

    start: int
    second: int
    end: int
    rounds: int


def without_loop(text: str, asked: str, hit_the_cap: bool) -> str | None:
    """Returns the text to keep if it has a loop, or else None. `hit_the_cap` means the token limit.

    A loop that runs into the cap is cut to one round. Any other may be meant, so its text stays whole.
    Code, tables, numbered items and words that were `asked` for are a loop only if they run into the cap.
    """
    plain = _ITEM_NUMBER.sub(lambda number: " " * len(number[0]), text) if hit_the_cap else text
    loops = _loops(plain)
    if not loops:
        return text if _has_a_numbered_loop(text, asked) else None
    last = loops[-1]
    if hit_the_cap and len(words(plain[last.end :])) <= 1:
        return text[: last.start] + _ITEM_NUMBER.sub("", text[last.start : last.second]).rstrip()
    prose = without_blocks(text)
    for loop in loops:
        repeated = prose[loop.second : loop.end]
        is_data = _DATA.search(repeated) or not any(map(str.isalpha, repeated))
        has_bullets = any(line.lstrip()[:2] in ("- ", "* ", "+ ", "• ") for line in repeated.splitlines())
        is_a_short_list = has_bullets and loop.rounds < LEAST_ROUNDS_OF_A_LIST
        was_asked_for = _is_in(words(text[loop.start : loop.second]), asked)
        if not (is_data or is_a_short_list or was_asked_for):
            return text
    return None


def _is_in(phrase: list[str], text: str) -> bool:
    """Whether the text has these words in a row."""
    return " ".join(phrase) in " ".join(words(text))


def _has_a_numbered_loop(text: str, asked: str) -> bool:
    """Whether one line says a sentence over and over, each time under a new number."""
    for line in without_blocks(text).splitlines():
        unnumbered, number_count = _COUNTER.subn("", line)
        if number_count < LEAST_ROUNDS_OF_A_LIST or _DATA.search(line):
            continue
        for loop in _loops(unnumbered):
            phrase = words(unnumbered[loop.start : loop.second])
            # Its first word may belong to the number, as "Step" does.
            if loop.rounds >= LEAST_ROUNDS_OF_A_LIST and len(phrase) > 3 and not _is_in(phrase[1:], asked):
                return True
    return False


def _loops(text: str) -> list[Loop]:
    """Finds the stretches in which each word equals the one a fixed number of words before it.

    That number, the period, is the distance to where the same three words were last seen.
    """
    matches = list(WORD.finditer(text))
    tokens = [match[0].casefold() for match in matches]
    loops: list[Loop] = []
    last_seen: dict[tuple[str, ...], int] = {}
    period = second_round = 0
    for index in range(len(tokens) + 1):
        phrase = tuple(tokens[index : index + 3])
        keeps_repeating = period and index < len(tokens) and tokens[index] == tokens[index - period]
        if not keeps_repeating:
            start = second_round - period
            rounds = (index - start) // period if period else 0
            if rounds >= LEAST_ROUNDS and index - start >= LEAST_WORDS:
                # A round that was broken off counts only at the very end.
                end = index if index >= len(tokens) - 1 else start + rounds * period
                loop = Loop(
                    start=matches[start].start(),
                    second=matches[second_round].start(),
                    end=matches[end - 1].end(),
                    rounds=rounds,
                )
                loops.append(loop)
            period = index - last_seen.get(phrase, index)  # 0 for a phrase that is new
            second_round = index
        last_seen[phrase] = index
    return loops
