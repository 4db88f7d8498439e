"""Finds the names of the cast in a text."""

import re
from collections import Counter


def addressed(question: str, names: list[str]) -> list[str]:
    """Those whom the host's question is marked for: "Ann, why?", "Ann and Ben: why?" or "Why, @Ann?"."""
    name = f"(?:{'|'.join(_spellings(names).values())})"
    marks = re.findall(rf"(?i)^\s*{name}(?:(?:,| and|, and) {name})*\s*[,:，：]|@{name}(?!\w)", question)
    return named_in(" ".join(marks), names)


def named_in(text: str, names: list[str]) -> list[str]:
    """The names that the text has, in the order of their first mention."""
    found = {name: re.search(rf"(?i)(?<!\w){one}(?!\w)", text) for name, one in _spellings(names).items()}
    return [name for _, name in sorted((one.start(), name) for name, one in found.items() if one)]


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
