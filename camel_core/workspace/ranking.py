"""Ranks passages for a question and sentences for a claim, for a model that cannot read it all."""

from functools import lru_cache
from pathlib import PurePath
from typing import TYPE_CHECKING

from camel_core.text import count_words, paragraphs
from camel_core.workspace.search import Index, Passage

if TYPE_CHECKING:
    from camel_core.models.local.encoders import Reranker

PASSAGES_SEARCHED = 48
# A document's opening often sums it up in other words than a question's.
OPENING_PASSAGES = 8
# In characters. The reranker reads only so much, and a wide table's header would crowd its rows out.
LONGEST_HEADER = 100
# In the reranker's logits: a second sentence that is no further behind the best is a source too.
CLOSE_SECOND = 3
# In the reranker's logits, for a sentence that has all of an answer's new terms.
NEW_TERMS_WEIGHT = 5
# An answer of fewer words, such as "Yes", needs its question to be searched for.
SELF_CONTAINED_WORDS = 5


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
    texts = [_under_its_heading(_with_its_header(passage), passage) for passage in passages]
    scores = reranker.scores(question, texts)
    return best_first(dict(zip(passages, scores, strict=True)))


def best_first(scores: dict[Passage, float]) -> dict[Passage, float]:
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _with_its_header(passage: Passage) -> str:
    return paragraphs(passage.header[:LONGEST_HEADER], passage.text)


def _under_its_heading(text: str, passage: Passage) -> str:
    return f"{passage.heading}: {text}" if passage.heading else text


def supporting_labels(
    question: str, answer: str, passages: list[Passage], index: Index, reranker: "Reranker | None"
) -> list[str]:
    """Returns the labels, such as S12b, of the one or two sentences that best support an answer.

    A sentence gains by having the answer's new terms: those that the question lacks.
    A second one is a source only if it has some that the first does not.
    """
    claim = answer if count_words(answer) >= SELF_CONTAINED_WORDS else f"{question} {answer}"
    texts = _sentences_by_label(passages)
    new_terms = set(index.language.terms(answer)) - set(index.language.terms(question))
    found = {label: new_terms.intersection(index.language.terms(text)) for label, text in texts.items()}
    if reranker:
        scores = dict(zip(texts, reranker.scores(claim, list(texts.values())), strict=True))
        for label, terms in found.items():
            scores[label] += NEW_TERMS_WEIGHT * len(terms) / max(len(new_terms), 1)
    else:
        scores = {label: score for label, score in index.language.overlaps(claim, texts).items() if score}
    if not scores:
        return []
    best, *others = sorted(scores, key=lambda label: -scores[label])
    least = scores[best] - CLOSE_SECOND if reranker else scores[best] / 2
    seconds = [label for label in others if scores[label] >= least and found[label] - found[best]]
    return [best, *seconds[:1]]


def _sentences_by_label(passages: list[Passage]) -> dict[str, str]:
    """Returns each sentence under its heading, and under its file's name if two files could read alike."""
    has_several_files = len({passage.file for passage in passages}) > 1
    texts = {}
    for passage in passages:
        prefix = f"{PurePath(passage.file).stem}: " if has_several_files else ""
        for label, sentence in passage.labelled_sentences.items():
            texts[label] = prefix + _under_its_heading(sentence, passage)
    return texts
