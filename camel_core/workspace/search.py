"""Searches the person's documents: BM25 over passages, and over the sentences in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath
from string import ascii_lowercase
from typing import Any

from camel_core.log.attachments import Attachment
from camel_core.workspace.contents import Contents, Section
from camel_core.workspace.outline import placed_sections
from camel_core.workspace.reading import read
from camel_core.workspace.words import ends_a_sentence, is_english, language_of, sentences

PASSAGE_CHARACTERS = 500
LONGEST_SENTENCE = 800
# In characters. Anything shorter may be a heading, which says nothing without what follows it.
SHORTEST_STATEMENT = 45
# As many whole words as a sentence may have, or else a part of a word that is longer still.
_PIECE = re.compile(rf"(?s).{{1,{LONGEST_SENTENCE}}}(?:\s|$)|\S{{1,{LONGEST_SENTENCE}}}")
# Pairs of a name and a text.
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
    # What it needs from above: its table's header, or else the short line before it, which may be its label.
    header: str = ""

    @property
    def heading(self) -> str:
        """The headings that it stands under. Empty where its place is only a page or some lines."""
        noun, _, number = self.where.partition(" ")
        return "" if noun in ("page", "line", "lines") and number[:1].isdecimal() else self.where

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
    """The passages of some files, ready to be searched."""

    def __init__(self, contents: Iterable[Contents]) -> None:
        """Splits the files into passages, detects their language from a sample, and lists their terms."""
        self.passages: list[Passage] = []
        for file in contents:
            for section, where in placed_sections(file.sections):
                lead_in = ""
                for text, its_sentences in _split_section(section.text):
                    number = len(self.passages) + 1
                    header = lead_in if section.header in text else section.header
                    self.passages.append(Passage(number, file.file, where, text, its_sentences, header))
                    lead_in = its_sentences[-1] if _is_a_lead_in(its_sentences[-1]) else ""
        step = len(self.passages) // 40 + 1
        sample = " ".join(passage.text for passage in self.passages[::step])
        self.language, self.is_english = language_of(sample), is_english(sample)
        self._passage_terms: list[list[str]] = []
        self._sentence_terms: list[list[str]] = []
        # For each sentence, the index of its passage.
        self._passage_of: list[int] = []
        for at, passage in enumerate(self.passages):
            # A heading or a file's name often holds the subject that its sentences leave out.
            terms = self.language.terms(f"{PurePath(passage.file).stem} {passage.heading} {passage.header}")
            for sentence_terms in map(self.language.terms, passage.sentences):
                self._sentence_terms.append(sentence_terms)
                self._passage_of.append(at)
                terms += sentence_terms
            self._passage_terms.append(terms)
        self._known_terms = {term for terms in self._passage_terms for term in terms}

    @cached_property
    def _rankers(self) -> tuple[Any, Any]:
        """BM25 over the sentences, and over the passages."""
        from bm25s import BM25

        by_sentence, by_passage = BM25(b=0.4), BM25()
        by_sentence.index(self._sentence_terms, show_progress=False)
        by_passage.index(self._passage_terms, show_progress=False)
        return by_sentence, by_passage

    def search(self, query: str, count: int) -> list[Passage]:
        """Returns up to `count` passages, ranked by their best sentence's BM25 score plus their own."""
        terms = [term for term in dict.fromkeys(self.language.terms(query)) if term in self._known_terms]
        if not (terms and any(self._sentence_terms)):
            return []
        by_sentence, by_passage = self._rankers
        scores = by_sentence.get_scores(terms) + by_passage.get_scores(terms)[self._passage_of]
        best_sentences = (-scores).argsort(kind="stable")[: count * 20]
        passages = [self.passages[self._passage_of[at]] for at in best_sentences if scores[at] > 0]
        return list(dict.fromkeys(passages))[:count]


def format_passages(passages: Sequence[Passage], with_labels: bool = False) -> str:
    """Writes passages out for a model, under their places. `with_labels` adds labels such as [S3]."""
    parts, place, shown_above = [], None, ""
    for passage in passages:
        lines = [f"From {passage.place}:"] if passage.place != place else []
        # Passages that follow each other have their header only once.
        if passage.header and (lines or passage.header not in shown_above):
            lines.append(passage.header)
        lines.append(f"[S{passage.number}] {passage.text}" if with_labels else passage.text)
        place, shown_above = passage.place, f"{passage.header}\n{passage.text}"
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _split_section(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Splits a section into passages. Yields each one's text and its sentences."""
    current: list[str] = []
    start = end = 0
    for paragraph in re.split(r"\n\s*\n", text):
        pieces = [piece.strip() for sentence in sentences(paragraph) for piece in _PIECE.findall(sentence)]
        for at, sentence in enumerate(pieces):
            size = sum(map(len, current))
            is_full = size >= SHORTEST_STATEMENT and size + len(sentence) > PASSAGE_CHARACTERS
            # A paragraph starts a passage, unless a heading or a lead-in comes before it.
            if current and (is_full or (at == 0 and not _is_a_lead_in(current[-1]))):
                yield text[start:end].strip(), tuple(current)
                current, start = [], end
            current.append(sentence)
            end = text.index(sentence, end) + len(sentence)
    if current:
        yield text[start:end].strip(), tuple(current)


def _is_a_lead_in(line: str) -> bool:
    """Whether a line is a numbered heading such as "10.2. Warranty.", or is short and no whole sentence."""
    number, _, rest = line.partition(".")
    if len(line) < SHORTEST_STATEMENT and number.isdecimal() and rest[:1].isdecimal():
        return True
    return len(line) < 100 and not ends_a_sentence(line)


def index_of(files: Sequence[Attachment], texts: Texts = ()) -> Index:
    """Returns the index of the files and of any further texts. It is cached."""
    return _index(tuple(files), texts)


@lru_cache(maxsize=4)
def _index(files: tuple[Attachment, ...], texts: Texts) -> Index:
    return Index([*map(read, files), *(Contents(name, "", [Section("", text)]) for name, text in texts)])
