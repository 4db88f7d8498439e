"""Ranks passages for a question and sentences for a claim, for a model that cannot read it all."""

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


def ranked(question: str, index: Index, reranker: "Reranker | None" = None) -> list[Passage]:
    """Returns the passages that may answer a question, the likeliest first. A reranker sets their order."""
    return list(relevance(question, index, reranker))


@lru_cache(maxsize=256)
def relevance(question: str, index: Index, reranker: "Reranker | None") -> dict[Passage, float]:
    """Returns the reranker's logit for each passage that may answer a question, the likeliest first.

    With no reranker, all have 0 and stand in the order of the search.
    """
    are_few = len(index.passages) <= PASSAGES_SEARCHED + OPENING_PASSAGES
    always_tried = index.passages if are_few else index.passages[:OPENING_PASSAGES]
    passages = list(dict.fromkeys(index.search(question, PASSAGES_SEARCHED) + always_tried))
    if not reranker:
        return dict.fromkeys(passages, 0)
    scores = reranker.scores(question, [_under_its_heading(passage.text, passage) for passage in passages])
    return dict(sorted(zip(passages, scores, strict=True), key=lambda pair: -pair[1]))


def _under_its_heading(text: str, passage: Passage) -> str:
    return f"{passage.heading}: {text}" if passage.heading else text


def supporting_labels(
    claim: str, passages: list[Passage], index: Index, reranker: "Reranker | None"
) -> list[str]:
    """Returns the labels, such as S12b, of the one or two sentences that best support a claim."""
    has_several_files = len({passage.file for passage in passages}) > 1
    texts = {}
    for passage in passages:
        prefix = f"{PurePath(passage.file).stem}: " if has_several_files else ""  # two files may read alike
        for label, sentence in passage.labelled_sentences.items():
            texts[label] = prefix + _under_its_heading(sentence, passage)
    if reranker:
        scores = dict(zip(texts, reranker.scores(claim, list(texts.values())), strict=True))
        threshold = max(scores.values(), default=0) - CLOSE_SECOND
    else:
        scores = {label: score for label, score in index.language.overlaps(claim, texts).items() if score}
        threshold = max(scores.values(), default=0) / 2
    best_two = sorted(scores, key=lambda label: -scores[label])[:2]
    best = [label for label in best_two if scores[label] >= threshold]
    return best if len({texts[label] for label in best}) > 1 else best[:1]
