"""The passages that may answer a question, for a model that cannot read the documents whole."""

from functools import lru_cache
from typing import TYPE_CHECKING

from camel_core.workspace.search import Index, Passage

if TYPE_CHECKING:
    from camel_core.models.local.encoders import Reranker

PASSAGES_SEARCHED = 48
# A document's opening often sums it up in other words than a question's.
OPENING_PASSAGES = 8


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
