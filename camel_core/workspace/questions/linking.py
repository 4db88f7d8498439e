"""Schema linking: which of a table's columns, values, dates and bounds a question names."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from unicodedata import normalize
from weakref import WeakKeyDictionary

from camel_core.workspace.contents import Column, Table
from camel_core.workspace.database import Database
from camel_core.workspace.questions.figures import Figure, figure_at
from camel_core.workspace.words import Language, language_of

_TOKEN = re.compile(r"\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)+|[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_DENIAL = re.compile(
    r"(?i)(?:\b(?:not|non|except|excluding|outside|without|besides|other than|apart from)"
    r"|n['’]t)\W+(?:\w+ ){0,3}$"
)
_NOT = re.compile(r"(?i)\b(?:not(?! more| less)|never|\w+n['’]t)\b")
_BOUNDS = {
    "<=": r"at most|up to|no more than|until|through|by the end of",
    ">=": r"at least|no (?:less|fewer) than|since|starting",
    "<": (
        r"under|below|before|(?:less|fewer|lower|smaller|shorter|cheaper|younger|lighter"
        r"|earlier)(?: \w+)? than"
    ),
    ">": r"over|above|after|beyond|exceed\w*|(?:more|\w+er)(?: \w+)? than",
}
_OR_BEYOND = re.compile(
    r"(?i)(?: ?\w+| ?%)? (?:or |and |(?=onward))(?:(onwards?|more|over|above|up|higher|longer|later"
    r"|older|better)|less|fewer|under|below|lower|earlier)\b"
)
_MONTHS = {
    name.casefold(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
}
_ORDINALS = ["first", "second", "third", "fourth"]
_YES = {"yes", "y", "true", "ja", "oui", "sí"}
_NO = {"no", "n", "false", "nein", "non"}
_LONGEST_VALUE = 8
_FEW_VALUES = 200
_MOST_RIVALS = 2

Values = dict[tuple[str, ...], list[tuple[Column, str]]]
_values: WeakKeyDictionary[Database, dict[tuple[str, str], Values]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Filter:
    """What the question narrows the rows by. It has several conditions where its column is not sure."""

    words: str
    conditions: tuple[str, ...]
    literals: tuple[str, ...]
    start: int
    column: Column | None = None


@dataclass
class Link:
    question: str
    table: Table
    filters: list[Filter] = field(default_factory=list)
    # The columns that are named, by their place in the question. Those of a filter are left out.
    named: dict[int, Column] = field(default_factory=dict)
    # The words, by their place, that are neither small nor about the table.
    loose: dict[int, str] = field(default_factory=dict)
    # The words that were taken for a name which they only resemble.
    guesses: list[str] = field(default_factory=list)
    is_bound_guessed: bool = False
    matched: float = 0
    # To the other tables that it says as much about.
    rivals: list["Link"] = field(default_factory=list)


def link(question: str, database: Database) -> Link:
    """To the table that the question says most about."""
    question = normalize("NFC", question)
    language, known = language_of(question), _values.setdefault(database, {})
    for table in database.tables:
        if (table.name, language.name) not in known:
            known[table.name, language.name] = _values_of(table, language)
    links = [_Linker(question, one, language, known[one.name, language.name]).link for one in database.tables]
    best = max(links, key=lambda one: one.matched)
    best.rivals = [one for one in links if one.matched == best.matched and one is not best][:_MOST_RIVALS]
    return best


def quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _stems(text: str, language: Language) -> tuple[str, ...]:
    return tuple(language.stems(_TOKEN.findall(normalize("NFC", text).casefold())))


def _values_of(table: Table, language: Language) -> Values:
    values: Values = {}
    for at, column in enumerate(table.columns):
        cells = dict.fromkeys(str(row[at]) for row in table.rows if row[at]) if column.kind == "text" else {}
        for cell in cells:
            if len(cell) < 100 and 0 < len(key := _stems(cell, language)) <= _LONGEST_VALUE:
                values.setdefault(key, []).append((column, cell))
    return values


class _Linker:
    def __init__(self, question: str, table: Table, language: Language, values: Values) -> None:
        self.link = Link(question, table)
        self._question, self._language, self._values = question, language, values
        self._tokens = list(_TOKEN.finditer(question))
        self._words = [token[0].casefold() for token in self._tokens]
        self._stems = language.stems(self._words)
        self._free = set(range(len(self._tokens)))
        self._headings = {
            column: _stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.heading), language)
            for column in table.columns
        }
        self._cells: dict[Column, dict[str, tuple[str, ...]]] = {column: {} for column in table.columns}
        for key, holders in values.items():
            for column, cell in holders:
                self._cells[column][cell] = key
        self._found: list[tuple[int, int, list[tuple[Column, list[str]]]]] = []
        self._is_out_of_range = False
        self._whole_names()
        title = _stems(f"{table.name} {table.where}", language)
        titled = {at for at in self._telling() if self._stems[at] in title}
        self._free -= titled
        self._dates()
        self._parts_of_names()
        self._value_filters()
        self._bounds()
        self.link.filters.sort(key=lambda one: one.start)
        self.link.loose |= {self._tokens[at].start(): self._tokens[at][0] for at in self._telling()}
        self.link.matched = len(self._tokens) - len(self._free) + bool(titled) / 2 - self._is_out_of_range / 4

    def _telling(self) -> list[int]:
        return [at for at in sorted(self._free) if self._words[at] not in self._language.stop_words]

    def _text(self, first: int, last: int) -> str:
        return self._question[self._tokens[first].start() : self._tokens[last].end()]

    def _before(self, at: int) -> str:
        return self._question[: self._tokens[at].start()]

    def _name(self, at: int, column: Column) -> None:
        self.link.named[self._tokens[at].start()] = column

    def _whole_names(self) -> None:
        """Headings and values, the longest first. The same letters go before the same stem."""
        for length in range(_LONGEST_VALUE, 0, -1):
            for at in range(len(self._tokens) - length + 1):
                span, key = set(range(at, at + length)), tuple(self._stems[at : at + length])
                if not span <= self._free:
                    continue
                text = self._text(at, at + length - 1)
                columns = [column for column, stems in self._headings.items() if stems == key]
                cells = self._values.get(key, [])
                same = [one for one in cells if one[1].casefold() == text.casefold()]
                if text.casefold() in self._language.stop_words:  # "IT" and "A" are values only as written
                    same = cells = [one for one in same if at and one[1] == text]
                if columns and (
                    not same or any(one.heading.casefold() == text.casefold() for one in columns)
                ):
                    self._name(at, columns[0])
                elif cells:
                    self._found.append(
                        (at, at + length - 1, [(column, [cell]) for column, cell in same or cells])
                    )
                else:
                    continue
                self._free -= span

    def _parts_of_names(self) -> None:
        """ "Price" for "Unit price (EUR)", and "northern" for "North Depot"."""
        for at in self._telling():
            stem, word = self._stems[at], self._tokens[at][0]
            has_it = partial(_resembles, stem)
            columns = [column for column, stems in self._headings.items() if has_it(stems)]
            holders = [
                (column, some)
                for column, cells in self._cells.items()
                if len(cells) <= _FEW_VALUES
                and 0 < len(some := [cell for cell, stems in cells.items() if has_it(stems)]) < len(cells)
            ]
            if len(columns) == 1 or set(columns) & set(self.link.named.values()):
                self._name(at, next((one for one in columns if one in self.link.named.values()), columns[0]))
                self.link.guesses += [word] * (columns[0].kind == "text")
            elif (
                len(holders) == 1
                and not columns
                and stem.isalpha()
                and not self._before(at).endswith(" much ")
            ):
                self._found.append((at, at, holders))
                self.link.guesses += [word] * (word.islower() or len(holders[0][1]) > 1)
            else:
                continue
            self._free.remove(at)

    def _value_filters(self) -> None:
        named, chosen = self.link.named, dict[tuple[Column, bool], tuple[int, list[str], list[str]]]()
        for first, last, holders in sorted(self._found, key=lambda one: one[0]):
            start, words = self._tokens[first].start(), self._text(first, last)
            if denied := _DENIAL.search(self._before(first)):
                self._take(denied.start(), denied.start() + 1)
            is_denied = bool(denied)
            near = [one for one in holders if one[0] in named.values()] or holders
            if len({column for column, _ in near}) > 1:
                conditions = tuple(_among(column, cells, is_denied) for column, cells in near)
                self.link.filters.append(Filter(words, conditions, tuple(near[0][1]), start))
                continue
            _, said, cells = chosen.setdefault((near[0][0], is_denied), (start, [], []))
            said.append(words)
            cells += [cell for _, some in near for cell in some if cell not in cells]
        for start, column in named.items():
            if cells := self._answers(column, _NO if _DENIAL.search(self._question[:start]) else _YES):
                chosen.setdefault((column, False), (start, [column.heading], cells))
        denial = _NOT.search(self._question)
        if denial and not any(
            is_denied or set(map(str.casefold, cells)) & _NO
            for (_, is_denied), (_, _, cells) in chosen.items()
        ):
            if len(answers := [column for column in self._cells if self._answers(column, _NO)]) == 1:
                chosen[answers[0], False] = denial.start(), [denial[0]], self._answers(answers[0], _NO)
                self.link.guesses.append(denial[0])
            else:
                self.link.loose[denial.start()] = denial[0]
        for (column, is_denied), (start, said, cells) in chosen.items():
            condition = _among(column, cells, is_denied)
            self.link.filters.append(Filter(", ".join(said), (condition,), tuple(cells), start, column))
            if len(cells) == 1 and not is_denied:
                self.link.named = {at: one for at, one in self.link.named.items() if one != column}

    def _answers(self, column: Column, wanted: set[str]) -> list[str]:
        """Where the column holds only yes and no."""
        cells = self._cells[column]
        is_yes_or_no = len(cells) <= 2 and {cell.casefold() for cell in cells} <= _YES | _NO
        return [cell for cell in cells if is_yes_or_no and cell.casefold() in wanted]

    def _operator(self, first: int, last: int) -> str:
        """Also takes the words that gave it out of the free ones."""
        before, end = self._before(first), self._tokens[last].end()
        for operator, words in _BOUNDS.items():
            if found := re.search(rf"(?i)\b(?:{words})\W*$", before):
                self._take(found.start(), end)
                return operator
        if found := _OR_BEYOND.match(self._question, end):
            self._take(end, found.end())
            return ">=" if found[1] else "<="
        return "="

    def _take(self, start: int, end: int) -> None:
        self._free -= {at for at, token in enumerate(self._tokens) if start <= token.start() < end}

    def _dates(self) -> None:
        if not (dates := [column for column in self.link.table.columns if column.kind == "date"]):
            return
        dates = [column for column in dates if column in self.link.named.values()] or dates
        periods: dict[str, list[tuple[int, int, str, str]]] = {}
        for layout, first, last, low, high in self._periods():
            self._free -= set(range(first, last + 1))
            periods.setdefault(layout, []).append((first, last, low, high))
        for layout, found in periods.items():
            (first, _, low, _), (_, last, _, high) = found[0], found[-1]
            is_range = re.search(r"(?i)\b(?:between|from) $", self._before(first)) or len(found) == 1
            operator = self._operator(first, last) if len(found) == 1 else "="
            if operator != "=":
                test = f"{{0}} {operator} '{low if operator in ('<', '>=') else high}'"
            elif is_range and low > high:  # over the turn of the year
                test = f"({{0}} >= '{low}' OR {{0}} <= '{high}')"
            elif is_range:
                test = f"{{0}} = '{low}'" if low == high else f"{{0}} BETWEEN '{low}' AND '{high}'"
            else:
                test = f"{{0}} IN ({', '.join(quoted(one[2]) for one in found)})"
            conditions = tuple(test.format(f"strftime('{layout}', {column.name})") for column in dates)
            literals = tuple(re.findall(r"'(.*?)'", test))
            self.link.filters.append(
                Filter(self._text(first, last), conditions, literals, self._tokens[first].start())
            )

    def _periods(self) -> Iterator[tuple[str, int, int, str, str]]:
        """Each one's layout for strftime, its first and last token, and its first and last value."""
        words = [*self._words, "", ""]

        def year_at(at: int) -> bool:
            return at in self._free and bool(re.fullmatch(r"(19|20)\d\d", words[at]))

        for at, word in enumerate(self._words):
            if at not in self._free:
                continue
            if re.fullmatch(r"\d{4}-\d\d-\d\d", word):
                yield "%Y-%m-%d", at, at, word, word
            elif word in _MONTHS and (word not in ("may", "mar") or self._tokens[at][0].istitle()):
                month = f"{_MONTHS[word]:02}"
                days = [
                    (near, f"-{int(found[1]):02}")
                    for near in (at - 1, at + 1)
                    if near in self._free
                    and (found := re.fullmatch(r"([0-3]?\d)(?:st|nd|rd|th)?", words[near]))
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
                self._before(at),
            ):
                yield "%Y", at, at, word, word

    def _figure(self, at: int) -> Figure | None:
        return figure_at(self._question, self._tokens[at].start()) if at in self._free else None

    def _token_ending(self, end: int) -> int:
        return max(at for at, token in enumerate(self._tokens) if token.start() < end)

    def _bounds(self) -> None:
        numeric = [column for column in self.link.table.columns if column.kind == "number"]
        for at, token in enumerate(self._tokens):
            if not (numeric and (figure := self._figure(at))) or is_a_rank(self._question, token):
                continue
            figures, last = [figure], self._token_ending(figure.end)
            is_range = re.search(r"(?i)\b(?:between|from)\W*$", self._before(at))
            if is_range and (upper := self._figure(self._token_ending(figure.end_of_unit) + 2)):
                figures = [replace(figure, unit=figure.unit or upper.unit), upper]
                last, test = self._token_ending(upper.end), "BETWEEN {} AND {}"
            elif (operator := self._operator(at, last)) != "=" or not figure.is_spelled:
                test = f"{operator} {{}}"
            else:  # "any one order"
                continue
            self._free -= set(range(at, last + 1))
            columns = self._bounded(numeric, figures, token.start(), self._tokens[last].end())
            values = [[one.for_column(column) for one in figures] for column in columns]
            conditions = [
                f"{one.name} {test.format(*some)}" for one, some in zip(columns, values, strict=True)
            ]
            literals = tuple(value for some in values for value in some)
            self.link.filters.append(Filter(self._text(at, last), tuple(conditions), literals, token.start()))

    def _bounded(self, numeric: list[Column], figures: list[Figure], start: int, end: int) -> list[Column]:
        """A unit after the figure names its column, else the name just before it does, else its size."""
        named = {place: column for place, column in self.link.named.items() if column in numeric}
        place = min(
            named, key=lambda one: one - end if end < one <= end + 10 else 20 + abs(start - one), default=0
        )
        if len(set(named.values())) > 1:
            del self.link.named[place]
        if in_its_unit := [one for one in numeric if figures[-1].unit_of(one)]:
            if all(one.size for one in (figures[-1].unit, *map(figures[-1].unit_of, in_its_unit)) if one):
                self._take(end, figures[-1].end_of_unit)
            return [named[place]] if named.get(place) in in_its_unit else in_its_unit
        if named and abs(start - place) < 40:
            return [named[place]]
        table = self.link.table

        def spans(column: Column) -> bool:
            at = table.columns.index(column)
            cells = [cell for row in table.rows if isinstance(cell := row[at], int | float)]
            return bool(cells) and min(cells) <= figures[0].value <= max(cells)

        likely = list(filter(spans, numeric))
        self.link.is_bound_guessed |= len(numeric) > 1
        self._is_out_of_range |= not likely
        return likely or numeric


def is_a_rank(question: str, number: re.Match[str]) -> bool:
    """As in "the top 3" and "the three largest"."""
    before, after = question[: number.start()], question[number.end() :]
    return bool(
        re.search(r"(?i)\b(?:top|bottom|which) $", before) or re.match(r"(?i) (?:\w+est|most|best)\b", after)
    )


def _resembles(stem: str, stems: Sequence[str]) -> bool:
    """As "physio" does "physiotherapy", and "northern" does "north"."""
    return any(
        one == stem or (len(stem) > 4 and one.startswith(stem)) or (len(one) > 3 and stem == f"{one}ern")
        for one in stems
    )


def _among(column: Column, cells: list[str], is_denied: bool) -> str:
    if len(cells) == 1:
        return f"{column.name} {'<>' if is_denied else '='} {quoted(cells[0])}"
    return f"{column.name} {'NOT ' * is_denied}IN ({', '.join(map(quoted, cells))})"
