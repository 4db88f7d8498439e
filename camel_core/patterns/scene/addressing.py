"""Finds the names of the cast in a text."""

import re
from collections import Counter

# Only Latin letters and digits continue a name: many scripts put no space after one.
_NAME_START = r"(?<![A-Za-z0-9À-ɏ])"
_NAME_END = r"(?![A-Za-z0-9À-ɏ])"
# An at sign that is not part of an e-mail address.
_AT_SIGN = r"(?<!\w)[@＠]"
# A word of a name, such as "Ana" in "Dr. Ana Ruiz". An abbreviation is none.
_NAME_PART = re.compile(r"[^\W\d]{3,}(?![\w.])")


def named_in(text: str, names: list[str], only_tagged: bool = False) -> list[str]:
    """Returns the names in the text, in order. With `only_tagged`, a name must follow an at sign."""
    prefix = _AT_SIGN if only_tagged else _NAME_START
    positions = {}
    for name in names:
        if match := re.search(prefix + _name_pattern(name, names) + _NAME_END, text, re.I):
            positions[name] = match.start()
    return sorted(positions, key=positions.__getitem__)


def _name_pattern(name: str, names: list[str]) -> str:
    """Builds the pattern for a name. Ana Ruiz is also Ana or Ruiz, unless another of the cast is."""
    counts = Counter(part.casefold() for part in _NAME_PART.findall(" ".join(names)))
    spellings = [re.escape(name)]
    for part in _NAME_PART.findall(name):
        if part[0].isupper() and counts[part.casefold()] == 1:
            spellings.append(f"(?-i:{part})")  # only with its capital, since it may be an ordinary word
    pattern = f"(?:{'|'.join(spellings)})"
    for other in names:
        if other != name and other.startswith(name):  # "Buyer 2" does not name "Buyer"
            pattern += f"(?!{re.escape(other.removeprefix(name))})"
    return pattern
