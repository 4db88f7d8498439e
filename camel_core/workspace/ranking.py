"""Ranks passages for a question and sentences for a claim, for a model that cannot read it all."""

from collections import Counter
from functools import lru_cache
from pathlib import PurePath
from typing import TYPE_CHECKING

from camel_core.workspace.search import Index, Passage

if TYPE_CHECKING:
    from camel_core.models.local.encoders import Reranker

PASSAGES_SEARCHED = 48
# A document's opening often sums it up in other words than a question's.
OPENING_PASSAGES = 8
# In the reranker's logits: a second sentence that is no further behind the best is a source too.
CLOSE_SECOND = 3


@lru_cache(maxsize=256)
def ranked(question: str, index: Index, reranker: "Reranker | None" = None) -> list[Passage]:
    """Searches by words, and has the reranker put what it finds in order. The likeliest comes first."""
    passages = list(
        dict.fromkeys(index.search(question, PASSAGES_SEARCHED) + index.passages[:OPENING_PASSAGES])
    )
    if len(index.passages) <= PASSAGES_SEARCHED + OPENING_PASSAGES:
        passages = list(dict.fromkeys(passages + index.passages))
    if not reranker:
        return passages
    texts = [
        f"{passage.heading}: {passage.text}" if passage.heading else passage.text for passage in passages
    ]
    scores = dict(zip(passages, reranker.scores(question, texts), strict=True))
    return sorted(passages, key=lambda passage: -scores[passage])


def sources_of(claim: str, passages: list[Passage], index: Index, reranker: "Reranker | None") -> list[str]:
    """Gives the labels of the one or two sentences that come nearest to saying what a claim says."""
    texts = {
        label: f"{passage.heading}: {sentence}" if passage.heading else sentence
        for passage in passages
        for label, sentence in passage.labelled_sentences.items()
    }
    if len({passage.file for passage in passages}) > 1:  # two files may read alike
        files = {
            label: PurePath(passage.file).stem for passage in passages for label in passage.labelled_sentences
        }
        texts = {label: f"{files[label]}: {text}" for label, text in texts.items()}
    if reranker:
        scores = dict(zip(texts, reranker.scores(claim, list(texts.values())), strict=True))
        least = max(scores.values(), default=0) - CLOSE_SECOND
    else:
        wanted = set(index.language.terms(claim))
        shared = {label: wanted.intersection(index.language.terms(text)) for label, text in texts.items()}
        counts = Counter(term for terms in shared.values() for term in terms)
        scores = {label: sum(1 / counts[term] for term in terms) for label, terms in shared.items() if terms}
        least = max(scores.values(), default=0) / 2
    best = [label for label in sorted(scores, key=lambda label: -scores[label])[:2] if scores[label] >= least]
    return best if len({texts[label] for label in best}) > 1 else best[:1]
