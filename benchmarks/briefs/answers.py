"""Finds what a reader would take as the answer to each question, whatever the result's layout."""

import re
from dataclasses import dataclass

from benchmarks.briefs.briefs import Brief
from benchmarks.briefs.methods import Delivery
from camel_core.log.events import Check

WORDS_A_QUESTION = 60
_SOURCES = re.compile(r"(?im)^[#* ]*Sources[:* ]*$")
_HEADING = re.compile(r"(?m)^(#+ .*|(?:\d+\. )?\*\*[^*\n]+\*\*|.*\?) *$")
# Queries, citation marks and list numbers hold digits that answer nothing.
_APPARATUS = re.compile(r"(?ims)```sql.*?```|`SELECT[^`]*`|\[[\d, ]+\]|^ *\d[.)] ")
_MISSING = re.compile(
    r"(?i)\b(?:not|no|cannot|\w+n't|nicht|keine?)\b.{0,30}"
    r"\b(?:say|state|mention|specif|provide|answer|information|found|find|erwähn|angabe|mencion|indica)"
)


@dataclass(frozen=True)
class Answer:
    text: str
    # How many questions share the text, for want of a heading of their own.
    shared_by: int
    check: Check | None
    called_missing: bool


def plain(text: str) -> str:
    """Its words and figures, spaced so that `in` finds only whole ones."""
    return " " + " ".join(re.findall(r"\d+(?:[.,:]\d+)*|\w+", text.casefold())) + " "


def _overlap(ask: str, text: str) -> float:
    wanted = set(plain(ask).split())
    return len(wanted & set(plain(text).split())) / len(wanted)


def _restating(ask: str, texts: list[str]) -> int | None:
    near = [index for index, text in enumerate(texts) if _overlap(ask, text) >= 0.7]
    return max(near, key=lambda index: (_overlap(ask, texts[index]), -len(texts[index])), default=None)


def body(result: str) -> str:
    return _SOURCES.split(result)[0]


def answers(brief: Brief, delivery: Delivery) -> list[Answer]:
    """A question has the text under its heading. Those with no heading share all the text that is left."""
    asks = [question.ask for question in brief.questions]
    opening, *pieces = _HEADING.split(body(delivery.result))
    headings, texts = pieces[::2], pieces[1::2]
    places = [_restating(ask, headings) for ask in asks]
    places = [place if place is not None and texts[place].strip() else None for place in places]
    rest = opening + "".join(headings[at] + text for at, text in enumerate(texts) if at not in places)
    found = []
    for ask, place in zip(asks, places, strict=True):
        text, shared_by = rest if place is None else texts[place], places.count(place)
        at = _restating(ask, [check.text for check in delivery.checks])
        check = None if at is None else delivery.checks[at]
        admitted = [line for line in text.splitlines() if _MISSING.search(line)]
        missing = any(shared_by == 1 or _subject(line, asks) == ask for line in admitted)
        text = _APPARATUS.sub(" ", re.sub("|".join(map(re.escape, asks)), " ", text, flags=re.I))
        text = " ".join(text.split()[: WORDS_A_QUESTION * shared_by])
        found.append(Answer(text, shared_by, check, check.status == "unmet" if check else missing))
    return found


def _subject(line: str, asks: list[str]) -> str:
    if (number := re.match(r" *([1-9])[.)] ", line)) and int(number[1]) <= len(asks):
        return asks[int(number[1]) - 1]
    return max(asks, key=lambda ask: _overlap(ask, line))
