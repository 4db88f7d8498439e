"""Whether what an answer quotes and states is in the person's documents."""

import re
from collections.abc import Sequence
from typing import TypeVar
from unicodedata import normalize

from camel_core.checks import met, unchecked, unmet
from camel_core.checks.figures import figures_not_in
from camel_core.checks.numbers import values_in, values_meant
from camel_core.log.attachments import Attachment
from camel_core.log.events import Check, Citation
from camel_core.replies.fences import without_code
from camel_core.text import shorten
from camel_core.workspace.ranking import ON_THE_SUBJECT
from camel_core.workspace.reading import read
from camel_core.workspace.search import Hit, Index, Passage, index_of
from camel_core.workspace.words import sentences, words_of

AnyHit = TypeVar("AnyHit", bound=Hit)
BY = "quotes"
UNSURE = "This may not be what was asked."
UNBACKED = "The answer quotes nothing, and no sentence in the files says the same."
# The share of an answer's own terms that the sentence which backs it has.
BACKED = 0.6
_QUOTE = re.compile(r'[“„«「"]([^“”„«»「」"]{1,2000})[”“»」"]|^[ \t]*> ?([^"“\n]+)$', re.M)
_PLACE = re.compile(
    r"(?i)\[\d{1,2}\]|\b(?:pages?|pp?\.|lines?|passage|section|clause) ?\d[\d.–-]*|^[ \t#*]*\d{1,2}[.)] ",
    re.M,
)
# What an ellipsis may stand for: a little, with no denial in it.
_SKIPPED = (
    r"(?:(?!\b(?:no|not|never|nor|cannot|except|unless|without|nicht|kein\w*|ohne|pas|sans|sin|nunca)\b"
    r"|n['’]t\b).){1,400}?"
)
_MISSING = re.compile(
    r"(?i)\bnot found\b|\b(?:files?|documents?|passages?|texts?|sources?|data|tables?|material)\b[^.\n]{0,40}"
    r"(?:\bnot|n['’]t) (?:\w+ )?(?:say|state|mention|answer|contain|give|include|cover|specify|provide|have)"
    r"|\b(?:not|nowhere) (?:\w+ )?in (?:the|these|your|any)[\w ]{0,20} (?:files?|documents?"
    r"|passages?|data|tables?)\b"
    r"|\b(?:can ?not|can['’]t|could ?not|couldn['’]t|unable to) (?:find|answer)|\bno (?:information"
    r"|mention)\b"
)


def admits_a_gap(answer: str) -> bool:
    """In its first sentence: a later one may only say what else is missing."""
    return bool(_MISSING.search(_QUOTE.sub(" ", "".join(sentences(answer)[:1]))))


def _finder(quote: str) -> re.Pattern[str]:
    """Case, spacing and punctuation may differ, and an ellipsis skips a little."""
    quote = normalize("NFC", quote)
    parts = [re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", part) for part in re.split(r"\.{3}|…", quote)]
    pattern = _SKIPPED.join(r"\W*".join(map(re.escape, part)) for part in parts if part)
    return re.compile(rf"(?is)(?<![a-z\d])(?<!\d[.,]){pattern or '(?!)'}(?![a-z\d]|[.,]\d)")


def found_in(quote: str, text: str) -> str:
    """As the text spells it, or empty."""
    return found[0] if (found := _finder(quote).search(normalize("NFC", text))) else ""


def locate(quote: str, files: Sequence[Attachment]) -> Citation | None:
    """As the file spells it."""
    finder = _finder(quote)
    for contents in map(read, files):
        for section in contents.sections:
            if found := finder.search(text := normalize("NFC", section.text)):
                before = "".join(sentences(text[max(0, found.start() - 400) : found.start() + 1])[-1:])
                after = "".join(sentences(text[found.end() - 1 : found.end() + 400])[:1])
                context = before[:-1] + found[0] + after[1:]
                return Citation(file=contents.file, quote=found[0], where=section.where, context=context)
    return None


def cited(hit: Hit) -> Citation:
    passage, quote = hit.passage, re.sub(r"^(?:[-*•+]|\d{1,3}[.)]) +", "", hit.sentence)
    return Citation(file=passage.file, quote=quote, where=passage.where, context=passage.text)


def quotes_in(text: str, request: str) -> list[str]:
    """A word or two in quotation marks is a name, and the person's own words need no source."""
    found = (one or other for one, other in _QUOTE.findall(without_code(text)))
    return [
        quote for quote in found if len(words_of(quote)) > 2 and quote.casefold() not in request.casefold()
    ]


def stray_figures(text: str, sources: str, files: Sequence[Attachment], rounded: bool = False) -> list[str]:
    """Those that the sources lack. A reference to a page or a file states none."""
    for file in files:
        text = text.replace(file.name, " ")
    text = _PLACE.sub(" ", without_code(text))
    if rounded:
        return figures_not_in(text, [sources])
    known = values_meant(sources) | set(values_in(sources))
    return [f"{one:,.15g}" for one in dict.fromkeys(values_in(text)) if one not in known]


def check_answer(question: str, answer: str, files: Sequence[Attachment]) -> Check:
    """Met if it rests on a sentence that is about the question, and adds no figure or name of its own."""
    index = index_of(files)
    located = {quote: locate(quote, files) for quote in quotes_in(answer, question)}
    if false := [quote for quote, found in located.items() if not found]:
        return unmet(BY, question, *(f"No file has the words “{shorten(one, 200)}”." for one in false))
    if not (citations := [one for one in located.values() if one]):
        if not (hit := backing(question, answer, index.hits(question, 20), index)):
            return unmet(BY, question, UNBACKED)
        citations = [cited(hit)]
    around = [_passage_of(one, index) for one in citations]
    sources = " ".join([question, *(f"{one.context} {one.file} {one.where}" for one in citations)])
    if figures := stray_figures(answer, sources, files):
        return unmet(BY, question, f"What the answer rests on does not have the figure {', '.join(figures)}.")
    known = set(index.language.terms(" ".join([sources, *(passage.text for passage in around)])))
    names = re.findall(r"(?<=[a-z,] )[A-Z]\w+", answer) if index.language.name != "german" else []
    if stray := [name for name in names if not set(index.language.terms(name)) <= known]:
        return check_citations(question, citations, f"What the answer rests on does not name {stray[0]}.")
    is_about_it = any(index.coverage(question, passage) >= ON_THE_SUBJECT for passage in around)
    return check_citations(question, citations, "" if is_about_it else UNSURE)


def _passage_of(citation: Citation, index: Index) -> Passage:
    same = (one for one in index.passages if one.file == citation.file and citation.quote[:60] in one.text)
    return next(same, Passage(citation.file, citation.where, (citation.context,)))


def backing(question: str, answer: str, hits: list[AnyHit], index: Index) -> AnyHit | None:
    """The first of the sentences that have most of what the answer adds to the question."""
    own = set(index.language.terms(_PLACE.sub(" ", answer))) - set(index.language.terms(question))
    shared = {hit: len(own & set(index.language.terms(hit.sentence))) for hit in hits}
    best = max(hits, key=shared.__getitem__, default=None)
    return best if best and own and shared[best] >= BACKED * len(own) else None


def check_citations(question: str, citations: list[Citation], doubt: str) -> Check:
    lines = [f"“{shorten(one.quote, 300)}” is in {one.file}." for one in citations]
    check = unchecked(BY, question, doubt, *lines) if doubt else met(BY, question, *lines)
    return check.but(citations=list(dict.fromkeys(citations)))
