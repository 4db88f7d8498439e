"""Schema linking: which of a table's columns, values, dates and bounds a question names."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from unicodedata import normalize
from weakref import WeakKeyDictionary

from camel_core.workspace.contents import Column, Table
from camel_core.workspace.database import Database
from camel_core.workspace.questions.bounds import link_bounds
from camel_core.workspace.questions.link import Filter, Link, quoted
from camel_core.workspace.questions.periods import link_dates
from camel_core.workspace.questions.wording import DENIAL, TOKEN, Wording
from camel_core.workspace.words import Language, language_of

_DENIAL = re.compile(rf"(?i){DENIAL}\W+(?:\w+ ){{0,3}}$")
_NOT = re.compile(r"(?i)\b(?:not|never|\w+n['’]t)\b")
# Small words that change the answer, and so must not be passed over.
_LOGIC = frozenset(
    "or nor no neither above below over under before after both same oder nicht kein keine ohne über unter "
    "ou pas sans o sin".split()
)
_YES = {"yes", "y", "true", "ja", "oui", "sí"}
_NO = {"no", "n", "false", "nein", "non"}
_LONGEST_VALUE = 8
_FEW_VALUES = 200
_MOST_RIVALS = 2

Values = dict[tuple[str, ...], list[tuple[Column, str]]]
_values: WeakKeyDictionary[Database, dict[tuple[str, str], Values]] = WeakKeyDictionary()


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


def _stems(text: str, language: Language) -> tuple[str, ...]:
    return tuple(language.stems(TOKEN.findall(normalize("NFC", text).casefold())))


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
        self._asked, self._language, self._values = (
            Wording(question, language.name == "english"),
            language,
            values,
        )
        self._stems = language.stems(self._asked.words)
        self._headings = {
            column: _stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.heading), language)
            for column in table.columns
        }
        self._cells: dict[Column, dict[str, tuple[str, ...]]] = {column: {} for column in table.columns}
        for key, holders in values.items():
            for column, cell in holders:
                self._cells[column][cell] = key
        self._found: list[tuple[int, int, list[tuple[Column, list[str]]]]] = []
        self._whole_names()
        title = _stems(f"{table.name} {table.where}", language)
        titled = {at for at in self._telling() if self._stems[at] in title}
        self._asked.free -= titled
        link_dates(self._asked, self.link)
        self._parts_of_names()
        self._value_filters()
        link_bounds(self._asked, self.link)
        self._bare_denial()
        self.link.filters.sort(key=lambda one: one.start)
        self._either()
        tokens, logic = self._asked.tokens, [at for at in self._asked.free if self._asked.words[at] in _LOGIC]
        self.link.loose |= {tokens[at].start(): tokens[at][0] for at in sorted([*self._telling(), *logic])}
        self.link.matched += len(self._asked.tokens) - len(self._asked.free) + bool(titled) / 2

    def _either(self) -> None:
        """Among more than two filters, the words do not say how far an "or" reaches."""
        if len(self.link.filters) != 2:
            return
        first, second = self.link.filters
        for at in sorted(self._asked.free):
            if self._asked.words[at] == "or" and first.start < self._asked.tokens[at].start() < second.start:
                self._asked.free.remove(at)
                either = tuple(f"({a} OR {b})" for a, b in product(first.conditions, second.conditions))
                words = self.link.question[first.start : second.start + len(second.words.partition(", ")[0])]
                self.link.filters = [Filter(words, either, first.literals + second.literals, first.start)]

    def _telling(self) -> list[int]:
        return [
            at for at in sorted(self._asked.free) if self._asked.words[at] not in self._language.stop_words
        ]

    def _name(self, at: int, column: Column) -> None:
        self.link.named[self._asked.tokens[at].start()] = column

    def _is_an_article(self, at: int) -> bool:
        """It is none in "grade a"."""
        tokens = self._asked.tokens
        return tokens[at][0] == "a" and not any(self._stems[at - 1] in one for one in self._headings.values())

    def _whole_names(self) -> None:
        """Headings and values, the longest first. The same letters go before the same stem."""
        for length in range(_LONGEST_VALUE, 0, -1):
            for at in range(len(self._asked.tokens) - length + 1):
                span, key = set(range(at, at + length)), tuple(self._stems[at : at + length])
                if not span <= self._asked.free:
                    continue
                text = self._asked.text(at, at + length - 1)
                columns = [column for column, stems in self._headings.items() if stems == key]
                cells = self._values.get(key, [])
                same = [one for one in cells if one[1].casefold() == text.casefold()]
                if text.casefold() in self._language.stop_words:  # "IT" and "A" are values only as written
                    same = cells = [
                        one for one in same if at and one[1] == text and not self._is_an_article(at)
                    ]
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
                self._asked.free -= span

    def _parts_of_names(self) -> None:
        """ "Price" for "Unit price (EUR)", and "northern" for "North Depot"."""
        for at in self._telling():
            stem, word = self._stems[at], self._asked.tokens[at][0]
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
                and not self._asked.before(at).endswith(" much ")
            ):
                self._found.append((at, at, holders))
                self.link.guesses += [word] * (word.islower() or len(holders[0][1]) > 1)
            else:
                continue
            self._asked.free.remove(at)

    def _value_filters(self) -> None:
        named, chosen = self.link.named, dict[tuple[Column, bool], tuple[int, list[str], list[str]]]()
        for first, last, holders in sorted(self._found, key=lambda one: one[0]):
            start, words = self._asked.tokens[first].start(), self._asked.text(first, last)
            is_denied = self._take_denial(_DENIAL.search(self._asked.before(first)))
            near = [one for one in holders if one[0] in named.values()] or holders
            if len({column for column, _ in near}) > 1:
                conditions = tuple(_among(column, cells, is_denied) for column, cells in near)
                self.link.filters.append(Filter(words, conditions, tuple(near[0][1]), start))
                continue
            _, said, cells = chosen.setdefault((near[0][0], is_denied), (start, [], []))
            if said and (
                joined := re.search(r"(?i)\b(?:or|oder|ou|o) (?:\w+ )?$", self._asked.before(first))
            ):
                self._asked.take(joined.start(), joined.start() + 1)
            said.append(words)
            cells += [cell for _, some in near for cell in some if cell not in cells]
        for start, column in named.items():
            denied = _DENIAL.search(self._asked.question[:start])
            if cells := self._answers(column, _NO if denied else _YES):
                self._take_denial(denied)
                chosen.setdefault((column, False), (start, [column.heading], cells))
        for (column, is_denied), (start, said, cells) in chosen.items():
            condition = _among(column, cells, is_denied)
            self.link.filters.append(Filter(", ".join(said), (condition,), tuple(cells), start, column))
            if len(cells) == 1 and not is_denied:
                self.link.named = {at: one for at, one in self.link.named.items() if one != column}

    def _take_denial(self, denial: re.Match[str] | None) -> bool:
        if denial:
            self._asked.take(denial.start(), denial.start() + len(denial[0].split()[0]))
        return bool(denial)

    def _bare_denial(self) -> None:
        """As in "who didn't turn up", where the table has one column of yes and no."""
        for denial in _NOT.finditer(self.link.question):
            if self._asked.token_ending(denial.start() + 1) not in self._asked.free:
                continue
            columns = [column for column in self._cells if self._answers(column, _NO)]
            if len(columns) != 1 or any(one.column == columns[0] for one in self.link.filters):
                self.link.loose[denial.start()] = denial[0]
                continue
            cells = self._answers(columns[0], _NO)
            condition = _among(columns[0], cells, is_denied=False)
            self.link.filters.append(
                Filter(denial[0], (condition,), tuple(cells), denial.start(), columns[0])
            )
            self.link.guesses.append(denial[0])

    def _answers(self, column: Column, wanted: set[str]) -> list[str]:
        """Where the column holds only yes and no."""
        cells = self._cells[column]
        is_yes_or_no = len(cells) <= 2 and {cell.casefold() for cell in cells} <= _YES | _NO
        return [cell for cell in cells if is_yes_or_no and cell.casefold() in wanted]


def _resembles(stem: str, stems: Sequence[str]) -> bool:
    """As "physio" does "physiotherapy", and "northern" does "north"."""
    return any(
        one == stem or (len(stem) > 4 and one.startswith(stem)) or (len(one) > 3 and stem == f"{one}ern")
        for one in stems
    )


def _among(column: Column, cells: list[str], is_denied: bool) -> str:
    """An empty cell is none of the values."""
    if len(cells) == 1:
        return f"{column.name} {'IS NOT' if is_denied else '='} {quoted(cells[0])}"
    listed = ", ".join(map(quoted, cells))
    return f"ifnull({column.name}, '') NOT IN ({listed})" if is_denied else f"{column.name} IN ({listed})"
