"""The one search of the person's documents: BM25 over passages, and over the sentences in them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.workspace.contents import Contents, Section
from camel_core.workspace.reading import read
from camel_core.workspace.words import language_of, sentences

PASSAGE_CHARACTERS = 500
LONGEST_SENTENCE = 800
# Each with its name.
Texts = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Passage:
    file: str
    where: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def heading(self) -> str:
        return "" if re.match(r"(page|lines?) \d", self.where) else self.where

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.file, self.where]))


@dataclass(frozen=True)
class Hit:
    passage: Passage
    sentence: str
    score: float


class Index:
    def __init__(self, contents: Iterable[Contents]) -> None:
        self.passages = [passage for one in contents for passage in _passages(one)]
        step = len(self.passages) // 40 + 1
        self.language = language_of(" ".join(passage.text for passage in self.passages[::step]))
        self._sentences = [(at, text) for at, one in enumerate(self.passages) for text in one.sentences]
        self._sentence_terms = [self.language.terms(text) for _, text in self._sentences]
        # A heading or a file's name often holds the subject that its sentences leave out.
        self._passage_terms = [self.language.terms(_title(passage)) for passage in self.passages]
        for (at, _), terms in zip(self._sentences, self._sentence_terms, strict=True):
            self._passage_terms[at] += terms
        self._frequency = Counter(term for terms in self._passage_terms for term in set(terms))

    @cached_property
    def _rankers(self) -> list[Any]:
        import bm25s

        rankers = [bm25s.BM25(b=0.4), bm25s.BM25()]
        for ranker, terms in zip(rankers, (self._sentence_terms, self._passage_terms), strict=True):
            ranker.index(terms, show_progress=False)
        return rankers

    def hits(self, query: str, count: int) -> list[Hit]:
        """The best sentences, each judged together with its passage."""
        terms = [term for term in dict.fromkeys(self.language.terms(query)) if term in self._frequency]
        if not (terms and any(self._sentence_terms)):
            return []
        own, around = (ranker.get_scores(terms) for ranker in self._rankers)
        scores = own + around[[at for at, _ in self._sentences]]
        best = [row for row in (-scores).argsort(kind="stable")[:count] if scores[row] > 0]
        return [
            Hit(self.passages[self._sentences[row][0]], self._sentences[row][1], float(scores[row]))
            for row in best
        ]

    def search(self, query: str, count: int) -> list[Passage]:
        return list(dict.fromkeys(hit.passage for hit in self.hits(query, count * 20)))[:count]

    def lacks(self, query: str) -> list[str]:
        """The query's words that no passage has. The one after "how", as in "how long", only asks."""
        words = dict.fromkeys(re.findall(r"\w+", re.sub(r"(?i)\bhow \w+", "", query)))
        return [
            word for word in words if any(term not in self._frequency for term in self.language.terms(word))
        ]

    def coverage(self, query: str, passage: Passage) -> float:
        """The share of the query's terms that the passage has, where a rarer term counts for more."""
        held = set(self.language.terms(f"{_title(passage)} {passage.text}"))
        weights = {
            term: math.log(1 + (len(self.passages) + 1) / max(self._frequency[term], 1))
            for term in self.language.terms(query)
        }
        return sum(weights[term] for term in held & weights.keys()) / (sum(weights.values()) or 1)


def _title(passage: Passage) -> str:
    return f"{PurePath(passage.file).stem} {passage.heading}"


def _passages(contents: Contents) -> Iterator[Passage]:
    for section in contents.sections:
        held: list[str] = []
        for paragraph in re.split(r"\n\s*\n", section.text):
            for at, sentence in enumerate(piece for one in sentences(paragraph) for piece in _pieces(one)):
                size = sum(map(len, held))
                # A paragraph starts a passage, unless a heading or a lead-in comes before it.
                if held and (size + len(sentence) > PASSAGE_CHARACTERS or not (at or _introduces(held[-1]))):
                    yield Passage(contents.file, section.where, tuple(held))
                    held = []
                held.append(sentence)
        if held:
            yield Passage(contents.file, section.where, tuple(held))


def _introduces(line: str) -> bool:
    return len(line) < 100 and not re.search(r"[.!?。][\"'”)]*$", line)


def _pieces(sentence: str) -> list[str]:
    return [
        one.strip()
        for one in re.findall(rf"(?s).{{1,{LONGEST_SENTENCE}}}(?:\s|$)|\S{{1,{LONGEST_SENTENCE}}}", sentence)
    ]


def index_of(files: Sequence[Attachment], texts: Texts = ()) -> Index:
    """Cached, since a pattern asks on every turn."""
    return _index(tuple(files), texts)


@lru_cache(maxsize=4)
def _index(files: tuple[Attachment, ...], texts: Texts) -> Index:
    return Index([*map(read, files), *(Contents(name, "", [Section("", text)]) for name, text in texts)])
