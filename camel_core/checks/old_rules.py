"""Rules in a person's own words that plain code can check: lengths, terms and formats."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf

from camel_core.checks import met, unchecked, unmet
from camel_core.checks.constraints import holds_term, json_problem
from camel_core.log.events import Check
from camel_core.replies.fences import without_blocks
from camel_core.text import count_words, plural, unfenced
from camel_core.workspace.words import language_of, sentences, words_of

BY = "rules"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()
_COUNT = rf"(\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}|{'|'.join(_SMALL)})"
_UNITS: dict[str, tuple[str, Callable[[str], int]]] = {
    "word": (r"words?|w[öo]rtern?|worten?|mots?|palabras?|palavras?|parole|woorden", count_words),
    "character": (r"characters?|chars|zeichen|caract[eè]res", len),
    "sentence": (r"sentences?|sätzen?|satz|frases?", lambda text: len(sentences(text))),
    "list item": (
        r"bullet points?|bullets?",
        lambda text: len(re.findall(r"(?m)^(?:[-*•+]|\d+[.)]) ", text)),
    ),
    "paragraph": (r"paragraphs?", lambda text: len(re.findall(r"(?m)(?:\A|\n\s*\n)[^#\s]", text))),
    "line": (r"lines?|zeilen", lambda text: sum(bool(line.strip()) for line in text.splitlines())),
}
_AT_MOST = (
    r"at most|(?:no|not|never|n['’]t)(?: \w+){0,2} (?:(?:more|longer) than|exceed\w*|over|above)"
    r"|max(?:imum|imal)?\.?(?: of)?"
    r"|up to|within|limit(?:ed)?(?: \w+){0,2} (?:to|of)|keep(?: \w+){0,2} to|höchstens"
    r"|nicht mehr als|au plus|(?:como )?máximo(?: de)?|no más de"
)
_BELOW = r"under|below|(?:less|fewer|shorter) than|unter|weniger als|moins de|menos de"
_AT_LEAST = (
    r"at least|(?:no|not)(?: \w+){0,2} (?:less|fewer|shorter) than|min(?:imum)?\.?(?: of)?|mindestens"
    r"|au moins|al menos"
)
_LENGTH = re.compile(
    rf"(?i)(?:\b(?:(?P<most>{_AT_MOST})|(?P<least>{_AT_LEAST})|(?P<below>{_BELOW})|(?P<above>over"
    r"|(?:more|longer) than)"
    r"|(?P<near>about|around|roughly|approximately|etwa)|(?P<exact>exactly|in|genau)|between|from):? )?"
    rf"\b(?P<first>{_COUNT})(?:(?: and | to | ?[-–] ?)(?P<second>{_COUNT}))?[ -]"
    rf"(?P<unit>{'|'.join(words for words, _ in _UNITS.values())})\b"
    r"(?:,? (?:(?P<or_less>or (?:less|fewer|under)|max(?:imum)?\b|at (?:the )?most)"
    r"|(?P<or_more>or more|minimum)))?"
)
_TERMS = re.compile(
    r"(?i)\b(?:(?P<ban>(?:not|never|without|avoid|no|\w+n['’]t)(?: (?:use|using|mention\w*|say\w*"
    r"|includ\w+|contain\w*|nam\w+))?)"
    r"|(?P<verb>mentions?|contains?|includes?|uses?|says?|names?))(?: of)? (?P<named>the (?:word"
    r"|phrase|term)s? )?(?P<terms>[^.!\n]+(?:\.\d[^.!\n]*)*)"
)
_QUOTED = re.compile(r"""["“„«`]([^"“”„«»`]+)["”“»`]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")
_FORMATS: dict[str, Callable[[str], str]] = {
    r"(?:valid|as|in) JSON": lambda text: (
        (why := json_problem(unfenced(text))) and f"It is not valid JSON: {why}."
    ),
    r"(?:as|in|include|with|use) a table": lambda text: (
        "" if re.search(r"(?m)^\W*---.*\|", text) else "It has no table."
    ),
}
# Words around a rule that ask for nothing more.
_FRAME = frozenset(
    "keep must should answer result text reply response long length whole total use write stay please "
    "make sure exact exactly word words output format anywhere antwort".split()
)


@dataclass(frozen=True)
class Length:
    unit: str
    least: float
    most: float
    span: tuple[int, int]


