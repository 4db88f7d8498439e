"""Names that SQL takes without quotes."""

import re
import unicodedata
from collections.abc import Iterable

_KEYWORDS = frozenset(
    """abort action add after all alter always analyze and as asc attach autoincrement before begin between by
    cascade case cast check collate column commit conflict constraint create cross current current_date
    current_time current_timestamp database default deferrable deferred delete desc detach distinct do drop
    each else end escape except exclude exclusive exists explain fail false filter first following for foreign
    from full generated glob group groups having if ignore immediate in index indexed initially inner insert
    instead intersect into is isnull join key last left like limit match materialized natural no not nothing
    notnull null nulls of offset on or order others outer over partition plan pragma preceding primary query
    raise range recursive references regexp reindex release rename replace restrict returning right rollback
    row rows savepoint select set table temp temporary then ties to transaction trigger true unbounded union
    unique update using vacuum values view virtual when where window with without""".split()
)
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_ACCENT_OR_APOSTROPHE = re.compile("(?<=[a-z])[\u0300-\u036f]+|['’]")
MAX_LENGTH = 60


def sql_name(text: str, noun: str) -> str:
    """Converts a heading to snake_case, or to "" if it has no word.

    `noun` goes before a name that could not stand alone, as in column_2024.
    """
    text = _CAMEL_CASE_JOINT.sub(" ", text).replace("%", " percent ").replace("#", " number ")
    text = _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFKD", text).casefold())
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()
    name = unicodedata.normalize("NFC", "_".join(words))
    if len(name) > MAX_LENGTH:  # long headings mostly differ at their ends, so the middle goes
        half = MAX_LENGTH // 2
        start = name[:half].rpartition("_")[0] or name[:half]
        end = name[1 - half :].split("_", 1)[-1]
        name = f"{start}_{end}"
    if name[:1].isdigit() or name.startswith("sqlite"):
        return f"{noun}_{name}"
    return f"{name}_" if name in _KEYWORDS else name


def unique(names: Iterable[str]) -> list[str]:
    """Numbers the repeats among names, so that price, price becomes price, price_2."""
    names = list(names)
    taken, counts = set(names), dict.fromkeys(names, 0)
    result = []
    for name in names:
        counts[name] += 1
        if counts[name] > 1:
            while f"{name.rstrip('_')}_{counts[name]}" in taken:
                counts[name] += 1
            name = f"{name.rstrip('_')}_{counts[name]}"
            taken.add(name)
        result.append(name)
    return result
