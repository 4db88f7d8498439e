"""Whom a message speaks to by name, as against whom it only mentions."""

import re
from collections import Counter

_CALL = r"(?:^|(?<=[.!?;:,。！？，、])|\b(?:and|but|so|now|well|hey|hi|ok|okay)\b)[\s*_\"“¿]*"
_ASKED = r"\b(?:ask|hear from|over to|turn to|what (?:does|would|do you think,?))\s+(?:the )?"


def addressed(text: str, names: list[str]) -> list[str]:
    """In the order of their last mention."""
    places = {}
    for name, spelled in _spellings(names).items():
        forms = [
            rf"@{spelled}",
            rf"{_CALL}{spelled}(?=[*_]*\s*(?:[,:?？，：—–]| and (?:{_any(names)})[,:]))",
            rf"{_ASKED}{spelled}(?!['’]s)",
            rf"\b(?:what|how) about (?:the )?{spelled}(?! ?[\w'’])",
        ]
        if found := list(re.finditer(rf"(?im)(?:{'|'.join(forms)})(?![a-z0-9])", text)):
            places[name] = found[-1].end()
    return sorted(places, key=places.__getitem__)


def named_in(text: str, names: list[str]) -> list[str]:
    """In the order of their first mention."""
    found = {name: re.search(rf"(?i)(?<!\w){one}(?!\w)", text) for name, one in _spellings(names).items()}
    return [name for _, name in sorted((one.start(), name) for name, one in found.items() if one)]


def _any(names: list[str]) -> str:
    return "|".join(_spellings(names).values())


def _spellings(names: list[str]) -> dict[str, str]:
    """Ana Ruiz is also called Ana or Ruiz, unless another of the cast is."""
    words = {name: re.findall(r"[^\W\d]{3,}(?![\w.])", name) for name in names}
    counts = Counter(word.casefold() for own in words.values() for word in own)
    spellings = {}
    for name in names:
        short = [word for word in words[name] if word[0].isupper() and counts[word.casefold()] == 1]
        longer = [other[len(name) :] for other in names if other != name and other.startswith(name)]
        not_another = "".join(f"(?!{re.escape(rest)})" for rest in longer)
        spellings[name] = (
            f"(?:{'|'.join([re.escape(name), *(f'(?-i:{word})' for word in short)])}){not_another}"
        )
    return spellings
