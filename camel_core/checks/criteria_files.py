"""Criteria as people write them: one a line, or YAML."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from camel_core.errors import InputError
from camel_core.log.criteria import MAX_CRITERIA
from camel_core.log.events import Criterion
from camel_core.log.fields import build, checked_text
from camel_core.text import LIST_MARK, as_keyword, decode, shorten, unfenced
from camel_core.workspace.disk import read_file
from camel_core.workspace.yaml_fields import read_yaml

MAX_BYTES = 1_000_000
# Each kind of check by plain code, and the names that it may be written under.
_ALIASES = {
    "contains": "contains contain required required_words require must_contain",
    "avoids": "avoids avoid banned banned_words forbidden not_contains must_not_contain",
    "pattern": "pattern regex matches",
    "max_words": "max_words",
    "min_words": "min_words",
    "tests": "tests",
    "expected": "expected",
    "calls": "calls calls_tool must_call",
    "never_calls": "never_calls must_not_call",
}
_LIST_KINDS = "contains", "avoids", "calls", "never_calls"
_KINDS = {name: kind for kind, names in _ALIASES.items() for name in names.split()}
# "max words" or "avoids (Seller)"
_KEY = re.compile(r"(?P<kind>[\w -]+?)[ _]*(?:\((?P<speaker>[^()]+)\))? *")
# A term of a list: in straight quotes, in curly ones, or up to a comma that is not inside a figure.
_TERM = re.compile(r'"([^"]+)"|“([^”]+)”|((?:[^,"“]|(?<=\d),(?=\d))+)')
_SENTENCE_FIELDS = "criterion", "text", "description", "name"


def read_criteria(path: str | Path) -> list[Criterion]:
    """Reads a criteria file: YAML or JSON by its extension, and otherwise one criterion a line."""
    path = Path(path)
    text = unfenced(decode(read_file(str(path), MAX_BYTES), str(path)))
    if path.suffix.lower() in (".yaml", ".yml", ".json"):
        return criteria_of(_entries(read_yaml(text, str(path), _SENTENCE_FIELDS)), str(path), path.parent)
    return typed_criteria(text, str(path), path.parent)


def typed_criteria(
    text: str,
    name: str = "The criteria",
    folder: Path | None = None,
    known: Mapping[str, Criterion] | None = None,
) -> list[Criterion]:
    """Reads one criterion a line, skipping bullets and headings. A line in `known` is looked up there."""
    entries = []
    for line in text.split("\n"):
        line = LIST_MARK.sub("", line.strip())
        if line.startswith(("[ ] ", "[x] ", "[X] ")):
            line = line[4:].lstrip()
        first_word = line.partition(" ")[0]
        is_heading = not first_word.strip("#") or line.lower() in ("criteria", "criteria:")
        if not is_heading and line.strip("-"):
            entries.append((known or {}).get(line, line))
    return criteria_of(entries, name, folder)


def criteria_of(entries: Iterable[Any], name: str, folder: Path | None = None) -> list[Criterion]:
    """Builds criteria from sentences and mappings. They can name a file only within a given `folder`."""
    try:
        criteria = [criterion for entry in entries for criterion in _criteria(entry, folder)]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    by_text: dict[str, Criterion] = {}
    for position, criterion in enumerate(criteria, 1):
        # A long check's text is cut short, and a verdict is known by that text.
        if by_text.get(criterion.text, criterion) != criterion:
            criterion = criterion.but(text=f"{criterion.text} (number {position})")
        by_text[criterion.text] = criterion
    if not by_text:
        raise InputError(f"{name}: there is none. Write one a line, such as: The assistant gives an example.")
    if len(by_text) > MAX_CRITERIA:
        raise InputError(f"{name}: there are {len(by_text):,}. Keep to {MAX_CRITERIA}.")
    return list(by_text.values())


def _entries(document: Any) -> list[Any]:
    """Returns a YAML document's entries, which may stand under "criteria" or "checks" beside other fields."""
    if isinstance(document, list):
        return document
    if not (isinstance(document, dict) and document.keys() & {"criteria", "checks"}):
        return [document] if document else []
    entries = []
    for field, value in document.items():
        if field in ("criteria", "checks"):
            entries += _entries(value)
        elif _parse_key(field):
            entries.append({field: value})
    return entries


