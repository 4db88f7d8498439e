"""The dates, months, quarters and years by which a question narrows the rows."""

import calendar
import re
from collections.abc import Iterator

from camel_core.workspace.questions.link import Filter, Link, quoted
from camel_core.workspace.questions.wording import Wording

_MONTHS = {
    name.casefold(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
}
_ORDINALS = ["first", "second", "third", "fourth"]


def link_dates(asked: Wording, link: Link) -> None:
    if not (dates := [column for column in link.table.columns if column.kind == "date"]):
        return
    dates = [column for column in dates if column in link.named.values()] or dates
    periods: dict[str, list[tuple[int, int, str, str]]] = {}
    for layout, first, last, low, high in _periods(asked):
        asked.free -= set(range(first, last + 1))
        # In "from December to January 2024", the year is given once.
        for since, until, start, _ in periods.pop(layout[3:], []) if layout.startswith("%Y-") else ():
            start = f"{int(low[:4]) - (start > low[5:])}-{start}"
            periods.setdefault(layout, []).append((since, until, start, start))
        periods.setdefault(layout, []).append((first, last, low, high))
    for layout, found in periods.items():
        (first, _, low, _), (_, last, _, high) = found[0], found[-1]
        asked.free -= {at for at in range(first, last) if asked.words[at] == "or"}
        is_joined = {"to", "until", "through"} & set(asked.words[first:last])
        is_range = re.search(r"(?i)\b(?:between|from) $", asked.before(first)) or is_joined or len(found) == 1
        operator = asked.operator(first, last) if len(found) == 1 else "="
        if operator != "=":
            test = f"{{0}} {operator} '{low if operator in ('<', '>=') else high}'"
        elif is_range and low > high:  # over the turn of the year
            test = f"({{0}} >= '{low}' OR {{0}} <= '{high}')"
        elif is_range:
            test = f"{{0}} = '{low}'" if low == high else f"{{0}} BETWEEN '{low}' AND '{high}'"
        else:
            test = f"{{0}} IN ({', '.join(quoted(one[2]) for one in found)})"
        if operator == "=" and asked.denies(asked.tokens[first].start()):
            test = f"NOT {test}"
        conditions = tuple(test.format(f"strftime('{layout}', {column.name})") for column in dates)
        literals = tuple(re.findall(r"'(.*?)'", test))
        link.filters.append(
            Filter(asked.text(first, last), conditions, literals, asked.tokens[first].start())
        )


def _periods(asked: Wording) -> Iterator[tuple[str, int, int, str, str]]:
    """Each one's layout for strftime, its first and last token, and its first and last value."""
    words = [*asked.words, "", ""]

    def year_at(at: int) -> bool:
        return at in asked.free and bool(re.fullmatch(r"(19|20)\d\d", words[at]))

    for at, word in enumerate(asked.words):
        if at not in asked.free:
            continue
        if re.fullmatch(r"\d{4}-\d\d-\d\d", word):
            yield "%Y-%m-%d", at, at, word, word
        elif word in _MONTHS and (word not in ("may", "mar") or asked.tokens[at][0].istitle()):
            month = f"{_MONTHS[word]:02}"
            days = [
                (near, f"-{int(found[1]):02}")
                for near in (at - 1, at + 1)
                if near in asked.free and (found := re.fullmatch(r"([0-3]?\d)(?:st|nd|rd|th)?", words[near]))
            ]
            near, day = days[0] if days else (at, "")
            last = max(at, near)
            year = f"{words[last + 1]}-" if year_at(last + 1) else ""
            layout = "%Y-" * bool(year) + "%m" + "-%d" * bool(day)
            yield layout, min(at, near), last + bool(year), year + month + day, year + month + day
        elif re.fullmatch("q[1-4]", word) or (word in _ORDINALS and words[at + 1] in ("quarter", "half")):
            size, is_short = 6 if words[at + 1] == "half" else 3, word[0] == "q"
            end = size * (int(word[1]) if is_short else _ORDINALS.index(word) + 1)
            yield "%m", at, at + (not is_short), f"{end - size + 1:02}", f"{end:02}"
        elif year_at(at) and re.search(
            r"(?i)\b(?:in|for|of|during|since|before|after|from|and|to|between|year|en|im|jahr) $",
            asked.before(at),
        ):
            yield "%Y", at, at, word, word
