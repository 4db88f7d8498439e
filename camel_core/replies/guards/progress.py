"""Whether a conversation still moves, judged by what each message adds. Only `courtesy` knows any words."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from camel_core.replies.guards.courtesy import LONGEST, is_aside, is_pleasantry, mentions_courtesy
from camel_core.replies.guards.likeness import UNSPACED, figures, words
from camel_core.replies.guards.result import GuardResult

# How many messages back a word counts as already said.
MEMORY = 10
ENOUGH_NEW_WORDS, ENOUGH_NEW_SHARE = 7, 0.5
# The most of their last three that may be new, for messages to be marked or rejected.
MARKED_SHARE, REJECTED_SHARE = 0.25, 0.15
# In a message this short, one word can be the point: a day, a price, a part.
TERSE_WORDS = 15
_QUESTION = re.compile(r"[^.!?。！？؟\n]*[?？؟]")
_THAI_LETTERS = re.compile("(?=([\u0e00-\u0e7f]{3}))")
_PHRASE = re.compile(rf"[{UNSPACED}]+")


class Progress:
    def __init__(self, task: str = "", lapses: int = 1) -> None:
        """A row of idle messages may have `lapses` others among them."""
        self._lapses = lapses
        self._task = task
        self.said: list[str] = []

    @property
    def is_stalling(self) -> bool:
        """Whether the last two messages added nothing, or a longer row had only a lapse."""
        said = self.said
        is_idle = self._idle(said, 2) == 2 or self._idle(said, 3 + self._lapses) >= 3
        return (
            is_idle
            or self._pleasantries(said) >= 2
            or self._is_winding_down(said)
            or self._has_just_drifted(said)
        )

    def judge(self, result: GuardResult, text: str) -> GuardResult:
        """Marks the third idle message in a row, and rejects the fourth, if they are nearly empty."""
        said = [*self.said, text]
        if (row := self._pleasantries(said)) > 3:
            return GuardResult(result.text, "repeat")
        if row == 3:
            return GuardResult(result.text, repaired=result.repaired, marked="repeat")
        if not self._idle(said, 1):
            return result
        row = max(length for length in range(1, 8) if self._idle(said, length + self._lapses) >= length)
        # People who make real progress in plain words look idle too, so ending a run takes more evidence.
        if row < 3 or (row < 7 and (share := _new_share(said, 3)) > MARKED_SHARE):
            return result
        if row == 7 or (row > 3 and share <= REJECTED_SHARE):
            return GuardResult(result.text, "repeat")
        return GuardResult(result.text, repaired=result.repaired, marked="repeat")

    def _pleasantries(self, said: Sequence[str]) -> int:
        """How many the talk so far ends with. Opening greetings do not count, nor any that it is about."""
        if mentions_courtesy(self._task):
            return 0
        row = 0
        for text in reversed(said[2:][-8:]):
            if not (is_pleasantry(text) or is_aside(text)):
                break
            row += 1
        polite = list(map(is_pleasantry, said[len(said) - row :]))
        return row - polite.index(True) if 2 * sum(polite) > row or polite[-2:] == [True] * 2 else 0

    def _is_winding_down(self, said: Sequence[str]) -> bool:
        """Long farewells. Polite people at work look the same, so this is only ever steered."""
        row = said[2:][-4:]
        return (
            sum(map(mentions_courtesy, row)) >= 3
            and all(is_aside(text, LONGEST) for text in row)
            and not mentions_courtesy(self._task)
        )

    def _has_just_drifted(self, said: Sequence[str]) -> bool:
        """Whether the last two turns, and not the one before, were asides with no word of the subject.

        Farewells in any language look so. A word game does too, so this only earns one nudge.
        """

        def drifts(length: int) -> bool:
            before, row = said[:-length], said[-length:]
            if len(before) < 2 or not all(is_aside(text, TERSE_WORDS) for text in row):
                return False
            subject = frozenset().union(*map(_subject, [self._task, *before[:2], *before[-MEMORY:]]))
            return all(subject.isdisjoint(_subject(text)) for text in row)

        return drifts(4) and not drifts(6)

    def _idle(self, said: Sequence[str], last: int) -> int:
        subject = _subject(" ".join([self._task, *said[:2]]))
        places = range(max(2, len(said) - last), len(said))
        return sum(not _adds(said[at], tuple(said[max(0, at - MEMORY) : at]), subject) for at in places)


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    """Thai has no spaces, and a character is only a letter, so three of them stand in for a word."""
    return frozenset([*(word[:4] for word in words(text)), *_THAI_LETTERS.findall(text)])


@lru_cache(maxsize=256)
def _subject(text: str) -> frozenset[str]:
    """Long words are seldom grammar. Scripts without spaces give pairs of characters."""
    pairs = (first + second for phrase in _PHRASE.findall(text) for first, second in pairwise(phrase))
    return frozenset([*(word[:5] for word in words(text) if len(word) >= 5), *pairs])


@lru_cache(maxsize=256)
def _adds(text: str, earlier: tuple[str, ...], subject: frozenset[str]) -> bool:
    if "```" in text or not set(figures(text)) <= {one for said in earlier for one in figures(said)}:
        return True
    new = _new_in(text, earlier)
    if len(new) >= ENOUGH_NEW_WORDS or sum(map(len, new)) > ENOUGH_NEW_SHARE * sum(map(len, _stems(text))):
        return True
    if _asks_anew(text, earlier) or _asks_anew(earlier[-1], earlier[:-1]):
        return True
    mine = words(text)
    if not new or len(mine) > TERSE_WORDS:
        return False
    # It stays on the subject, or it changes one term of what was said.
    return not subject.isdisjoint(_subject(text)) or any(
        SequenceMatcher(None, mine, words(said)).ratio() >= 0.7 for said in earlier[-4:]
    )


def _new_in(text: str, earlier: tuple[str, ...]) -> frozenset[str]:
    return _stems(text).difference(*map(_stems, earlier))


def _new_share(said: Sequence[str], last: int) -> float:
    places = range(len(said) - last, len(said))
    new = sum(len(_new_in(said[at], tuple(said[max(0, at - MEMORY) : at]))) for at in places)
    return new / max(1, sum(len(_stems(said[at])) for at in places))


def _asks_anew(text: str, earlier: tuple[str, ...]) -> bool:
    if not any(mark in text for mark in "?？؟"):
        return False
    enough = 1 if len(words(text)) <= TERSE_WORDS else 3  # or it is the old question, reworded
    return any(len(_new_in(question, earlier)) >= enough for question in _QUESTION.findall(text[-600:]))