def _parse_key(key: str) -> tuple[str, str] | None:
    """Reads a key such as "avoids (Seller)" as a kind of check and a speaker. None if it is no check."""
    found = _KEY.fullmatch(" ".join(key.split()))
    if not found or as_keyword(found["kind"]) not in _KINDS:
        return None
    return _KINDS[as_keyword(found["kind"])], (found["speaker"] or "").replace("_", " ")


def _criteria(entry: Any, folder: Path | None) -> list[Criterion]:
    """Builds the criteria for one entry, which is a Criterion, a mapping or a line of text."""
    if isinstance(entry, Criterion):
        return [entry]
    if isinstance(entry, dict):
        return _parse_mapping(entry, folder)
    if not isinstance(entry, str):
        raise InputError(
            f"{shorten(str(entry), 60)} is no criterion. Write each as a sentence, after one dash."
        )
    text = checked_text(entry, "criterion")
    key, colon, value = text.partition(":")
    check = _parse_key(key) if colon else None
    return [_code_criterion(*check, value.strip(), folder) if check else build(Criterion, {"text": text})]


def _parse_mapping(fields: dict[str, Any], folder: Path | None) -> list[Criterion]:
    """Reads a mapping as checks by plain code, as a labelled sentence, or as sentences with a colon."""
    if any(map(_parse_key, fields)):
        criteria = []
        for key, value in fields.items():
            if check := _parse_key(key):
                criteria.append(_code_criterion(*check, value, folder))
            elif key not in _SENTENCE_FIELDS:
                raise _unknown_check(key)
        return criteria
    if fields.keys() & {*_SENTENCE_FIELDS}:  # the longest value is the sentence; the rest are labels
        longest = max(fields.values(), key=lambda value: len(value) if isinstance(value, str) else 0)
        return [build(Criterion, {"text": longest})]
    for key, value in fields.items():
        if not isinstance(value, str) or value.isdigit():
            raise _unknown_check(key)
    # YAML takes a sentence with a colon in it for a field.
    sentences = [f"{key.replace('_', ' ').capitalize()}: {value}" for key, value in fields.items()]
    return [build(Criterion, {"text": sentence}) for sentence in sentences]


def _unknown_check(key: str) -> InputError:
    return InputError(f"There is no check called {shorten(key, 40)!r}. Use {', '.join(_ALIASES)}.")


def _code_criterion(kind: str, speaker: str, value: Any, folder: Path | None) -> Criterion:
    """Builds a criterion that plain code decides. Raises InputError if the value does not fit its kind."""
    label = kind.replace("_", " ") + (f" ({speaker})" if speaker else "")
    values = value if isinstance(value, list) else [value]
    if kind in _LIST_KINDS and isinstance(value, str):
        terms = ("".join(groups).strip() for groups in _TERM.findall(value.strip("[]")))
        values = [term for term in terms if term]
    if not values or not all(isinstance(term, str) and term for term in values):
        raise InputError(f"{label} has no text after it. Add some, or remove it.")
    if len(values) > 1 and kind not in _LIST_KINDS:
        raise InputError(f"{label} takes one value. Give each a line of its own.")
    if kind in ("calls", "never_calls"):
        values = [_tool_name(name, label) for name in values]
    first, text = values[0], f"{label}: {', '.join(values)}"
    if kind.endswith("_words") and not (first.isdecimal() and len(first) < 10):
        raise InputError(f"{label} is {shorten(first, 40)!r}. Use a whole number.")
    if kind == "pattern":
        _check_pattern(first)
    if kind == "tests" and first.endswith(".py") and "\n" not in first:
        if not folder:
            raise InputError("tests can name a file only from a criteria file. Write an assert after it.")
        values = [decode(read_file(str(folder / first), MAX_BYTES), first)]
    return build(Criterion, {"text": shorten(text, 200), "kind": kind, "values": values, "speaker": speaker})


def _tool_name(written: str, label: str) -> str:
    """Returns a tool's name without backticks or brackets. Raises InputError if it is no name."""
    name = written.strip("`").removesuffix("()")
    if not name or not all(character.isalnum() or character in "_.:/-" for character in name):
        raise InputError(
            f"{label} takes tools' names with commas between them, and {shorten(name, 40)!r} is none. "
            "To say more of a call, write the criterion as a sentence."
        )
    return name


def _check_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"The pattern {shorten(pattern, 60)!r} is not valid: {error}. Repair it.") from None
