"""Whether the words that an answer quotes are in the person's documents, and in which passage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from unicodedata import normalize

from camel_core.log.events import Citation
from camel_core.log.result import source_mark
from camel_core.text import shorten
from camel_core.workspace.search import Passage
from camel_core.workspace.words import BROKEN_WORD, LINE_END_HYPHEN

LONGEST_OMISSION = 400
# As in [S12], [S12b] or [S12: “its words”].
_MARK = re.compile(r"(?<![ \t])[ \t]*\[S(\d{1,6}[a-z]?)(?::\s*[“\"„«'](.+?)[”\"“»'])?\]", re.S)
# The comma of [S1, S2].
_BETWEEN_TWO_IN_ONE_MARK = re.compile(r"(?<=[\da-z”\"»])[,;] ?(?=S\d+[a-z]?[\]:,;])")
# A word, or one character of Japanese or Chinese.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_MAY_BREAK = f"(?:{LINE_END_HYPHEN})?"
_QUOTED = re.compile(r'[“„«「"]([^“”„«»「」"]{15,2000})[”“»」"]')


def find_quote(quote: str, text: str) -> str:
    """Finds a quote in a text, and returns it as the text spells it. Empty if it is not there.

    Case, spacing, punctuation and hyphenation may differ, and an ellipsis may stand for some words.
    """
    quote = normalize("NFC", quote).strip(" \n…")
    parts = [_WORD.findall(part) for part in quote.replace("...", "…").split("…")]
    if BROKEN_WORD.search(text):
        parts = [[_MAY_BREAK.join(word) if word.isalpha() else word for word in part] for part in parts]
    # Words need no escaping: they have no signs.
    omission = f".{{1,{LONGEST_OMISSION}}}?"
    words = omission.join(r"\W*".join(part) for part in parts if part)
    if not words:
        return ""
    # The signs at its ends, as in "$40" and "5%", are part of it.
    opening, *_, closing = map(re.escape, _WORD.split(quote))
    whole_words = rf"(?<![a-z\d])(?<!\d[.,]){words}(?![a-z\d]|[.,]\d)"
    found = re.search(f"(?:{opening})?{whole_words}(?:{closing})?", normalize("NFC", text), re.I | re.S)
    return found[0] if found else ""


def without_quotes(text: str, quotes: list[str]) -> str:
    """Returns a text with each of these quotes taken out of it once, where it is found."""
    for quote in quotes:
        text = text.replace(find_quote(quote, text), "", 1)
    return text


@dataclass
class Sourced:
    """An answer whose marks have been looked up."""

    # With a `source_mark` in place of each of the model's marks.
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    # Marks that name no passage, or whose words no passage has.
    faults: list[str] = field(default_factory=list)
    # Other words in quotation marks that no passage has. They need not be meant as a quote.
    unfound: list[str] = field(default_factory=list)

    def cite(self, citation: Citation) -> str:
        """Records a citation, and returns the mark that stands for it in the text."""
        if citation not in self.citations:
            self.citations.append(citation)
        return f" {source_mark(self.citations.index(citation))}"


def look_up_sources(answer: str, passages: Sequence[Passage]) -> Sourced:
    """Turns an answer's source marks, such as [S12], into citations, and looks up its other quotes."""
    if not passages:
        return Sourced(answer)
    sourced, leading_marks = Sourced(), ""
    with_separate_marks = _BETWEEN_TWO_IN_ONE_MARK.sub("][", answer)
    if _MARK.search(with_separate_marks):
        answer = with_separate_marks
    *pieces, rest = _MARK.split(answer)
    claims, labels, quotes = pieces[::3], pieces[1::3], pieces[2::3]
    for claim, label, quote in zip(claims, labels, quotes, strict=True):
        mark = ""
        if citation := _citation_for(label, quote, claim, passages):
            mark = sourced.cite(citation)
        elif quote:
            sourced.faults.append(f"No file has the words “{shorten(quote, 200)}”.")
        else:
            sourced.faults.append(f"There is no passage S{label}.")
        if sourced.text or claim.strip():
            sourced.text += claim + mark
        elif mark not in leading_marks:  # the source came before its claim
            leading_marks += mark
    sourced.text = (sourced.text + rest).strip() + leading_marks
    for quote in _QUOTED.findall(sourced.text):
        if not any(find_quote(quote, citation.context) for citation in sourced.citations):
            if citation := _located(quote, passages):
                sourced.cite(citation)
            else:
                sourced.unfound.append(quote)
    return sourced


def has_marks(answer: str) -> bool:
    """Whether an answer cites any passage by its label, as in [S12] or [S1, S2]."""
    return bool(_MARK.search(_BETWEEN_TWO_IN_ONE_MARK.sub("][", answer)))


def mark_for(citation: Citation, passages: Sequence[Passage]) -> str:
    """Writes a citation as a model is to write it, as in [S12: “its words”]. Empty if no passage has it."""
    for passage in passages:
        is_same_place = passage.file == citation.file and passage.where == citation.where
        if is_same_place and passage.text in citation.context:
            return f" [S{passage.number}: “{citation.quote}”]"
    return ""


def _citation_for(label: str, quote: str | None, claim: str, passages: Sequence[Passage]) -> Citation | None:
    """Returns the citation for the source mark after a claim, or None if no passage fits it.

    The `label` of [S12b] is "12b": passage 12, second sentence. With no `quote`, it cites that sentence,
    or else the last words that the claim quotes from the passage, or else the whole passage.
    """
    number = int(label.rstrip(ascii_lowercase))
    if quote:
        return _located(quote, passages, near=number)
    if not 1 <= number <= len(passages):
        return None
    passage = passages[number - 1]
    quoted = (find_quote(words, passage.text) for words in reversed(_QUOTED.findall(claim)))
    words = passage.labelled_sentences.get(f"S{label}") or next(filter(None, quoted), passage.text)
    return Citation(file=passage.file, quote=words, where=passage.where, context=passage.text)


def _located(quote: str, passages: Sequence[Passage], near: int = 0) -> Citation | None:
    """Cites the passage with this quote whose number is closest to `near`.

    The quote may run into the next two passages, or be from a heading.
    """
    nearest_first = sorted(passages, key=lambda passage: abs(passage.number - near))
    for passage in nearest_first:
        following = passages[passage.number : passage.number + 2]
        continuation = [other.text for other in following if other.place == passage.place]
        for context in (passage.text, "\n".join([passage.text, *continuation])):
            words = find_quote(quote, context)
            if words and context.find(words) < len(passage.text):
                return Citation(file=passage.file, quote=words, where=passage.where, context=context)
    for passage in nearest_first:
        if words := find_quote(quote, passage.heading):
            context = f"{passage.heading}\n{passage.text}"
            return Citation(file=passage.file, quote=words, where=passage.where, context=context)
    return None