def lengths_in(text: str) -> Iterator[Length]:
    for found in _LENGTH.finditer(text):
        unit = next(name for name, (words, _) in _UNITS.items() if re.fullmatch(words, found["unit"], re.I))
        count, bounds = _number(found["first"]), None
        if found["second"]:
            bounds = count, _number(found["second"])
        elif found["most"] or found["or_less"] or found["below"]:
            bounds = 0, count - bool(found["below"])
        elif found["least"] or found["or_more"] or found["above"]:
            bounds = count + bool(found["above"]), inf
        elif found["near"] or (
            unit in ("word", "character") and count > 20 and "exactly" not in found[0].lower()
        ):
            bounds = count * 0.8, count * 1.2
        elif found["exact"] or "-" in found[0] or unit == "list item":
            bounds = count, count
        if bounds:
            yield Length(unit, *bounds, found.span())


def _number(text: str) -> float:
    return _SMALL.index(text.lower()) if text.isalpha() else int(text.replace(",", ""))


def check_rule(rule: str, result: str) -> Check:
    """Met only if all that the rule says was checked."""
    findings = list(_findings(rule, result))
    if broken := [words for holds, words, _ in findings if holds is False]:
        return unmet(BY, rule, *broken)
    rest = rule
    for _, _, (start, end) in findings:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    small_words, lines = language_of(rule).stop_words | _FRAME, [words for _, words, _ in findings]
    if findings and all(holds for holds, _, _ in findings) and set(words_of(rest)) <= small_words:
        return met(BY, rule, *lines)
    return unchecked(
        BY, rule, *lines, f"Plain code cannot check {'all of ' * bool(findings)}this. Read the result."
    )


def _findings(rule: str, result: str) -> Iterator[tuple[bool | None, str, tuple[int, int]]]:
    """Whether each part of the rule holds, the evidence, and where that part is."""
    # A limit for each of several parts is kept if the whole keeps it, and otherwise nothing is known.
    is_for_each = bool(re.search(r"(?i)\b(?:each|every|per|pro|jede\w*|chaque|cada)\b", rule))
    lengths = list(lengths_in(rule))
    for one in lengths:
        count = _UNITS[one.unit][1](
            result if one.unit in ("word", "character", "line") else without_blocks(result)
        )
        words = f"It has {plural(count, one.unit)}"
        if one.least <= count <= one.most:
            yield (None if is_for_each and one.least else True), f"{words}.", one.span
        else:
            wanted = (
                f"may have at most {one.most:,.0f}"
                if count > one.most
                else f"needs at least {one.least:,.0f}"
            )
            yield (
                (None if is_for_each else False),
                f"{words} in all." if is_for_each else f"{words}, and {wanted}.",
                one.span,
            )
    for words, problem_with in _FORMATS.items():
        if (found := re.search(rf"(?i)\b{words}\b", rule)) and not re.search(
            r"(?i)\b(?:not|never)\b|n['’]t", rule
        ):
            yield not (problem := problem_with(result)), problem or "It has that format.", found.span()
            return
    if not lengths and (found := _TERMS.search(rule)):
        yield from _term_findings(found, result)


def _term_findings(found: re.Match[str], result: str) -> Iterator[tuple[bool | None, str, tuple[int, int]]]:
    quoted = list(_QUOTED.finditer(found.string, found.start("terms")))
    terms, span = (
        [one[1] or one[2] for one in quoted],
        (found.start(), quoted[-1].end() if quoted else found.end()),
    )
    if not terms and (found["named"] or re.search("(?i)mention|nam", found["ban"] or found["verb"])):
        terms = [
            re.sub(r"(?i)^(?:the|an?|our|my) ", "", one)
            for one in re.split(r",? (?:and|or) |, ", found["terms"])
        ]
    needs_one = (
        not found["ban"] and " or " in found["terms"] and any(holds_term(result, one) for one in terms)
    )
    for term in terms:
        # A subject can come in other words, so only a word as such, a name or a figure can be missing.
        is_literal = bool(quoted or found["named"] or re.fullmatch(r"(?:[A-Z\d$€£]\S* ?)+", term))
        if holds_term(result, term):
            yield not found["ban"], f"It {'must not have' if found['ban'] else 'has'} “{term}”.", span
        elif not needs_one:
            holds = bool(found["ban"]) if is_literal else None
            yield holds, f"It {'must contain' if holds is False else 'does not have'} “{term}”.", span
