"""The queries that a question about one table can mean. A small model chooses among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from camel_core.workspace.contents import Column, Table
from camel_core.workspace.measures import measure_of
from camel_core.workspace.questions.bounds import is_a_rank
from camel_core.workspace.questions.cues import (
    A_RATE,
    ADDITIVE,
    AN_ID,
    CUES,
    EITHER,
    FILLER,
    LABELS,
    MEASURES,
    PEOPLE,
    QUANTITY,
    ROWS,
    SIGNS,
)
from camel_core.workspace.questions.figures import figure_at, unit_of
from camel_core.workspace.questions.link import Link, quoted
from camel_core.workspace.words import language_of

MOST_QUERIES, FEW_VALUES = 200, 12
_FOR_EACH = "per|by|each|every|pro|par|por"
_ASKS_FOR_A_LABEL = re.compile(
    r"(?i)\W*(?:who|where|when|which|(?:what(?:['’]s| is| was) )?the (?!\w+est )(?:\w+ ){1,2}"
    r"(?:that|which|who|with)(?: \w+)? the (?:most|least|\w+est))\b"
)


@dataclass(frozen=True)
class Meanings:
    queries: list[str]
    # Where the words leave something open, or say something that no query takes up.
    unnamed_measure: bool
    ignored: list[str]
    # Of those, the names and the measures, without which there is no answer.
    unknown: list[str]
    # The aggregate that the words call for, if they call for one.
    aggregate: str
    is_computed: bool
    is_beyond: bool


def measures_of(table: Table) -> list[Column]:
    return [one for one in table.columns if one.kind == "number" and not AN_ID.search(one.name)]


def meanings(link: Link) -> Meanings:
    own = _Reader(link).meanings()
    others = [query for rival in link.rivals for query in _Reader(rival).meanings().queries]
    queries = [*own.queries, *others][:MOST_QUERIES]
    return replace(own, queries=queries, is_beyond=own.is_beyond or not queries)


def _hinted_among(columns: list[Column], hints: dict[str, str], text: str) -> tuple[list[Column], set[int]]:
    """With the places of the words that hint at them."""
    for said, called in hints.items():
        places = {one.start() for one in re.finditer(rf"(?i)\b(?:{said})\b", text)}
        if places and (some := [one for one in columns if re.search(f"(?i){called}", one.heading)]):
            return some, places
    return [], set()


class _Reader:
    def __init__(self, link: Link) -> None:
        self.link, columns = link, link.table.columns
        self.named = dict(sorted(link.named.items()))
        # The words of a filter, or of a heading such as "Total", are no cue.
        text = link.question
        for one in link.filters:
            lead = re.search(r"(?i)(?:at (?:least|most)|\w+(?: \w+)? than)?\W*$", text[: one.start])
            start, end = lead.start() if lead else one.start, one.start + len(one.words.partition(", ")[0])
            text = text[:start] + " " * (end - start) + text[end:]
        self.text, self.cues = text, dict[str, re.Match[str]]()
        for name, words in CUES.items():
            for found in re.finditer(rf"(?i)\b(?:{words})\b", text):
                is_taken = any(found.start() == cue.start() for cue in self.cues.values())
                if not is_taken and (
                    name == "total" or found.start() not in self.named or found[0].count(" ")
                ):
                    self.cues.setdefault(name, found)
        self.dates = [one for one in self.named.values() if one.kind == "date"] or [
            one for one in columns if one.kind == "date"
        ]
        self.numeric = measures_of(link.table)
        self.stated = [one for one in self.named.values() if one in self.numeric]
        self.explained: set[int] = set()
        self.guessed = self.is_unhinted = False

    def meanings(self) -> Meanings:
        link, cues = self.link, self.cues
        forms = self._forms()
        wheres = islice(product(*(one.conditions for one in link.filters)), MOST_QUERIES)
        queries = [query for where in wheres for form in forms for query in self._filled(form, where)]
        demands = list(self._demands())
        queries = [query for query in queries if all(re.search(one, query) for one in demands)]
        spans = [range(*cue.span()) for cue in cues.values()]
        for said, called in MEASURES.items():  # as "sold" does beside "units"
            if any(re.search(f"(?i){called}", one.heading) for one in self.stated):
                self.explained |= {one.start() for one in re.finditer(rf"(?i)\b(?:{said})\b", self.text)}
        ignored = {
            at: word
            for at, word in link.loose.items()
            if at not in self.explained
            and word.casefold() not in FILLER
            and not any(at in span for span in spans)
        }
        measures = [
            cues[name].end() + 1
            for name in ("average", "median", "total")
            if name in cues and self.is_unhinted
        ]
        has_nouns = language_of(link.question).name == "german"
        unknown = [
            word
            for at, word in ignored.items()
            if at in measures or (at and word.istitle() and not has_nouns)
        ]
        wanted = {
            tuple(re.findall(r"(?<=SELECT )(SUM|AVG|MEDIAN|MAX|MIN|COUNT)\(", query)) for query in queries
        }
        aggregate = "".join(wanted.pop()) if len(wanted) == 1 and "beyond" not in cues else ""
        return Meanings(
            list(dict.fromkeys(queries))[:MOST_QUERIES],
            self.guessed,
            list(ignored.values()),
            unknown,
            aggregate,
            bool(cues),
            "beyond" in cues,
        )

    def _demands(self) -> Iterator[str]:
        """A query that lacks one of these answers only a part of the question."""
        for name in self.cues.keys() & SIGNS.keys():
            if not (name == "total" and self._is_an_aside()):
                yield SIGNS[name]
        for at, column in self.named.items():
            is_a_group = re.search(rf"(?i)\b(?:{_FOR_EACH}) $", self.text[:at])
            if column in self.stated or (is_a_group and column.kind == "text" and self._repeats(column)):
                yield rf"\b{column.name}\b"
        if rank := self._rank():
            yield rf"LIMIT {rank}$"

    def _is_an_aside(self) -> bool:
        """As "overall" is, or "total" in a heading."""
        cue = self.cues["total"]
        in_a_heading = any("total" in one.name for one in self.stated)
        return in_a_heading or cue[0].lower() in ("overall", "altogether", "in all", "insgesamt")

    def _rank(self) -> int:
        """How many of the best are asked for, or 0."""
        for word in re.finditer(r"\b\w{1,9}\b", self.text):
            if is_a_rank(self.text, word) and (figure := figure_at(self.text, word.start(), ",")):
                self.explained.add(word.start())
                return int(figure.value)
        return 0

    def _filled(self, form: str, conditions: tuple[str, ...]) -> list[str]:
        def rows(some: list[str]) -> str:
            return f"FROM {self.link.table.name}" + (f" WHERE {' AND '.join(some)}" if some else "")

        if re.search(r"(?<!{){part}", form):  # one filter is the part, and the others make the whole
            return [
                form.format(part=part, rows=rows([one for one in conditions if one != part]))
                for part in reversed(conditions)
            ]
        known = re.findall(r"ORDER BY (\w+) ASC", form)  # an empty cell is not the smallest
        return [form.format(rows=rows([*conditions, *(f"{one} IS NOT NULL" for one in known if one != "2")]))]

    def _hinted(self) -> list[Column]:
        columns, places = _hinted_among(self.numeric, MEASURES, self.text)
        self.explained |= places
        return columns

    def _measures(self) -> list[str]:
        hinted = self._hinted()
        # In "the average price of stays over 3 nights", one of the two only narrows the rows.
        stated = (
            [one for one in self.stated if one in hinted] or self.stated
            if len(self.stated) > 1
            else self.stated
        )
        self.is_unhinted = not (stated or hinted)
        self.guessed = not stated and len(self.numeric) > 1
        return list(dict.fromkeys(one.name for one in stated or hinted or self.numeric))

    def _sums(self) -> list[str]:
        """Rates and scores do not add up, unless the question names them."""
        measures = self._measures()
        amounts = [one for one in measures if not A_RATE.search(one)]
        amounts = amounts or [one.name for one in self.numeric if not A_RATE.search(one.name)]
        return [f"SUM({one})" for one in (measures if self.stated else amounts or measures)]

    def _repeats(self, column: Column) -> bool:
        at, rows = self.link.table.columns.index(column), self.link.table.rows
        return len({row[at] for row in rows}) < len(rows)

    def _is_a_serial(self, column: Column) -> bool:
        at, rows = self.link.table.columns.index(column), self.link.table.rows
        is_coded = all(re.search(r"\d$", str(row[at])) for row in rows[:20])
        return column.kind == "text" and is_coded and not self._repeats(column)

    def _after(self, pattern: str) -> list[str]:
        """What is named just after these words, as SQL."""
        for found in re.finditer(rf"(?i)\b(?:{pattern})\s+", self.text):
            period = re.match(r"(?i)month|year|day|date", self.text[found.end() :])
            near = [
                one
                for at, one in self.named.items()
                if at - found.end() >= 0 and " " not in self.text[found.end() : at]
            ]
            if near and (near[0] not in self.numeric):
                return [near[0].name]
            if period and self.dates and not near:
                self.explained.add(found.end())
                layout = {"month": "%Y-%m", "year": "%Y"}.get(period[0].lower(), "%Y-%m-%d")
                return [f"strftime('{layout}', {one.name})" for one in self.dates]
        return []

    def _counts(self, after: int) -> list[str]:
        """For "how many" or "most", by the noun that follows."""
        noun = re.compile(r"(?i) +(?:(?:different|distinct|unique|separate|of|the|our|total) +)*").match(
            self.text, after
        )
        start = noun.end() if noun else after
        column = self.named.get(start) or next(
            (
                one
                for at, one in self.named.items()
                if start < at and re.fullmatch(r"\w+ ", self.text[start:at]) and start in self.link.loose
            ),
            None,
        )
        # In "how many patients are over 65", the patient's age is not what is counted.
        bounded = {one.conditions[0].split()[0].lstrip("(") for one in self.link.filters}
        if column and column in self.numeric:
            return ["COUNT(*)" if column.name in bounded else f"SUM({column.name})"]
        if column and self._repeats(column):
            distinct = f"COUNT(DISTINCT {column.name})"
            return (
                [distinct]
                if "distinct" in self.cues
                else [distinct, "COUNT(*)"][:: -1 if self.link.filters else 1]
            )
        if column:
            return ["COUNT(*)"]
        if "distinct" in self.cues:
            texts = [one for one in self.link.table.columns if one.kind != "date" and one not in self.numeric]
            return [
                f"COUNT(DISTINCT {one.name})"
                for one in [one for one in texts if one in self.named.values()] or texts
            ]
        is_a_value = any(
            after < one.start <= start and not self.text[after : one.start].strip()
            for one in self.link.filters
        )
        is_named_rows = re.match(rf"(?i){ROWS}|{re.escape(self.link.table.name[:4])}", self.text[start:])
        if start in self.link.loose:
            self.explained.add(start)
        quantities = [f"SUM({one.name})" for one in self.numeric if re.search(QUANTITY, one.name)]
        if counted := self._counted(start):
            return counted
        if is_named_rows or not (is_a_value or start in self.link.loose):
            return ["COUNT(*)"]
        return quantities if quantities and is_a_value and self._hinted() else ["COUNT(*)", *quantities]

    def _counted(self, start: int) -> list[str]:
        """What "how many kilos" or "how many people" adds up, where no column is called so."""
        noun = self.link.loose.get(start, "")
        if unit := measure_of(noun):
            return [f"SUM({one.name})" for one in self.numeric if unit_of(one, unit.kind) == unit]
        is_people = re.fullmatch(f"(?i){PEOPLE}", noun)
        return [f"SUM({one.name})" for one in self.numeric if is_people and re.search(PEOPLE, one.name)]

    def _aggregates(self) -> list[str]:
        cues = self.cues
        if "median" in cues:
            return [f"MEDIAN({one})" for one in self._measures()]
        if "average" in cues:
            return [f"AVG({one})" for one in self._measures()]
        if "count" in cues:
            return self._counts(cues["count"].end())
        if "total" in cues or re.search(r"(?i)how much", self.text):
            return self._sums()
        return []

    def _forms(self) -> list[str]:
        cues, aggregates = self.cues, self._aggregates()
        if "share" in cues and self.link.filters:
            of_a_total = [one.name for one in self.stated if one.name not in str(self.link.filters)]
            parts = [f"SUM({one} * ({{part}})) / SUM({one})" for one in of_a_total] or [
                "SUM({part}) / COUNT(*)"
            ]
            return [f"SELECT 100.0 * {part} {{rows}}" for part in parts]
        if "share" in cues and not self.stated and (parts := self._possible_parts()):
            return [f"SELECT 100.0 * SUM({part}) / COUNT(*) {{rows}}" for part in parts]
        subject = self._after("which|what|top \\w+|welche\\w*|quel\\w*|qué")
        if not subject and _ASKS_FOR_A_LABEL.match(self.text):
            kind = "date" if re.match(r"(?i)\W*when", self.text) else "text"
            fixed = [one.column for one in self.link.filters]
            fixed += [one for one in self.named.values() if one.name in self._after(_FOR_EACH)]
            some = [one for one in self.link.table.columns if one.kind == kind and one not in fixed]
            unnamed = [one for one in some if not self._is_a_serial(one)] or some
            unnamed = _hinted_among(unnamed, LABELS, self.text)[0] or unnamed
            subject = [one.name for one in [one for one in some if one in self.named.values()] or unnamed]
        if cue := cues.get("low") or cues.get("high"):
            return self._extremes(cue, subject, aggregates)
        if self.dates and (cue := cues.get("last") or cues.get("first")) and not aggregates:
            order = "DESC" if "last" in cues else "ASC"
            shown = [one.name for one in self.stated] or subject or [self.dates[0].name]
            return [
                f"SELECT {one} {{rows}} ORDER BY {date.name} {order} LIMIT 1"
                for one in shown
                for date in self.dates
            ]
        compared = [one.column.name for one in self.link.filters if one.column and ", " in one.words]
        compared = (
            compared if re.search(r"(?i)\b(?:compare|versus|vs|each|respectively)\b", self.text) else []
        )
        # "The average cost per job" is one figure, where each job is a row.
        single = [one.name for one in self.named.values() if "average" in cues and not self._repeats(one)]
        if groups := [one for one in self._after(_FOR_EACH) if one not in single] or compared:
            aggregates = aggregates or self._sums() or ["COUNT(*)"]
            return [f"SELECT {group}, {one} {{rows}} GROUP BY 1" for group in groups for one in aggregates]
        if aggregates:
            return [f"SELECT {one} {{rows}}" for one in aggregates]
        labels = subject or [
            one.name for one in self.named.values() if one not in self.numeric and not self.stated
        ]
        if labels:
            return [f"SELECT DISTINCT {one} {{rows}}" for one in labels]
        totals = [f"SELECT {one} {{rows}}" for one in self._sums()]
        if re.search(r"(?i)\b(?:did|have|has)\b", self.text):  # "what did we spend", but "what does it cost"
            return totals
        return [*totals, *(f"SELECT AVG({one}) {{rows}}" for one in self._measures())]

    def _possible_parts(self) -> list[str]:
        """A share is of some value, even where the question has other words for it."""
        parts = []
        for at, column in enumerate(self.link.table.columns):
            values = dict.fromkeys(row[at] for row in self.link.table.rows if row[at])
            if column.kind == "text" and len(values) <= FEW_VALUES:
                parts += [f"{column.name} = {quoted(str(one))}" for one in values]
        return [part.replace("{", "{{").replace("}", "}}") for part in parts]

    def _extremes(self, cue: re.Match[str], subject: list[str], aggregates: list[str]) -> list[str]:
        is_low = cue is self.cues.get("low")
        order = f"{'ASC' if is_low else 'DESC'} LIMIT {self._rank() or 1}"
        extreme = "MIN" if is_low else "MAX"
        if (groups := self._after(_FOR_EACH)) and not aggregates and not re.fullmatch(ADDITIVE, cue[0]):
            # SQLite gives the other cells of the row that holds the extreme.
            forms = product(
                groups, [f"{one}, " for one in subject if one not in groups] or [""], self._measures()
            )
            return [
                f"SELECT {group}, {label}{extreme}({one}) {{rows}} GROUP BY 1" for group, label, one in forms
            ]
        subject = subject or groups
        subject = subject or [
            one.name
            for at, one in self.named.items()
            if one.kind == "text"
            and one not in (narrowing.column for narrowing in self.link.filters)
            and (at < cue.start() or not (self.stated or self.link.filters))
        ]
        if not subject and re.match(r"(?i) (?:often|common|frequent|popular)", self.text[cue.end() :]):
            subject = [
                one.name for one in self.link.table.columns if one.kind == "text" and self._repeats(one)
            ]
        if not subject:
            return [f"SELECT {extreme}({one}) {{rows}}" for one in self._measures()]
        is_single = re.search(r"(?i)\b(?:single|one|individual)\b", self.text) and not aggregates
        is_additive, may_add = re.fullmatch(ADDITIVE, cue[0]), re.fullmatch(EITHER, cue[0])
        rows = [] if aggregates or (is_additive and not is_single) else self._measures()
        if not aggregates and not is_single and (is_additive or may_add):
            counts_rows = re.match(
                rf"(?i) +(?:often|common|frequent|popular|{ROWS}|{re.escape(self.link.table.name[:4])})",
                self.text[cue.end() :],
            )
            aggregates = ["COUNT(*)"] if counts_rows else self._sums()
            aggregates += ["COUNT(*)"] * (is_additive is not None and not self.stated and not self.explained)
        return [
            *(
                f"SELECT {label}, {one} {{rows}} GROUP BY 1 ORDER BY 2 {order}"
                for label in subject
                for one in aggregates
            ),
            *(f"SELECT {label}, {one} {{rows}} ORDER BY {one} {order}" for label in subject for one in rows),
        ]
