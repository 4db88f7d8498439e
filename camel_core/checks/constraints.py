"""Hard constraints, which need neither a model nor a tool."""

import json
import re

from camel_core.log.events import Check
from camel_core.log.specs import ReflectSpec
from camel_core.text import count_words


def check_constraints(spec: ReflectSpec, text: str) -> Check:
    count = count_words(text)
    rules = []
    if spec.max_words:
        rules.append(
            (count <= spec.max_words, f"It has {count} words, and may have at most {spec.max_words}.")
        )
    if spec.min_words:
        rules.append((count >= spec.min_words, f"It has {count} words, and needs at least {spec.min_words}."))
    for term in spec.required_terms:
        has_it = holds_term(text, term)
        rules.append((has_it, f"It {'has' if has_it else 'must contain'} “{term}”."))
    if spec.valid_json:
        problem = json_problem(text)
        rules.append((not problem, f"It is not valid JSON: {problem}." if problem else "It is valid JSON."))
    broken = [words for holds, words in rules if not holds]
    lines, score = broken or [words for _, words in rules], 1 - len(broken) / len(rules)
    return Check(
        source="constraints", text="It keeps the constraints.", passed=not broken, lines=lines, score=score
    )


def holds_term(text: str, term: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(term)}(?![A-Za-z0-9])", text, re.I))


def json_problem(text: str) -> str:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not allowed")

    try:
        json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""
