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
MAX_LENGTH = 60


def sql_name(text: str, noun: str) -> str:
    """In snake_case. `noun` goes before a name that could not stand alone. Empty if it has no word."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).replace("%", " percent ").replace("#", " number ")
    plain = re.sub("(?<=[a-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", text).casefold())
    letters = (one if unicodedata.category(one)[0] in "LMN" else " " for one in plain)
    name = unicodedata.normalize("NFC", "_".join("".join(letters).split()))
    if len(name) > MAX_LENGTH:  # long headings mostly differ at their ends
        half = MAX_LENGTH // 2
        name = f"{name[:half].rpartition('_')[0] or name[:half]}_{name[1 - half :].split('_', 1)[-1]}"
    if name[:1].isdigit() or name.startswith("sqlite"):
        return f"{noun}_{name}"
    return f"{name}_" if name in _KEYWORDS else name


def unique(names: Iterable[str]) -> list[str]:
    """A name's later bearers are numbered from 2."""
    given = list(names)
    taken, last = set(given), dict.fromkeys(given, 0)
    result = []
    for name in given:
        last[name] += 1
        own = name
        while last[name] > 1 and (own := f"{name.rstrip('_')}_{last[name]}") in taken:
            last[name] += 1
        taken.add(own)
        result.append(own)
    return result
