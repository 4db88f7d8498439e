"""Checks a text against typed rules: its length, its terms and its form."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence

from camel_core.checks import met, unmet
from camel_core.log.events import Check, Rule
from camel_core.text import LIST_MARK, UNSPACED, count_words, plural, unfenced
from camel_core.workspace.words import sentences

BY_RULES = "rules"
# Whether a part of a rule holds, and the evidence.
Finding = tuple[bool, str]
# A letter or digit of a script that parts its words with spaces.
_LETTER = rf"[^\W_{UNSPACED}]"
# Any place but between two of them.
_WORD_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_STRAIGHT_QUOTES = str.maketrans("’‘ʼ“”„", "'''\"\"\"")
_COUNTERS: dict[str, Callable[[str], int]] = {
    "word": count_words,
    "character": len,
    "sentence": lambda text: len(sentences(text)),
    "bullet": lambda text: len(LIST_MARK.findall(text)),
    "chart": lambda text: len(set(re.findall(r"[\w%-]+\.vl\.json", text))),
    "paragraph": lambda text: len(re.findall(r"(?:\A|\n\s*\n)[^#\s]", text)),
}


def check_rules(rules: Sequence[Rule], text: str, what: str, by: str = BY_RULES) -> Check:
    """Checks that the text keeps all the rules. `what` is how the person put them."""
    findings = [finding for rule in rules for finding in _findings(rule, text.strip())]
    if broken := [evidence for holds, evidence in findings if not holds]:
        return unmet(by, what, *broken, score=1 - len(broken) / len(findings))
    return met(by, what, *(evidence for _, evidence in findings))


def count_term(text: str, term: str) -> int:
    """Counts a word or phrase, whatever its case, spacing and style of quotation marks."""
    return len(re.findall(_WORD_EDGE + re.escape(_plain(term)) + _WORD_EDGE, _plain(text)))


def _plain(text: str) -> str:
    """Returns the text in lower case, with straight quotation marks and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_STRAIGHT_QUOTES).casefold().split())


def _findings(rule: Rule, text: str) -> list[Finding]:
    """Checks a text against one rule. A rule with several terms may give a finding for each."""
    match rule.kind:
        case "contains":
            return [_contains(text, term, max(rule.number, 1)) for term in rule.terms]
        case "avoids":
            return [_avoids(text, term) for term in rule.terms]
        case "max_uses":
            return [_used_at_most(text, term, rule.number) for term in rule.terms]
        case "starts_with" | "ends_with":
            return [_at_an_end(text, rule.terms, is_start=rule.kind == "starts_with")]
        case "upper_case" | "lower_case":
            return [_in_case(text, is_upper=rule.kind == "upper_case")]
        case "json":
            return [_is_json(unfenced(text))]
    return [_count(text, rule)]


def _count(text: str, rule: Rule) -> Finding:
    """Checks a rule whose kind is a bound and a unit, such as max_words."""
    bound, _, units = rule.kind.rpartition("_")
    unit = units.removesuffix("s")
    count = _COUNTERS[unit](text)
    if bound == "max":
        holds, wanted = count <= rule.number, "may have at most"
    elif bound == "min":
        holds, wanted = count >= rule.number, "needs at least"
    else:
        holds, wanted = count == rule.number, "must have"
    return holds, f"It has {plural(count, unit)}, and {wanted} {rule.number:,}."


def _contains(text: str, term: str, times: int) -> Finding:
    count = count_term(text, term)
    if times > 1:
        return count >= times, f"It has “{term}” {plural(count, 'time')}, and needs it {times} times."
    return (True, f"It has “{term}”.") if count else (False, f"It must contain “{term}”.")


def _avoids(text: str, term: str) -> Finding:
    if count_term(text, term):
        return False, f"It must not contain “{term}”."
    return True, f"It does not have “{term}”."


def _used_at_most(text: str, term: str, times: int) -> Finding:
    count = count_term(text, term)
    return count <= times, f"It has “{term}” {plural(count, 'time')}, and may have it at most {times:,}."


def _at_an_end(text: str, terms: list[str], is_start: bool) -> Finding:
    """Checks that the text starts, or ends, with one of the terms."""
    verb, has_term = ("start", str.startswith) if is_start else ("end", str.endswith)
    if has_term(_plain(text), tuple(map(_plain, terms))):
        return True, f"It {verb}s with “{'” or “'.join(terms)}”."
    return False, f"It must {verb} with “{'” or “'.join(terms)}”."


def _in_case(text: str, is_upper: bool) -> Finding:
    name = "capital" if is_upper else "lower-case"
    if text == (text.upper() if is_upper else text.lower()):
        return True, f"It has only {name} letters."
    return False, f"It must have only {name} letters."


def _is_json(text: str) -> Finding:
    """Checks that a text is strict JSON. NaN and Infinity, which Python would accept, fail."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not allowed")

    try:
        json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        return False, f"It is not valid JSON: {error}."
    return True, "It is valid JSON."
