"""The sentences that may answer a question, for a model that cannot search for itself."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from camel_core.workspace.search import Hit, Index, Passage

if TYPE_CHECKING:
    from camel_core.models.local.reranker import Reranker

# The share of a question's terms, weighed by rarity, that a passage has which may answer it, and which does.
ON_THE_SUBJECT, ANSWERS_IT = 0.25, 0.6
# The same two, as a reranker's scores.
LEAST_SCORE, SURE_SCORE = -7, 2
PASSAGES_RERANKED, PASSAGES_READ = 48, 4
# What a question asks for, and what a sentence that answers it must then have.
_KINDS = {
    r"(?i)\b(?:how (?:many|much)|what (?:percent\w*|year)|wie viel\w*|combien|cuánt\w+)\b": r"(?i)\d|\b(?:no|none|one|two"
    r"|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+(?:teen|ty)|dozens?|hundreds?|thousands?|\w+illions?|half"
    r"|third|quarter|twice|once|double|free|ein\w*|zwei|drei|vier|fünf|sechs|une?|deux|trois|dos|tres)\b",
}


@dataclass(frozen=True)
class Candidate(Hit):
    is_sure: bool


@lru_cache(maxsize=256)
def candidates(question: str, index: Index, reranker: "Reranker | None" = None) -> list[Candidate]:
    """The likeliest first. There are none if no passage is about it."""
    found = _reranked(question, index, reranker) if reranker else _by_words(question, index)
    needs = [holds for asks, holds in _KINDS.items() if re.search(asks, question)]
    return [one for one in found if all(re.search(holds, one.sentence) for holds in needs)]


def _by_words(question: str, index: Index) -> list[Candidate]:
    shares = {hit: index.coverage(question, hit.passage) for hit in index.hits(question, 10)}
    if max(shares.values(), default=0) < ON_THE_SUBJECT:
        return []
    return [
        Candidate(hit.passage, hit.sentence, hit.score, share >= ANSWERS_IT) for hit, share in shares.items()
    ]


def _reranked(question: str, index: Index, reranker: "Reranker") -> list[Candidate]:
    """Where the passages are few, it also reads those that have no word in common with the question."""
    few = len(index.passages) <= PASSAGES_RERANKED
    passages = index.passages if few else index.search(question, PASSAGES_RERANKED)
    scores = dict(
        zip(passages, reranker.scores(question, [_headed(one, one.text) for one in passages]), strict=True)
    )
    best = [
        one
        for one in sorted(scores, key=lambda one: -scores[one])[:PASSAGES_READ]
        if scores[one] > LEAST_SCORE
    ]
    pairs = [(passage, sentence) for passage in best for sentence in passage.sentences]
    own = reranker.scores(question, [_headed(*pair) for pair in pairs])
    found = [
        Candidate(passage, sentence, score + scores[passage], min(score, scores[passage]) >= SURE_SCORE)
        for (passage, sentence), score in zip(pairs, own, strict=True)
    ]
    return sorted(found, key=lambda one: -one.score)


def _headed(passage: Passage, text: str) -> str:
    return f"{passage.heading}: {text}" if passage.heading else text
