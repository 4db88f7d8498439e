"""The one search of the person's documents: BM25 over passages, and over the sentences in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from string import ascii_lowercase
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.workspace.contents import Contents, Section
from camel_core.workspace.reading import read
from camel_core.workspace.words import language_of, sentences

PASSAGE_CHARACTERS = 500
LONGEST_SENTENCE = 800
# In characters. Anything shorter may be a heading, which says nothing without what follows it.
SHORTEST_STATEMENT = 45
# Each with its name.
Texts = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Passage:
    # Its place among all the run's passages, from 1. A model cites it by this.
    number: int
    file: str
    where: str
    # As the file has it, with its line breaks.
    text: str
    sentences: tuple[str, ...]
    # Where it holds rows from further down a table, that table's header.
    header: str = ""

    @property
    def heading(self) -> str:
        return "" if re.match(r"(page|lines?) \d", self.where) else self.where

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.file, self.where]))

    @property
    def labelled_sentences(self) -> dict[str, str]:
        """Its sentences by their labels, such as S12b. A very short one goes with the next."""
        statements, start, end = [], 0, 0
        for sentence in self.sentences:
            end = self.text.index(sentence, end) + len(sentence)
            if end - start >= SHORTEST_STATEMENT or end == len(self.text):
                statements.append(self.text[start:end].strip())
                start = end
        pairs = zip(ascii_lowercase, statements, strict=False)
        return {f"S{self.number}{letter}": statement for letter, statement in pairs}


class Index:
    def __init__(self, contents: Iterable[Contents]) -> None:
        self.passages: list[Passage] = []
        for file in contents:
            for section in file.sections:
                for text, held in _passages(section.text):
                    header = "" if section.header in text else section.header
                    self.passages.append(
                        Passage(len(self.passages) + 1, file.file, section.where, text, held, header)
                    )
        step = len(self.passages) // 40 + 1
        self.language = language_of(" ".join(passage.text for passage in self.passages[::step]))
        self._sentences = [(at, text) for at, one in enumerate(self.passages) for text in one.sentences]
        self._sentence_terms = [self.language.terms(text) for _, text in self._sentences]
        # A heading or a file's name often holds the subject that its sentences leave out.
        self._passage_terms = [self.language.terms(_title(passage)) for passage in self.passages]
        for (at, _), terms in zip(self._sentences, self._sentence_terms, strict=True):
            self._passage_terms[at] += terms
        self._known_terms = {term for terms in self._passage_terms for term in terms}

    @cached_property
    def _rankers(self) -> list[Any]:
        import bm25s

        rankers = [bm25s.BM25(b=0.4), bm25s.BM25()]
        for ranker, terms in zip(rankers, (self._sentence_terms, self._passage_terms), strict=True):
            ranker.index(terms, show_progress=False)
        return rankers

    def search(self, query: str, count: int) -> list[Passage]:
        """Finds the passages with the best sentences, each judged together with its passage."""
        terms = [term for term in dict.fromkeys(self.language.terms(query)) if term in self._known_terms]
        if not (terms and any(self._sentence_terms)):
            return []
        own, around = (ranker.get_scores(terms) for ranker in self._rankers)
        scores = own + around[[at for at, _ in self._sentences]]
        best = [row for row in (-scores).argsort(kind="stable")[: count * 20] if scores[row] > 0]
        return list(dict.fromkeys(self.passages[self._sentences[row][0]] for row in best))[:count]


def set_out(passages: Sequence[Passage], with_labels: bool = False) -> str:
    """Sets passages out for a model, under their places. A label is what it is to cite one by."""
    parts, place, header = [], None, ""
    for passage in passages:
        lines = [f"From {passage.place}:"] if passage.place != place else []
        if passage.header and (lines or passage.header not in header):
            lines.append(passage.header)
        lines.append(f"[S{passage.number}] {passage.text}" if with_labels else passage.text)
        place, header = passage.place, passage.header or passage.text
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _title(passage: Passage) -> str:
    return f"{PurePath(passage.file).stem} {passage.heading} {passage.header}"


def _passages(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Splits a section into passages. Gives each one's text and its sentences."""
    held: list[str] = []
    start = end = 0
    for paragraph in re.split(r"\n\s*\n", text):
        for at, sentence in enumerate(piece for whole in sentences(paragraph) for piece in _pieces(whole)):
            size = sum(map(len, held))
            # A paragraph starts a passage, unless a heading or a lead-in comes before it.
            is_full = size >= SHORTEST_STATEMENT and size + len(sentence) > PASSAGE_CHARACTERS
            if held and (is_full or not (at or _introduces(held[-1]))):
                yield text[start:end].strip(), tuple(held)
                held, start = [], end
            held.append(sentence)
            end = text.index(sentence, end) + len(sentence)
    if held:
        yield text[start:end].strip(), tuple(held)


def _introduces(line: str) -> bool:
    is_a_numbered_heading = len(line) < SHORTEST_STATEMENT and re.match(r"\d+\.\d", line)
    return bool(is_a_numbered_heading) or (len(line) < 100 and not re.search(r"[.!?。][\"'”)]*$", line))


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
