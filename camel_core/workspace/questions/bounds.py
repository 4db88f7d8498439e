"""The figures by which a question narrows the rows, such as "over 2 hours"."""

import re
from dataclasses import replace

from camel_core.workspace.contents import Column
from camel_core.workspace.questions.figures import Figure, figure_at
from camel_core.workspace.questions.link import Filter, Link
from camel_core.workspace.questions.wording import Wording


def link_bounds(asked: Wording, link: Link) -> None:
    numeric = [column for column in link.table.columns if column.kind == "number"]
    for at, token in enumerate(asked.tokens):
        if not (numeric and (figure := _figure(asked, at))) or is_a_rank(asked.question, token):
            continue
        if figure.end < token.end() and not any(map(figure.unit_of, numeric)):  # as in "5m"
            continue
        figures, last = [figure], asked.token_ending(figure.end)
        is_range = re.search(r"(?i)\b(?:between|from)\W*$", asked.before(at))
        if is_range and (upper := _figure(asked, asked.token_ending(figure.end_of_unit) + 2)):
            figures = [replace(figure, unit=figure.unit or upper.unit), upper]
            last, test = asked.token_ending(upper.end), "BETWEEN {} AND {}"
        elif (operator := asked.operator(at, last)) != "=" or not figure.is_spelled:
            test = f"{operator} {{}}"
        else:  # "any one order"
            continue
        asked.free -= set(range(at, last + 1))
        columns = _bounded(link, numeric, figures[-1], token.start(), asked.tokens[last].end())
        if all(map(figures[-1].factor_for, columns)):
            asked.take(token.start(), figures[-1].end_of_unit)
        values = [[one.for_column(column) for one in figures] for column in columns]
        conditions = [f"{one.name} {test.format(*some)}" for one, some in zip(columns, values, strict=True)]
        literals = tuple(value for some in values for value in some)
        link.filters.append(Filter(asked.text(at, last), tuple(conditions), literals, token.start()))


def _bounded(link: Link, numeric: list[Column], figure: Figure, start: int, end: int) -> list[Column]:
    """A unit after the figure names its column, else the name just before it does, else its size."""
    named = {place: column for place, column in link.named.items() if column in numeric}
    place = min(
        named, key=lambda one: one - end if end < one <= end + 10 else 20 + abs(start - one), default=0
    )
    near = [named[place]] if named and abs(start - place) < 40 else []
    in_its_unit = [one for one in numeric if figure.unit_of(one)]
    if in_its_unit and not set(near) & set(in_its_unit):
        link.is_bound_guessed |= bool(near)
        return in_its_unit
    if len(set(named.values())) > 1:
        del link.named[place]
    if near:
        return near
    table = link.table

    def spans(column: Column) -> bool:
        at = table.columns.index(column)
        cells = [cell for row in table.rows if isinstance(cell := row[at], int | float)]
        return bool(cells) and min(cells) <= figure.value <= max(cells)

    likely = list(filter(spans, numeric))
    link.is_bound_guessed |= len(numeric) > 1
    link.matched -= (not likely) / 4  # another table may suit it better
    return likely or numeric


def _figure(asked: Wording, at: int) -> Figure | None:
    return figure_at(asked.question, asked.tokens[at].start()) if at in asked.free else None


def is_a_rank(question: str, number: re.Match[str]) -> bool:
    """As in "the top 3" and "the three largest"."""
    before, after = question[: number.start()], question[number.end() :]
    return bool(
        re.search(r"(?i)\b(?:top|bottom|which) $", before) or re.match(r"(?i) (?:\w+est|most|best)\b", after)
    )
